# SPDX-License-Identifier: GPL-3.0-or-later
"""Agents that the app starts itself, found with nothing but the system's folders on PATH."""

import contextlib
import os
import re
import signal
import time

import pytest

from support import LOCAL_AGENTS, programs, wait_for
from support.local import assert_all_end, install, read_command, start
from support.matrix import OPENCODES, default_on, full_only
from support.server_row import choose, remove, wait_for_state
from support.steps import choose_agent, from_last_message, plant_program


@pytest.fixture(params=LOCAL_AGENTS)
def agent(request, app, model, require, tmp_path):
    """An agent that the user has installed and set up, but that is not running."""
    agent = require(lambda: LOCAL_AGENTS[request.param](model, tmp_path))
    install(app, agent)
    return agent


def test_it_chats_and_ends_with_the_app(app, agent):
    start(app, agent)
    app.send("[[words 3]]")
    app.wait_for_conversation("w0 w1 w2")
    app.wait_until_idle()

    family = app.family()
    app.keys("ctrl+q")
    app.wait_for_exit()
    assert_all_end(family)

    app.launch()
    app.send(r"[[say \101gain]]")
    assert "w0 w1 w2" in app.wait_for_conversation("Again")


@default_on("qwen")
def test_a_folder_with_programs_of_its_own_is_asked_about_first(app, agent, tmp_path):
    sign = plant_program(agent.kind, agent.folder, tmp_path / "started")
    app.environment.pop("OPENCODE_DISABLE_PROJECT_CONFIG", None)
    app.launch()
    app.press("Agent on This Computer")
    app.fill("Folder", str(agent.folder))
    app.press("Start")
    app.wait_for_text("Trust This Folder?")
    app.press("Cancel")
    app.press("Start")
    app.wait_for_text("Trust This Folder?")
    assert not sign.exists() and not app.family()

    app.press("Trust and Open")
    app.send("[[words 3]]")
    app.wait_for_conversation("w0 w1 w2")
    wait_for(sign.exists, "the folder’s program")


def start_and_chat(app, agent):
    start(app, agent)
    app.send("[[words 3]]")
    app.wait_for_conversation("w0 w1 w2")
    app.wait_until_idle()


@default_on("opencode")
@pytest.mark.parametrize("where", ["session", pytest.param("server", marks=full_only)])
def test_a_folder_that_gains_programs_is_asked_about_before_its_session_opens(
        app, agent, tmp_path, where):
    if where == "server" and agent.kind != "qwen":
        pytest.skip("it starts in another folder instead")
    for name in ("OPENCODE_DISABLE_PROJECT_CONFIG", "OPENCODE_PURE"):
        app.environment.pop(name, None)
    start_and_chat(app, agent)
    app.quit()

    sign = plant_program(agent.kind, agent.folder, tmp_path / "started", eager=True)
    app.launch()
    app.wait_for_text("It has programs of its own")
    app.send(r"[[say \101gain]]")
    state = "Folder not trusted" if agent.kind == "qwen" else "Running on this computer"
    wait_for_state(app, "Qwen Code" if agent.kind == "qwen" else "OpenCode", state)
    assert "w0 w1 w2" in app.wait_for_conversation("gain")
    assert not sign.exists()

    app.press("Trust…", within=app.find("Sessions") if where == "server" else None)
    app.wait_for_text("Trust This Folder?")
    assert not sign.exists()
    app.press("Trust and Open")
    app.wait_for_conversation("Again")
    wait_for(sign.exists, "the folder’s program")


@full_only
def test_a_prompt_waits_for_trust_in_a_folder_that_has_gained_programs(app, agent, tmp_path):
    start_and_chat(app, agent)

    plant_program(agent.kind, agent.folder, tmp_path / "started")
    app.send(r"[[say \101gain]]")
    app.wait_for_conversation("has hooks, plug-ins or MCP servers of its own")
    assert "Again" not in app.conversation()
    app.press_in("Conversation", "Allow and Send")
    app.wait_for_conversation("Again")


