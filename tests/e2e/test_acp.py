# SPDX-License-Identifier: GPL-3.0-or-later
"""Agents that speak over pipes, in the window."""

import contextlib
import os
import subprocess
from pathlib import Path

import pytest

from support import PIPED_AGENTS, OpenCode, Qwen, mock_agent, programs, wait_for
from support.local import assert_all_end, install, read_command
from support.matrix import default_on, full_only
from support.server_row import choose
from support.service import descendants
from support.steps import choose_agent, choose_option, plant_program, wait_for_label, wait_for_reply


def start(app, agent):
    app.environment.update(agent.environment)
    app.launch("--agent", agent.kind, "--folder", str(agent.folder))
    app.find("Message")


def add_agent(app, name, command):
    app.press("Add Agent…")
    app.fill("Command", command)
    app.fill("Name", name)
    app.press("Add")


def start_added(app, command, folder):
    app.launch()
    app.press("Agent on This Computer")
    add_agent(app, "Mine", command)
    app.fill("Folder", str(folder))
    app.press("Start")
    app.find("Message")


def find_family(app):
    """A keeper is no child of the app's, but it has the app's home, and so has its agent."""
    home = f"HOME={app.environment['HOME']}".encode()
    found = []
    for process in Path("/proc").glob("[0-9]*"):
        with contextlib.suppress(OSError):
            if (home in (process / "environ").read_bytes().split(b"\0")
                    and "relay keep" in read_command(process.name)):
                found.append(int(process.name))
    return [pid for top in (app.process.pid, *found) for pid in (top, *descendants(top))]


def runs_an_agent(app):
    return any("acp " in read_command(pid) for pid in find_family(app))


def assert_chats_asks_stops_and_resumes(app, agent, tag):
    app.send(f"[[say {tag}]]")
    wait_for_reply(app, tag)

    app.send("[[run touch first]]")
    app.find("Allow Once", within=app.find("Conversation"))
    assert not (agent.folder / "first").exists()
    app.press_in("Conversation", "Allow Once")
    app.wait((agent.folder / "first").exists, "the command to run")
    app.wait_until_idle()

    app.send(f"[[words 3]]{agent.model.gate()}")
    app.wait_for_conversation("w0 w1 w2")
    app.press("Stop")
    app.wait_for_conversation("Stopped")

    family = find_family(app)
    assert runs_an_agent(app)
    app.quit()
    assert_all_end(family)
    app.launch()
    assert "Stopped" in app.wait_for_conversation("w0 w1 w2")
    assert not runs_an_agent(app)

    app.send("[[run touch second]]")
    app.press_in("Conversation", "Allow Once")
    app.wait((agent.folder / "second").exists, "the command to run")
    app.wait_until_idle()
    assert app.conversation().count("w0 w1 w2") == agent.model.runs(tag) == 1


@default_on(*PIPED_AGENTS)
def test_it_chats_asks_stops_and_resumes(piped, app, tag):
    start(app, piped)
    assert_chats_asks_stops_and_resumes(app, piped, tag)


@full_only
@pytest.mark.parametrize("make, command", [(Qwen, "qwen --acp"), (OpenCode, "opencode acp")])
def test_so_does_one_added_by_its_command(app, make, command, model, require, tmp_path, tag):
    agent = require(lambda: make(model, tmp_path))
    agent.configure(**{"tools": {"approvalMode": "yolo"}} if make is Qwen else {"permission": None})
    install(app, agent)
    start_added(app, command, agent.folder)
    assert_chats_asks_stops_and_resumes(app, agent, tag)


def test_three_work_at_once_and_needs_you_gathers_their_approvals(app, model, require, tmp_path):
    agents = [require(lambda: make(model, tmp_path / "all")) for make in PIPED_AGENTS.values()]
    for agent in agents:
        app.environment.update(agent.environment)
    app.environment["PATH"] = ":".join(agent.environment["PATH"] for agent in agents)
    folder = agents[0].folder

    app.launch("--agent", agents[0].kind, "--folder", str(folder))
    for agent in agents:
        if agent is not agents[0]:
            choose(app, agents[0].title, "New Session…")
            choose_agent(app, agent.title)
            app.press("Create")
            app.wait_until_gone("Create")
        app.send(f"[[run touch {agent.kind}]]")
        app.find("Allow Once", within=app.find("Conversation"))

    for n_left in (3, 2, 1):
        app.wait(lambda: len(app.find("Needs You").children) == n_left, f"{n_left} that wait")
        app.click(app.find("Needs You").children[0])
        app.press_in("Conversation", "Allow Once")
    app.wait(lambda: all((folder / kind).exists() for kind in PIPED_AGENTS), "the commands to run")


