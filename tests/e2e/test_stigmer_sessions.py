# SPDX-License-Identifier: GPL-3.0-or-later
"""Sessions and agent executions, on the stand-in for Stigmer."""

import pytest

from support import wait_for
from support.details import Details
from support.scene import ENDLESS
from support.window_scene import WindowScene


@pytest.fixture
def scene(app, stigmer, proxy_to, tag):
    return WindowScene(app, proxy_to(stigmer), tag).open_and_settle()


def choose_options(app, agent, mode=None):
    # After a popover, GTK 4.8 misses a click unless the pointer has moved.
    app.point_at(app.find("Message"))
    app.click(app.find("Options"))
    app.fill("Agent Instance", agent)
    if mode:
        app.press(mode)
    app.wait(lambda: app.keys("Escape") or not app.look_for("Agent Instance"), "the options to go")


def test_a_new_session_chats_and_is_the_same_one_after_a_relaunch(app, stigmer, tag):
    app.open(stigmer)
    app.wait_for_text("experimental")
    app.send(f"{tag} [[think Hm.]][[words 2]][[run touch {tag}]][[words 2]]")
    app.press_in("Conversation", "Allow Once")
    app.wait_for_conversation("w2 w3")
    app.wait_until_idle()
    assert (stigmer.folder / tag).exists()
    app.quit()

    app.open(stigmer)
    app.send("[[say Again]]")
    app.wait(lambda: app.conversation().count("Again") == 2, "the reply")
    [session] = stigmer.sessions()
    assert len(stigmer.executions(session)) == 2
    assert sum(name.startswith(tag) for name, _ in app.sessions()) == 1

    app.keys("F2")
    app.fill("Name", "Renamed")
    app.press("Rename")
    wait_for(lambda: stigmer.call("session.get", value=session)["spec"].get("subject") == "Renamed",
             "the new title")


def test_a_long_session_comes_a_page_at_a_time(app, stigmer):
    app.open(stigmer, stigmer.seed_session(120))
    app.wait_for_conversation("Answer 59")
    app.wait(lambda: app.scroll(app.find("Conversation").parent, -50)
             or "Question 0\n" in app.conversation(), "the first turn")


@pytest.mark.parametrize("method", ["session.update", "agentexecution.create"])
def test_a_failed_send_is_kept_and_retried_with_its_text_and_options(scene, stigmer, method):
    app = scene.app
    choose_options(app, "ain_other", "Plan Only")
    stigmer.fail_next(method, "failed_precondition")
    scene.send("[[words 2]]")
    scene.wait_for_conversation("a planned failure")
    assert scene.tag in scene.text()
    assert stigmer.executions(scene.session) == []

    # What is chosen from now on is for the next message.
    choose_options(app, "ain_third")
    app.quit()
    scene.open()
    app.press("Retry", within=scene.rows)
    scene.wait_for_words(2)
    scene.assert_settles()

    [execution] = stigmer.executions(scene.session)
    assert execution["spec"]["message"] == f"{scene.tag} [[words 2]]"
    assert execution["spec"]["executionConfig"] == {"interactionMode": "INTERACTION_MODE_PLAN"}
    assert stigmer.call("session.get", value=scene.session)["spec"] == {
        "agentInstanceId": "ain_other", "subject": scene.tag}


def test_a_turn_is_paused_resumed_and_stopped_while_paused(scene, stigmer):
    app, details = scene.app, Details(scene.app)
    scene.send(ENDLESS)
    scene.wait_for_more_words()
    app.press("Execution Details")
    for command, phase in [("Pause", "Paused"), ("Resume", "Running"), ("Pause", "Paused"),
                           ("Cancel", "Stopped")]:
        app.press(command)
        details.wait_for(phase)
    assert stigmer.executions(scene.session)[0]["status"]["phase"] == "EXECUTION_CANCELLED"


def test_a_turn_that_waits_for_approval_is_stopped_and_runs_nothing(scene, stigmer):
    scene.send(f"[[run touch {scene.tag}]]{ENDLESS}")
    scene.wait_for_conversation("Allow Once")
    scene.app.press("Stop")
    scene.wait_for_conversation("Stopped")
    assert not (stigmer.folder / scene.tag).exists()


@pytest.mark.parametrize("generation, word", [("B", "older"), ("D", "newer")])
def test_another_generation_is_named_when_connecting(app, stigmer, generation, word):
    stigmer.pretend_generation(generation)
    app.launch("--server", stigmer.url, secret=stigmer.secret)
    app.wait_for_text(f"{word} generation of Stigmer")
