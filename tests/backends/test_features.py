# SPDX-License-Identifier: GPL-3.0-or-later
"""What a backend promises by declaring a capability or an option, against each real server."""

import base64
import itertools
import subprocess
import uuid

import pytest

from support import wait_for
from support.drive import BackendError, Drive
from support.faults import CHANGE
from support.matrix import on_main_server
from support.server import picture

NOTES = "Grün 茶\r\n\tlast line, with no end".encode()


@pytest.fixture
def drive(server):
    with Drive.on(server) as client:
        yield client


@pytest.fixture
def needs(drive):
    def skip_without(*capabilities):
        if missing := set(capabilities) - drive.capabilities:
            pytest.skip(f"The backend does not declare {missing}")

    return skip_without


def replies(view):
    return [turn.reply for turn in view.executions]


def prompts(view):
    return [part.text for turn in view.executions for part in turn.of("prompt")]


def shelf(listing, session):
    return listing.fetch().state.sessions.get(session, {}).get("shelf")


def wait_until_all_over(view, reply):
    view.wait_through_resyncs(
        lambda state: any(reply in turn.reply for turn in state.executions)
        and all(turn.is_over for turn in state.executions), "every turn to end")


def lose_each_step(server, proxy, lost, prepare):
    """Sends prepare(view) with one request or answer lost, and recovers as a new run of the app
    would. Yields the view and the prompt, for each step in turn."""
    for step in itertools.count():
        with Drive.on(server, proxy.url) as proxied, Drive.on(server) as relaunched:
            view = proxied.new_session()
            prompt = prepare(view)
            trap = proxy.lose(lost, CHANGE, skip=step)
            try:
                view.send(prompt)
            except BackendError as error:
                assert error.transient
            if not trap.request:
                assert step > 0
                return
            # The server may act just after it has answered.
            view.is_behind()

            view = relaunched.view(view.session).follow()
            if view.find_prompt({**prompt, "receipt": None}) == "no":
                view.call("create_session")
                view.follow().send(prompt)
            yield view, prompt


@on_main_server
def test_options_tell_their_present_values(server, drive):
    view = drive.new_session()
    for options in (drive.view(None).options(), view.options()):
        for option in options.values():
            assert option.title and option.value in option.choices
    if not options:
        pytest.skip("The backend has no options")

    other = drive.new_session()
    before = {key: option.value for key, option in options.items()}
    for key, option in options.items():
        for value in [*(set(option.choices) - {option.value}), option.value]:
            assert view.play(view.new_prompt("[[say Hi]]", {key: value})).phase == "completed"
            with Drive.on(server) as relaunched:
                assert relaunched.view(view.session).options()[key].value == value
            for untouched in (other, drive.view(None)):
                assert {key: each.value for key, each in untouched.options().items()} == before


@on_main_server
def test_asking_can_be_lifted_and_brought_back(server, drive, tag):
    view = drive.new_session()
    asking = view.options().get("asking") or pytest.skip("The backend cannot ask less")
    *_, least = asking.choices

    assert not view.play(view.new_prompt(f"[[run touch {tag}]]", {"asking": least})).of("approval")
    assert not view.play(f"[[run rm {tag}]]").of("approval")
    assert drive.new_session().play("[[run touch other]]").of("approval")
    assert view.play(
        view.new_prompt(f"[[run touch {tag}]]", {"asking": asking.value})).of("approval")


def test_attachments_reach_the_model_and_read_back(server, drive, needs, tag):
    needs("attach")
    files = [("a “b” #&%.TXT", "text/plain", NOTES), ("dot.png", "image/png", picture())]
    assert all(drive.call("accepts", media_type=kind) for _, kind, _ in files)
    view = drive.new_session()
    prompt = view.new_prompt(f"{tag} [[say Seen]]", attachments=files)
    view.play(prompt)

    for turn in (view.executions[0], drive.view(view.session).fetch().executions[0]):
        assert [part.kind for part in turn.parts] == ["prompt", "file", "file", "text"]
        assert turn.prompt == prompt.text
        notes, image = sorted(turn.of("file"), key=lambda part: part.name, reverse=True)
        assert (notes.title, notes.name, image.name) == (files[0][0], "text/plain", "image/png")
        assert base64.b64decode(image.input or "") == (picture() if server.tells_details else b"")

    texts, images = server.model.given(tag)
    assert server.count_attached(NOTES.decode(), texts) == 1
    assert images == [picture()]


