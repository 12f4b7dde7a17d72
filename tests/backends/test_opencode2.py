# SPDX-License-Identifier: GPL-3.0-or-later
"""The traps of OpenCode 2, and what it does better, against the real server as it is installed."""

import json
import sys

import pytest

from support import OpenCode2, mcp_server, wait_for
from support.drive import BackendError, Drive
from support.faults import FaultProxy, make_page

KEY = "sk-made-up-0123456789abcdef"


@pytest.fixture(scope="module")
def server(model, tmp_path_factory, start_shared_service):
    def make():
        server = OpenCode2(model, tmp_path_factory.mktemp("bare"))
        settings = json.loads(server.environment["OPENCODE_CONFIG_CONTENT"])
        settings["provider"]["demo"]["options"]["apiKey"] = KEY
        settings["command"]["zero"] = {"template": "!`echo $0`"}
        server.configure(permission=None, provider=settings["provider"],
                         command=settings["command"])
        server.add_mcp_server([sys.executable, mcp_server.__file__])
        return server

    server = start_shared_service(make)
    yield server
    server.stop()


@pytest.fixture
def drive(server):
    with Drive.on(server) as client:
        yield client


@pytest.fixture
def view(drive):
    return drive.new_session()


@pytest.fixture
def project(server, tmp_path, tag):
    """The server tells projects apart by their first commit."""
    server.run("git", "init", "--quiet", tmp_path)
    server.run("git", "-C", tmp_path, "-c", "user.name=Test", "-c", "user.email=test@example.org",
               "commit", "--allow-empty", "--message", tag)
    return str(tmp_path)


def tool(name, **arguments):
    return f"[[tool {name} | {json.dumps(arguments)}]]"


def phases(view):
    return [turn.phase for turn in view.executions]


def park(server, view, *prompts):
    """Leaves prompts of another client's in the inbox, behind a turn that is stopped."""
    gate = server.model.gate()
    first = view.start(str(gate))
    gate.wait()
    parked = [server.api("POST", f"/session/{view.session}/prompt", body)["id"] for body in prompts]
    view.stop(first.receipt)
    view.wait_for_turn(lambda turn: turn.phase == "not_run", "the prompt to be parked")
    return parked


@pytest.mark.parametrize("script", ["[[run > {}]]", "[[write {} | x]]"], ids=["redirect", "write"])
@pytest.mark.parametrize("asking", ["always", "commands"])
def test_nothing_is_written_outside_the_folder_unasked(view, tmp_path, script, asking):
    view.start(view.new_prompt(script.format(tmp_path / "made"), {"asking": asking}))
    view.choose(view.wait_for_request(), "reject")
    view.wait_until_over()
    assert not (tmp_path / "made").exists()


def test_a_sub_agent_that_may_only_read_cannot_be_allowed_to_edit(server, view, tag):
    view.start(tool("subagent", agent="explore", description="Look",
                    prompt=tool("write", path=tag, content="x")))
    with pytest.raises(BackendError, match="explore.*own rules"):
        view.choose(view.wait_for_request(), "allow_once")
    assert view.wait_until_over().phase == "completed"
    assert not (server.folder / tag).exists()


def test_a_tool_that_cannot_ask_is_withheld(server, drive, project, tag):
    drive.folder = project
    view = drive.new_session()
    script = tool("execute", code=f"return await tools.opencode.worktree_create({{name: '{tag}'}})")
    view.play(script)
    assert not list(server.home.rglob(tag))
    view.play(view.new_prompt(script, {"asking": "never"}))
    assert list(server.home.rglob(tag))


def test_always_allow_is_never_told_to_the_server(server, view):
    view.start("[[run true]]")
    view.choose(view.wait_for_request(), "allow_always")
    view.wait_until_over()
    assert server.api("GET", "/permission/saved") == []
    assert view.play("[[run true]]").of("approval")


def test_a_grant_of_another_client_is_told_before_it_is_used(server, drive, project):
    elsewhere = drive.new_session()
    drive.folder = project
    theirs, ours = drive.new_session(), drive.new_session()
    theirs.start("[[run touch theirs]]")
    server.reply({"sessionID": theirs.session, "id": theirs.wait_for_request().id}, "always")
    theirs.wait_until_over()

    with pytest.raises(BackendError, match=r"^unasked: shell: touch \*"):
        ours.send("[[run touch ours]]")
    assert ours.options()["asking"].choices["always"] == "Ask Unless Your Rules Allow"
    assert "touch *" in ours.call("describe")["exceptions"]
    assert ours.play("[[run touch ours]]").phase == "completed"
    assert elsewhere.options()["asking"].choices["always"] == "Ask Before Acting"


