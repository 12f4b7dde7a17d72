# SPDX-License-Identifier: GPL-3.0-or-later
"""From a shell on a real sshd to the relay: copying it, and doing without our copy."""

import hashlib
import os
import shutil
import subprocess
import time
from pathlib import Path

import pytest

from support import programs
from support.dialer import Dialer
from support.matrix import full_only
from support.service import wait_for


@pytest.fixture
def dialer(machine, start_service, tmp_path):
    started = start_service(lambda: Dialer(tmp_path / "user"))
    machine.admit(started)
    return started


@pytest.fixture(scope="module")
def relay():
    return Path(os.environ["AGS_PREFIX"]) / "libexec/agent-shell/agent-shell-relay"


def get_copy(machine, relay):
    digest = hashlib.sha256(relay.read_bytes()).hexdigest()
    return machine.here(f"{machine.relay_folder}/bin/relay-{digest[:16]}")


def replace_tool(machine, name, script):
    """Also puts /srv/bin on the PATH of commands."""
    machine.write(f"/srv/bin/{name}", f"#!/bin/sh\n{script}\n")
    machine.here(f"/srv/bin/{name}").chmod(0o755)
    machine.configure(SetEnv="PATH=/srv/bin:/usr/bin:/bin")


def get_program(machine):
    """Of the relay that started last."""
    return machine.processes()[max(machine.relays("serve"))][0]


def assert_up(outcome):
    assert outcome.is_up, outcome


def test_the_relay_is_copied_only_with_consent_and_replaces_unused_ones(machine, dialer, relay):
    dialer.start(may_copy=False)
    assert dialer.redial().failure == ("relay", "auth")
    assert dialer.dial(None).failure == ("relay", "cancelled")
    assert not machine.here("~/.cache").exists()

    copy = get_copy(machine, relay)
    for name in ("relay-0123", "relay-used", "relay-new", "part-1", "part-2", "notes"):
        machine.write(f"{machine.relay_folder}/bin/{name}", "")
    # The last two are those of other computers, whose Agent Shell has another version.
    for name, times in (("part-1", (0, 0)), ("relay-0123", (0, 0)),
                        ("relay-used", (time.time(), 0)), ("relay-new", (0, time.time()))):
        os.utime(copy.with_name(name), times)
    outcome = dialer.dial("yes")
    assert [(each.kind, each.subject) for each in outcome.questions] == [
        ("relay", machine.relay_folder)]
    greeting = subprocess.run([relay, "serve"], input=b"", capture_output=True).stdout
    assert outcome.first_byte == greeting[0]
    assert copy.read_bytes() == relay.read_bytes()
    assert {path.name for path in copy.parent.iterdir()} == {
        copy.name, "relay-used", "relay-new", "part-2", "notes"}
    assert {path.stat().st_mode & 0o777 for path in (copy, *copy.parents[:2])} == {0o700}
    status = Path(f"/proc/{machine.relays('serve')[0]}/status").read_text()
    assert "Umask:\t0022" in status

    # The consent lasts, and one that is damaged is replaced.
    copy.unlink()
    copy.write_bytes(bytes(relay.stat().st_size))
    copy.chmod(0o700)
    assert_up(dialer.redial())
    assert copy.read_bytes() == relay.read_bytes()

    # One that is there needs none, and does not cross the link again.
    copy.chmod(0o600)
    n_bytes = machine.link.n_bytes["up"]
    assert_up(dialer.start(may_copy=False).redial())
    assert machine.link.n_bytes["up"] - n_bytes < 10000


@pytest.mark.parametrize("shell", ["sh", "bash", "fish"])
def test_any_shell_greeting_and_cache_folder_will_do(machine, dialer, shell):
    machine.set_shell(shell, "Welcome!")
    cache = "/srv/a b'$(touch x)*"
    machine.configure(SetEnv=f'"XDG_CACHE_HOME={cache}"', Banner="/srv/banner")
    machine.write("/srv/banner", "debug1: Connecting to x [y] port 1.\n"
                                 "@ WARNING: REMOTE HOST IDENTIFICATION HAS CHANGED! @\n"
                                 "Offending RSA key in /x:1\n")
    with machine.here("~/.bashrc").open("a") as script:
        script.write("head -c 3000000 /dev/urandom; head -c 3000000 /dev/urandom >&2\n")

    for _ in range(2):
        assert_up(dialer.start().redial())
    assert get_program(machine).startswith(f"{cache}/agent-shell-relay/bin/relay-")
    assert not machine.here("~/x").exists()


