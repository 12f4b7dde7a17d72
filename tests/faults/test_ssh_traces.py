# SPDX-License-Identifier: GPL-3.0-or-later
"""What others can see of the app on another machine, and what is left there after it."""

import contextlib
import re
import subprocess
import threading
from pathlib import Path

import pytest

from support import wait_for
from support.engine import Engine
from support.machine_scene import MachineScene
from support.matrix import default_on, full_only
from support.service import descendants
from support.sshd import read_commands

PASSWORD = "made-up pä:ss"


@contextlib.contextmanager
def watching_command_lines(scene):
    """Gives the set of all that it sees, here and there."""
    def watch():
        while not over.wait(0.002):
            here = read_commands(descendants(scene.app.process.pid))
            seen.update(map(" ".join, [*here.values(), *scene.machine.processes().values()]))

    seen, over = set(), threading.Event()
    (watcher := threading.Thread(target=watch)).start()
    try:
        yield seen
    finally:
        over.set()
        watcher.join()


def list_files(machine):
    top = machine.here("~")
    return {str(path.relative_to(top)) for path in top.rglob("*")}


def list_ours(machine):
    """In its home folder and in the project, refs too."""
    refs = machine.run("git", "for-each-ref", "--format=%(refname)").split()
    names = [*list_files(machine), *map(str, machine.here(machine.folder).rglob("agent-shell*")),
             *refs]
    return [name for name in names if re.search(r"(^|/)agent-shell(/|$|-relay|-remote)", name)]


@default_on("opencode2")
def test_no_secret_is_on_a_command_line_and_another_user_gets_nowhere(remote_scene):
    scene, machine = remote_scene, remote_scene.machine
    machine.set_password(PASSWORD)
    scene.app.launch()
    with watching_command_lines(scene) as lines:
        assert scene.sign_in(PASSWORD) == 1
        scene.start_session().warm_up()
        scene.proxy.cut()
        scene.send("[[words 2]]")
        scene.wait_for_words(2)

    variables = b"\0".join(Path(f"/proc/{pid}/environ").read_bytes()
                           for pid in machine.find("opencode")).decode()
    secrets = set(re.findall(r"OPENCODE_SERVER_PASSWORD=([^\0]+)", variables))
    assert scene.server.uses_pipes or len(secrets) == 1
    assert any("ssh" in line for line in lines) and any("relay" in line for line in lines)
    assert [line for line in lines for secret in (PASSWORD, scene.tag, *secrets)
            if secret in line] == []

    # Nothing listens here but the forward, which is a file in a folder that is the user's alone.
    here = [scene.app.process.pid, *descendants(scene.app.process.pid)]
    listeners = [line.split() for line in subprocess.check_output(
        ["ss", "-Hlnptux"], text=True).splitlines() if any(f"pid={pid}," in line for pid in here)]
    assert scene.server.uses_pipes or listeners
    for kind, _state, _, _, address, *_ in listeners:
        path = Path(address.replace("/proc/self/", f"/proc/{here[0]}/"))
        assert kind == "u_str" and path.is_socket() and path.parent.stat().st_mode & 0o077 == 0

    ports = [line.split()[3] for line in machine.run("ss", "-Hlntp").splitlines()
             if "opencode" in line]
    assert scene.server.uses_pipes or ports
    for address in ports:
        assert address.startswith("127.0.0.1:")
        fetch = f"import urllib.request as r; r.urlopen('http://{address}/api/session')"
        assert "401" in machine.run("python3", "-c", fetch, as_neighbour=True, check=False).stderr

    assert machine.run("ls", "-A", machine.home, as_neighbour=True)
    for folder in (machine.relay_folder, machine.data_folder):
        assert machine.run("ls", folder, as_neighbour=True, check=False).returncode != 0
    assert machine.run("find", machine.relay_folder, "-perm", "/077") == ""


