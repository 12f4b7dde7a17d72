# SPDX-License-Identifier: GPL-3.0-or-later
"""An agent works on another machine while the link, ssh, the relay, the app or the machine fail."""

import contextlib
import re
import signal
import time

import pytest

from support import wait_for
from support.faults import SIGN_IN_PAGE
from support.matrix import default_on, full_only
from support.outages import black_hole, link_down
from support.scene import ENDLESS
from support.server import picture

WAITING = "Waiting for the connection"


@pytest.fixture
def scene(remote_scene):
    return remote_scene.open().warm_up()


@contextlib.contextmanager
def silence(scene):
    scene.proxy.silence()
    yield


@contextlib.contextmanager
def killed_ssh(scene):
    assert scene.machine.kill_ssh()
    yield


@contextlib.contextmanager
def killed_serve(scene):
    assert scene.machine.kill_serve()
    yield


each_outage = pytest.mark.parametrize("outage, name, promise", [
    pytest.param(link_down, "Link down for 4 s, from its return", 3, id="down", marks=full_only),
    pytest.param(black_hole, "Packets dropped for 4 s, from the link’s return", 3, id="black-hole",
                 marks=full_only),
    pytest.param(silence, "Link silent with no close", 8, id="silent", marks=full_only),
    pytest.param(killed_ssh, "`ssh` killed", 3, id="ssh", marks=full_only),
    pytest.param(killed_serve, "The relay’s end of the link killed", 3, id="serve",
                 marks=default_on("opencode2")),
])


def wait_for_file(scene, name):
    wait_for((scene.server.folder / name).exists, f"the file {name}")


def wait_for_model(scene, n_results=0):
    """Until it has been asked, after that many tool calls."""
    wait_for(lambda: any(scene.tag in entry["prompt"] and entry["results"] == n_results
                         and not entry["side"] for entry in scene.model.requests()), "the model")


def assert_turns(scene, count):
    scene.wait(lambda: scene.words() == [0, 1] * count, f"{count} replies")
    scene.assert_settles(prompts=count)
    assert scene.phases() == ["completed"] * (count + 1)


def approve_and_finish(scene):
    assert scene.app.wait(scene.count_cards, "a card") == 1
    assert not (scene.server.folder / scene.tag).exists()
    scene.press("Allow Once")
    scene.wait_for_words(2)
    scene.wait_until_idle()
    assert (scene.server.folder / scene.tag).read_text() == "ran\n"
    assert scene.phases() == ["completed"] * 2 and scene.count_cards() == 0


# The link


@pytest.mark.timed
@each_outage
def test_a_reply_that_ends_in_an_outage_becomes_whole(scene, outage, name, promise):
    gate = scene.model.gate()
    scene.send(f"[[words 3]]{gate}[[words 3]]")
    scene.wait_for_words(3)

    with outage(scene):
        gate.open()
    with scene.timing(f"{name}: the reply is whole", promise):
        scene.wait_for_words(6)
    scene.assert_settles()
    assert scene.phases() == ["completed"] * 2


@full_only
@pytest.mark.timed
def test_resets_never_grow_the_wait(scene):
    scene.send(ENDLESS)
    scene.wait_for_more_words()

    for reset in range(1, 6):
        scene.proxy.cut()
        start = time.monotonic()
        scene.wait_for_more_words(margin=3)
        if reset in (1, 5):
            scene.note_time(f"Reset {reset} of 5 in a row: text flows again",
                            time.monotonic() - start)
        scene.wait_for_more_words()
        scene.assert_gaps_are_marked()

    assert all("Attempt 1" in banner for banner in scene.banners)
    scene.press("Stop")
    scene.wait_for_whole_reply()
    scene.assert_settles()


@full_only
def test_a_slow_link_that_stalls_shows_no_banner_and_loses_nothing(scene):
    scene.proxy.delay(0.15)
    scene.send(ENDLESS)
    scene.wait_for_more_words()

    for _ in range(2):
        scene.proxy.stall()
        scene.let_pass(4)
        scene.proxy.resume()
        scene.wait_for_more_words(margin=60)
        words = scene.words()
        assert words == list(range(len(words)))

    scene.press("Stop")
    scene.assert_settles()
    assert scene.banners == []


@full_only
def test_two_quiet_minutes_are_no_fault(scene):
    scene.send(f"[[words 1]][[run echo ran >> {scene.tag}]][[words 1]]")
    scene.wait_for_conversation("Allow Once")
    scene.let_pass(120)
    approve_and_finish(scene)
    assert scene.banners == [] and scene.machine.count_sign_ins() == 1


