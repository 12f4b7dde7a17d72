# SPDX-License-Identifier: GPL-3.0-or-later
"""What is particular to Qwen Code, against the real daemon."""

import json
import re
import urllib.parse
from unittest import mock
from urllib.error import HTTPError

import pytest

from support.drive import BackendError, Drive, Record
from support.faults import PROMPT, FaultProxy
from support.matrix import full_only
from support.qwen import Qwen
from support.service import wait_for

RICH_TURN = ("[[think Let me see]][[say First]][[plan x Look|> Act]][[say Second]]"
             "[[run echo out; touch ran]][[think Next]][[say Third]][[read timer.py]]"
             "[[agent Help [[say Inner]][[run touch inner]][[say Helped]] ]][[say Last]]")


@pytest.fixture
def drive(qwen):
    with Drive.on(qwen) as client:
        yield client


@pytest.fixture
def unstarted(model, tmp_path, qwen):
    """A daemon of the test's own, to configure before it starts."""
    return Qwen(model, tmp_path)


def change_settings(server, change):
    path = server.home / ".qwen/settings.json"
    settings = json.loads(path.read_text())
    change(settings)
    path.write_text(json.dumps(settings))


def loaded(server):
    folder = urllib.parse.quote(str(server.folder), safe="")
    state = server.request("GET", f"/workspaces/{folder}/sessions/live-state")
    return {session["sessionId"]: session for session in state["sessions"]}


def outline(turn):
    """All that the disk keeps too."""
    return [turn.id, turn.phase, turn.input_tokens, turn.output_tokens] + [
        (part.id, part.kind, part.state, part.tool, part.title, part.text, part.details)
        for part in turn.parts if part.kind not in ("approval", "question")]


def test_stream_memory_and_disk_agree(qwen, drive):
    view = drive.new_session()
    live = view.play(RICH_TURN)
    assert [part.text for part in live.of("text")] == ["First", "Second", "Third", "Last"]
    assert [(part.tool, part.title) for part in live.of("tool")] == [
        ("command", "echo out; touch ran"), ("read", "timer.py"), ("agent", "Scripted task")]

    # While a turn runs, a load answers from memory.
    gate = qwen.model.gate()
    view.start(f"{gate}")
    assert outline(drive.view(view.session).fetch().executions[0]) == outline(live)
    gate.open()
    view.wait_until_over()

    view.close()
    qwen.unload(view.session)
    assert outline(drive.view(view.session).fetch().executions[0]) == outline(live)


def test_cursor_resumes_in_mid_text_without_a_snapshot(qwen, drive):
    view = drive.new_session()
    gate = qwen.model.gate()
    view.start(f"[[think Hm]][[say One,]]{gate}[[say two]]")
    view.wait_for_reply("One,")
    view.close()
    gate.open()
    qwen.wait_until_idle(view.session)

    assert view.follow().state.snapshots == 0
    assert [part.text for part in view.wait_until_over().of("text")] == ["One,two"]


def test_stale_epoch_gives_a_snapshot(qwen, drive):
    view = drive.new_session()
    view.play("[[say One]]")
    view.close()
    qwen.unload(view.session)
    qwen.converse(view.session, "[[say Two]]")

    assert view.follow().state.snapshots == 1
    assert [turn.reply for turn in view.executions] == ["One", "Two"]


def test_outcomes_and_error_messages_are_read_back(qwen, drive):
    view = drive.new_session()
    failed = view.play("[[fail 400]]")
    prompt = view.start(f"[[say Half]]{qwen.model.gate()}")
    view.wait_for_reply("Half")
    view.stop(prompt.receipt)
    view.wait_until_over()
    view.close()
    qwen.unload(view.session)

    turns = drive.view(view.session).fetch().executions
    assert [turn.phase for turn in turns] == ["failed", "cancelled"]
    assert turns[0].of("error")[0].text == failed.of("error")[0].text == "400 Scripted failure 400"


@full_only
def test_history_of_a_session_that_was_resumed_without_it(qwen, drive):
    session = qwen.seed_session(120)
    gate = qwen.model.gate()
    qwen.prompt(session, f"[[say Now]]{gate}")
    gate.wait()

    view = drive.view(session).follow()
    while view.state.older:
        view.fetch(view.state.older)
    gate.open()
    view.wait_until_over()
    assert [turn.reply for turn in view.executions] == [f"Answer {n}" for n in range(60)] + ["Now"]


@full_only
def test_turn_that_is_longer_than_a_page_comes_whole(qwen, drive):
    view = drive.new_session()
    view.play("[[say Before]]")
    live = view.play("[[say Reading]][[read timer.py]][[read test_timer.py]]".join(
        f"[[plan Step {n}]]" for n in range(30)))
    assert outline(drive.view(view.session).fetch().executions[1])[:4] == outline(live)[:4]
    assert [turn.reply for turn in view.fetch().executions] == ["Before", live.reply]


