# SPDX-License-Identifier: GPL-3.0-or-later
"""A turn on this computer that the user lets finish after the app has quit."""

import contextlib
import os
import signal
from pathlib import Path

import pytest

from support import ALL_AGENTS, wait_for
from support.local import install
from support.matrix import default_on, full_only
from support.steps import wait_for_reply


def find_processes(app):
    """All that any launch has started, but not the app."""
    sign, found = f"XDG_RUNTIME_DIR={app.home}/run\0".encode(), []
    for environment in Path("/proc").glob("[0-9]*/environ"):
        with contextlib.suppress(OSError):
            if sign in environment.read_bytes():
                found.append(int(environment.parent.name))
    return [pid for pid in found if not app.process or pid != app.process.pid]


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
    for pid in find_processes(app):
        with contextlib.suppress(ProcessLookupError):
            os.kill(pid, signal.SIGKILL)


def let_finish(app, key="ctrl+q"):
    app.wait_for_window()
    app.keys(key)
    app.wait_for_text("will wait until you are back")
    app.press("Let It Finish")
    app.wait_for_exit()


@pytest.mark.parametrize("agent", ["opencode2"], indirect=True)
def test_a_server_finishes_its_turn(app, agent, model, tag):
    assert_turn_is_taken_up(app, agent, model, tag)


@default_on("claude")
def test_the_next_launch_takes_the_turn_up_whole(app, agent, model, tag):
    assert_turn_is_taken_up(app, agent, model, tag)


def assert_turn_is_taken_up(app, agent, model, tag):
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

    app.kill()
    wait_for(lambda: not find_processes(app), "the agent to end with the app again")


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