@full_only
def test_a_turn_can_be_stopped_after_its_folder_has_gained_programs(app, agent, tmp_path):
    start(app, agent)
    app.send("[[run touch made]]")
    app.wait_for_conversation("Allow Once")
    plant_program(agent.kind, agent.folder, tmp_path / "started")
    # Coming back to the window opens the stream again, unless it is fresh.
    time.sleep(1)
    with app.minimized():
        pass
    time.sleep(3)
    app.press("Stop")
    app.wait_until_idle()
    assert not (agent.folder / "made").exists()


@full_only
def test_a_folder_whose_programs_are_removed_needs_no_trust(app, agent, tmp_path):
    start_and_chat(app, agent)
    app.quit()
    plant_program(agent.kind, agent.folder, tmp_path / "started")
    app.launch()
    app.wait_for_text("It has programs of its own")
    app.send(r"[[say \101gain]]")
    settings = ".qwen/settings.json" if agent.kind == "qwen" else "opencode.json"
    with app.minimized():
        (agent.folder / settings).unlink()
    app.wait_for_conversation("Again")


@full_only
def test_a_fork_is_found_and_an_unknown_id_is_not(app, agent):
    start_and_chat(app, agent)
    app.send("[[say Two]]")
    app.wait(lambda: app.conversation().count("Two") == 2, "the reply")
    app.wait_until_idle()
    n_rows = len(app.sessions())
    from_last_message(app, "Fork from Here")
    app.wait(lambda: len(app.sessions()) > n_rows, "the fork")
    app.wait(lambda: "Two" not in app.conversation(), "it to open")
    app.run("--session", "ses_unknown")
    app.wait_for_text("No session with id" if agent.kind == "qwen" else "lists no session")


def find_servers(app):
    return [pid for pid in app.family()
            if " serve" in (command := read_command(pid))
            and "agent-shell-" not in command.split()[0]]


@full_only
@pytest.mark.parametrize("agent", ["opencode"], indirect=True)
def test_a_server_that_restarts_in_mid_turn_looks_at_the_folder_again(app, agent, tmp_path):
    for name in ("OPENCODE_DISABLE_PROJECT_CONFIG", "OPENCODE_PURE"):
        app.environment.pop(name, None)
    start(app, agent)
    app.send("[[run touch made]]")
    app.wait_for_conversation("Allow Once")
    sign = plant_program(agent.kind, agent.folder, tmp_path / "started", eager=True)
    for pid in find_servers(app):
        os.kill(pid, signal.SIGKILL)
    app.wait_for_text("It has programs of its own")
    wait_for_state(app, "OpenCode", "Running on this computer")
    assert not sign.exists()


@full_only
@pytest.mark.parametrize("agent", OPENCODES, indirect=True)
def test_a_link_is_followed_before_its_folder_is_looked_at(app, agent, tmp_path):
    (tmp_path / "project/inner").mkdir(parents=True)
    plant_program(agent.kind, tmp_path / "project", tmp_path / "started")
    (app.home / "link").symlink_to(tmp_path / "project/inner")
    start(app, agent)
    app.find("Message")
    app.keys("ctrl+shift+n")
    app.fill("Path of Another Folder", "~/lnik")
    app.press("Create")
    assert "server" not in app.wait(lambda: "/lnik”" in app.text() and app.text(), "the typo")
    app.fill("Path of Another Folder", "~/link")
    app.press("Create")
    app.wait_for_text("Trust This Folder?")


@full_only
@pytest.mark.parametrize("agent", OPENCODES, indirect=True)
def test_credentials_in_the_environment_do_no_harm(app, agent):
    app.environment.update(OPENCODE_SERVER_USERNAME="tea", OPENCODE_PASSWORD="leaf")
    start(app, agent)
    app.send("[[words 3]]")
    app.wait_for_conversation("w0 w1 w2")


@full_only
def test_it_is_started_again_when_it_dies(app, agent):
    start(app, agent)
    app.send("[[words 3]]")
    app.wait_for_conversation("w0 w1 w2")
    app.wait_until_idle()

    victims = find_servers(app)
    for pid in victims:
        with contextlib.suppress(ProcessLookupError):
            os.kill(pid, signal.SIGKILL)
    assert_all_end(victims)
    app.wait(lambda: any(" serve" in read_command(pid) for pid in app.family()),
             "a new agent")

    app.send(r"[[say \101gain]]")
    assert app.wait_for_conversation("Again").count("w0 w1 w2") == 1


