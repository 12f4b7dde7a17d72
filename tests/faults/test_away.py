# SPDX-License-Identifier: GPL-3.0-or-later
"""Things happen while the app, or the server, is away."""

import signal
import time

import pytest

from support import wait_for
from support.app import BUTTONS
from support.faults import APPROVAL, COMMAND, SESSION_STREAM
from support.matrix import default_on, on_main_server, through_engine
from support.scene import ENDLESS

INTERRUPTED = "Interrupted"


def approve_and_finish(scene):
    assert scene.app.wait(scene.count_cards, "a card") == 1
    scene.press("Allow Once")
    scene.wait_for_words(2)
    scene.server.wait_until_idle(scene.session)
    scene.wait_until_idle()
    assert (scene.server.folder / scene.tag).read_text() == "ran\n"
    assert "Allow Once" not in scene.text()


@through_engine
@pytest.mark.timed
def test_an_approval_raised_while_down_is_offered(scene):
    gate = scene.model.gate()
    scene.send(f"[[words 1]]{gate}[[run echo ran >> {scene.tag}]][[words 1]]")
    scene.wait_for_words(1)

    scene.proxy.go_down()
    gate.open()
    scene.server.wait_for_ask(scene.session)
    scene.wait_for_banner("Reconnecting")
    scene.proxy.come_up()
    with scene.timing("Approval raised while down: offered, from the link’s return", 3):
        scene.wait_for_conversation("Allow Once")
    approve_and_finish(scene)


@through_engine
@pytest.mark.parametrize("is_away", [pytest.param(False, id="present", marks=on_main_server),
                                     pytest.param(True, id="away")])
def test_a_sub_agent_asks_once_in_the_root_conversation(scene, is_away):
    gate = scene.model.gate()
    script = f"[[agent [[run echo ran >> {scene.tag}]] ]]"
    # Qwen Code tells no client what a sub-agent's sub-agent asks, and waits for ever.
    if scene.server.protocol == "opencode":
        script = f"[[agent {script} ]]"
    scene.send(f"[[words 1]]{gate}{script}[[words 1]]")
    scene.wait_for_words(1)

    if is_away:
        scene.proxy.go_down()
    gate.open()
    if scene.server.asks_before_sub_agent:
        first = scene.server.wait_for_ask(scene.session)
        scene.server.approve(scene.session, first)
        wait_for(lambda: first not in scene.server.asks(scene.session), "its answer")
    scene.server.wait_for_ask(scene.session)
    scene.proxy.come_up()
    scene.wait(lambda: scene.text().count(f"echo ran >> {scene.tag}") > 1, "the command")
    approve_and_finish(scene)


# The contract has a crash of each real server.
@pytest.mark.parametrize("front", [pytest.param("engine", marks=default_on("stigmer")),
                                   pytest.param("window", marks=on_main_server)])
@pytest.mark.timed
def test_a_killed_server_leaves_the_half_written_reply(scene):
    scene.send(f"[[words 3]]{scene.model.gate()}")
    scene.wait_for_words(3)

    scene.server.kill()
    scene.wait_for_banner("Reconnecting")
    scene.wait(lambda: (scene.tag, "Working") not in scene.app.sessions(), "the mark to go")
    scene.server.start()
    with scene.timing("Server killed: the turn is marked interrupted, from its restart"):
        scene.wait_for_conversation(INTERRUPTED)
    scene.assert_settles()
    assert scene.words() == [0, 1, 2]

    scene.app.quit()
    scene.open_and_settle()
    scene.wait_for_conversation(INTERRUPTED)
    assert scene.words() == [0, 1, 2]


@through_engine
@default_on("opencode", "opencode2", "qwen", "stigmer")
def test_a_server_killed_in_a_tool_call_takes_the_next_prompt(scene):
    # A long first turn, so that the ids of events after the restart are ones already seen.
    scene.send(f"[[words 30 1]][[run touch {scene.tag}; tail -f /dev/null]]")
    scene.press("Allow Once")
    wait_for((scene.server.folder / scene.tag).exists, "the command to run")
    scene.wait_for_conversation("Running")

    scene.server.restart()
    scene.wait_for_conversation(INTERRUPTED)
    scene.wait_until_idle()
    scene.wait(lambda: "Running" not in scene.text(), "the tool to stop running")

    scene.send("[[words 40 1]]", is_tagged=False)
    scene.wait(lambda: scene.words() == [*range(30), *range(40)], "both replies")
    scene.wait_until_idle()
    assert scene.text().count(INTERRUPTED) == 1
    assert scene.model.runs(scene.tag) == 1


