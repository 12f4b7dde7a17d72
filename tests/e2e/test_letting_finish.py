# SPDX-License-Identifier: GPL-3.0-or-later
"""A turn on this computer that the user lets finish after the app has quit."""

import contextlib
import os
import signal

import pytest

from support import ALL_AGENTS
from support.local import assert_all_end, install
from support.matrix import default_on, full_only
from support.steps import wait_for_reply


@pytest.fixture(params=["opencode2", "claude", "opencode", "qwen"])
def agent(request, app, model, require, tmp_path):
    agent = require(lambda: ALL_AGENTS[request.param](model, tmp_path / "agent"))
    if agent.uses_pipes:
        app.environment.update(agent.environment)
    else:
        install(app, agent)
    app.launch("--agent", agent.kind.rstrip("2"), "--folder", str(agent.folder))
    app.find("Message")
    yield agent
    app.kill()
    for pid in app.family():
        with contextlib.suppress(ProcessLookupError):
            os.kill(pid, signal.SIGKILL)


def let_finish(app, key="ctrl+q"):
    app.wait_for_window()
    app.keys(key)
    app.wait_for_text("will wait until you are back")
    app.press("Let It Finish")
    app.wait_for_exit()


@default_on("claude", "opencode2")
def test_the_next_launch_takes_the_turn_up_whole(app, agent, model, tag):
    before, after = model.gate(), model.gate()
    app.send(f"{tag} [[words 2]]{before}[[words 2]]{after}[[run echo ran >> {tag}]][[say Over]]")
    app.wait_for_conversation("w0 w1")
    let_finish(app)

    before.open()
    after.wait()
    after.open()
    app.launch()
    app.find("Allow Once", within=app.find("Conversation"))
    assert not (agent.folder / tag).exists()
    app.press_in("Conversation", "Allow Once")
    wait_for_reply(app, "Over")
    assert app.conversation().count("w0 w1 w2 w3") == 1 and "Interrupted" not in app.conversation()
    assert (agent.folder / tag).read_text() == "ran\n" and model.runs(tag) == 1

    family = app.family()
    app.kill()
    assert_all_end(family)


@full_only
def test_a_turn_that_ended_meanwhile_shows_without_being_opened(app, agent, model, tag):
    gate = model.gate()
    app.send(f"{tag} [[words 2]]{gate}[[words 1]]")
    app.wait_for_conversation("w0 w1")
    app.keys("ctrl+n")
    app.wait_for_text("Start Working")
    let_finish(app, "ctrl+w")

    gate.open()
    app.launch()
    app.wait(lambda: any("Unread" in state for _, state in app.sessions()), "the news")