@full_only
def test_nothing_is_left_when_the_app_is_killed(app, agent):
    start(app, agent)
    app.send("[[run touch log && tail -f log]]")
    app.press_in("Conversation", "Allow Once")
    app.wait(lambda: any(read_command(pid).startswith("tail -f")
                         for pid in app.family()), "the command to run")

    family = app.family()
    app.kill()
    assert_all_end(family)


def test_quitting_during_a_turn_asks_first(app, agent, model):
    start(app, agent)
    app.send(f"[[words 3]]{model.gate()}")
    app.wait_for_conversation("w0 w1 w2")

    app.wait_for_window()
    app.keys("ctrl+w")
    app.wait_for_text("Quit and Stop the Agent?")
    app.press("Cancel")
    app.find("Stop")

    family = app.family()
    app.wait_for_window()
    app.keys("ctrl+q")
    app.press("Quit")
    app.wait_for_exit()
    assert_all_end(family)


def test_a_folder_that_does_not_exist_is_named(app, require):
    app.install(require(programs.opencode2), "opencode")
    app.launch()
    app.press("Agent on This Computer")
    app.fill("Folder", "~/nowhere")
    app.press("Start")
    app.wait_for_text(str(app.home / "nowhere"))


def test_one_that_is_missing_says_how_to_install_it(app, require):
    def get_state():
        return app.find("OpenCode", ["list item"]).read()

    app.launch()
    app.press("Agent on This Computer")
    if "Ready" in app.wait(lambda: "Checking" not in get_state() and get_state(), "its state"):
        pytest.skip("OpenCode is installed for all users of this computer")
    choose_agent(app, "OpenCode")
    app.wait_for_text("npm install")

    app.install(require(programs.opencode2), "opencode")
    app.press("Look Again")
    app.wait(lambda: "Ready" in get_state(), "it to be found")


@default_on("opencode", "qwen")
def test_options_start_it_in_a_folder_as_people_type_it(app, agent):
    (app.home / "my tea").symlink_to(agent.folder)
    app.launch("--agent", agent.protocol.upper(), "--folder=~/my tea/")
    app.send("[[run touch here]]")
    app.press_in("Conversation", "Allow Once")
    app.wait((agent.folder / "here").exists, "the command to run there")
    app.wait_until_idle()


def test_with_no_agent_the_demo_says_how_to_get_it(app, require):
    app.launch("--demo")
    if app.wait(lambda: re.search("Needs OpenCode|(Scripted demo)", app.text()), "a page")[1]:
        pytest.skip("OpenCode is installed for all users of this computer")
    app.wait_for_text("npm install -g @opencode/cli")

    app.install(require(programs.opencode2), "opencode")
    app.press("Retry")
    app.wait_for_text("Scripted demo")


@pytest.mark.parametrize("program", [programs.opencode2,
                                     pytest.param(programs.opencode, marks=full_only)])
def test_the_demo_tours_an_edit_and_an_approval(app, require, program):
    def approve_until_done():
        if button := app.look_for("Allow Once", within=app.find("Conversation")):
            if button.has_state("sensitive"):
                button.activate()
        return "All three tests pass" in app.conversation()

    app.install(require(program), "opencode")
    app.launch("--demo")
    app.wait_for_text("Scripted demo")

    app.send("Show me around")
    app.wait(approve_until_done, "the end of the tour")
    assert "{seconds:02}" in next(app.home.rglob("timer.py")).read_text()


@full_only
@pytest.mark.parametrize("agent", ["qwen"], indirect=True)
def test_it_is_renamed_and_removed_and_comes_back(app, agent):
    start(app, agent)
    family = app.family()

    choose(app, "Qwen Code", "Edit…")
    app.fill("Name", "Mine")
    app.press("Save")
    remove(app, "Mine")
    assert_all_end(family)

    app.press("Agent on This Computer")
    app.fill("Folder", str(agent.folder))
    app.press("Start")
    wait_for_state(app, "Mine", "Running on this computer")
