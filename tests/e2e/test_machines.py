# SPDX-License-Identifier: GPL-3.0-or-later
"""Adding, using and removing another machine, through the window and a real sshd."""

import sqlite3

import pytest

from support import mock_agent, wait_for
from support.matrix import full_only
from support.server_row import choose, wait_for_state

PASSWORD = "grün: 2 Tassen"
ODD_NAME = "a b'$(touch x)<b>"


@pytest.fixture
def claude(machine, require):
    return require(lambda: machine.install("claude"))


def list_stored(app):
    with sqlite3.connect(f"file:{app.data}/store.db?mode=ro", uri=True) as store:
        return [row[0] for row in store.execute("SELECT destination FROM machines")]


def begin_adding(app, destination):
    app.launch()
    app.press("Add a Machine")
    app.fill("SSH Destination", destination)
    app.press("Add")


def agree_to_the_relay(app):
    app.wait_for_text("Copy the Relay to")
    app.press("Copy")


def answer(app, field, text):
    app.fill(field, text)
    app.press("Sign In")


def chat(app, word):
    app.send(f"[[say \\{ord(word[0]):o}{word[1:]}]]")
    app.wait_for_conversation(word)
    app.wait_until_idle()


def start_claude(app, machine, folder=None):
    app.launch("--host", machine.name, "--agent", "claude", "--folder", folder or machine.folder)
    agree_to_the_relay(app)


def test_a_new_machine_is_added_used_and_removed(machine, claude, app):
    machine.admit(app, knows_host=False)
    machine.write(f"~/{ODD_NAME}/notes", "")
    app.launch()
    app.press("Add a Machine")
    app.find(machine.name, ["push button", "button"])
    app.fill("SSH Destination", "nothing-like-it")
    app.wait(lambda: machine.name not in app.text(), "the suggestion to go")
    app.fill("SSH Destination", "STAT")
    app.press(machine.name)

    app.wait_for_text("Trust This Machine?")
    assert machine.fingerprint.removeprefix("SHA256:") in "".join(app.text().split())
    app.press("Trust")
    app.wait_for_text("/.cache/agent-shell-relay")
    assert not machine.here(machine.relay_folder).exists()
    agree_to_the_relay(app)

    app.wait_for_text(f"Agent on {machine.name}")
    app.wait_for_text("Ready")
    app.press("Select a Folder")
    app.find(ODD_NAME, within=app.find("Folders"))
    app.fill("Path", f"~/{ODD_NAME}")
    app.press("Select")
    app.press("Start")
    chat(app, "Hello")
    app.wait_for_text(f"{machine.name} · ~/{ODD_NAME}")
    assert not list(machine.here("/srv").glob("**/x"))

    choose(app, f"Claude Code on {machine.name}", "Remove Machine…", key="m")
    app.wait_for_text("Worktrees with unsaved work are kept")
    app.press("Remove")
    app.wait_for_text("Welcome")
    wait_for(lambda: not machine.processes() and not list_stored(app), "all of it to go")
    assert not machine.here(machine.relay_folder).exists()
    assert machine.here(f"~/{ODD_NAME}/notes").exists()


def test_a_password_is_asked_for_only_at_the_users_wish(machine, claude, app):
    machine.admit(app, has_key=False)
    machine.set_password(PASSWORD)
    app.launch("--host", machine.name, "--agent", "claude")
    answer(app, "Password", "wrong")
    app.wait_for_text("That password was refused")
    answer(app, "Password", PASSWORD)
    agree_to_the_relay(app)
    chat(app, "Hello")
    app.wait_for_text(f"{machine.name} · ~")
    app.quit()

    app.launch()
    app.send(r"[[say \101gain]]")
    wait_for_state(app, f"Claude Code on {machine.name}", f"Signed out of {machine.name}")
    app.wait_for_text(f"{machine.name} · ~")
    assert len(app.windows) == 1 and not app.look_for("Password")

    app.press_in("Sessions", "Sign In")
    answer(app, "Password", PASSWORD)
    app.wait_for_conversation("Again")


def test_nothing_is_put_there_or_stored_without_consent(machine, app):
    machine.admit(app)
    begin_adding(app, machine.name)
    app.wait_for_text("Copy the Relay to")
    app.press("Cancel")
    app.wait(lambda: (add := app.look_for("Add")) and add.has_state("sensitive"), "the form")
    assert not machine.here(machine.relay_folder).exists() and not list_stored(app)

    app.fill("SSH Destination", "-oProxyCommand=touch x")
    app.press("Add")
    app.wait_for_text("ProxyCommand")
    assert not (app.home / "x").exists()


def test_a_changed_host_key_cannot_be_accepted(machine, app):
    machine.admit(app)
    machine.change_host_key()
    app.launch("--host", machine.name)
    app.wait_for_text("has changed")
    assert [button.name for button in app.find("Retry").parent.children] == ["Retry", "Cancel"]
    assert len(app.windows) == 1
    assert machine.count_sign_ins() == 0 and not list_stored(app)


