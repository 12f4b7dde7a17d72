# SPDX-License-Identifier: GPL-3.0-or-later
"""What is particular to OpenCode, against the real server of each generation."""

import contextlib
import json
import sqlite3

import pytest

from support import OpenCode, wait_for
from support.drive import BackendError, Drive
from support.faults import FaultProxy, make_page
from support.matrix import OPENCODES, full_only, on_opencode1


@pytest.fixture(params=OPENCODES)
def opencode(request, shared_server):
    return shared_server(request.param)


@pytest.fixture
def drive(opencode):
    with Drive.on(opencode) as client:
        yield client


@pytest.fixture
def proxy(opencode):
    with FaultProxy(opencode) as running:
        yield running


@pytest.fixture
def proxied(opencode, proxy):
    with Drive.on(opencode, proxy.url) as client:
        yield client


@pytest.fixture
def configured(model, tmp_path, start_service):
    """Starts a server of the test's own, after change(settings)."""
    def start(change, secret=None):
        def make():
            server = OpenCode(model, tmp_path)
            settings = json.loads(server.environment["OPENCODE_CONFIG_CONTENT"])
            change(settings)
            server.environment["OPENCODE_CONFIG_CONTENT"] = json.dumps(settings)
            if secret:
                server.environment["OPENCODE_SERVER_PASSWORD"] = secret
                server.sign_in(secret)
            return server

        return start_service(make)

    return start


def wait_for_status(listing, session, status):
    listing.wait(lambda state: state.sessions.get(session, {}).get("status") == status, status)


def phases(view):
    return [turn.phase for turn in view.executions]


def contents(view):
    """Version 2 does not keep the times of text."""
    return [[part for part in turn.parts if part.kind != "text"] + [turn.reply]
            for turn in view.executions]


def test_sessions_ask_on_a_server_that_allows_everything(configured):
    server = configured(
        lambda settings: settings.update(permission={"bash": {"*": "allow", "rm *": "deny"}}),
        secret="grün: 茶 pot")
    with Drive.on(server) as drive:
        view = drive.new_session()
        server.restart()
        view.follow()
        for script, tool in [("[[run touch made]]", "command"), ("[[write made | x]]", "edit"),
                             ("[[agent [[run touch made]] ]]", "agent")]:
            view.start(script)
            request = view.wait_for_request()
            assert request.tool == tool
            view.choose(request, "reject")
            assert view.wait_until_over().phase == "completed"
        assert "without asking" in request.text
        assert not (server.folder / "made").exists()

        turn = view.play("[[run rm timer.py]]")
        assert (turn.of("approval"), turn.of("tool")[0].state) == ([], "failed")


@full_only
def test_describe_follows_the_servers_own_choice(configured):
    def offer_two(settings):
        del settings["model"]
        models = settings["provider"]["demo"]["models"]
        models["another"] = {**models.pop("priced"), "name": "Another Model"}

    server = configured(offer_two)
    recent = server.home / ".local/state/opencode/model.json"
    names = {"scripted": "Scripted Model", "another": "Another Model"}
    with Drive.on(server) as drive:
        first = drive.new_session()
        assert first.call("describe")["model"] == names[first.play("[[say Hi]]").model]

        recent.write_text(json.dumps({"recent": [{"providerID": "gone", "modelID": "gone"},
                                                 {"providerID": "demo", "modelID": "another"}]}))
        second = drive.new_session()
        assert second.call("describe")["model"] == "Another Model"
        assert second.play("[[say Hi]]").model == "another"
        assert first.call("describe")["model"] == "Scripted Model"


@full_only
def test_model_that_does_not_exist(configured):
    with Drive.on(configured(lambda settings: settings.update(model="demo/none"))) as drive:
        view = drive.new_session()
        assert "model" not in view.call("describe")
        turn = view.play("Hello")
        assert turn.phase == "failed"
        assert "demo/none" in turn.of("error")[0].text
        assert not view.is_behind()


def test_folder_is_checked_afresh(opencode, drive, tag):
    name = f"é {tag} #&?"
    with pytest.raises(BackendError, match="no folder"):
        drive.call("check_folder", folder=f"~/{name}")
    with pytest.raises(BackendError, match="no folder"):
        drive.call("check_folder", folder=str(opencode.folder / "timer.py"))

    (opencode.home / name).mkdir()
    drive.folder = drive.call("check_folder", folder=f"~/{name}")
    assert drive.folder == str(opencode.home / name)

    view = drive.new_session()
    view.start("[[run touch here]]")
    drive.view(view.session, knows_folder=False).choose(view.wait_for_request(), "allow_once")
    view.wait_until_over()
    assert (opencode.home / name / "here").exists()
    assert drive.folder in drive.call("list_folders")


