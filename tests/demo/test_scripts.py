# SPDX-License-Identifier: GPL-3.0-or-later
"""The scripted model plays each directive behind each agent that can call it."""

import uuid

import pytest

from support import LOCAL_AGENTS
from support.matrix import full_only, on_main_server
from support.server import seeded_turns

pytestmark = on_main_server


@pytest.fixture(params=LOCAL_AGENTS)
def server(request, shared_server):
    return shared_server(request.param)


@pytest.fixture
def session(server):
    return server.create_session()


def reply(server, session):
    server.wait_until_idle(session)
    role, text = server.transcript(session)[-1]
    assert role == "assistant"
    return text


def test_text_and_reasoning(server, session):
    first, second = "[[think Hm.]] [[say One\\n[two]\\]]", "[[words 2 5]] [[pause 5]] [[words 1]]"
    server.converse(session, first)
    assert server.converse(session, second) == [
        ("user", first), ("assistant", "One\n[two]"), ("user", second), ("assistant", "w0 w1 w2 ")]
    assert session in server.sessions()


def test_gate_holds_the_reply(server, session, model):
    gate = model.gate()
    server.prompt(session, f"[[words 2]] {gate} [[words 2]]")
    gate.wait()
    assert not server.is_idle(session)
    gate.open()
    assert reply(server, session) == "w0 w1 w2 w3 "
    assert model.runs(str(gate)) == 1


def test_abort_at_a_gate(server, session, model):
    gate = model.gate()
    server.prompt(session, f"[[words 2]] {gate} [[say never]]")
    gate.wait()
    server.abort(session)
    server.wait_until_idle(session)
    gate.open()
    assert server.converse(session, "[[say next]]")[-1] == ("assistant", "next")


def test_command(server, session):
    server.prompt(session, "[[run echo $((6 * 7)) | tee answer]] [[say It printed {result}]]")
    server.approve(session, server.wait_for_ask(session))
    assert "42" in reply(server, session)


def test_files(server, session):
    server.prompt(session, "[[write a.txt | one\\ntwo\\n]] [[read a.txt]] [[edit a.txt | two | 2]]")
    for _ in range(2):
        server.approve(session, server.wait_for_ask(session))
    assert reply(server, session) == "Done."
    assert (server.folder / "a.txt").read_text() == "one\n2\n"


def test_questions(server, session):
    server.prompt(session, "[[ask Colour? | Red | Blue ; *Sizes? | S | M | L]] [[say {result}]]")
    server.answer(session, server.wait_for_ask(session), [["Blue"], ["S", "L"]])
    text = reply(server, session)
    assert "Blue" in text and "S, L" in text


def test_plan(server, session):
    server.prompt(session, "[[plan x First | > Second | Third]] [[say {result}]]")
    text = reply(server, session)
    assert any(sign in text for sign in ("in_progress", "1 in progress", "modified successfully"))


def test_nested_sub_agents(server, session):
    if server.kind == "qwen":
        server.request("POST", f"/session/{session}/approval-mode", {"mode": "yolo"})
    server.prompt(session, "[[agent [[agent [[say deep]]]] [[say mid {result}]]]] [[say {result}]]")
    text = reply(server, session)
    assert "mid" in text and "deep" in text


@pytest.mark.parametrize("status", [429, 500])
def test_passing_failure(server, session, model, status):
    tag = uuid.uuid4().hex
    server.prompt(session, f"[[fail {status} 1]] [[say {tag}]]")
    assert reply(server, session) == tag
    assert [entry["status"] for entry in model.requests()
            if tag in entry["prompt"] and not entry["side"]] == [status, 200]


@pytest.mark.parametrize("script", ["[[fail 400]]", "[[fail 401]]", "[[dance]]", "[[words x]]"])
def test_lasting_failure(server, session, script):
    assert server.converse(session, script) == [("user", script)]


@pytest.mark.parametrize("shape", ["prose", "paragraph", "code", "table"])
def test_bulk(server, session, shape):
    server.prompt(session, f"[[bulk {shape} 20000]]")
    text = reply(server, session)
    assert 20_000 <= len(text.encode()) < 21_000 and text.endswith("Finis.")


def test_showcase(server, session):
    server.prompt(session, "[[pace 1]] [[markdown]]")
    assert reply(server, session).startswith("# Brewing guide\n")


def test_tour_survives_a_rejection(server, session):
    source = server.folder / "timer.py"
    original = source.read_text()
    try:
        server.prompt(session, "Hello")
        server.approve(session, server.wait_for_ask(session), allow=False)
        assert "scripted model" in reply(server, session)
        assert source.read_text() == original

        server.prompt(session, "Go on")
        for _ in range(2):
            server.approve(session, server.wait_for_ask(session))
        assert "All three tests pass" in reply(server, session)
        assert "{seconds:02}" in source.read_text()

        server.prompt(session, "Thanks")
        assert "end of my script" in reply(server, session)
    finally:
        source.write_text(original)


@full_only
def test_seeded_session(server):
    session = server.seed_session(10_000)
    texts = [text for turn in seeded_turns(10_000) for text in turn]
    assert [text for _, text in server.transcript(session)] == texts
    assert session in server.sessions()


@full_only
def test_restart_keeps_address_and_history(server, session):
    before, url = server.converse(session, "[[say kept]]"), server.url
    server.restart()
    assert server.url == url
    assert server.converse(session, "[[say again]]")[:-2] == before