@on_main_server
@pytest.mark.parametrize("lost", ["request", "answer"])
def test_attachments_arrive_once_whichever_step_is_lost(server, proxy, needs, lost):
    needs("attach")
    files = [("notes.txt", "text/plain", NOTES), ("dot.png", "image/png", picture())]

    def prepare(view):
        return view.new_prompt(f"{uuid.uuid4().hex} [[say Once]]", attachments=files)

    for view, prompt in lose_each_step(server, proxy, lost, prepare):
        wait_until_all_over(view, "Once")
        assert [len(turn.of("file")) for turn in view.fetch().executions] == [2]
        assert server.model.runs(prompt.text) == 1
        texts, images = server.model.given(prompt.text)
        assert (server.count_attached(NOTES.decode(), texts), len(images)) == (1, 1)


def test_archive_and_back(drive, needs):
    needs("archive")
    view, listing = drive.new_session(), drive.session_list()
    view.play("[[say Kept]]")
    assert shelf(listing, view.session) == "in_use"

    for archived in (True, True, False, False):
        view.call("archive", archived=archived)
        assert shelf(listing, view.session) == ("archived" if archived else "in_use")
    view.call("create_session")
    view.follow(resume=False).play("[[say More]]")
    assert replies(view) == ["Kept", "More"]


def test_remove(server, drive, needs):
    needs("delete")
    view, other = drive.new_session(), drive.new_session()
    for each in (view, other):
        each.play("[[say Hi]]")

    for _ in range(2):
        assert view.call("remove")
    assert {view.session, other.session} & set(drive.session_list().fetch().state.sessions) == {
        other.session}
    with pytest.raises(BackendError, match="^gone"):
        drive.view(view.session).fetch()


@on_main_server
def test_fork_holds_what_came_before_and_still_asks(server, drive, needs, tag):
    needs("fork")
    view = drive.new_session()
    turns = [view.play(f"[[say {word}]]") for word in ("One", "Two", "Three")]

    fork = drive.view(view.call("fork", execution=turns[1].id)).follow()
    assert replies(fork) == ["One"]
    assert fork.session in drive.session_list().fetch().state.sessions
    assert fork.play(f"[[run touch {tag}]]").of("approval")
    assert replies(drive.view(view.session).fetch()) == ["One", "Two", "Three"]


def test_an_edit_by_hand_that_a_later_write_kept_is_not_the_sessions(server, drive, needs, tag):
    needs("revert")
    view, file = drive.new_session(), server.folder / tag
    first = view.play(f"[[write {tag} | one]]")
    file.write_text("one, by hand")
    view.play(f"[[read {tag}]][[write {tag} | one, by hand, two]]")
    server.wait_for_checkpoint(view.session)
    assert view.call("plan_revert", execution=first.id)["others"] == [tag]
    view.call("revert", execution=first.id)
    assert file.read_text() == "one, by hand, two"


@on_main_server
def test_revert_undoes_turns_and_their_files(server, drive, needs, tag):
    needs("revert")
    view = drive.new_session()
    view.play(f"[[write {tag} | kept]][[say One]]")
    undone = view.play(f"[[read {tag}]][[edit {tag} | kept | undone]][[say Two]]")
    view.play(f"[[write {tag}-new | x]][[say Three]]")
    server.wait_for_checkpoint(view.session)

    with Drive.on(server) as elsewhere:
        elsewhere.view(view.session).call("revert", execution=undone.id)
    assert (server.folder / tag).read_text() == "kept"
    assert not (server.folder / f"{tag}-new").exists()
    view.wait_through_resyncs(lambda state: len(state.executions) == 1, "the turns to go")
    assert replies(drive.view(view.session).fetch()) == ["One"]

    view.follow().play("[[say Four]]")
    assert replies(view) == replies(drive.view(view.session).fetch()) == ["One", "Four"]


def test_changes_of_a_turn_and_of_the_session(server, drive, needs, tag, tmp_path):
    needs("list_changes")
    (server.folder / tag).write_text("a\nb\nc\n")
    (tmp_path / tag).write_text("a\nb\nc\n")
    view = drive.new_session()
    assert view.call("list_changes") == ""

    def play(script):
        turn = view.play(script)
        server.wait_for_checkpoint(view.session)
        return turn

    play("[[say Ready]]")
    first = play(rf"[[read {tag}]][[edit {tag} | a | one]][[write {tag}-new | x\n]]")
    quiet = play("[[say Nothing]]")
    last = view.play(f"[[read {tag}]][[edit {tag} | one | two]]")

    assert "\n-a\n+one\n" in view.call("list_changes", execution=first.id)
    assert view.call("list_changes", execution=quiet.id) == ""
    diff = wait_for(lambda: view.call("list_changes", execution=last.id), "the changes")
    assert "\n-one\n+two\n" in diff and f"{tag}-new" not in diff

    diff = view.call("list_changes")
    assert "\n-a\n+two\n" in diff and "one" not in diff
    assert f"--- /dev/null\n+++ b/{tag}-new\n" in diff
    subprocess.run(["git", "apply"], input=diff.encode(), cwd=tmp_path, check=True)
    for name in (tag, f"{tag}-new"):
        assert (tmp_path / name).read_text() == (server.folder / name).read_text()