@on_opencode1
def test_prompt_that_was_stored_and_never_started(opencode, proxy, proxied, tag):
    view = proxied.new_session()
    prompt = view.new_prompt(f"{tag} [[say Once]]")
    proxy.lose("request", "POST .*/prompt_async")
    with pytest.raises(BackendError) as raised:
        view.send(prompt)

    assert raised.value.doubtful
    assert view.wait_for_turn(lambda turn: turn.prompt, "the prompt").phases == ["pending"]
    assert view.find_prompt(prompt) == "no"
    assert view.is_behind()
    assert phases(view.follow()) == ["interrupted"]

    view.send(prompt)
    view.wait_for_turn(lambda turn: turn.phase == "completed", "the answer")
    view.play("[[say Later]]")
    view.send(prompt)
    assert opencode.is_idle(view.session)
    assert [turn.reply for turn in view.fetch().executions] == ["Once", "Later"]
    assert opencode.model.runs(prompt.text) == 1


def test_only_text_that_was_missed_has_a_gap(opencode, drive):
    gates = [opencode.model.gate() for _ in range(3)]
    view = drive.new_session()
    view.start("[[say A]]{}[[say B]]{}[[say C]]{}".format(*gates))
    assert view.wait_for_reply("A").of("text")[0].gaps == []
    view.close()
    witness = drive.view(view.session).follow()
    gates[0].open()
    witness.wait_for_reply("B")

    view.follow()
    gates[1].open()
    (text,) = view.wait_for_reply("C").of("text")
    assert (text.text, text.gaps) == ("AC", [1])
    gates[2].open()
    (text,) = view.wait_until_over().of("text")
    assert (text.text, text.gaps) == ("ABC", [])


def test_request_of_a_sub_agents_sub_agent_after_a_late_start(opencode, drive):
    gate = opencode.model.gate()
    session = opencode.create_session()
    opencode.prompt(session, f"[[agent [[agent {gate}[[run touch deep]] ]] ]]")
    gate.wait()
    view, listing = drive.view(session).follow(), drive.session_list().follow()
    assert listing.state.sessions[session].status == "working"

    gate.open()
    request = view.wait_for_request()
    wait_for_status(listing, session, "needs_you")
    assert request.link == view.executions[0].of("tool")[0].id
    turn = view.allow_until_over()
    assert len(turn.of("approval")) == 1
    assert turn.of("tool")[0].text == "Done."


def test_prompts_that_wait_for_a_turn(opencode, drive):
    gate = opencode.model.gate()
    view = drive.new_session()
    view.start(f"[[say One]]{gate}")
    view.wait_for_reply("One")
    for text in ("[[say Two]]", "[[say Three]]"):
        opencode.prompt(view.session, text)
        view.wait_for_turn(lambda turn: turn.prompt == text, "the prompt")
    assert phases(view) == ["running", "pending", "pending"]
    assert phases(drive.view(view.session).fetch()) == phases(view)

    gate.open()
    view.wait_until_over()
    assert phases(view) == phases(drive.view(view.session).fetch()) == ["completed"] * 3


def test_retry_shows_until_the_model_answers(drive, tag):
    view = drive.new_session()
    turn = view.play(f"{tag} [[fail 500 1]][[say At last]]")
    assert [(part.kind, part.state) for part in turn.parts[1:]] == [
        ("retry", "done"), ("text", "done")]
    assert turn.phase == "completed"


@on_opencode1
def test_attachment_is_named(opencode, drive):
    view = drive.new_session()
    opencode.request("POST", f"/session/{view.session}/message", {"parts": [
        {"type": "text", "text": "[[say Seen]]"},
        {"type": "file", "mime": "text/plain", "filename": "timer.py",
         "url": (opencode.folder / "timer.py").as_uri()}]})
    turn = view.wait_until_over()
    assert (turn.prompt, [part.title for part in turn.of("file")]) == ("[[say Seen]]", ["timer.py"])


@full_only
def test_pages_hold_whole_turns(drive):
    view = drive.new_session()
    for n_steps in (45, 0, 2, 30, 20):
        view.play("[[read timer.py]]" * n_steps + "[[say End]]")

    fresh = drive.view(view.session).fetch()
    assert len(fresh.executions) == 2
    while older := fresh.state.older:
        fresh.fetch(older)
    assert contents(fresh) == contents(view)


