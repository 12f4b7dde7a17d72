# SPDX-License-Identifier: GPL-3.0-or-later
"""A turn outlives the app: the next run adopts its process, and reads its journal."""

import contextlib
import threading
import time

import pytest

from support import wait_for
from support.drive import BackendError
from support.keeping import KeepingDrive, Laptop
from support.matrix import default_on, full_only
from support.server import picture


@pytest.fixture
def laptop(machine, tmp_path):
    with Laptop(machine, tmp_path / "laptop") as client:
        yield client


@pytest.fixture
def drive(piped):
    with KeepingDrive(piped.kind, piped.url, piped.folder, piped.environment) as client:
        yield client


def status(drive, view):
    sessions = drive.session_list().follow()
    return sessions.wait(
        lambda state: (record := state.sessions.get(view.session)) and record.status != "unknown"
        and record.status, "its status")


def outline(turn):
    return turn.id, turn.prompt_id, turn.phase, turn.cost, turn.output_tokens, [
        (part.id, part.kind, part.state, part.title, part.input, part.text) for part in turn.parts]


@default_on("claude", "gemini")
def test_a_turn_that_is_left_goes_on_and_asks(piped, drive, tag):
    view, gate = drive.new_session(), piped.model.gate()
    before = view.play("[[say Before]]")
    prompt = view.start(view.new_prompt(
        f"{tag} [[say One]] [[run touch first]] [[say Two]]{gate}[[say Three]] [[run touch second]]"
        " [[say Four]]", attachments=[("green.png", "image/png", picture())]))
    view.allow(view.wait_for_request())
    held = view.wait_for_reply("Two")
    drive.quit(view)
    gate.open()

    # One store has the turn up to the gate, and the other has none of it.
    other = drive.view(view.session).follow()
    request = other.wait_for_request()
    assert status(drive, view) == "needs_you"
    assert other.find_prompt(prompt) == "yes"
    assert other.find_prompt(other.new_prompt("Never sent")) == "no"
    drive.quit(other)
    [first, second] = view.follow().executions
    assert (first, outline(second)) == (before, outline(other.executions[0]))
    assert [part.id for part in second.parts][:len(held.parts)] == [part.id for part in held.parts]
    assert second.requests == [request] and len(second.of("approval")) == 2
    assert not (piped.folder / "second").exists()

    view.allow(request)
    turn = view.wait_until_over()
    assert (turn.phase, "".join(turn.reply.split())) == ("completed", "OneTwoThreeFour")
    assert (piped.folder / "second").exists() and piped.model.runs(tag) == 1
    assert view.play("[[say After]]").reply == "After"
    assert [each.reply for each in view.executions] == ["Before", turn.reply, "After"]


@default_on("claude")
def test_a_turn_that_ended_meanwhile_has_its_cost_and_its_times(piped, drive):
    def count_ends():
        return sum(path.read_bytes().count(b'"stopReason"') for path
                   in piped.home.glob(".cache/agent-shell-relay/kept/**/*") if path.is_file())

    view, gate = drive.new_session(), piped.model.gate()
    before = view.play("[[say Before]]")
    view.start(f"[[say Half]]{gate}[[say Whole]]")
    view.wait_for_reply("Half")
    n_ends = count_ends()
    drive.quit(view)
    gate.open()
    wait_for(lambda: count_ends() > n_ends, "the turn to end")
    ended_by = time.time() * 1000

    assert status(drive, view) == "idle"
    turn = view.follow().wait_until_over()
    assert (turn.phase, "".join(turn.reply.split())) == ("completed", "HalfWhole")
    assert before.ended_at <= turn.started_at < turn.ended_at <= ended_by
    assert turn.output_tokens > 0 and bool(turn.cost) == bool(before.cost)
    assert view.measure().cost == pytest.approx(before.cost + turn.cost)


@pytest.mark.parametrize("piped", ["claude", "gemini"], indirect=True)
@default_on("gemini")
def test_the_level_in_force_is_known_again_and_stop_works(piped, drive):
    view = drive.new_session()
    prompt = view.start(f"[[say Half]]{piped.model.gate()}")
    view.wait_for_reply("Half")
    view.call("set_asking", value="plan")
    options, commands = view.options(), view.commands()
    drive.quit(view)

    assert (view.options(), view.commands()) == (options, commands)
    assert options["asking"].value == "plan"
    view.follow().stop(prompt.receipt)
    assert view.wait_until_over().phase == "cancelled"


@default_on("gemini")
def test_only_a_process_with_a_turn_is_left_and_only_when_asked(piped, drive):
    view = drive.new_session()
    view.play("[[say One]]")
    drive.quit(view)
    wait_for(lambda: not piped.adapters(), "the idle agent to end")

    view.follow().start(f"[[say Half]]{piped.model.gate()}")
    view.wait_for_reply("Half")
    drive.quit(view, leave=False)
    wait_for(lambda: not piped.adapters(), "the working agent to end")
    assert view.follow().wait_until_over().phase == "interrupted"


