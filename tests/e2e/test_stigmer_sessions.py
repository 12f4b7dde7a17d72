# SPDX-License-Identifier: GPL-3.0-or-later
"""Sessions and agent executions, on the stand-in for Stigmer."""

import time

import pytest

from support import wait_for
from support.details import Details
from support.scene import ENDLESS, Scene

POLL_INTERVAL = 5


@pytest.fixture
def scene(app, stigmer, proxy_to, tag):
    return Scene(app, proxy_to(stigmer), tag, None).open_and_settle()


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


def test_an_execution_that_is_not_yet_listed_is_found_by_a_poll_that_then_stops(scene, stigmer):
    stigmer.hide_from_lists()
    scene.send("[[words 2]]")
    wait_for(lambda: stigmer.executions(scene.session), "the execution")
    n_before = len(stigmer.calls("listBySession"))
    wait_for(lambda: len(stigmer.calls("listBySession")) >= n_before + 3, "some polls")
    assert scene.words() == []

    stigmer.hide_from_lists(False)
    scene.wait_for_words(2)
    scene.assert_settles()
    n_polls = len(stigmer.calls("listBySession"))
    time.sleep(2.5 * POLL_INTERVAL)
    assert len(stigmer.calls("listBySession")) == n_polls


def test_a_silent_stream_is_opened_once_more_and_then_has_not_started(scene, stigmer):
    stigmer.hold_executions()
    scene.send("[[words 2]]")
    scene.wait_for_banner("hasn’t started")
    assert len(stigmer.calls("agentexecution.subscribe")) == 2

    scene.app.press("Retry")
    wait_for(lambda: len(stigmer.calls("agentexecution.subscribe")) == 3, "another subscription")
    scene.app.wait(lambda: not scene.banner(), "the banner to go")
    stigmer.hold_executions(False)
    scene.wait_for_words(2)
    scene.assert_settles()


def test_a_quiet_execution_takes_longer_than_usual_until_its_next_update(scene):
    first, second = scene.model.gate(), scene.model.gate()
    scene.send(f"[[words 2]]{first}[[words 2]]{second}")
    scene.wait_for_banner("taking longer than usual")
    first.open()
    scene.wait_for_words(4)
    scene.app.wait(lambda: not scene.banner(), "the banner to go")
    assert scene.app.look_for("Stop")
    second.open()
    scene.assert_settles()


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


@pytest.mark.parametrize("code", ["failed_precondition", "internal"])
def test_a_failed_send_whose_execution_turns_up_becomes_the_live_turn(scene, stigmer, code):
    gate = scene.model.gate()
    stigmer.fail_next("agentexecution.create", code, after_storing=True)
    scene.send(f"[[words 2]]{gate}[[words 2]]")
    scene.wait_for_words(2)
    scene.app.find("Stop")
    assert "a planned failure" not in scene.text()
    gate.open()
    scene.wait_for_words(4)
    scene.assert_settles()
    assert len(stigmer.calls("agentexecution.create")) == 1


def test_a_clean_end_in_mid_turn_is_a_drop(scene, stigmer):
    gate = scene.model.gate()
    scene.send(f"[[words 2]]{gate}[[words 2]]")
    scene.wait_for_words(2)
    wait_for(lambda: stigmer.end_streams("agentexecution.subscribe"), "a stream")
    wait_for(lambda: len(stigmer.calls("agentexecution.subscribe")) == 2, "another subscription")
    gate.open()
    scene.wait_for_words(4)
    scene.assert_settles()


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


def test_a_server_that_becomes_another_generation_is_not_retried(scene, stigmer):
    stigmer.pretend_generation("D")
    scene.wait_for_banner("newer generation of Stigmer")
    scene.let_pass(1)
    n_requests = len(scene.proxy.requests)
    scene.let_pass(2.5 * POLL_INTERVAL)
    assert len(scene.proxy.requests) == n_requests