def test_a_session_of_another_client_is_made_to_ask(server, drive, tag):
    view = drive.view(server.create_session()).follow()
    assert view.options()["asking"].value == "always"
    assert view.play(f"[[run touch {tag}]]").of("approval")


def test_tightening_holds_at_once_in_a_sub_agent_too(server, view, tag):
    gate = server.model.gate()
    view.start(view.new_prompt(f"[[agent {gate}[[run touch {tag}]] ]]", {"asking": "never"}))
    gate.wait()
    view.call("set_asking", value="always")
    gate.open()
    view.choose(view.wait_for_request(), "reject")
    view.wait_until_over()
    assert not (server.folder / tag).exists()


def test_a_rejected_call_stays_rejected(view, tag):
    view.start(f"[[run touch {tag}]]")
    view.choose(view.wait_for_request(), "reject")
    for turn in (view.wait_until_over(), view.fetch().executions[0]):
        assert (turn.phase, turn.of("tool")[0].state) == ("cancelled", "rejected")


def test_skip_gives_a_reason_and_the_turn_goes_on(server, view, tag):
    view.start(f"[[run touch {tag}]][[say {{result}}]]")
    request = view.wait_for_request()
    view.call("answer", request=request.id,
              choice=next(choice[0] for choice in request.details if choice[1] == "Skip"))
    turn = view.wait_until_over()
    assert (turn.phase, turn.of("tool")[0].state) == ("completed", "rejected")
    assert "does not allow this" in turn.reply
    assert not (server.folder / tag).exists()


def test_other_text_under_a_known_id_is_refused(server, view, tag):
    prompt = view.new_prompt(f"{tag} [[say First]]")
    view.play(prompt)
    with pytest.raises(BackendError, match="^refused.*another message"):
        view.send(view.new_prompt(f"{tag} [[say Edited]]") | {"id": prompt.id})
    assert server.model.runs(tag) == 1


def test_a_parked_prompt_waits_for_its_own_click(server, view, tag):
    earlier = view.new_prompt("[[say Earlier]]")
    view.play(earlier)
    other, parked = park(server, view, {"text": "Other"}, {
        "text": f"{tag} [[run true]][[say Parked]]",
        "files": [{"name": "notes", "uri": "data:text/plain,Milk"}]})

    view.send(earlier)
    view.send(view.new_prompt("[[say Later]]", {"asking": "never"}))
    view.wait_for_turn(lambda turn: turn.reply == "Later" and turn.is_over, "its reply", -3)
    server.wait_until_idle(view.session)
    with pytest.raises(BackendError, match="stored and not run"):
        view.call("compact")
    assert (server.inbox(view.session), server.model.runs(tag)) == ([other, parked], 0)
    assert phases(view.follow())[-3:] == ["completed", "not_run", "not_run"]

    view.call("run", execution=parked)
    turn = view.wait_for_turn(lambda turn: turn.requests, "it to ask", -2)
    view.call("answer", request=turn.requests[0].id,
              choice=turn.requests[0].find_choice("allow_once"))
    turn = view.wait_until_over(-2)
    server.wait_until_idle(view.session)
    assert (turn.reply, turn.of("file")[0].title) == ("Parked", "notes")
    assert (server.inbox(view.session), server.model.runs(tag)) == ([other], 1)


def test_a_parked_prompt_can_be_taken_back(server, view, tag):
    view.call("revert", execution=park(server, view, {"text": tag})[0])
    view.wait(lambda state: len(state.executions) == 1, "it to go")
    assert not server.inbox(view.session)


def test_a_command_shows_its_output_while_it_runs(server, drive, view, tag):
    view.start(f"[[run echo early; while test ! -e {tag}; do sleep 0.1; done; echo late]]")
    view.allow(view.wait_for_request())
    for each in (view, drive.view(view.session).follow()):
        turn = each.wait_for_turn(lambda turn: "early" in turn.of("tool")[0].text, "its output")
        assert turn.of("tool")[0].state == "active"

    (server.folder / tag).touch()
    assert view.wait_until_over().of("tool")[0].text == "early\nlate\n"


