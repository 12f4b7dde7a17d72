# SPDX-License-Identifier: GPL-3.0-or-later
"""Worktrees, Review, commits and the terminal on another machine, through a real sshd."""

import subprocess

import pytest

from support import far, wait_for
from support.matrix import default_on, full_only
from support.project import run_in_turn, wait_for_files
from support.steps import from_last_message

ODD_NAME = "a b'$(touch x)"

on_claude = pytest.mark.parametrize("remote_agent", ["claude"], indirect=True)


@pytest.fixture
def project(machine):
    folder = f"{machine.home}/{ODD_NAME}"
    machine.set_shell("fish", greeting="Welcome to the workstation!")
    machine.write(f"{folder}/steps", "one\ntwo\n")
    machine.run("sh", "-c", "git init -qb main; git add .; git commit -qm First", folder=folder)
    return folder


def list_commits(machine, project, branch="main"):
    return machine.run("git", "log", "--format=%s", branch, folder=project).splitlines()


def has_file(machine, folder, name):
    return machine.here(f"{folder}/{name}").exists()


@default_on("claude")
def test_an_agent_chats_asks_and_commits_in_a_worktree(machine, remote_agent, project, app):
    far.start(app, machine, remote_agent, project, "--worktree")
    app.send("[[words 3]]")
    app.wait_for_conversation("w0 w1 w2")
    app.wait_until_idle()
    run_in_turn(app, "cp steps copy")
    app.keys("ctrl+d")
    wait_for_files(app, ["copy New +2"])
    app.fill("Commit Message", "Copy $(touch x) 'steps'")
    app.press("Commit")
    app.wait_for_text("1 commit is not in “main”")

    worktree = f"{machine.data_folder}/worktrees/{ODD_NAME}/task-1"
    assert list_commits(machine, project, "task-1") == ["Copy $(touch x) 'steps'", "First"]
    assert has_file(machine, worktree, "copy") and not has_file(machine, project, "copy")

    app.keys("ctrl+shift+t")
    app.wait_for_text("Terminal on workstation")
    app.enter("echo $PWD $FISH_VERSION[2] (hostname) >here")
    app.wait(lambda: has_file(machine, worktree, "here")
             and machine.here(f"{worktree}/here").read_text() == f"{worktree} workstation\n",
             "the command to run")
    assert not [*machine.here(machine.home).rglob("x"), *app.home.rglob("x")]


@full_only
@on_claude
def test_the_terminal_says_that_the_link_was_lost_and_starts_again(
        machine, remote_agent, project, app):
    far.start(app, machine, remote_agent, project)
    app.keys("ctrl+shift+t")
    app.find("Shell")
    app.enter("touch first")
    app.wait(lambda: has_file(machine, project, "first"), "the first shell")
    machine.link.cut()
    app.wait_for_text("The connection was lost")
    app.press("New Shell")
    app.wait_for_text("Terminal on workstation")
    app.enter("touch second; exit")
    app.wait(lambda: has_file(machine, project, "second"), "the second shell")
    app.wait_until_gone("Shell")


@full_only
@on_claude
def test_a_commit_outlasts_the_link_and_review_heals(machine, remote_agent, project, app):
    far.start(app, machine, remote_agent, project)
    machine.write(f"{project}/.git/hooks/pre-commit",
                  "#!/bin/sh\necho >>.git/runs; until [ -e .git/go ]; do sleep 0.1; done; echo ok")
    machine.here(f"{project}/.git/hooks/pre-commit").chmod(0o755)
    run_in_turn(app, "cp steps copy")
    machine.link.go_down()
    app.keys("ctrl+d")
    app.wait_for_text("Could Not Load Changes")
    machine.link.come_up()
    wait_for_files(app, ["copy New +2"])

    app.fill("Commit Message", "Copy")
    app.press("Commit")
    app.wait(lambda: has_file(machine, project, ".git/runs"), "the hook")
    machine.link.go_down()
    machine.write(f"{project}/.git/go", "")
    app.wait(lambda: list_commits(machine, project) == ["Copy", "First"], "the commit")
    assert "Committing…" in app.text() and app.find("Commit Message").text == "Copy"
    wait_for_files(app, ["copy New +2"])

    machine.link.come_up()
    app.wait_for_text("Committed")
    assert machine.here(f"{project}/.git/runs").read_text() == "\n"


@full_only
def test_a_turn_that_ended_while_the_app_was_away_has_its_changes(
        machine, remote_agent, project, app):
    far.start(app, machine, remote_agent, project)
    app.send("[[run sh -c 'touch .git/began; until [ -e .git/go ]; do sleep 0.1; done; "
             "cp steps copy']]")
    app.press_in("Conversation", "Allow Once")
    app.wait(lambda: has_file(machine, project, ".git/began"), "the command")
    app.kill()
    machine.write(f"{project}/.git/go", "")
    wait_for(lambda: has_file(machine, project, "copy"), "its work")

    app.launch()
    app.wait_for_conversation("1 file edited")
    from_last_message(app, "Revert to Here…")
    app.press("Revert")
    app.wait(lambda: not has_file(machine, project, "copy"), "the revert")


@full_only
@on_claude
def test_a_file_is_read_there_and_not_handed_over(machine, remote_agent, project, app):
    machine.write("~/notes.txt", "far\n")
    (app.home / "notes.txt").write_text("near\n")
    far.start(app, machine, remote_agent, project)
    app.send("[[say [There](~/notes.txt) ]]")
    app.wait(lambda: app.conversation().count("There") == 2, "the reply")
    app.click(app.find("There", ["label"], within=app.find("Conversation")), x=12)
    app.wait(lambda: [row for row in app.find("Lines").children if "far" in row.name], "the line")
    assert not app.look_for("Open in Editor") and not app.look_for("Show in Files")


@full_only
def test_an_agent_is_installed_there(machine, require, app):
    agent = require(lambda: machine.install("claude"))
    machine.here(f"/srv/bin/{agent.name}").unlink()
    # The tests have no network, but their own download has left it in npm’s cache.
    machine.export(npm_config_offline="true", **{
        f"npm_config_{key}": subprocess.check_output(["npm", "config", "get", key], text=True)[:-1]
        for key in ("cache", "registry")})
    machine.add_program(machine.here("/srv/bin/node").readlink().with_name("npm"), "npm")
    machine.admit(app)
    app.launch("--host", machine.name, "--agent", "claude", "--folder", machine.folder)
    app.wait_for_text("Copy the Relay to")
    app.press("Copy")
    app.wait_for_text("is not installed")
    app.press("Choose or Install…")
    app.press("Install", within=app.find(agent.title, ["list item"]))
    app.wait(lambda: "Ready" in app.find(agent.title, ["list item"]).read(), "it", timeout=180)
    app.press("Start")
    app.send("[[words 3]]")
    app.wait_for_conversation("w0 w1 w2")
    assert has_file(machine, machine.data_folder, f"agents/bin/{agent.name}")
    assert not (app.data / "agents").exists()