def test_find_files(drive, needs):
    needs("find_files")
    for view in (drive.view(None), drive.new_session()):
        assert {"timer.py", "test_timer.py"} <= set(view.call("find_files", query="timer"))
    assert view.call("find_files", query="test_tim")[0] == "test_timer.py"
    assert view.call("find_files", query='zq "&#*(') == []
    assert view.call("find_files", query="")


@on_main_server
def test_measure(drive, needs):
    needs("measure")
    view = drive.new_session()
    assert view.measure().cost == 0
    view.play("[[say Hi]]")
    before = view.measure()
    assert 0 < before.context_used < before.context_size

    view.play("[[words 2000]]")
    view.play("[[say Hi]]")
    assert view.measure().context_used > before.context_used


@on_main_server
def test_compaction_is_a_notice(drive, needs):
    needs("compact")
    view = drive.new_session()
    view.play("[[say Hi]]")
    view.call("compact")
    view.wait_through_resyncs(
        lambda state: state.executions[-1].of("notice") and state.executions[-1].is_over,
        "the compaction to end")
    view.play("[[say After]]")

    for each in (view, drive.view(view.session).fetch()):
        assert prompts(each) == ["[[say Hi]]", "[[say After]]"]
        assert any(turn.of("notice") for turn in each.executions)
        assert {turn.phase for turn in each.executions} == {"completed"}


def test_commands_have_plain_names(drive):
    commands = drive.new_session().commands() or pytest.skip("The backend has no commands")
    assert not any(name.startswith("/") for name in commands)


def test_unknown_command_is_a_prompt(drive):
    turn = drive.new_session().play("/etc/hosts is a file [[say Yes]]")
    assert (turn.prompt, turn.reply) == ("/etc/hosts is a file [[say Yes]]", "Yes")


def test_a_turn_that_is_steered_before_any_output_was_not_interrupted(t3):
    with Drive.on(t3) as drive:
        view, gate = drive.new_session(), t3.model.gate()
        first = view.start(f"{gate}[[read timer.py]][[say Unsteered]]")
        gate.wait()
        view.wait_for_turn(lambda turn: turn.phase == "running", "the turn to run")
        steer = view.send(view.new_prompt("[[say Steered]]", steers=True))
        gate.open()
        wait_until_all_over(view, "Steered")

        for each in (view, drive.view(view.session).fetch()):
            assert prompts(each) == [first.text, steer.text]
            assert {turn.phase for turn in each.executions} == {"completed"}


def test_steering_joins_the_running_turn(server, drive, needs, tag):
    needs("steer")
    view, gate = drive.new_session(), server.model.gate()
    first = view.start(f"[[say One]]{gate}[[read timer.py]][[say Unsteered]]")
    gate.wait()
    steer = view.send(view.new_prompt(f"{tag} [[say Steered]]", steers=True))
    assert view.find_prompt(steer) == "yes"
    gate.open()
    wait_until_all_over(view, "Steered")

    assert any(steer.id in (turn.prompt_id, *(part.id for part in turn.of("prompt")))
               for turn in view.executions)
    for each in (view, drive.view(view.session).fetch()):
        assert prompts(each) == [first.text, steer.text]
        assert "".join(replies(each)) == "OneSteered"
        assert {turn.phase for turn in each.executions} == {"completed"}

    view.send(view.new_prompt("[[say Late]]", steers=True))
    wait_until_all_over(view, "Late")


@on_main_server
@pytest.mark.parametrize("lost", ["request", "answer"])
def test_steering_arrives_once_whichever_step_is_lost(server, proxy, needs, lost):
    needs("steer")
    gates = []

    def prepare(view):
        gates.append(server.model.gate())
        view.start(f"{gates[-1]}[[read timer.py]]")
        gates[-1].wait()
        return view.new_prompt(f"{uuid.uuid4().hex} [[say Once]]", steers=True)

    for view, prompt in lose_each_step(server, proxy, lost, prepare):
        gates[-1].open()
        wait_until_all_over(view, "Once")
        wait_for(lambda: server.is_idle(view.session), "the server to rest")
        assert prompts(view.fetch()).count(prompt.text) == server.model.runs(prompt.text) == 1
    gates[-1].open()
