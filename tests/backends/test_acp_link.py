# SPDX-License-Identifier: GPL-3.0-or-later
"""An ACP agent on another machine, while the link to that is down or slow."""

import contextlib
import os
import threading
import time

import pytest

from support import wait_for
from support.drive import BackendError
from support.keeping import Laptop
from support.matrix import default_on, full_only


@pytest.fixture
def laptop(machine, tmp_path):
    with Laptop(machine, tmp_path / "laptop") as client:
        yield client


@pytest.fixture
def drive(laptop):
    return laptop.launch()


@pytest.fixture
def view(drive):
    return drive.new_session()


def lose_link(machine, view):
    machine.link.go_down()
    assert view.wait(lambda state: state.ended and state.error, "the stream to end").transient


def heal(machine, drive, view):
    machine.link.heal()
    drive.regain_link()
    return view.follow()


@contextlib.contextmanager
def losing(machine, direction, is_time=lambda: True):
    """Within it, a call loses what goes that way, and then its link. Gives the call's error."""
    def cut():
        wait_for(is_time, "the time to cut the link")
        machine.link.go_down()

    machine.link.lose_direction(direction)
    cutter = threading.Timer(0.5, cut)
    cutter.start()
    with pytest.raises(BackendError) as failure:
        yield failure
    cutter.join()


@pytest.mark.parametrize("remote_agent", ["claude", "codex", "gemini"], indirect=True)
@default_on("gemini")
def test_a_turn_goes_on_without_the_link_and_asks(laptop, machine, remote_agent, tag):
    drive, gate = laptop.launch(remote_agent.kind), machine.model.gate()
    view = drive.new_session()
    view.start(f"{tag} [[say One]]{gate}[[say Two]] [[run touch made]] [[say Three]]")
    view.wait_for_reply("One")
    lose_link(machine, view)
    gate.open()
    laptop.wait_for_journal("session/request_permission")
    asked_by = time.time() * 1000

    request = heal(machine, drive, view).wait_for_request()
    assert request.started_at < asked_by + 50
    turn = view.allow_until_over()
    assert (turn.phases[-1], "".join(turn.reply.split())) == ("completed", "OneTwoThree")
    assert "interrupted" not in turn.phases and machine.model.runs(tag) == 1
    assert machine.here(f"{machine.folder}/made").exists()
    policies = [*machine.here(machine.data_folder).glob("*.toml")]
    assert len(policies) == (remote_agent.kind == "gemini")
    assert not any(path.stat().st_mode & 0o77 for path in policies)


@pytest.mark.parametrize("remote_agent", ["claude", "codex", "gemini"], indirect=True)
@full_only
def test_a_reboot_interrupts_the_turn_and_the_next_prompt_works(laptop, machine, remote_agent):
    drive = laptop.launch(remote_agent.kind)
    view = drive.new_session()
    view.play("[[say Before]]")
    view.start(f"[[say Half]]{machine.model.gate()}")
    view.wait_for_reply("Half")
    lose_link(machine, view)
    machine.reboot()

    turn = heal(machine, drive, view).executions[-1]
    assert (turn.phase, turn.reply) == ("interrupted", "Half")
    assert "workstation was restarted" in turn.of("error")[0].text
    view.play("[[say After]]")
    assert [each.reply for each in view.executions] == ["Before", "Half", "After"]


def test_a_link_that_is_down_reads_as_nothing_else(laptop, machine, drive, view):
    prompt = view.start("ask")
    request, sessions = view.wait_for_request(), drive.session_list().follow()
    lose_link(machine, view)
    assert sessions.state.error.transient

    for call in (view.follow, sessions.follow, view.fetch, sessions.fetch, drive.create_session,
                 lambda: view.call("check_folder"), lambda: view.send("Hello"),
                 lambda: view.find_prompt(prompt), lambda: view.stop(prompt.receipt),
                 lambda: view.choose(request, "reject"), lambda: view.call("remove")):
        with pytest.raises(BackendError, match="^unreachable|^dropped"):
            call()

    assert heal(machine, drive, view).allow_until_over().reply == "yes "
    assert (len(laptop.heard("session/prompt")), laptop.heard("session/cancel")) == (1, [])


