# SPDX-License-Identifier: GPL-3.0-or-later
"""Whatever is lost on the way, a prompt runs once and is shown once."""

import re

import pytest

from support.faults import PROMPT, REFUSAL
from support.matrix import full_only, on_main_server, through_engine

WAITING = "Waiting for the connection"
IN_DOUBT = "may have been sent"
# OpenCode 1 is asked to store a prompt, and then to start it.
REQUESTS_PER_PROMPT = {"opencode": 2, "opencode2": 1, "qwen": 1, "t3": 1, "stigmer": 1}


def each_step(scene):
    return range(REQUESTS_PER_PROMPT[scene.server.kind])


def retry_if_in_doubt(scene):
    """Stigmer has no way to void a request that may still be on its way."""
    if scene.server.kind == "stigmer":
        scene.wait_for_conversation(IN_DOUBT)
        scene.press("Retry")


def assert_turns(scene, count):
    scene.wait(lambda: scene.words() == [0, 1] * count, f"{count} replies")
    scene.assert_settles(prompts=count)
    scene.assert_agrees_with_server()


@through_engine
@pytest.mark.parametrize("lost", ["request", pytest.param("answer", marks=pytest.mark.timed)])
def test_a_prompt_runs_once_whatever_is_lost(scene, lost):
    for step in each_step(scene):
        trap = scene.proxy.lose(lost, PROMPT, skip=step)
        scene.send("[[words 2]]")
        trap.wait()
        if lost == "request":
            retry_if_in_doubt(scene)
        with scene.timing(f"The {lost} to a send is lost: the reply is shown"):
            scene.wait(lambda: len(scene.words()) == 2 * (step + 1), "the reply")
        assert_turns(scene, step + 1)


@through_engine
@pytest.mark.parametrize("held", ["request", "answer"])
def test_a_prompt_runs_once_if_the_app_is_killed_while_sending(scene, held):
    for step in each_step(scene):
        trap = scene.proxy.hold(held, PROMPT, skip=step)
        scene.send("[[words 2]]")
        trap.wait()
        scene.app.kill()
        scene.open()
        if scene.server.kind == "stigmer" and held == "request":
            scene.wait_for_conversation(IN_DOUBT)
        else:
            assert_turns(scene, step + 1)

        # What the killed app sent arrives only now.
        trap.release()
        scene.let_pass(2)
        assert_turns(scene, step + 1)


@pytest.mark.timed
def test_prompts_sent_while_down_go_by_themselves_after_a_relaunch(scene):
    scene.proxy.go_down()
    scene.send("First [[words 2]]")
    scene.send("Second [[words 2]]")
    scene.wait_for_conversation(WAITING)
    scene.app.kill()

    scene.open()
    scene.wait_for_conversation(WAITING)
    scene.wait_for_banner("Reconnecting")
    assert scene.model.runs(scene.tag) == 0

    scene.proxy.come_up()
    with scene.timing("Sent while down, then relaunched: it leaves, from the link’s return"):
        scene.wait(lambda: any(r.is_forwarded for r in scene.proxy.matching(PROMPT)), "the send")
    assert_turns(scene, 2)
    assert re.findall("First|Second|w0", scene.text()) == [
        "First", "w0", "Second", "w0"]


def test_the_model_is_asked_for_again_if_the_answer_is_lost(unopened_scene):
    trap = unopened_scene.proxy.lose(
        "answer", r"GET /(config/providers|api/model|session/[^/]+/context"
                  r"|v1/proxy/model-registry)|WS server\.getConfig")
    unopened_scene.open()
    trap.wait()
    is_named = unopened_scene.server.kind != "stigmer"
    unopened_scene.app.wait_for_text("Scripted Model" if is_named else "Default Model")


@through_engine
@pytest.mark.parametrize("skew", ["+10m", pytest.param("-10m", marks=on_main_server)])
def test_a_wrong_clock_leaves_one_reply_a_prompt_in_order(unopened_scene, set_clock, skew):
    set_clock(unopened_scene.app, skew)
    scene = unopened_scene.open_and_settle()
    scene.send("First [[words 2]]")
    assert_turns(scene, 1)
    scene.server.converse(scene.session, f"{scene.tag} Second [[words 2]]")
    scene.proxy.lose("answer", PROMPT)
    scene.send("Third [[words 2]]")
    assert_turns(scene, 3)

    order = ["First", "w0", "Second", "w0", "Third", "w0"]
    assert re.findall("First|Second|Third|w0", scene.text()) == order
    scene.app.quit()
    scene.open_and_settle()
    assert_turns(scene, 3)
    assert re.findall("First|Second|Third|w0", scene.text()) == order


@full_only
@pytest.mark.parametrize("skew", ["+10m", "-10m"])
def test_a_wrong_clock_leaves_the_elapsed_time_right(app, server, model, tag, set_clock, skew):
    gate = model.gate()
    set_clock(app, skew)
    app.open(server, server.create_session(tag))
    app.send(f"[[words 2]]{gate}")
    app.wait(lambda: re.search(r"Working…\n([12] min )?\d+ s", app.conversation()), "the time")
    gate.open()


@pytest.mark.parametrize("server", ["opencode", "opencode2"], indirect=True)
def test_a_slash_command_that_is_only_late_is_never_sent_again(scene):
    trap = scene.proxy.hold("request", r"POST \S*/command")
    scene.send(f"/greet {scene.tag}", is_tagged=False)
    trap.wait()
    scene.app.kill()
    scene.open()
    scene.wait_for_conversation(IN_DOUBT)
    assert len(scene.proxy.matching(r"POST \S*/command")) == 1

    trap.release()
    scene.let_pass(2)
    assert scene.model.runs(scene.tag) <= 1


@pytest.mark.parametrize("server", ["opencode"], indirect=True)
def test_a_prompt_whose_start_is_refused_says_why(scene):
    scene.proxy.answer_with(REFUSAL, r"POST \S*/prompt_async")
    scene.send("[[words 2]]")
    scene.wait_for_conversation("Not sent")
    scene.wait(lambda: "Interrupted" not in scene.text(), "the prompt to be shown once")
    assert "400" in scene.text() and "Sending" not in scene.text()

    scene.proxy.answer_with(None)
    scene.app.press_in("Conversation", "Retry")
    scene.wait_for_words(2)
    scene.assert_settles()