@full_only
def test_a_large_picture_crosses_a_narrow_link(scene, tmp_path):
    (file := tmp_path / "noise.png").write_bytes(picture(580, 580, is_noisy=True))
    scene.app.call("attach", path=str(file))
    before = dict(scene.proxy.n_bytes)
    scene.proxy.throttle(50_000)
    scene.send("[[words 2]]")

    scene.wait(lambda: scene.proxy.n_bytes["up"] - before["up"] > file.stat().st_size, "it to go")
    wait_for_model(scene)
    assert_turns(scene, 1)
    assert scene.banners == [] and scene.model.given(scene.tag)[1]
    # In base64, one copy is a third larger.
    assert all(scene.proxy.n_bytes[way] - before[way] < 2 * file.stat().st_size for way in before)


@full_only
def test_something_else_at_the_port_is_named_and_nothing_counts_as_sent(scene):
    scene.proxy.answer_with(SIGN_IN_PAGE)
    scene.proxy.cut()
    scene.wait_for_banner("Reconnecting")
    scene.send("[[words 2]]")
    scene.wait_for_conversation(WAITING)
    scene.wait_for_banner("SSH")

    scene.proxy.heal()
    assert_turns(scene, 1)


@full_only
def test_a_password_that_stops_working_is_asked_for_only_at_the_users_wish(remote_scene):
    scene, machine = remote_scene, remote_scene.machine
    machine.set_password("pä ß:1")
    scene.open("pä ß:1").warm_up()
    scene.proxy.cut()
    scene.send("[[words 2]]")
    assert_turns(scene, 1)

    machine.set_password("nöw: 2")
    scene.proxy.cut()
    scene.wait_for_banner("Sign in to the machine")
    scene.send("[[words 2]]")
    scene.let_pass(3)
    assert scene.model.runs(scene.tag) == 1 and machine.log.count("Failed password") == 1

    assert scene.sign_in("nöw: 2") == 1
    assert_turns(scene, 2)


@full_only
def test_it_gives_up_visibly_and_still_heals(remote_scene):
    remote_scene.allow_hurrying()
    scene = remote_scene.open().warm_up()
    scene.proxy.go_down()
    scene.send("[[words 2]]")
    with scene.hurried():
        scene.wait_for_banner("Could not connect")
    scene.proxy.come_up()
    assert_turns(scene, 1)


# The app is away


@pytest.mark.timed
@pytest.mark.parametrize("remote_agent", [
    "claude", pytest.param("codex", marks=full_only), "opencode2"], indirect=True)
def test_a_turn_ends_there_while_the_app_is_dead_and_the_link_down(scene):
    gate = scene.model.gate()
    scene.send(f"[[words 3]]{gate}[[words 30 10]]{(end := scene.model.gate())}")
    scene.wait_for_words(3)

    scene.proxy.go_down()
    scene.app.kill()
    end.open()
    gate.open()
    end.wait()
    time.sleep(1)
    scene.proxy.come_up()
    with scene.timing("App killed with the link down: the turn is whole, from the next launch", 3):
        scene.relaunch()
        scene.wait_for_words(33)
        scene.wait_until_idle()
    scene.assert_settles()
    assert scene.phases() == ["completed"] * 2


@pytest.mark.timed
@pytest.mark.parametrize("away", [pytest.param("link", marks=full_only),
                                  pytest.param("app", marks=default_on("codex"))])
def test_an_approval_raised_meanwhile_is_waiting(scene, away):
    gate = scene.model.gate()
    scene.send(f"[[words 1]]{gate}[[run echo ran >> {scene.tag}]][[words 1]]")
    scene.wait_for_words(1)

    if away == "link":
        with link_down(scene):
            gate.open()
    else:
        scene.app.kill()
        gate.open()
        time.sleep(1)
    since = "the link’s return" if away == "link" else "the next launch"
    with scene.timing(f"Approval raised meanwhile: offered, from {since}", 3):
        if away == "app":
            scene.relaunch()
        scene.wait_for_conversation("Allow Once")
    approve_and_finish(scene)


@full_only
@pytest.mark.parametrize("remote_agent", ["claude", "opencode2"], indirect=True)
def test_a_sub_agent_that_asks_meanwhile_has_one_card(scene):
    gate = scene.model.gate()
    scene.send(f"[[words 1]]{gate}[[agent [[run echo ran >> {scene.tag}]] ]][[words 1]]")
    scene.wait_for_words(1)
    with link_down(scene):
        gate.open()
    approve_and_finish(scene)