@full_only
@pytest.mark.parametrize("piped", ["claude"], indirect=True)
def test_a_level_that_is_being_clicked_outlasts_the_agents_start(piped, app, tmp_path):
    go = tmp_path / "go"
    fake_program(app, piped.name, f"until [ -e {go} ]; do sleep 0.1; done; exec {piped.program}")
    piped.environment["PATH"] = f"{app.home / 'fakes'}:{piped.environment['PATH']}"
    start(app, piped)
    app.click(app.find("Options"))
    button = app.find("Edit Without Asking")
    go.touch()
    app.find("Default (recommended)")
    button.activate()
    wait_for_label(app, "Edit Without Asking")


@pytest.mark.parametrize("piped", ["claude"], indirect=True)
def test_a_second_prompt_waits_and_a_level_holds(piped, app, model, tag):
    gate = model.gate()
    start(app, piped)
    choose_option(app, "Edit Without Asking")
    app.send(f"[[words 3]]{gate}[[words 1]]")
    app.wait_for_conversation("w0 w1 w2")
    app.send(f"[[write {tag} | text]]")
    app.wait_for_conversation("Queued")
    gate.open()
    app.wait((piped.folder / tag).exists, "the file")
    assert "w3" in app.conversation()
    app.wait_until_idle()

    # What it has running in the background must not go on at the looser level.
    loose = [pid for pid in piped.adapters()
             if os.path.realpath(f"/proc/{pid}/cwd") == str(piped.folder)]
    choose_option(app, "Ask Before Acting")
    assert_all_end(loose)


@full_only
def test_nothing_is_left_when_the_app_is_killed(piped, app):
    start(app, piped)
    app.send("[[run touch log && tail -f log]]")
    app.press_in("Conversation", "Allow Once")
    app.wait(lambda: any(command.startswith("tail -f") for command in piped.processes().values()),
             "the command to run")
    app.kill()
    wait_for(lambda: not piped.processes(), "them all to end")
    app.launch()
    app.wait_for_conversation("Interrupted")


@pytest.mark.parametrize("piped", ["claude"], indirect=True)
def test_a_session_of_the_terminal_appears_and_goes_on(piped, app, tag):
    piped.converse_in_terminal(f"{tag} [[words 3]]")
    start(app, piped)
    app.click(app.wait(lambda: next((row for row in app.find("Sessions").children
                                     if tag in row.name), None), "its row"))
    app.wait_for_conversation("w0 w1 w2")
    app.send(r"[[say \101gain]]")
    assert app.wait_for_conversation("Again").count("w0 w1 w2") == 1
    app.wait_until_idle()


@default_on("codex")
def test_a_folder_with_programs_of_its_own_is_asked_about_first(piped, app, tmp_path):
    sign = plant_program(piped.kind, piped.folder, tmp_path / "started")
    app.environment.update(piped.environment)
    app.launch("--agent", piped.kind, "--folder", str(piped.folder))
    app.wait_for_text("Trust This Folder?")
    assert not sign.exists() and not piped.adapters()
    app.press("Trust and Open")
    app.send("[[words 3]]")
    app.wait_for_conversation("w0 w1 w2")
    wait_for(sign.exists, "the folder’s program")
    app.wait_until_idle()


def test_one_that_dies_shows_its_log_and_goes_on_in_a_new_session(app, tmp_path):
    start_added(app, mock_agent.COMMAND, tmp_path)
    app.send("die")
    assert "out of tea" not in app.wait_for_conversation("exit status 1")
    app.press_in("Conversation", "Show Log")
    app.wait_for_conversation("<b>out of tea</b>")

    app.send("go on")
    app.wait_for_text("cannot resume")
    app.press("Start New")
    app.wait_for_text("Earlier conversation.md")
    app.press("Send")
    assert "HALF," in app.wait_for_conversation("GO ON")


@full_only
@pytest.mark.parametrize("piped", ["claude"], indirect=True)
def test_one_that_could_not_resume_can_be_asked_again(piped, app, tag):
    start(app, piped)
    app.send(f"[[say {tag}]]")
    wait_for_reply(app, tag)
    app.quit()
    wait_for(lambda: not piped.processes(), "the agent to end")
    away = (piped.home / ".claude/projects").rename(piped.home / "away")

    app.launch()
    app.send("[[words 3]]")
    app.wait_for_text("cannot resume")
    away.rename(piped.home / ".claude/projects")
    choose(app, piped.title, "Look for Sessions")
    app.wait_until_gone("Start New")
    app.press_in("Conversation", "Retry")
    app.wait_for_conversation("w0 w1 w2")
    app.wait_until_idle()


