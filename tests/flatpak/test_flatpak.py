# SPDX-License-Identifier: GPL-3.0-or-later
"""The Flatpak that `build-aux/check flatpak` has installed, with real servers on the host."""

import contextlib
import functools
import http.server
import os
import re
import signal
import subprocess
import tempfile
import threading
import time
from pathlib import Path

import pytest

from support import Claude, Gemini, OpenCode, programs, wait_for
from support.app import APP_ID
from support.flatpak import FlatpakApp, PortalDesktop
from support.project import add_remote, commit_steps, find_worktree, git, run_in_turn
from support.steps import choose_agent


@pytest.fixture
def app(start_service):
    # Short, for the sockets in it; and not in /tmp, of which the sandbox has its own.
    home = Path(start_service(lambda: tempfile.TemporaryDirectory(
        dir="/var/tmp", ignore_cleanup_errors=True)))
    desktop = start_service(lambda: PortalDesktop(home))
    return start_service(lambda: FlatpakApp(desktop, home))


@pytest.fixture
def installed(app, model, tmp_path):
    """OpenCode, set up on the host but not running."""
    agent = OpenCode(model, tmp_path)
    app.install(programs.opencode2(), "opencode")
    return agent


@pytest.fixture
def allowed(app, installed):
    settings = {name: value for name, value in installed.environment.items()
                if name not in ("HOME", "PATH") and value != installed.secret}
    app.desktop.export(settings)
    app.flatpak("override", "--user", "--talk-name=org.freedesktop.Flatpak", APP_ID)
    yield installed
    app.flatpak("override", "--user", "--reset", APP_ID)


@pytest.fixture
def site():
    """What build-aux/flatpak has left, on a static web server at the address that it was given."""
    folder = programs.SOURCE / "_build-flatpak/site"
    ref = (folder / f"{APP_ID}.flatpakref").read_text()
    port = re.search(r"Url=http://127.0.0.1:(\d+)", ref)[1]
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=folder)
    with http.server.ThreadingHTTPServer(("127.0.0.1", int(port)), handler) as server:
        threading.Thread(target=server.serve_forever).start()
        yield f"http://127.0.0.1:{port}"
        server.shutdown()


@contextlib.contextmanager
def terminal(app, start, folder, environment):
    """Runs the command on the screen that has this @start."""
    app.wait_for_text(start)
    [command] = [line for line in app.text().splitlines() if line.startswith(start)]
    with subprocess.Popen(["bash", "-c", command], cwd=folder, env=environment,
                          stdin=subprocess.DEVNULL) as process:
        try:
            yield process
        finally:
            process.terminate()


@contextlib.contextmanager
def slow_keyring(app):
    """Debian 12's libsecret misses an answer of the portal that comes at once, and then hangs."""
    keyring = app.desktop.get_process("org.freedesktop.secrets")
    app.desktop.call("org.freedesktop.portal.Desktop", "org.freedesktop.DBus.Peer", "Ping")
    os.kill(keyring, signal.SIGSTOP)
    try:
        yield
        time.sleep(2)
    finally:
        os.kill(keyring, signal.SIGCONT)


def read_processes(name):
    """Each one's /proc file of that name."""
    files = {}
    for path in Path("/proc").glob(f"[0-9]*/{name}"):
        with contextlib.suppress(OSError):
            files[path.parent] = path.read_bytes()
    return files


def find_agents(app):
    """The environments of those that run for this test."""
    commands = read_processes("cmdline")
    return [environment for process, environment in read_processes("environ").items()
            if commands.get(process, b"").startswith(b"opencode\0serve")
            and bytes(app.home) in environment]


def assert_chats(app):
    app.send("[[words 3]]")
    app.wait_for_conversation("w0 w1 w2")
    app.wait_until_idle()


def test_a_relaunch_shows_what_it_had_and_then_what_it_missed(app, server, proxy, tag):
    session = server.create_session(tag)
    app.open(server, session, proxy.url)
    assert_chats(app)
    app.quit()

    server.converse(session, r"[[say Mean\167hile]]")
    proxy.stall()
    app.open(server, url=proxy.url)
    assert "Meanwhile" not in app.wait_for_conversation("w0 w1 w2")
    proxy.resume()
    app.wait_for_conversation("Meanwhile")