def test_undone_turns_are_hidden(opencode, drive):
    view = drive.new_session()
    view.play("[[say Kept]]")
    undone = view.play("[[say Undone]]")
    opencode.revert(view.session, undone.id)
    assert view.wait(lambda state: state.error, "a resync").code == "resync"
    assert [turn.reply for turn in view.follow().executions] == ["Kept"]
    assert not view.is_behind()

    opencode.undo_revert(view.session)
    assert view.wait(lambda state: state.error, "a resync").code == "resync"
    assert [turn.reply for turn in view.follow().executions] == ["Kept", "Undone"]


def test_list_follows_sessions_that_are_not_open(opencode, drive):
    gate = opencode.model.gate()
    listing = drive.session_list().follow()
    view = drive.new_session()
    session = view.session
    wait_for_status(listing, session, "idle")
    assert listing.state.sessions[session].title == ""

    opencode.prompt(session, f"{gate}[[run true]]")
    wait_for_status(listing, session, "working")
    gate.open()
    wait_for_status(listing, session, "needs_you")
    opencode.abort(session)
    wait_for_status(listing, session, "idle")
    view.wait_until_over()
    view.play("[[fail 400]]")
    wait_for_status(listing, session, "failed")
    assert drive.session_list().fetch().state.sessions[session].status == "failed"
    assert listing.state.sessions[session].title

    opencode.archive(session)
    listing.wait(lambda state: state.sessions[session].shelf == "archived", "its new shelf")
    opencode.delete_session(session)
    listing.wait(lambda state: session not in state.sessions, "the session to go")
    assert view.wait(lambda state: state.error, "the stream to end").code == "gone"


def test_dead_list_stream_is_behind(opencode, proxy, proxied):
    listing = proxied.session_list().follow()
    assert not listing.is_behind()
    proxy.silence_streams()
    opencode.create_session()
    assert listing.is_behind()


@full_only
def test_long_list_is_whole_and_leaves_old_folders_unloaded(configured):
    server = configured(lambda settings: None)
    recent = server.create_session()
    (path,) = server.home.glob(".local/share/opencode/*.db")
    with contextlib.closing(sqlite3.connect(path)) as database, database:
        database.row_factory = sqlite3.Row
        row = dict(database.execute("SELECT * FROM session").fetchone())
        # More than a page of them share one time, which is all that the server's cursor holds.
        database.executemany(
            f"INSERT INTO session VALUES ({', '.join(':' + name for name in row)})",
            [{**row, "id": f"ses_{n}", "directory": f"{server.home}/old-{n % 20}",
              "time_updated": 1000 + n // 600} for n in range(1300)])

    with FaultProxy(server) as proxy, Drive.on(server, proxy.url) as drive:
        sessions = drive.session_list().fetch().state.sessions
    assert set(sessions) == {recent, *(f"ses_{n}" for n in range(1300))}
    assert {session.status for session in sessions.values()} == {"idle"}
    assert not any("old-" in request.line for request in proxy.requests)


@on_opencode1
def test_reloaded_folder_asks_for_a_new_stream(opencode, drive):
    view = drive.new_session()
    opencode.request("POST", "/instance/dispose", {})
    assert wait_for(lambda: view.state.error, "the stream to end").code == "resync"
    assert view.follow().play("[[say Back]]").reply == "Back"


@on_opencode1
def test_folder_whose_loading_was_abandoned_is_reloaded(proxy, proxied, tmp_path):
    # When a client has to leave for this to happen depends on the computer's speed.
    proxy.answer_with(make_page("499 Closed", "text/plain", ""), "GET /config/providers")
    with pytest.raises(BackendError):
        proxied.call("describe", folder=str(tmp_path))
    assert len(proxy.matching("POST /instance/dispose")) == 1
    assert len(proxy.matching("GET /config/providers")) == 2


@on_opencode1
def test_folder_is_reloaded_before_it_can_fail_a_prompt(proxy, proxied, tmp_path):
    # A turn left running in the shared folder would forbid reloading it.
    proxied.folder = str(tmp_path)
    view = proxied.new_session()

    def fail_once():
        proxy.answer_with(None)
        yield make_page("499 Closed", "text/plain", "")

    proxy.answer_with(fail_once, "GET /config/providers")
    view.send("[[say Fine]]")
    posts = [request.line for request in proxy.matching("POST .*(dispose|prompt_async)")]
    assert ["dispose" in line for line in posts] == [True, False]
    proxy.target.wait_until_idle(view.session)


@on_opencode1
def test_folder_is_reloaded_before_it_can_fail_a_new_session(proxy, proxied, tmp_path):
    proxied.folder = str(tmp_path)
    proxy.answer_with(make_page("499 Closed", "text/plain", ""), "GET /config/providers")
    proxied.new_session()
    posts = [request.line for request in proxy.matching("POST /(instance/dispose|api/session)")]
    assert ["dispose" in line for line in posts] == [True, False]