def test_plan_loosens_no_sub_agent_that_is_at_work(server, view, tag):
    gate = server.model.gate()
    view.start(tool("subagent", agent="general", description="Write", background=True,
                    prompt=f"{gate}[[write {tag} | x]]"))
    gate.wait()
    server.wait_until_idle(view.session)
    view.start(view.new_prompt("[[say Planned]]", {"mode": "plan"}, steers=True))
    with pytest.raises(BackendError, match="at work"):
        view.send(view.new_prompt("/greet you", steers=True))
    gate.open()

    view.choose(view.wait_for_request(), "reject")
    view.wait_until_over()
    assert not (server.folder / tag).exists()


def test_a_backquote_needs_consent_wherever_the_server_would_run_it(view):
    with pytest.raises(BackendError, match=r"^unasked: echo \$0\ntrue$"):
        view.send("/zero !`true`")


def test_a_partial_revert_and_its_undo_survive_a_lost_request(server, view, tag):
    own, other = server.folder / tag, server.folder / f"{tag}-other"
    turn = view.play(f"[[write {own.name} | x]][[run touch {other.name}]]")

    with FaultProxy(server) as proxy, Drive.on(server, proxy.url) as drive:
        proxied = drive.view(view.session)
        for call, method, exists in [("revert", "POST", False), ("undo_revert", "DELETE", True)]:
            proxy.lose("request", rf"{method} \S*/{view.session}/revert")
            with pytest.raises(BackendError):
                proxied.call(call, execution=turn.id)
            proxied.call(call, execution=turn.id)
            assert (own.exists(), other.exists()) == (exists, True)
    assert len(view.fetch().executions) == 1


def test_stop_reaches_a_sub_agent_in_the_background(server, view):
    gate = server.model.gate()
    prompt = view.start(tool("subagent", agent="general", description="Wait", prompt=str(gate),
                             background=True) + "[[say Started]]")
    gate.wait()
    server.wait_until_idle(view.session)
    assert view.wait_for_reply("Started").phase == "running"

    view.stop(prompt.receipt)
    view.wait_until_over()
    wait_for(lambda: all(map(server.is_idle, server.family(view.session))), "all to rest")
    assert len(view.fetch().executions) == 1


def test_the_providers_key_is_in_nothing_that_we_keep(server, view):
    assert KEY in json.dumps(server.api("GET", "/provider"))
    view.play("[[fail 401]]")
    assert KEY not in json.dumps([view.call("describe"), view.call("state")])


def test_what_a_newer_release_adds_is_passed_over(server, view):
    turn = view.play("[[say Known]]")
    messages = list(server.messages(view.session))
    step = next(message for message in messages if message["type"] == "assistant")
    step["content"] += [{"type": "hologram", "text": ["?"]}, None,
                        {"type": "tool", "id": "new", "name": "teleport", "state": {
                            "status": "completed", "content": [{"type": "text", "text": "Done"}]}}]
    step["mood"] = {"type": "text"}
    messages.insert(1, {"id": "msg_new", "type": "daydream", "time": "noon"})
    page = {"data": messages[::-1], "cursor": {}, "more": 1}

    def event(kind, **data):
        data = {"sessionID": view.session, "assistantMessageID": "msg_next", **data}
        return f"data: {json.dumps({'id': 'evt_1', 'type': kind, 'data': data})}\n\n".encode()

    def stream():
        yield b"HTTP/1.1 200 OK\r\nContent-Type: text/event-stream\r\n\r\n"
        yield b"".join([event("server.connected"), event("session.step.started"),
                        event("session.hologram.delta", delta="?"), event("session.inbox.new"),
                        event("session.text.started", ordinal=0, font="serif"), b"data: []\n\n",
                        event("session.text.sung", ordinal=0), event("session.tool.flew", id=7),
                        event("session.text.delta", ordinal=0, delta=" and live")])
        wait_for(lambda: is_done, "the test to end")

    is_done = False
    with FaultProxy(server) as front, FaultProxy(front) as proxy, \
            Drive.on(server, proxy.url) as drive:
        front.answer_with(make_page("200 OK", "application/json", json.dumps(page)),
                          r"GET \S*/message\?")
        proxy.answer_with(stream, "GET /api/event")
        newer = drive.view(view.session).follow()
        seen = newer.wait_for_reply("Known and live")
        assert (seen.id, newer.state.error) == (turn.id, None)
        assert [(part.name, part.text) for part in seen.of("tool")] == [("teleport", "Done")]
        is_done = True