def test_it_draws_and_confines_what_does_so(app, opencode):
    app.open(opencode)
    app.send(r"[[say ```mermaid\ngraph TD\nA-->B\n```\n\n$$x^2$$]]")
    for name in ("Diagram", "Formula"):
        app.find(name, {"image"}, within=app.find("Conversation"))

    def count_filters(program):
        statuses = read_processes("status")
        return max(int(re.search(rb"Seccomp_filters:\s*(\d+)", statuses[process])[1])
                   for process, command in read_processes("cmdline").items()
                   if command.partition(b"\0")[0].endswith(program) and process in statuses)

    assert count_filters(b"agent-shell-renderer") > count_filters(b"agent-shell")


def test_it_has_only_the_grants_of_a_network_client(app):
    assert app.flatpak("info", "--user", "--show-permissions", APP_ID).split() == [
        "[Context]", "shared=network;ipc;", "sockets=x11;wayland;fallback-x11;", "devices=dri;"]


def test_a_second_launch_hands_over_its_options_and_secret(app, opencode, tag):
    session = opencode.create_session(tag)
    opencode.converse(session, "[[words 3]]")
    app.launch()
    second = app.run("--server", opencode.url, "--session", session, secret=opencode.secret)
    assert second.returncode == 0
    app.wait_for_conversation("w0 w1 w2")


def test_a_link_opens_through_the_portal(app, opencode):
    app.open(opencode)
    app.send("[[say <https://example.org/page>]]")
    app.wait(lambda: app.conversation().count("example.org") == 2, "the reply")
    app.wait_until_idle()
    app.click(app.find("https://example.org/page", ["label"], app.find("Conversation")), x=20)
    wait_for(app.desktop.visits.exists, "the browser")
    assert app.desktop.visits.read_text() == "https://example.org/page\n"


def test_it_connects_to_the_agent_that_it_asked_for_and_keeps_the_secret(app, installed):
    environment = {**installed.environment, "PATH": f"{app.home}/.local/bin:/usr/bin:/bin"}
    app.launch()
    app.press("Agent on This Computer")
    choose_agent(app, "OpenCode")
    with terminal(app, "OPENCODE_SERVER_PASSWORD=", installed.folder, environment) as agent:
        with slow_keyring(app):
            assert_chats(app)
        wait_for((app.data.parent / "keyrings/default.keyring").exists, "the secret to be saved")
        assert_chats(app)
        app.quit()

        secret = re.search(r"=(\w+)", agent.args[-1])[1].encode()
        stored = [path for path in app.data.parent.rglob("*") if path.is_file()]
        assert not any(secret in path.read_bytes() for path in stored)

        with slow_keyring(app):
            app.launch()
        app.send(r"[[say \101gain]]")
        app.wait_for_conversation("Again")


def test_the_demo_says_what_to_run_each_time(app, installed):
    app.launch("--demo")
    with terminal(app, "sh ", "/", app.desktop.environment) as agent:
        assert_chats(app)
        app.quit()
        agent.wait(60)

    app.launch()
    app.press("Start…")
    with terminal(app, "sh ", "/", app.desktop.environment):
        assert_chats(app)


def test_with_the_override_it_starts_the_agent_and_hides_its_secret(app, allowed):
    app.launch()
    app.press("Agent on This Computer")
    app.fill("Folder", str(allowed.folder))
    app.press("Start")
    assert_chats(app)

    [environment] = find_agents(app)
    secret = re.search(rb"OPENCODE_SERVER_PASSWORD=(\w+)", environment)[1]
    assert not any(secret in command for command in read_processes("cmdline").values())

    app.kill()
    wait_for(lambda: not find_agents(app), "the agent to end")


# Gemini CLI also needs a policy that the app writes on the host.
@pytest.mark.parametrize("make", [Claude, Gemini])
def test_from_its_ref_it_notices_the_override_and_chats_with_an_agent_on_the_host(
        app, site, model, tmp_path, make):
    def is_running():
        return any(f"/{agent.name}".encode() in command
                   and (bytes(programs.CACHE) in command or bytes(app.home) in command)
                   for command in read_processes("cmdline").values())

    agent = make(model, tmp_path)
    if make is Gemini:
        app.desktop.export({"GEMINI_CLI_HOME": str(agent.home)})
    app.install(agent.program, agent.name)
    app.install(programs.node(), "node")
    app.desktop.export({name: value for name, value in agent.environment.items()
                        if name not in ("HOME", "PATH")})
    app.flatpak("uninstall", "--user", "-y", "--noninteractive", APP_ID)
    app.flatpak("install", "--user", "-y", "--noninteractive", f"{site}/{APP_ID}.flatpakref")
    assert app.flatpak("info", "--user", "--show-origin", APP_ID).strip() == "agent-shell"
    app.flatpak("update", "--user", "-y", "--noninteractive", APP_ID)

    app.launch("--agent", agent.kind, "--folder", str(agent.folder))
    app.wait_for_text("flatpak override")
    try:
        app.flatpak("override", "--user", "--talk-name=org.freedesktop.Flatpak", APP_ID)
        app.follow_relaunch()
        app.send("[[run touch here]]")
        app.press_in("Conversation", "Allow Once")
        app.wait((agent.folder / "here").exists, "the command to run on the host")
        app.wait_until_idle()
        if make is Gemini:
            app.send('[[tool google_web_search | {"query": "tea"}]]')
            app.press_in("Conversation", "Reject")
            app.wait_until_idle()
        assert is_running()
        app.kill()
        wait_for(lambda: not is_running(), "it to end")
    finally:
        app.flatpak("override", "--user", "--reset", APP_ID)