@full_only
@pytest.mark.timed
@pytest.mark.parametrize("seconds", [1, 6])
def test_a_stopped_app_catches_up_when_it_continues(scene, seconds):
    gate = scene.model.gate()
    scene.send(f"[[words 3]]{gate}[[words 3]]")
    scene.wait_for_words(3)

    scene.app.process.send_signal(signal.SIGSTOP)
    try:
        scene.proxy.forget()
        gate.open()
        time.sleep(seconds)
    finally:
        scene.app.process.send_signal(signal.SIGCONT)
    with scene.timing(f"App stopped for {seconds} s in mid-turn: caught up", 2):
        scene.wait_for_words(6)
    scene.assert_settles()


@full_only
@pytest.mark.timed
def test_a_wake_up_replaces_a_dead_link(scene):
    gate = scene.model.gate()
    scene.send(f"[[words 3]]{gate}[[words 3]]")
    scene.wait_for_words(3)

    scene.proxy.forget()
    gate.open()
    with scene.timing("The network changes under a turn: caught up", 2):
        scene.app.call("wake")
        scene.wait_for_words(6)
    scene.assert_settles()


# The agent dies


@pytest.mark.timed
@pytest.mark.parametrize("fault, name", [
    pytest.param("reboot", "Machine restarted", id="reboot", marks=default_on("codex")),
    pytest.param("kill_keepers", "The agent’s relay killed", id="keeper", marks=full_only)])
def test_a_turn_that_dies_there_is_interrupted_and_keeps_its_text(scene, fault, name):
    scene.send(f"[[words 3]][[run touch {scene.tag}; tail -f /dev/null]]")
    scene.press("Allow Once")
    wait_for_file(scene, scene.tag)

    getattr(scene.machine, fault)()
    with scene.timing(f"{name}: the turn is marked interrupted"):
        scene.wait_for_conversation("Interrupted")
    scene.wait(lambda: "Running" not in scene.text(), "the tool to stop running")
    scene.wait(lambda: not scene.machine.find("tail -f /dev/null"), "its command to end")
    assert scene.words() == [0, 1, 2]

    scene.send("[[words 4]]", is_tagged=False)
    scene.wait(lambda: scene.words() == [*range(3), *range(4)], "both replies")
    scene.wait_until_idle()
    scene.relaunch()
    scene.wait(lambda: scene.app.conversation().is_current, "the session to be current")
    assert scene.phases() == ["completed", "interrupted", "completed"]
    assert scene.words() == [*range(3), *range(4)] and scene.model.runs(scene.tag) == 1


@full_only
def test_a_reboot_while_the_app_is_away_keeps_the_text(scene):
    gate, end = scene.model.gate(), scene.model.gate()
    scene.send(f"[[words 3]]{gate}[[words 3]]{end}")
    scene.wait_for_words(3)
    scene.let_pass(1)

    scene.app.kill()
    gate.open()
    end.wait()
    time.sleep(1)
    scene.machine.reboot()
    scene.relaunch()
    scene.wait_for_conversation("Interrupted")
    # A server's text is in no journal.
    assert scene.words() == list(range(6 if scene.server.uses_pipes else 3))
    scene.assert_settles()


@full_only
@pytest.mark.parametrize("remote_agent", ["claude", "codex"], indirect=True)
def test_a_full_disk_there_holds_the_agent_up_and_loses_nothing(remote_scene):
    scene, machine = remote_scene, remote_scene.machine
    machine.here(disk := f"{machine.relay_folder}/kept").mkdir(mode=0o700, parents=True)
    machine.run("mount", "-t", "tmpfs", "-o", "size=4m,mode=700", "none", disk)
    gate = scene.open().warm_up().model.gate()
    scene.send(f"[[words 3]]{gate}[[words 300]]")
    scene.wait_for_words(3)

    assert machine.run("cp", "/dev/zero", f"{disk}/.filler", check=False).returncode != 0
    gate.open()
    scene.wait_for_conversation("its journal cannot be written")
    machine.run("rm", f"{disk}/.filler")
    scene.wait_for_words(303)
    scene.assert_settles()


# Sending