@default_on("gemini")
def test_one_that_is_ready_for_a_prompt_ends_and_leaves_its_proof(piped):
    def launch():
        return KeepingDrive(piped.kind, piped.url, piped.folder, piped.environment)

    with launch() as drive:
        view = drive.new_session()
        view.call("prepare")
    wait_for(lambda: not piped.processes(), "the agent to end")

    with launch() as drive:
        view = drive.view(view.session)
        assert view.find_prompt(view.new_prompt("Never sent")) == "no"


def test_a_kill_loses_no_answer_and_repeats_none(laptop):
    view = laptop.launch().new_session()
    prompt = view.start("ask ask | read ask")
    first = view.wait_for_request()
    view.allow(first)
    view.choose(view.wait_for_request(), "reject")
    view.wait_for_reply("no")
    laptop.kill()
    laptop.go()

    view = laptop.launch().view(view.session).follow()
    last = view.wait_for_request()
    with pytest.raises(BackendError, match="gone"):
        view.choose(first, "allow_once")
    view.allow(last)
    turn = view.wait_until_over()
    assert (turn.id, turn.prompt, turn.reply) == (prompt.id, prompt.text, "yes no -32601 yes ")
    assert [part.state for part in turn.of("approval")] == ["done", "failed", "done"]
    assert (len(laptop.heard()), len(laptop.heard("initialize"))) == (4, 2)

    view.play("Again")
    ids = [message["id"] for message in laptop.heard("session/prompt")]
    assert ids[0] < ids[1]


def test_a_stop_holds_for_what_is_asked_after_a_kill(laptop):
    view = laptop.launch().new_session()
    view.stop(view.start("| ask").receipt)
    laptop.kill()
    laptop.go()

    turn = laptop.launch().view(view.session).follow().wait_until_over()
    assert (turn.phase, turn.reply) == ("cancelled", "cancelled ")
    assert len(laptop.heard("session/cancel")) == 1


def test_a_prompt_that_had_not_left_is_ruled_out_and_a_spare_is_deleted(laptop):
    drive = laptop.launch()
    view = drive.new_session()
    prompt = view.new_prompt("Hello")
    view.call("prepare")
    drive.view(None).call("prepare")
    assert len(laptop.journals()) == 2
    laptop.kill()

    drive = laptop.launch()
    assert drive.session_list().follow().state.sessions == {}
    wait_for(lambda: len(laptop.journals()) == 1, "the spare to go")
    view = drive.view(view.session).follow()
    assert view.find_prompt(prompt) == "no"
    assert view.play(prompt).reply == "Hello "


def test_a_journal_stays_until_its_turn_has_been_handed_over(laptop):
    drive = laptop.launch()
    view = drive.new_session()
    view.start("One | two")
    drive.quit(view)
    laptop.go()
    laptop.wait_for_journal("end_turn")

    assert status(drive, view) == "idle"
    drive.quit()
    assert view.follow().wait_until_over().reply == "One two "
    drive.quit(view)
    wait_for(lambda: not laptop.journals(), "the journal to go")


def test_a_turn_that_was_left_outlives_a_run_that_had_not_read_it_yet(laptop, machine):
    drive = laptop.launch()
    view = drive.new_session()
    view.start("One | two")
    drive.quit(view)

    machine.link.delay(0.4)
    drive.session_list().follow()
    drive.quit(leave=False)
    machine.link.heal()
    view.follow()
    laptop.go()
    turn = view.wait_until_over()
    assert (turn.phase, turn.reply) == ("completed", "One two ")


def test_a_turn_that_is_saved_is_no_news_to_the_next_run(laptop):
    view = laptop.launch().new_session()
    prompt = view.start("One")
    view.wait_until_over()
    [journal] = laptop.journals()

    def measure():
        return sum(path.stat().st_size for path in journal.iterdir())

    size = measure()
    wait_for(lambda: measure() > size, "a memo")
    laptop.kill()

    drive = laptop.launch()
    view = drive.view(view.session).follow()
    assert (view.executions, drive.session_list().follow().state.sessions) == ([], {})
    assert view.find_prompt(prompt) == "yes"


def replace_process(laptop, view):
    def attempt():
        with contextlib.suppress(BackendError):
            view.call("prepare")
        return len(laptop.heard("initialize")) > n_starts

    n_starts = len(laptop.heard("initialize"))
    laptop.machine.kill_keepers()
    wait_for(attempt, "a new process")


@pytest.mark.parametrize("end", ["kill", "quit", "next_process"])
def test_a_journal_keeps_a_turn_that_the_disk_has_refused(laptop, end):
    drive = laptop.launch()
    view = drive.new_session()
    view.call("fill_disk")
    played = view.play("One")
    if end == "kill":
        # Longer than a turn that is saved stays news.
        time.sleep(5)
    elif end == "quit":
        drive.quit(view)
    else:
        replace_process(laptop, view)
    laptop.kill()

    view = laptop.launch().view(view.session).follow()
    assert [*map(outline, view.executions)] == [outline(played)]