def test_with_the_override_it_names_an_agent_that_is_missing(app, allowed):
    (app.home / ".local/bin/opencode").unlink()
    app.launch("--demo")
    app.wait_for_text("npm install -g @opencode/cli")


def test_with_the_override_the_demo_starts_by_itself(app, allowed):
    app.launch("--demo")
    assert_chats(app)
    app.quit()
    wait_for(lambda: not find_agents(app), "the agent to end")


def test_with_the_override_a_change_is_finished_on_the_host(app, allowed):
    commit_steps(allowed.folder)
    remote = add_remote(allowed.folder)
    app.launch("--agent", "opencode", "--folder", str(allowed.folder), "--worktree")
    app.resize(1270, 780)
    run_in_turn(app, "echo agent >>steps")
    tree = find_worktree(allowed.folder, "task-1")

    app.press("Terminal")
    app.find("Shell")
    app.enter("sleep 999")
    wait_for(lambda: b"sleep\000999\0" in read_processes("cmdline").values(), "the command")
    app.keys("ctrl+c")
    app.enter("tty -s && echo hand >notes")
    wait_for((tree / "notes").exists, "the shell, on a terminal of its own")

    app.press("Review Changes")
    app.press("Uncommitted Changes")
    app.wait_for_text("in 2 listed files")
    app.fill("Commit Message", "Both")
    app.press("Commit")
    app.press("Push")
    app.wait_for_text("Pushed")
    app.press("Merge…")
    app.press("Merge")
    app.wait_for_text("Merged into “main”")
    assert git(remote, "show", "task-1:notes") == "hand"
    assert (allowed.folder / "steps").read_text().endswith("agent\n")


def test_a_folder_is_chosen_through_the_portal(app, allowed, tmp_path):
    # Empty, so that the chooser completes its path with nothing.
    (folder := tmp_path / "chosen").mkdir()
    app.launch()
    app.press("Agent on This Computer")
    app.press("Select a Folder")
    chooser = app.desktop.xdotool("search", "--sync", "--onlyvisible", "--name", "Select a Folder")
    app.desktop.xdotool("windowactivate", "--sync", chooser)
    # Nothing can be selected while it shows recent files.
    app.keys("alt+Home", "ctrl+l")
    app.type(str(folder))
    app.keys("Return")
    app.wait(lambda: folder.name in app.text(), "the folder")

    app.press("Start")
    app.send("[[run touch here]]")
    app.press_in("Conversation", "Allow Once")
    app.wait((folder / "here").exists, "the command to run there")
    app.wait_until_idle()


def test_adding_a_machine_explains_the_override_and_goes_on_after_it(app):
    app.launch()
    app.press("Add a Machine")
    app.wait_for_text("your own ssh")
    app.wait_for_text("flatpak override")
    try:
        app.flatpak("override", "--user", "--talk-name=org.freedesktop.Flatpak", APP_ID)
        app.follow_relaunch()
        app.find("SSH Destination")
    finally:
        app.flatpak("override", "--user", "--reset", APP_ID)


def test_a_machine_is_reached_by_the_hosts_ssh_with_questions_in_the_app(machine, require, app):
    require(lambda: machine.install("claude"))
    machine.admit(app, knows_host=False, has_key=False)
    machine.set_password("grün")
    app.desktop.export({"PATH": app.environment["PATH"]})
    app.flatpak("override", "--user", "--talk-name=org.freedesktop.Flatpak", APP_ID)
    try:
        app.launch("--host", machine.name, "--agent", "claude", "--folder", machine.folder)
        app.press("Trust")
        app.fill("Password", "grün")
        app.press("Sign In")
        app.wait_for_text("Copy the Relay to")
        app.press("Copy")
        assert_chats(app)

        app.kill()
        wait_for(lambda: not machine.ssh_clients(), "ssh to end with the app")
    finally:
        app.flatpak("override", "--user", "--reset", APP_ID)
