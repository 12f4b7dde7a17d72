# SPDX-License-Identifier: GPL-3.0-or-later
"""Silence and failures that only the stand-in for Stigmer can be told to play."""

import pytest

from support import wait_for
from support.matrix import through_engine

POLL_INTERVAL = 5

pytestmark = through_engine


@pytest.fixture
def server(stigmer):
    return stigmer


@pytest.fixture
def scene(unopened_scene):
    unopened_scene.allow_hurrying()
    return unopened_scene.open_and_settle()


def test_an_execution_that_is_not_yet_listed_is_found_by_a_poll_that_then_stops(scene, stigmer):
    stigmer.hide_from_lists()
    scene.send("[[words 2]]")
    wait_for(lambda: stigmer.executions(scene.session), "the execution")
    n_before = len(stigmer.calls("listBySession"))
    with scene.hurried():
        wait_for(lambda: len(stigmer.calls("listBySession")) >= n_before + 3, "some polls")
    assert scene.words() == []

    stigmer.hide_from_lists(False)
    scene.wait_for_words(2)
    scene.assert_settles()
    n_polls = len(stigmer.calls("listBySession"))
    with scene.hurried():
        scene.let_pass(2.5 * POLL_INTERVAL)
    assert len(stigmer.calls("listBySession")) == n_polls


def test_a_silent_stream_is_opened_once_more_and_then_has_not_started(scene, stigmer):
    stigmer.hold_executions()
    scene.send("[[words 2]]")
    wait_for(lambda: stigmer.calls("agentexecution.subscribe"), "a subscription")
    with scene.hurried():
        scene.wait_for_banner("hasn’t started")
    assert len(stigmer.calls("agentexecution.subscribe")) == 2

    scene.retry_connection()
    wait_for(lambda: len(stigmer.calls("agentexecution.subscribe")) == 3, "another subscription")
    scene.app.wait(lambda: not scene.banner(), "the banner to go")
    stigmer.hold_executions(False)
    scene.wait_for_words(2)
    scene.assert_settles()


def test_a_quiet_execution_takes_longer_than_usual_until_its_next_update(scene):
    first, second = scene.model.gate(), scene.model.gate()
    scene.send(f"[[words 2]]{first}[[words 2]]{second}")
    scene.wait_for_words(2)
    with scene.hurried():
        scene.wait_for_banner("taking longer than usual")
    first.open()
    scene.wait_for_words(4)
    scene.app.wait(lambda: not scene.banner(), "the banner to go")
    assert scene.is_busy()
    second.open()
    scene.assert_settles()


@pytest.mark.parametrize("code", ["failed_precondition", "internal"])
def test_a_failed_send_whose_execution_turns_up_becomes_the_live_turn(scene, stigmer, code):
    gate = scene.model.gate()
    stigmer.fail_next("agentexecution.create", code, after_storing=True)
    scene.send(f"[[words 2]]{gate}[[words 2]]")
    scene.wait_for_words(2)
    scene.wait(scene.is_busy, "a turn to stop")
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


def test_a_server_that_becomes_another_generation_is_not_retried(scene, stigmer):
    stigmer.pretend_generation("D")
    scene.wait_for_banner("newer generation of Stigmer")
    scene.let_pass(1)
    n_requests = len(scene.proxy.requests)
    with scene.hurried():
        scene.let_pass(2.5 * POLL_INTERVAL)
    assert len(scene.proxy.requests) == n_requests