@full_only
@pytest.mark.parametrize("blow", ["reset", "kill"])
@pytest.mark.parametrize("lost", ["up", "down"])
def test_a_prompt_runs_once_whatever_is_lost(scene, lost, blow):
    scene.proxy.lose_direction(lost)
    scene.send("[[words 2]]")
    scene.let_pass(1)
    if blow == "kill":
        scene.app.kill()
    scene.proxy.heal()
    scene.proxy.cut() if blow == "reset" else scene.relaunch()
    assert_turns(scene, 1)


@full_only
def test_a_prompt_that_is_only_late_is_not_run_again(scene):
    late = set(scene.proxy.connections)
    for connection in late:
        connection.hold()
    scene.send("[[words 2]]")
    scene.let_pass(1)
    scene.relaunch()
    assert_turns(scene, 1)

    for connection in late:
        connection.release()
    scene.let_pass(2)
    assert_turns(scene, 1)
    scene.send("[[words 2]]")
    assert_turns(scene, 2)


@full_only
@pytest.mark.timed
def test_prompts_sent_while_down_go_by_themselves_after_a_relaunch(scene):
    scene.proxy.go_down()
    scene.send("First [[words 2]]")
    scene.send("Second [[words 2]]")
    scene.wait_for_conversation(WAITING)
    with scene.timing("Relaunch with no link: history is shown"):
        scene.relaunch()
        scene.wait_for_conversation("Ready.")
    scene.wait_for_conversation(WAITING)
    scene.wait_for_banner("Reconnecting")
    assert scene.model.runs(scene.tag) == 0

    scene.proxy.come_up()
    with scene.timing("Sent while down, then relaunched: the model has it, from the link’s return"):
        wait_for_model(scene)
    assert_turns(scene, 2)
    assert re.findall("First|Second|w0", scene.text()) == ["First", "w0", "Second", "w0"]


@full_only
def test_a_stop_in_an_outage_ends_that_turn_and_no_later_one(scene):
    scene.send(ENDLESS)
    scene.wait_for_more_words()
    with link_down(scene):
        scene.press("Stop")
    scene.wait_for_conversation("Stopped")

    gate = scene.model.gate()
    scene.send(f"[[say Begun.]]{gate}")
    scene.wait_for_conversation("\nBegun.")
    with link_down(scene):
        gate.open()
        time.sleep(1)
        scene.try_to_press("Stop")
    scene.wait_until_idle()
    scene.send("[[pause 2000]][[say Whole.]]")
    scene.wait_for_conversation("\nWhole.")
    scene.assert_settles(prompts=3)
    assert scene.phases()[-1] == "completed"


@full_only
@pytest.mark.parametrize("skew", ["+10m", "-10m"])
def test_a_wrong_clock_leaves_one_reply_a_prompt_in_order(remote_scene, set_clock, skew):
    set_clock(remote_scene.app, skew)
    scene, gate = remote_scene.open().warm_up(), remote_scene.model.gate()
    scene.send(f"First [[words 1]]{gate}[[words 1]]")
    scene.send("Second [[words 2]]")
    scene.wait_for_words(1)
    scene.relaunch()
    gate.open()
    assert_turns(scene, 2)
    scene.relaunch()
    scene.send("Third [[words 2]]")
    assert_turns(scene, 3)
    assert re.findall("First|Second|Third|w0", scene.text()) == [
        "First", "w0", "Second", "w0", "Third", "w0"]


@full_only
@pytest.mark.timed
def test_twelve_sessions_share_one_connection_and_let_an_approval_and_stop_past(scene):
    gates = [scene.model.gate() for _ in range(12)]
    for gate in gates:
        scene.send(f"[[words 1]]{gate}[[words 3000 250]]", is_tagged=False)
        scene.wait_for_words(1)
        scene.start_session()
    scene.send(f"[[run touch {scene.tag}]]{ENDLESS}")
    scene.wait_for_conversation("Allow Once")
    for gate in gates:
        gate.open()
    scene.let_pass(1)

    with scene.timing("Twelve sessions stream: “Allow Once” has run its command"):
        scene.press("Allow Once")
        wait_for_file(scene, scene.tag)
    scene.wait_for_more_words()
    with scene.timing("Twelve sessions stream: the agent has confirmed “Stop”", 0.2):
        scene.press("Stop")
        scene.wait_for_conversation("Stopped")

    assert [mark for _, mark in scene.app.sessions()].count("Working") >= 12
    assert (scene.machine.count_sign_ins(), len(scene.machine.ssh_clients())) == (1, 1)