@full_only
def test_running_turn_that_outgrew_the_journal(unstarted):
    unstarted.options += ["--max-journal-events", "6", "--event-ring-size", "4"]
    with unstarted as server, Drive.on(server) as drive:
        view = drive.new_session()
        view.close()
        gate = server.model.gate()
        server.prompt(view.session, "[[say One]][[read timer.py]][[say Two]][[read test_timer.py]]"
                                    f"[[say Three,]]{gate}[[say four]]")
        gate.wait()

        assert view.follow().state.snapshots == 1
        assert view.wait_for_reply("Three,").phase == "running"
        gate.open()
        assert [part.text for part in view.wait_until_over().of("text")] == [
            "One", "Two", "Three,four"]


@full_only
def test_turn_that_a_background_task_starts(qwen, drive):
    gate = qwen.model.gate()
    task = {"description": "Wait", "prompt": f"{gate}[[say Waited]]",
            "subagent_type": "general-purpose", "run_in_background": True}
    view = drive.new_session()
    first = view.play(f"[[tool agent|{json.dumps(task)}]][[say Started]]")
    gate.open()

    # The model takes the notification for a request to give its tour, which asks to edit.
    turn = view.wait_for_turn(lambda turn: turn.id != first.id and turn.requests, "a new turn")
    assert turn.of("notice") and not turn.of("prompt")
    assert drive.view(view.session).fetch().executions[-1].requests == turn.requests
    view.stop(turn.id)
    assert view.wait_until_over().phase == "cancelled"

    view.close()
    qwen.unload(view.session)
    assert [each.id for each in drive.view(view.session).fetch().executions] == [first.id, turn.id]


@full_only
def test_turn_of_the_terminal_program_shows_and_is_not_lost(qwen, drive):
    sessions = drive.session_list()
    view = drive.new_session()
    view.play("[[say Ours]]")
    sessions.fetch()

    qwen.run(qwen.command()[0], "--resume", view.session, "--prompt", "[[say Terminal]]")
    theirs = wait_for(lambda: sessions.fetch() and view.executions[1:], "the terminal's turn")[0]
    assert (theirs.reply, theirs.phase) == ("Terminal", "completed")

    view.play("[[say Again]]")
    turns = drive.view(view.session).fetch().executions
    assert [turn.reply for turn in turns] == ["Ours", "Terminal", "Again"]
    assert turns[1].id == theirs.id


@full_only
def test_turn_of_the_terminal_program_shows_in_a_session_opened_later(qwen, drive):
    view = drive.new_session()
    view.play("[[say Ours]]")
    view.close()
    qwen.run(qwen.command()[0], "--resume", view.session, "--prompt", "[[say Terminal]]")

    drive.session_list().fetch()
    assert [turn.reply for turn in view.follow().executions] == ["Ours", "Terminal"]


@full_only
def test_polling_the_list_leaves_a_stream_alone(drive):
    sessions = drive.session_list().fetch()
    view = drive.new_session()
    for _ in range(3):
        sessions.fetch()
        view.play("[[say Hello]]")
    sessions.fetch()
    assert not view.is_behind()
    assert view.state.snapshots == 1


@full_only
def test_browsing_stays_under_the_session_limit(unstarted):
    unstarted.options = ["--max-sessions", "8"]
    with unstarted as server, Drive.on(server) as drive:
        for _ in range(14):
            view = drive.view(server.seed_session(2)).follow()
            assert view.fetch().executions[0].reply == "Answer 0"
            view.close()
        wait_for(lambda: [each["clientCount"] for each in loaded(server).values()] == [1] * 4,
                 "the other attachments to end")


@pytest.mark.parametrize("ending", ["kill", pytest.param("stop", marks=full_only)])
def test_restart_of_a_daemon_that_asks_nothing(unstarted, ending):
    change_settings(unstarted, lambda settings: settings["tools"].update(approvalMode="yolo"))
    with unstarted as server:
        with Drive.on(server) as drive:
            unprompted = drive.new_session().session
            view = drive.new_session()
            view.play("[[say First]]")
            running = view.start(f"{server.model.gate()}")
            wait_for(lambda: server.transcript(view.session)[2:], "the prompt to be stored")
            queued = view.send("[[say Queued]]")
            assert view.find_prompt(queued) == "yes"
        getattr(server, ending)()
        server.start()

        with Drive.on(server) as drive:
            # Somebody else loads it first, in the daemon's own mode.
            server.request("POST", f"/session/{view.session}/resume", {})
            view = drive.view(view.session).follow()
            assert [turn.phase for turn in view.executions] == ["completed", "interrupted"]
            assert [view.find_prompt(each) for each in (running, queued)] == ["yes", "no"]
            view.start("[[run touch asked]]")
            assert view.wait_for_request().input == "touch asked"
            # Ruling out a late arrival would end the turn that now runs.
            assert view.find_prompt(view.new_prompt("Of an earlier run")) == "unknown"

            view = drive.view(unprompted)
            assert view.find_prompt(view.new_prompt("Lost")) == "no"
            with pytest.raises(BackendError, match="^gone"):
                view.fetch()
            view.call("create_session")
            assert view.follow().play("[[say Back]]").reply == "Back"