@full_only
@pytest.mark.parametrize("piped", ["claude"], indirect=True)
def test_a_new_process_does_not_displace_a_journal_that_is_needed(piped, drive):
    view = drive.new_session()
    view.call("fill_disk")
    played = view.play("[[say One]]")
    piped.kill()

    def replace():
        with contextlib.suppress(BackendError):
            view.call("prepare")
            return piped.adapters()

    wait_for(replace, "a new process")
    drive.quit(view)
    assert [*map(outline, drive.view(view.session).follow().executions)] == [outline(played)]


def test_a_journal_goes_once_the_disk_has_room(laptop):
    view = laptop.launch().new_session()
    view.call("fill_disk")
    view.play("One")
    [journal] = laptop.journals()
    replace_process(laptop, view)
    view.call("make_room")
    wait_for(lambda: not journal.exists(), "the journal to go")


@pytest.mark.parametrize("fault", ["reboot", "kill_keepers", "no_journal"])
def test_a_turn_whose_keeper_has_gone_is_interrupted_and_says_why(laptop, machine, fault):
    drive = laptop.launch()
    view = drive.new_session()
    view.start("One | two |")
    view.wait_for_reply("One")
    drive.quit(view)
    laptop.go()
    laptop.wait_for_journal('"two "')
    machine.kill_keepers() if fault == "kill_keepers" else machine.reboot()
    if fault == "no_journal":
        machine.here(f"{machine.relay_folder}/kept").rename(machine.here("~/lost"))

    drive.regain_link()
    turn = view.follow().executions[0]
    assert (turn.phase, turn.reply) == ("interrupted", "One " + "two " * (fault != "no_journal"))
    assert "workstation was restarted" in turn.of("error")[0].text
    wait_for(lambda: not laptop.journals(), "the journal to go")


def test_a_prompt_that_came_but_was_not_yet_accepted_is_an_interrupted_turn(laptop, machine):
    def cut_when_it_has_come():
        wait_for(lambda: laptop.heard("session/prompt"), "the prompt")
        machine.link.go_down()

    view = laptop.launch(flags="--mute-v2").new_session()
    prompt = view.new_prompt("Hello")
    threading.Thread(target=cut_when_it_has_come).start()
    with pytest.raises(BackendError, match="dropped"):
        view.send(prompt)
    laptop.kill()
    machine.reboot()
    machine.link.heal()

    view = laptop.launch().view(view.session).follow()
    [turn] = view.executions
    assert (turn.phase, turn.prompt_id, turn.prompt) == ("interrupted", prompt.id, "Hello")
    assert view.find_prompt(prompt) == "yes"


def test_a_damaged_journal_gives_what_it_has_around_the_gap(laptop, machine):
    laptop.environment["AGS_KEEPER_JOURNAL_SIZE"] = str(1 << 21)
    view = laptop.launch().new_session()
    prompt = view.start("| 0..4000")
    laptop.kill()
    laptop.go()
    laptop.wait_for_journal("end_turn")
    machine.reboot()
    [journal] = laptop.journals()
    next(path for path in journal.iterdir()
         if path.is_file() and b'"2000 "' in path.read_bytes()).unlink()

    [turn] = laptop.launch().view(view.session).follow().executions
    assert [part.kind for part in turn.parts] == ["prompt", "text", "notice", "text"]
    assert (turn.phase, turn.prompt) == ("completed", prompt.text)
    numbers = [*map(int, turn.reply.split())]
    assert numbers == sorted({*numbers}) and {0, 2000, 3999} & {*numbers} == {0, 3999}


def test_a_turn_longer_than_its_journal_goes_on_exactly_or_shows_the_gap(laptop):
    laptop.environment["AGS_KEEPER_JOURNAL_SIZE"] = str(1 << 18)
    drive = laptop.launch()
    view = drive.new_session()
    prompt = view.start("0..5000 | 5000..5100 | end")
    view.wait_for_reply("4999")
    drive.quit(view)
    laptop.go()
    laptop.wait_for_journal("5099")

    behind = drive.view(view.session).follow().executions[0]
    assert (behind.prompt_id, behind.reply.split()[-1]) == (prompt.id, "5099")
    assert behind.parts[0].text.startswith("Something is missing")
    drive.quit()

    assert view.follow().find_prompt(prompt) == "yes"
    laptop.go()
    turn = view.wait_until_over()
    assert (turn.phase, turn.of("notice")) == ("completed", [])
    assert turn.reply.split() == [*map(str, range(5100)), "end"]


@full_only
def test_a_long_turn_is_read_back_as_one_batch(laptop):
    view = laptop.launch().new_session()
    view.start("| 0..100000")
    laptop.kill()
    laptop.go()
    laptop.wait_for_journal("end_turn")

    state = laptop.launch().view(view.session).follow().state
    assert state.executions[0].reply.split() == [*map(str, range(100000))]
    assert state.batches <= 3