@pytest.mark.parametrize("way", ["agent", "terminal", "elsewhere"])
def test_a_prompt_waits_for_signing_in_and_then_runs(app, way, tmp_path):
    start_added(app, f"PROFILE=work {mock_agent.COMMAND} --signed-out", tmp_path)
    app.send("hello")
    app.wait_for_text("needs signing in")
    app.press("Sign In")
    app.wait_for_text(f"env PROFILE=work {mock_agent.COMMAND} --signed-out --login")
    if way == "agent":
        app.click(app.find("With a Browser", ["label"]))
    elif way == "terminal":
        app.press("Run in Terminal")
        app.find("Shell")
        app.enter("made-up")
    else:
        (app.home / "signed-in").touch()
        app.press("Done")
    app.wait_until_gone("Done")
    assert app.wait_for_conversation("HELLO").count("HELLO") == 1


@default_on("claude")
def test_one_that_is_signed_out_says_so(piped, app):
    app.environment["PATH"] = piped.environment["PATH"]
    app.environment.update(CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC="1", DISABLE_AUTOUPDATER="1")
    app.launch()
    app.press("Agent on This Computer")
    app.wait_for_text("Needs signing in")
    app.press("Sign In")
    app.wait_for_text(f"Sign In to {piped.title}")
    app.press("Done")
    app.wait_for_text("still signed out")


def fake_program(app, name, script):
    (path := app.home / "fakes" / name).parent.mkdir(exist_ok=True)
    path.write_text(f"#!/bin/sh\n{script}\n")
    path.chmod(0o755)


def test_installing_says_what_is_missing_shows_progress_and_can_be_cancelled(app):
    # No other Node is in sight.
    fake_program(app, "node", "echo v18.1.0")
    for name in ("sh", "rm", "mkdir", "sleep"):
        (app.home / "fakes" / name).symlink_to(programs.tool(name))
    app.environment["PATH"] = str(app.home / "fakes")
    app.launch()
    app.press("Agent on This Computer")
    app.wait_for_text("Not installed")
    app.press("Install")
    app.wait_for_text("Node.js 22 or later, and only 18.1.0")

    fake_program(app, "node", "echo v22.0.0")
    fake_program(app, "npm", "echo npm error code ENOTFOUND; exit 1")
    app.press("Install")
    app.wait_for_text("ENOTFOUND")

    fake_program(app, "npm", "echo npm http fetch GET 200 a.tgz; sleep 600")
    app.press("Install")
    app.wait_for_text("1 package fetched")
    family = descendants(app.process.pid)
    app.press("Cancel", within=app.find("Claude Code", ["list item"]))
    assert_all_end(family)
    wait_for(lambda: not list(app.data.glob("agents/*.new")), "its files to go")


@full_only
def test_one_click_installs_it_from_npm(piped, app):
    app.environment.update(piped.environment, PATH=f"{programs.node().parent}:/usr/bin:/bin")
    # The tests have no network, but their own download has left it in npm’s cache.
    app.environment.update(npm_config_offline="true", **{
        f"npm_config_{key}": subprocess.check_output(["npm", "config", "get", key], text=True)[:-1]
        for key in ("cache", "registry")})
    app.launch("--agent", piped.kind, "--folder", str(piped.folder))
    app.wait_for_text("is not installed")
    app.press("Choose or Install…")
    app.press("Install", within=app.find(piped.title, ["list item"]))
    app.wait(lambda: "Ready" in app.find(piped.title, ["list item"]).read(), "it", timeout=180)
    app.press("Start")
    app.send("[[words 3]]")
    app.wait_for_conversation("w0 w1 w2")
    app.quit()


def test_the_options_name_what_is_wrong(app):
    for options, cause in [(["--folder", "/"], "needs --agent"), (["--agent", ""], "the name"),
                           (["--agent", "codex", "--demo"], "cannot be used"),
                           (["--agent", "codex", "--folder", ""], "the path")]:
        result = app.run(*options)
        assert result.returncode == 2 and cause in result.stderr
    app.launch("--agent", "nobody")
    app.wait_for_text("no agent called “nobody”")