def test_equal_text_is_told_apart_by_its_tag_or_place(qwen, drive):
    view = drive.new_session()
    view.play("[[say Same]]")
    second = view.new_prompt("[[say Same]]")
    assert view.find_prompt(second) == "no"

    view.send(Record(second))
    qwen.wait_until_idle(view.session)
    assert view.find_prompt(second) == "yes"
    assert view.find_prompt(Record(second, id="another")) == "no"

    view.close()
    qwen.unload(view.session)
    assert view.find_prompt(second) == "yes"
    assert view.find_prompt(Record(second, after="forgotten")) == "yes"
    assert view.find_prompt(Record(second, id="another")) == "no"

    # Of a turn that has no id of ours, only the text and the place are known.
    third = view.follow().new_prompt("[[say Same]]")
    qwen.converse(view.session, third.text)
    view.close()
    qwen.unload(view.session)
    assert view.find_prompt(third) == "yes"
    assert view.find_prompt(Record(third, after="forgotten")) == "unknown"


def test_turn_that_begins_while_a_snapshot_is_read_is_not_taken_for_dead(qwen):
    with FaultProxy(qwen) as proxy, Drive.on(qwen, proxy.url) as drive:
        view = drive.view(qwen.create_session())
        trap = proxy.hold("request", r"GET \S*/transcript")
        view.call("open_stream")
        trap.wait()
        gate = qwen.model.gate()
        qwen.prompt(view.session, f"{gate}[[say Whole]]")
        gate.wait()
        wait_for(lambda: qwen.has_stored_turn(view.session), "the prompt to be stored")
        trap.release()

        view.wait(lambda state: state.synced, "the stream to be synced")
        assert [turn.phase for turn in view.executions] == ["running"]
        gate.open()
        turn = view.wait_until_over()
        assert (turn.phase, turn.reply) == ("completed", "Whole")


def test_prompt_that_was_not_found_cannot_arrive_late(qwen):
    with FaultProxy(qwen) as proxy, Drive.on(qwen, proxy.url) as drive:
        view = drive.new_session()
        prompt = view.new_prompt("[[say Late]]")
        trap = proxy.lose("request", PROMPT)
        with pytest.raises(BackendError, match="^dropped"):
            view.send(prompt)
        assert view.find_prompt(prompt) == "no"

        client = re.search(rb"X-Qwen-Client-Id: (\S+)", trap.request.data)[1].decode()
        with mock.patch.dict(qwen.headers, {"X-Qwen-Client-Id": client}):
            with pytest.raises(HTTPError, match="400"):
                qwen.request("POST", f"/session/{view.session}/prompt",
                             {"prompt": [{"type": "text", "text": prompt.text}]})
        assert view.play(prompt).reply == "Late"


@pytest.mark.parametrize("command", ["/clear", " /reset now", "/new\n"])
def test_clearing_is_refused(drive, command):
    view = drive.new_session()
    with pytest.raises(BackendError, match="^refused") as refusal:
        view.send(command)
    assert not refusal.value.doubtful
    assert view.play("[[say Intact]]").reply == "Intact"


@full_only
def test_second_workspace(unstarted, tmp_path):
    other = tmp_path.resolve() / "other folder"
    other.mkdir()
    unstarted.options += ["--workspace", other]
    with unstarted as server, Drive("qwen", server.url, server.secret, other) as drive:
        assert drive.call("list_folders") == [str(server.folder), str(other)]
        assert drive.call("check_folder", folder=f"{other}/") == str(other)
        with pytest.raises(BackendError, match="not a trusted workspace"):
            drive.call("check_folder", folder=str(tmp_path))

        view = drive.new_session()
        view.play("[[say There]]")
        view.close()
        server.unload(view.session)
        assert drive.session_list().fetch().state.sessions[view.session].folder == str(other)
        state = drive.view(view.session, knows_folder=False).follow().state
        assert state.sessions[view.session].folder == str(other)
        assert state.executions[0].reply == "There"


@full_only
def test_no_provider_works(unstarted):
    change_settings(unstarted, lambda settings: [
        settings.pop(key) for key in ("security", "model", "modelProviders")])
    with unstarted as server, Drive.on(server) as drive:
        assert "model" not in drive.call("describe", folder=drive.folder)
        with pytest.raises(BackendError, match="^refused.*not signed in"):
            drive.new_session()


def test_wrong_host_is_named(qwen):
    with Drive.on(qwen, f"http://proxy.localhost:{qwen.port}") as drive:
        with pytest.raises(BackendError, match="^refused.*“Host” header"):
            drive.call("ping")