@pytest.mark.timed
def test_a_missed_turn_shows_when_the_focus_returns(scene):
    with scene.app.minimized():
        scene.proxy.silence_streams()
        scene.server.converse(scene.session, f"{scene.tag} [[words 3]]")
        returned = time.monotonic()
    with scene.timing("Focus returns after a missed turn: it is shown", 2, since=returned):
        scene.wait_for_words(3)
    scene.assert_settles()


@through_engine
@pytest.mark.timed
@pytest.mark.parametrize("seconds", [1, pytest.param(6, marks=on_main_server)])
def test_a_stopped_app_catches_up_when_it_continues(scene, seconds):
    gate = scene.model.gate()
    scene.send(f"[[words 3]]{gate}[[words 3]]")
    scene.wait_for_words(3)

    scene.app.process.send_signal(signal.SIGSTOP)
    try:
        scene.proxy.silence_streams()
        gate.open()
        scene.server.wait_until_idle(scene.session)
        time.sleep(seconds)
    finally:
        scene.app.process.send_signal(signal.SIGCONT)
    with scene.timing(f"App stopped for {seconds} s in mid-turn: caught up", 2):
        scene.wait_for_words(6)
    scene.assert_settles()


@pytest.mark.timed
def test_a_relaunch_with_no_server_shows_history_and_the_draft(scene):
    scene.send("[[words 3]]")
    scene.wait_for_words(3)
    scene.assert_settles()
    scene.composer.set_text("Half a thought")
    scene.app.quit()

    scene.proxy.go_down()
    with scene.timing("Relaunch with no server: history is shown"):
        scene.app.launch()
        scene.find_widgets()
        scene.wait_for_words(3)
    scene.wait(lambda: scene.composer.text == "Half a thought", "the draft")
    scene.wait_for_banner("refused the connection")


@pytest.mark.timed
def test_stop_and_an_approval_get_past_twelve_streaming_sessions(scene, request):
    def click(name, pattern, within=None):
        button = scene.app.find(name, BUTTONS, within)
        # A new card ignores the pointer for a moment, in case a double click is under way.
        scene.let_pass(1)
        scene.app.point_at(button)
        start = time.monotonic()
        scene.app.desktop.xdotool("click", 1)
        [sent] = scene.wait(lambda: scene.proxy.matching(pattern), f"“{name}” to be sent")
        scene.note_time(f"Twelve sessions stream: “{name}” leaves", sent.time - start, 0.2)

    server, sessions, gates = scene.server, [], []
    # Beside other tests, a server falls minutes behind on 48 words a second.
    pause = 2000 if hasattr(request.config, "workerinput") else 250
    for _ in range(12):
        sessions.append(session := server.create_session())
        request.addfinalizer(lambda session=session: server.abort(session))
        gates.append(server.model.gate())
        server.prompt(session, f"[[words 1]]{gates[-1]}[[words 3000 {pause}]]")
    # A server that is busy streaming can take minutes to begin another turn.
    for gate in gates:
        gate.open()
    if server.protocol == "opencode":
        # They share their folder's stream, and each fetches a snapshot as it joins.
        scene.wait(lambda: all(scene.proxy.matching(rf"GET \S*/{session}/message\?limit=50 ")
                               for session in sessions), "all twelve to be followed")
    else:
        scene.proxy.wait_for_streams(12 + server.streams_idle_sessions, SESSION_STREAM)

    scene.send(f"[[run touch {scene.tag}]]{ENDLESS}")
    click("Allow Once", APPROVAL, within=scene.rows)
    scene.wait_for_more_words()
    click("Stop", rf"(POST|DELETE) \S*(/{scene.session}/(abort|interrupt|pending-prompts/)"
                  rf"|/cancel )|{COMMAND}thread\.turn\.interrupt")
    scene.wait_for_conversation("Stopped")
    server.wait_until_idle(scene.session)
    assert (server.folder / scene.tag).exists()
