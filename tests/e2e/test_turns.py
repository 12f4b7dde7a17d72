# SPDX-License-Identifier: GPL-3.0-or-later
"""Long turns, and turns that break off, on each real agent."""

import re

import pytest

from support import PIPED_AGENTS, SERVERS
from support.donor import donor
from support.matrix import full_only
from support.steps import open_session

CONTINUATION = "Continue where you left off."
WITHOUT_LIVE_OUTPUT = ("qwen", "t3", "gemini")


@pytest.fixture(params=[*SERVERS, *PIPED_AGENTS])
def agent(request, shared_server, require, model, tmp_path):
    if request.param in SERVERS:
        return shared_server(request.param)
    return require(lambda: PIPED_AGENTS[request.param](model, tmp_path / "agent"))


def start(app, agent, tag):
    """Returns the new session’s id, on a server."""
    if agent.kind in SERVERS:
        return open_session(app, agent, tag)

    app.environment.update(agent.environment)
    app.launch("--agent", agent.kind, "--folder", str(agent.folder))
    return None


def test_a_long_turn_folds_shows_its_progress_and_is_continued(app, agent, tag):
    start(app, agent, tag)
    app.send(f"[[run touch {tag}.1]]"
             f"[[run touch {tag}.2; until [ -e {tag} ]; do expr 700 + 77; sleep 0.2; done]]"
             "[[fail 400]]")
    for number in (1, 2):
        app.press_in("Conversation", "Allow Once")
        app.wait((agent.folder / f"{tag}.{number}").exists, "the command to run")

    app.wait(lambda: re.search(rf"Ran 1 command\nWorking…\n\d.* s\nRun\ntouch {tag}.2",
                               app.conversation()), "the time and the step")
    if agent.kind not in WITHOUT_LIVE_OUTPUT:
        app.wait_for_conversation("777\n777")

    (agent.folder / tag).touch()
    app.press_in("Conversation", "Continue")
    app.wait_for_conversation(CONTINUATION)
    assert "Ran 2 commands" in app.conversation() and agent.model.runs(tag) == 1


def test_a_prompt_that_came_to_nothing_is_retried(app, agent, tag):
    start(app, agent, tag)
    app.send(f"{tag} [[fail 400]]")
    retry = app.find("Retry", within=app.find("Conversation"))
    app.fill("Message", "A draft")
    retry.activate()
    app.wait(lambda: app.conversation().count("Failed") == 2, "the second try")
    app.find("Retry", within=app.find("Conversation"))
    text = app.conversation()
    assert (text.count(tag), text.count("Retry"), app.find("Message").text) == (2, 1, "A draft")


@full_only
def test_a_retry_after_a_relaunch_has_the_attachments(app, agent, tag, tmp_path):
    session = start(app, agent, tag)
    (tmp_path / "notes.txt").write_text("Tea\n")
    # Gemini CLI cannot resume a session in which its model never answered.
    app.send("[[words 2]]")
    app.wait_for_conversation("w0 w1")
    app.wait_until_idle()
    app.fill("Message", f"{tag} [[fail 400]]")
    with donor(app, "files", tmp_path / "notes.txt"):
        app.keys("ctrl+v")
        app.find("Remove “notes.txt”")
    app.press("Send")
    app.find("Retry", within=app.find("Conversation"))
    app.quit()

    if agent.kind in SERVERS:
        app.open(agent, session)
    else:
        app.launch()
    app.press_in("Conversation", "Retry")
    app.wait(lambda: app.conversation().count("Failed") == 2, "the second try")
    assert app.conversation().splitlines().count("notes.txt") == 2


@full_only
def test_a_turn_whose_agent_crashed_is_continued(app, piped, tag):
    start(app, piped, tag)
    app.send(f"{tag} [[words 3]]{piped.model.gate()}")
    app.wait_for_conversation("w0 w1 w2")
    piped.kill()
    app.press_in("Conversation", "Continue")
    app.wait(lambda: piped.model.runs(CONTINUATION), "the agent to go on")
    app.quit()


@full_only
def test_the_plan_is_by_the_composer_while_it_is_worked_on(app, server, model, tag):
    gate = model.gate()
    open_session(app, server, tag)
    app.send(f"[[plan x Look | > Mend | Ship]]{gate}")
    app.wait(lambda: "Mend" in app.text_outside_lists(), "the plan")
    assert [app.text_outside_lists().count(step) for step in ("Mend", "Ship")] == [1, 0]

    app.press("Plan · 1 of 3 done · Mend")
    app.wait(lambda: "Ship" in app.text_outside_lists(), "the whole plan")
    assert app.text_outside_lists().count("Mend") == 1
    gate.open()
    app.wait(lambda: "Mend" not in app.text_outside_lists(), "the plan to go")