def test_a_machine_out_of_reach_can_only_be_forgotten(machine, app):
    machine.admit(app)
    app.launch("--host", machine.name)
    agree_to_the_relay(app)
    app.wait_for_text(f"Agent on {machine.name}")
    app.quit()

    machine.link.go_down()
    app.launch()
    wait_for_state(app, machine.name, "No agent started yet")
    choose(app, machine.name, "Remove Machine…", key="m")
    app.press("Remove")
    app.wait_for_text("Nothing Was Deleted")
    assert list_stored(app) == [machine.name]
    app.press("Forget Anyway")
    app.wait_for_text("Welcome")
    wait_for(lambda: not list_stored(app), "it to be forgotten")
    assert machine.here(machine.relay_folder).exists()


@full_only
def test_a_passphrase_and_a_second_factor_are_asked_in_turn(machine, app):
    machine.admit(app, passphrase="open sesame")
    machine.set_password(PASSWORD, methods="publickey,keyboard-interactive")
    begin_adding(app, machine.name)
    answer(app, "Passphrase", "open sesame")
    app.wait(lambda: app.look_for("Answer") or app.look_for("Password"), "the second question")
    answer(app, "Answer" if app.look_for("Answer") else "Password", PASSWORD)
    agree_to_the_relay(app)
    app.wait_for_text(f"Agent on {machine.name}")


@full_only
def test_connecting_can_be_cancelled(machine, app):
    machine.admit(app)
    machine.link.black_hole()
    begin_adding(app, machine.name)
    app.wait_for_text("Connecting…")
    wait_for(machine.ssh_clients, "ssh")
    app.press("Cancel")
    wait_for(lambda: not machine.ssh_clients(), "ssh to end")
    assert not list_stored(app)


@full_only
def test_a_folder_is_a_path_there_and_unsaved_work_is_kept(machine, claude, app):
    machine.admit(app)
    machine.write("~/loom/notes", "")
    (app.home / "loom").mkdir()
    start_claude(app, machine, str(app.home / "loom"))
    app.wait_for_text("put it in quotes: '~/loom'")

    assert app.run("--host", machine.name, "--agent", "claude", "--folder", "loom").returncode == 0
    app.wait_for_text(f"{machine.name} · ~/loom")
    machine.run("git", "commit", "--allow-empty", "-m", "Begin")
    assert app.run("--host", machine.name, "--agent", "claude", "--folder", machine.folder,
                   "--worktree").returncode == 0
    app.wait_for_text(machine.folder)
    [worktree] = [line.split()[0] for line in machine.run("git", "worktree", "list").splitlines()
                  if line.startswith(machine.data_folder)]

    machine.write(f"{worktree}/unsaved", "")
    choose(app, f"Claude Code on {machine.name}", "Remove Machine…", key="m")
    app.press("Remove")
    app.wait_for_text(f"The worktree “{worktree}” stays")
    assert machine.here(f"{worktree}/unsaved").exists()


@full_only
def test_new_session_offers_each_machines_own_agents_and_folders(machine, claude, app):
    machine.admit(app)
    start_claude(app, machine)
    chat(app, "Hello")
    app.quit()

    app.launch("--host", machine.name)
    app.wait_for_conversation("Hello")
    choose(app, f"Claude Code on {machine.name}", "New Session…")
    app.wait_for_text("Ready")
    app.wait_for_text(machine.folder)
    app.wait_for_window()
    app.keys("alt+m")
    app.wait_for_text("This Computer")
    app.keys("Home", "Return")
    app.wait(lambda: machine.folder not in (text := app.text()) and "Ready" not in text
             and "Not installed" in text, "what this computer has")


@full_only
def test_a_notification_names_the_machine(machine, claude, app, desktop):
    machine.admit(app)
    start_claude(app, machine)
    gate = machine.model.gate()
    app.send(f"[[words 3]]{gate}")
    app.find("Stop")
    with app.minimized():
        gate.open()
        wait_for(lambda: f"summary: '{machine.name} · " in desktop.notifications.log.read_text(),
                 "a notification")


@full_only
def test_agents_are_installed_added_and_signed_in_to_there(machine, app):
    for name, script in (("node", "echo v22.0.0"), ("npm", "echo npm error $(hostname); exit 1")):
        machine.write(f"/srv/bin/{name}", f"#!/bin/sh\n{script}\n")
        machine.here(f"/srv/bin/{name}").chmod(0o755)
    machine.admit(app)
    app.launch("--host", machine.name)
    agree_to_the_relay(app)
    app.press("Install")
    app.wait(lambda: machine.name in app.find("Claude Code", ["list item"]).read(), "its npm")

    app.press("Add Agent…")
    app.fill("Name", "Weaver")
    app.fill("Command", f"{mock_agent.COMMAND} --signed-out")
    app.press("Add")
    app.fill("Folder", "~")
    app.press("Start")
    app.send("hello")
    app.wait_for_text("needs signing in")
    app.press("Sign In")
    app.wait_for_text(f"Sign In to Weaver on {machine.name}")
    app.press("Run in Terminal")
    app.find("Shell")
    app.enter("made-up")
    app.wait_for_conversation("HELLO")
    assert machine.here("~/signed-in").exists() and not (app.home / "signed-in").exists()