def test_a_copy_that_breaks_off_leaves_nothing(machine, dialer, relay):
    def is_copying():
        dialer.tell("is_copying")
        return dialer.next().event == "copying"

    folder = get_copy(machine, relay).parent
    machine.link.throttle(relay.stat().st_size // 20)
    dialer.start().tell("dial", asks=False)
    wait_for(lambda: any(path.stat().st_size for path in folder.glob("part-*")), "a piece")
    assert is_copying()
    machine.link.cut()
    assert dialer.next().failure == ("relay", "dropped")
    assert not is_copying()
    wait_for(lambda: not list(folder.iterdir()), "the piece to go")


@full_only
def test_a_slow_copy_outlasts_the_deadline(machine, dialer, relay):
    machine.link.throttle(relay.stat().st_size // 6)
    dialer.start().tell("deadline", ms=4000)
    assert_up(dialer.redial())


def test_a_relay_that_is_there_starts_with_no_input(machine, dialer):
    assert_up(dialer.start().redial())
    # What it is sent would take a round trip more.
    machine.configure(ForceCommand='sleep 60 | sh -c "$SSH_ORIGINAL_COMMAND"')
    assert_up(dialer.redial())


@full_only
def test_a_login_script_that_waits_for_input_is_named(machine, dialer):
    machine.set_shell("bash")
    machine.write("~/.bashrc", "echo Update now? >&2; read answer\n")
    dialer.start().tell("deadline", ms=3000)
    refusal = dialer.redial()
    assert refusal.failure == ("relay", "timed_out")
    assert refusal.message.endswith("may be waiting for input.\nUpdate now?")


def test_dials_at_once_all_arrive(machine, dialer, relay):
    dialer.start()
    for _ in range(3):
        dialer.tell("dial", asks=False)
    assert all(dialer.next().first_byte is not None for _ in range(3))
    copy = get_copy(machine, relay)
    assert list(copy.parent.iterdir()) == [copy]


def test_a_copy_that_arrives_changed_is_not_kept(machine, dialer, relay):
    replace_tool(machine, "dd", '/bin/dd "$@" | tr a b')
    refusal = dialer.start().redial()
    assert refusal.failure == ("relay", "refused") and "could not be copied" in refusal.message
    assert not list(get_copy(machine, relay).parent.iterdir())


def test_another_architecture_is_told_how_to_build_its_own(machine, dialer):
    replace_tool(machine, "uname", "echo Darwin arm64")
    assert "runs Darwin arm64, but the relay needs Linux" in dialer.start().dial().message

    replace_tool(machine, "uname", "echo Linux riscv64")
    refusal = dialer.start(may_copy=False).dial()
    assert refusal.failure == ("relay", "refused") and "(riscv64)" in refusal.message
    assert not machine.here("~/.cache").exists()

    for folder in ("src/relay", "src/wire"):
        shutil.copytree(programs.SOURCE / folder, machine.here(f"/srv/source/{folder}"))
    machine.run("sh", "-c", refusal.message.splitlines()[-1], folder="/srv/source")
    assert_up(dialer.redial())
    assert get_program(machine) == f"{machine.home}/.local/bin/agent-shell-relay"


@pytest.mark.parametrize("options, words", [
    ("noexec", "does not run on “workstation”"), ("size=16k", "disk there is full"),
    ("ro", "read-only")])
def test_a_home_that_cannot_hold_it_is_named_and_the_users_own_is_used(machine, dialer, relay,
                                                                       options, words):
    machine.run("mount", "-t", "tmpfs", "-o", options, "none", machine.home)
    refusal = dialer.start().redial()
    assert refusal.failure == ("relay", "refused") and words in refusal.message
    assert not machine.run("find", machine.home, "-name", "part-*")

    replace_tool(machine, "agent-shell-relay", f'exec {relay} "$@"')
    n_bytes = machine.link.n_bytes["up"]
    assert_up(dialer.redial())
    assert options != "noexec" or machine.link.n_bytes["up"] - n_bytes < 10000


def test_an_account_that_runs_no_commands_is_quoted(machine, dialer):
    machine.configure(ForceCommand="echo Only Git is served here >&2; exit 1")
    refusal = dialer.start().redial()
    assert refusal.failure == ("relay", "refused")
    assert refusal.message.endswith("does not run commands.\nOnly Git is served here")