@default_on("claude")
def test_removing_a_machine_leaves_nothing_of_ours_there(remote_scene):
    scene, machine = remote_scene, remote_scene.machine
    before = list_files(machine)
    scene.open()
    scene.send("[[run echo new > made]][[words 1]][[run tail -f /dev/null]]")
    scene.press("Allow Once")
    scene.wait_for_words(1)
    scene.press("Allow Once")
    wait_for(lambda: machine.find("tail -f /dev/null"), "the command to run")
    machine.write(f"{machine.data_folder}/agents/some/program", "")
    assert any(name.startswith("refs/") for name in list_ours(machine))

    assert scene.remove_machine() == []
    assert list_ours(machine) == [] and before <= list_files(machine)
    assert machine.here(f"{machine.folder}/made").read_text() == "new\n"
    wait_for(lambda: not machine.processes() and not machine.ssh_clients(), "all to end")
    assert list_ours(machine) == []


def test_removing_a_machine_spares_what_else_a_linked_folder_holds(
        machine, start_service, tmp_path):
    for name in "notes", "bin/tool", "agents/some/program":
        machine.write(f"~/roomy/{name}", "")
    machine.run("sh", "-c", 'for ours; do mkdir -p "${ours%/*}"; ln -s "$0" "$ours"; done',
                f"{machine.home}/roomy", machine.data_folder, machine.relay_folder)
    engine = start_service(lambda: Engine(tmp_path / "user"))
    machine.admit(engine)
    engine.launch()
    engine.call("add_machine", machine=machine.name)

    assert engine.call("remove_machine", machine=machine.name) == []
    roomy = machine.here("~/roomy")
    left = {str(path.relative_to(roomy)) for path in roomy.rglob("*")}
    assert left == {"notes", "bin", "bin/tool"}


@full_only
def test_removing_a_machine_that_was_never_used_leaves_its_home_as_it_was(
        machine, start_service, tmp_path):
    before = list_files(machine)
    engine = start_service(lambda: Engine(tmp_path / "user"))
    machine.admit(engine)
    engine.launch()
    engine.call("add_machine", machine=machine.name)
    assert list_ours(machine)

    assert engine.call("remove_machine", machine=machine.name) == []
    # Nobody can tell that the user’s cache folder, now empty, was not there before.
    assert list_files(machine) - {".cache"} == before


@pytest.mark.parametrize("remote_agent", ["codex"], indirect=True)
def test_removing_a_machine_spares_the_agents_of_another_computer(
        remote_scene, start_service, tmp_path, tag):
    ours, machine = remote_scene, remote_scene.machine
    theirs = MachineScene(start_service(lambda: Engine(tmp_path / "other")), machine, ours.server,
                          f"{tag}-other").open()
    gate = ours.model.gate()
    theirs.send(f"[[words 2]]{gate}[[words 2]]")
    theirs.wait_for_words(2)
    theirs.app.kill()
    machine.write(program := f"{machine.data_folder}/agents/some/program", "")
    n_keepers = len(machine.relays("keep"))
    ours.open().warm_up()

    [sentence] = ours.remove_machine()
    assert "another computer" in sentence and machine.here(program).exists()
    wait_for(lambda: len(machine.relays("keep")) <= n_keepers, "our agents to end")
    gate.open()
    theirs.relaunch()
    theirs.wait_for_words(4)
    theirs.assert_settles()
    assert theirs.phases() == ["completed"]


@full_only
@pytest.mark.parametrize("remote_agent", ["codex"], indirect=True)
def test_removing_a_machine_names_what_it_cannot_delete(remote_scene):
    scene, machine = remote_scene.open(), remote_scene.machine
    machine.write(f"{(stuck := machine.data_folder + '/agents')}/program", "")
    machine.run("mount", "--bind", "-o", "ro", stuck, stuck)

    [sentence] = scene.remove_machine()
    assert "could not be deleted" in sentence and stuck in sentence
    assert not machine.here(machine.relay_folder).exists()


@full_only
@pytest.mark.parametrize("remote_agent", ["opencode2"], indirect=True)
def test_a_lost_links_relay_does_not_stay_to_watch_for_the_users_service(remote_scene):
    scene, machine = remote_scene.open(), remote_scene.machine
    scene.send(f"[[words 1]]{scene.model.gate()}")
    scene.wait_for_words(1)
    wait_for(lambda: machine.find("sleep 1"), "the watch")
    [old] = machine.relays("serve")

    scene.proxy.cut()
    wait_for(lambda: old not in machine.processes(), "the old relay to end")