def test_a_check_asks_the_link(machine, drive, view):
    with losing(machine, "down"):
        view.is_behind()


@pytest.mark.parametrize("direction", ["up", "down"])
def test_a_prompt_is_not_sent_until_the_relay_has_it(laptop, machine, drive, view, direction):
    prompt = view.new_prompt("Hello")
    view.call("prepare")
    with losing(machine, direction) as failure:
        view.send(prompt)
    assert failure.value.doubtful and view.executions == []

    assert heal(machine, drive, view).find_prompt(prompt) == "yes"
    assert view.wait_until_over().reply == "Hello "
    assert len(laptop.heard("session/prompt")) == 1


@pytest.mark.parametrize("direction, arrival", [("up", "no"), ("down", "yes")])
def test_the_journal_says_whether_a_prompt_came_before_a_kill(laptop, machine, view, direction,
                                                              arrival):
    prompt = view.new_prompt("Hello")
    view.call("prepare")
    with losing(machine, direction, lambda: direction == "up" or laptop.heard("session/prompt")):
        view.send(prompt)
    laptop.kill()
    machine.link.heal()

    view = laptop.launch().view(view.session).follow()
    assert view.find_prompt(prompt) == arrival
    assert len(view.executions) == len(laptop.heard("session/prompt")) == (arrival == "yes")


def test_a_prompt_whose_level_was_not_confirmed_never_leaves(laptop, machine, drive, view):
    prompt = view.new_prompt("Hello", {"mode": "bold"})
    with losing(machine, "down") as failure:
        view.send(prompt)
    assert not failure.value.doubtful

    assert heal(machine, drive, view).play(prompt).reply == "Hello "
    assert len(laptop.heard("session/prompt")) == len(laptop.heard("session/new")) == 1


def test_the_level_is_confirmed_once_for_each_prompt(laptop, view):
    bold = {"mode": "bold"}
    view.call("prepare", options=bold)
    view.play(view.new_prompt("One", bold))
    view.play(view.new_prompt("Two", bold))
    view.call("prepare", options=bold)
    view.play(view.new_prompt("Three", {"mode": "careful"}))
    assert [message["params"]["modeId"] for message in laptop.heard("session/set_mode")] == [
        "bold", "bold", "bold", "careful"]


def test_an_answer_that_the_link_lost_goes_once_and_fits_no_other(laptop, machine, drive, view):
    view.start("ask ask")
    first = view.wait_for_request()
    with losing(machine, "up"):
        view.choose(first, "allow_once")
    assert view.executions[0].requests == [first]

    heal(machine, drive, view).wait_for_reply("yes")
    second = view.wait_for_request()
    with pytest.raises(BackendError, match="gone"):
        view.choose(first, "allow_once")
    view.choose(second, "reject")
    assert view.wait_until_over().reply == "yes no "


def test_a_missing_program_is_named(laptop, machine):
    with pytest.raises(BackendError, match="refused: “codex-acp” is not installed"):
        laptop.launch("codex").create_session()


@full_only
def test_one_that_will_not_stop_is_ended_there(laptop, machine, view):
    view.stop(view.start("One |").receipt)
    assert "did not stop" in view.wait_until_over().of("error")[0].text
    wait_for(lambda: not laptop.journals(), "its journal to go")


@full_only
def test_the_time_of_a_silent_link_is_not_held_against_a_stop(laptop, machine, drive, view):
    view.stop(view.start("One | two").receipt)
    machine.link.stall()
    time.sleep(13)
    laptop.go()
    machine.link.resume()

    turn = heal(machine, drive, view).wait_until_over()
    assert (turn.phase, turn.reply, turn.of("error")) == ("cancelled", "One two ", [])


@full_only
def test_pictures_cross_a_slow_link_and_a_stop_waits_for_them(laptop, machine, view):
    machine.link.throttle(50_000)
    prompt = view.start(view.new_prompt(
        "| picture", attachments=[("noise.png", "image/png", os.urandom(700_000))]))
    view.stop(prompt.receipt)
    laptop.go()

    turn = view.wait_until_over()
    assert (turn.phase, len(turn.reply), turn.of("error")) == ("cancelled", 1 << 20, [])
