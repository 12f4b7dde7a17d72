# SPDX-License-Identifier: GPL-3.0-or-later
"""Conversations with each real server, through the window."""

import re

import pytest

from support.disk import read_stored_turns
from support.faults import PROMPT, REFUSAL
from support.matrix import full_only, on_every_server
from support.steps import open_session


def count_lines(path):
    return len(path.read_text().splitlines()) if path.exists() else 0


def test_a_reply_streams_in(app, server, model, tag):
    gate = model.gate()
    known = set(server.sessions())
    app.open(server)
    app.wait_for_text("Scripted Model")

    app.send(f"{tag} [[words 3]]{gate}[[words 3]]")
    assert "w3" not in app.wait_for_conversation("w0 w1 w2")
    app.find("Stop")

    gate.open()
    app.wait_for_conversation("w0 w1 w2 w3 w4 w5")
    app.wait_until_idle()
    text = app.conversation()
    assert (text.count(tag), text.count("w0"), model.runs(tag)) == (1, 1, 1)
    [session] = set(server.sessions()) - known
    assert server.transcript(session)[-1][1].split() == [f"w{i}" for i in range(6)]


def test_enter_sends_and_shift_enter_breaks_the_line(app, server, model, tag):
    app.open(server)
    app.type(tag)
    app.keys("shift+Return")
    app.type("[[words 2]]")
    app.keys("Return")

    assert f"{tag}\n[[words 2]]" in app.wait_for_conversation("w0 w1")
    assert model.runs(f"{tag}\n[[words 2]]") == 1


def test_history_is_there_after_a_relaunch(app, server, tag):
    session = open_session(app, server, tag)
    app.send("First [[words 3]]")
    app.wait_for_conversation("w0 w1 w2")
    app.wait_until_idle()
    app.fill("Message", "Half a thought")
    app.quit()

    # The secret was for that run only, so all of this comes from the disk.
    app.launch()
    assert "Welcome" not in app.text()
    app.wait_for_conversation("w0 w1 w2")
    app.wait(lambda: app.find("Message").text == "Half a thought", "the draft")
    app.quit()

    server.converse(session, r"Second [[say Mean\167hile]]")
    app.open(server)
    text = app.wait_for_conversation("Meanwhile")
    assert re.findall("First|w0|Second|Meanwhile", text) == ["First", "w0", "Second", "Meanwhile"]


@on_every_server
def test_an_approval_runs_its_command_once(app, server, tag):
    """Each backend’s smoke test in the window."""
    app.open(server)
    app.send(f"[[run echo ran >> {tag}]][[words 2]]")
    assert app.find("Allow Once", within=app.find("Conversation")).name == "Allow Once"
    assert app.conversation().count(f"echo ran >> {tag}") >= 2
    app.wait(lambda: "Needs you" in dict(app.sessions()).values(), "the mark in the sidebar")
    assert count_lines(server.folder / tag) == 0

    app.press_in("Conversation", "Allow Once")
    app.wait_for_conversation("w0 w1")
    app.wait_until_idle()
    assert count_lines(server.folder / tag) == 1
    assert not app.look_for("Allow Once", within=app.find("Conversation"))


def test_a_rejected_command_never_runs(app, server, tag):
    session = open_session(app, server, tag)
    app.send(f"[[run echo ran >> {tag}]]")
    app.press_in("Conversation", "Reject")

    app.wait_until_gone("Allow Once", within=app.find("Conversation"))
    server.wait_until_idle(session)
    app.wait_until_idle()
    assert not server.asks(session)
    assert count_lines(server.folder / tag) == 0


def test_an_answer_reaches_the_agent(app, server, tag):
    session = open_session(app, server, tag)
    app.send(r"[[ask Colour? | Red | Blue]][[say \110eard: {result}]]")
    app.press_in("Conversation", "Blue")
    app.press_in("Conversation", "Submit")

    app.wait_for_conversation("Heard:")
    server.wait_until_idle(session)
    reply = server.transcript(session)[-1][1]
    assert "Blue" in reply and "Red" not in reply


def test_stop_ends_the_turn_and_keeps_its_text(app, server, model, tag):
    session = open_session(app, server, tag)
    app.send(f"[[words 3]]{model.gate()}[[words 3]]")
    app.wait_for_conversation("w0 w1 w2")

    app.press("Stop")
    server.wait_until_idle(session)
    app.wait_until_idle()
    text = app.wait_for_conversation("Stopped")
    assert "w0 w1 w2" in text and "w3" not in text

    app.send(r"[[say \101gain]]")
    app.wait_for_conversation("Again")


def test_a_turn_started_elsewhere_shows_live(app, server, model, tag):
    gate = model.gate()
    session = open_session(app, server, tag)
    app.wait_for_text("Scripted Model")

    server.prompt(session, f"Elsewhere [[words 3]]{gate}[[words 3]]")
    assert "Elsewhere" in app.wait_for_conversation("w0 w1 w2")
    app.wait(lambda: (tag, "Working") in app.sessions(), "the mark in the sidebar")

    gate.open()
    assert app.wait_for_conversation("w0 w1 w2 w3 w4 w5").count("w0") == 1
    app.wait(lambda: (tag, "") in app.sessions(), "the mark to go")


def test_a_prompt_sent_during_a_turn_waits_for_it(app, server, model, tag):
    gate = model.gate()
    session = open_session(app, server, tag)
    app.send(f"First [[words 2]]{gate}")
    app.wait_for_conversation("w0 w1")

    app.send(rf"Second {tag} [[say \114ater]]")
    assert "Second" in app.wait_for_conversation("Queued")
    assert model.runs(tag) == 0

    gate.open()
    app.wait_for_conversation("Later")
    server.wait_until_idle(session)
    order = re.findall("First|w0|Second|Queued|Later", app.conversation())
    assert order == ["First", "w0", "Second", "Later"]
    assert model.runs(tag) == 1


def test_a_failed_send_keeps_its_text_and_can_be_retried(app, server, proxy, model, tag):
    app.open(server, server.create_session(tag), url=proxy.url)
    proxy.answer_with(REFUSAL, PROMPT)
    app.send(f"{tag} [[words 2]]")
    app.find("Retry", within=app.find("Conversation"))
    assert tag in app.conversation()
    assert model.runs(tag) == 0

    proxy.heal()
    app.press_in("Conversation", "Retry")
    app.wait_for_conversation("w0 w1")
    app.wait_until_idle()
    assert (app.conversation().count(tag), model.runs(tag)) == (1, 1)


@pytest.mark.parametrize("n_turns", [500, pytest.param(5000, marks=full_only)])
def test_a_long_session_opens_at_its_end_and_pages_back(app, server, n_turns):
    def is_further_back():
        app.scroll(app.find("Conversation"), -100)
        return app.seeded_turns()[0] < n_turns - n_fetched - 30

    session = server.seed_session(2 * n_turns)
    app.open(server, session)
    app.wait_for_conversation(f"Answer {n_turns - 1}")
    n_fetched = len(app.wait(lambda: read_stored_turns(app, session), "the newest turns on disk"))
    assert n_fetched < 250

    app.wait(is_further_back, "older messages")
    turns = app.seeded_turns()
    assert turns == list(range(turns[0], turns[-1] + 1))
