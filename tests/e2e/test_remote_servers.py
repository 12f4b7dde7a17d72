# SPDX-License-Identifier: GPL-3.0-or-later
"""An agent's server on another machine, through the window and a real sshd."""

import json
import stat
import subprocess
import sys

import pytest

from support import wait_for
from support.matrix import full_only
from support.server_row import choose, wait_for_state
from support.sshd import NEIGHBOUR
from support.steps import wait_for_reply

PASSWORD = "two cups"
LISTENER = """
import socket
server = socket.create_server(("127.0.0.1", 0))
print(server.getsockname()[1])
print(server.accept())
"""


@pytest.fixture(params=["opencode2", "opencode", "qwen"])
def agent(request, machine, require):
    return require(lambda: machine.install(request.param))


on_opencode2 = pytest.mark.parametrize("agent", ["opencode2"], indirect=True)


def start(app, machine, agent):
    machine.admit(app)
    app.launch("--host", machine.name, "--agent", agent.protocol, "--folder", machine.folder)
    app.wait_for_text("Copy the Relay to")
    app.press("Copy")
    app.find("Message")


def find_servers(machine):
    """The first process of each."""
    return [pid for pid, words in machine.processes().items()
            if "serve" in words and "--port" in words and "relay" not in words[0]]


def list_forwards(app):
    return list((app.home / "run/agent-shell-forwards").iterdir())


def get_heading(app):
    return app.sessions()[0][0]


def quit_unasked(app):
    app.wait_for_window()
    app.keys("ctrl+q")
    app.wait_for_exit()


def begin_turn(app, model, tag, rest):
    gate = model.gate()
    app.send(f"{tag} [[words 2]]{gate}{rest}")
    app.wait_for_conversation("w0 w1")
    return gate


@pytest.mark.default_on("opencode2")
def test_a_turn_outlives_the_app_and_an_idle_server_does_not(machine, agent, app, model, tag):
    start(app, machine, agent)
    gate = begin_turn(app, model, tag, f"[[words 1]][[run echo ran >> {tag}]][[say Over]]")
    servers = find_servers(machine)
    [forward] = list_forwards(app)
    assert stat.S_IMODE(forward.stat().st_mode) == 0o600
    assert stat.S_IMODE(forward.parent.stat().st_mode) == 0o700

    quit_unasked(app)
    gate.open()
    app.launch()
    app.press_in("Conversation", "Allow Once")
    wait_for_reply(app, "Over")
    assert app.conversation().count("w0 w1 w2") == 1 and "Interrupted" not in app.conversation()
    assert machine.here(f"{machine.folder}/{tag}").read_text() == "ran\n"
    assert find_servers(machine) == servers and model.runs(tag) == 1

    quit_unasked(app)
    wait_for(lambda: not machine.processes(), "all to end there")
    assert not list_forwards(app)


@full_only
def test_a_waiting_approval_shows_at_launch_and_removal_ends_the_server(machine, agent, app, model,
                                                                        tag):
    start(app, machine, agent)
    gate = begin_turn(app, model, tag, "[[run true]]")
    app.keys("ctrl+n")
    app.wait_for_text("Start Working")
    servers = find_servers(machine)
    machine.link.go_down()
    app.kill()

    gate.open()
    machine.link.heal()
    app.launch()
    app.wait(lambda: any("Needs" in state for _, state in app.sessions()), "the approval")
    assert find_servers(machine) == servers and len(list_forwards(app)) == 1

    choose(app, get_heading(app), "Remove…")
    app.wait_for_text("Erase its history")
    app.press("Remove")
    wait_for(lambda: not find_servers(machine), "the server to end")


@full_only
@pytest.mark.parametrize("fault", ["reboot", "kill_keepers"])
def test_a_turn_that_dies_there_is_interrupted_and_not_run_again(machine, agent, app, model, tag,
                                                                 fault):
    start(app, machine, agent)
    gate = begin_turn(app, model, tag, "[[words 1]]")
    getattr(machine, fault)()
    assert "w0 w1" in app.wait_for_conversation("Interrupted")

    gate.open()
    app.send("[[say Again]]")
    wait_for_reply(app, "Again")
    assert model.runs(tag) == 1 and "w2" not in app.conversation()
    assert len(machine.relays("keep")) == 1


@full_only
@on_opencode2
def test_a_prompt_waits_for_the_link_and_for_a_sign_in(machine, agent, app, model, tag):
    start(app, machine, agent)
    heading, servers = get_heading(app), find_servers(machine)
    machine.link.go_down()
    wait_for_state(app, heading, f"Connection to {machine.name} lost")
    app.send(f"{tag} [[say Again]]")
    app.wait_for_text("Reconnecting")

    machine.set_password(PASSWORD)
    machine.link.heal()
    app.wait_for_text("Sign in to the machine")
    wait_for_state(app, heading, f"Signed out of {machine.name}")
    assert not app.look_for("Password") and model.runs(tag) == 0

    app.press("Sign In")
    app.fill("Password", PASSWORD)
    app.press("Sign In")
    wait_for_reply(app, "Again")
    assert model.runs(tag) == 1 and find_servers(machine) == servers


@full_only
@on_opencode2
def test_the_users_service_there_is_borrowed(machine, agent, app, model, tag):
    start(app, machine, agent)
    gate = begin_turn(app, model, tag, "[[say Over]]")
    registration = machine.here("~/.local/state/opencode/service.json")

    machine.run("sh", "-c", "opencode serve --service --port 0 </dev/null >/dev/null 2>&1 &")
    app.wait(lambda: not machine.relays("keep"), "our own server to end")
    app.wait_for_conversation("took this turn up again")
    machine.link.cut()
    gate.open()
    wait_for_reply(app, "Over")
    assert not machine.relays("keep")

    quit_unasked(app)
    machine.run("kill", "-0", str(json.loads(registration.read_text())["pid"]))


@full_only
@on_opencode2
def test_a_dead_services_password_goes_to_nobody_who_has_its_port(machine, agent, app):
    with subprocess.Popen([sys.executable, "-uc", LISTENER], user=NEIGHBOUR, cwd="/", text=True,
                          stdout=subprocess.PIPE) as neighbour:
        try:
            # After a reboot, its number may be that of any process of the user's.
            machine.write("~/.local/state/opencode/service.json", json.dumps({
                "url": f"http://127.0.0.1:{int(neighbour.stdout.readline())}", "pid": 1,
                "password": PASSWORD}))
            start(app, machine, agent)
        finally:
            neighbour.kill()
        assert find_servers(machine) and neighbour.stdout.read() == ""
