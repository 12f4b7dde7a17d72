# SPDX-License-Identifier: GPL-3.0-or-later
"""From a destination to a shell on a real sshd: its questions, its failures, and its settings."""

import contextlib
import os
import shutil
import signal
import subprocess
from pathlib import Path

import pytest

from support import programs
from support.dialer import Dialer
from support.matrix import full_only
from support.service import descendants, wait_for
from support.sshd import Machine, read_commands

PASSWORD = "pä ss:wört'$(密码)\\n"
PASSPHRASE = "-ein Säzchen %s"
ACCOUNT = "tester@127.0.0.1"


@pytest.fixture
def dialer(machine, start_service, tmp_path):
    return start_service(lambda: Dialer(tmp_path / "user"))


@pytest.fixture
def gate(start_service, model, tmp_path):
    return start_service(lambda: Machine(model, tmp_path / "gate", "gate"))


def ask_through_pam(machine, prompt, answer, before="pam_permit.so"):
    rules = [
        f"auth required {before}",
        f"auth required {programs.BUILD}/tests/pam-ask.so [{prompt}] {answer}",
        "account required pam_permit.so", "session required pam_permit.so", ""]
    machine.write("/srv/pam", "\n".join(rules))
    # The machine has that folder to itself.
    machine.run("cp", "/srv/pam", "/etc/pam.d/sshd")


def count_failures(machine):
    return machine.log.count("Failed password") + machine.log.count("PAM: Authentication failure")


def describe(outcome):
    return [(each.kind, each.subject, each.is_repeat) for each in outcome.questions]


def assert_up(outcome):
    assert outcome.is_up, outcome


def test_a_key_needs_no_question_and_ssh_ends_with_the_stream_and_the_app(machine, dialer):
    machine.admit(dialer)
    dialer.start()
    for end in (lambda: dialer.tell("close"), lambda: dialer.tell("drop"), dialer.kill):
        machine.link.heal()
        assert_up(dialer.redial())
        assert len(machine.ssh_clients()) == 1 and not list(dialer.runtime.iterdir())
        # So it is not the relay's end that ends it.
        machine.link.silence()
        end()
        wait_for(lambda: not machine.ssh_clients(), "ssh to end")


def test_a_pasted_command_and_an_address_reach_the_machine(machine, dialer):
    machine.admit(dialer)
    key = dialer.home / "my key"
    (dialer.home / ".ssh/id_ed25519").rename(key)
    assert dialer.start(machine.address).redial().failure == ("sign_in", "auth")
    assert_up(dialer.start(f"$ ssh -t -p {machine.link.port} -i '~/my key' {ACCOUNT}").redial())


@pytest.mark.parametrize("stored", ["-oProxyCommand=touch ran", "ssh -- '-oProxyCommand=touch ran'",
                                    "ssh -J 'a;touch ran' b"])
def test_a_stored_name_is_no_option_either(machine, dialer, stored):
    machine.admit(dialer)
    assert dialer.start(stored).redial().failure == ("name", "bad_address")
    assert not (dialer.home / "ran").exists()


@pytest.mark.parametrize("way", ["none", "gate"])
def test_settings_for_a_terminal_session_do_not_get_in_the_way(machine, gate, dialer, way):
    machine.admit(dialer)
    gate.admit(dialer)
    dialer.configure(f"Host workstation\nProxyJump {way}")
    dialer.configure(f"""
        RemoteCommand tmux attach
        RequestTTY force
        SessionType none
        StdinNull yes
        ForkAfterAuthentication yes
        LogLevel QUIET
        LocalForward {machine.link.port} localhost:1
        ExitOnForwardFailure yes
        PermitLocalCommand yes
        LocalCommand touch ran""")
    assert_up(dialer.start().redial())
    assert not (dialer.home / "ran").exists()

    machine.link.go_down()
    assert dialer.redial().failure == ("port", "unreachable")


@contextlib.contextmanager
def dead_master(dialer, host):
    """Its socket has a short path, which is relative to the home folder."""
    master = subprocess.Popen(["ssh", "-MN", host], env=dialer.environment, cwd=dialer.home)
    try:
        wait_for((dialer.home / f"master-{host}").exists, "the master")
        master.send_signal(signal.SIGSTOP)
        yield
    finally:
        master.kill()
        master.wait()


@pytest.mark.parametrize("way", ["ProxyJump gate", "ProxyCommand ssh -q -W %h:%p gate"])
def test_dead_masters_stall_nothing(machine, gate, dialer, way):
    machine.admit(dialer)
    gate.admit(dialer)
    dialer.configure(f"ControlMaster auto\nControlPath master-%n\nHost workstation\n{way}")
    with dead_master(dialer, "workstation"), contextlib.ExitStack() as stack:
        if not (dialer.home / "master-gate").exists():
            stack.enter_context(dead_master(dialer, "gate"))
        for pid in gate.ssh_clients():
            os.kill(pid, signal.SIGSTOP)
            stack.callback(os.kill, pid, signal.SIGKILL)
        assert_up(dialer.start().redial())


def test_the_users_own_commands_run_in_their_own_shell(machine, dialer):
    machine.admit(dialer)
    dialer.environment["SHELL"] = str(programs.tool("bash"))
    dialer.configure('Match exec "echo $BASH $SHELL >shells"')
    assert_up(dialer.start().redial())
    assert (dialer.home / "shells").read_text().split() == [dialer.environment["SHELL"]] * 2


def test_a_proxy_ends_with_ssh_but_a_browser_that_it_opened_does_not(machine, dialer):
    def read_pid(name):
        path = dialer.home / name
        wait_for(lambda: path.exists() and path.read_text().endswith("\n"), f"the {name}")
        return int(path.read_text())

    machine.admit(dialer)
    (dialer.home / "sign-on").write_text("(sleep 250 >/dev/null 2>&1 & echo $! >browser)\n"
                                         "trap '' HUP TERM; echo $$ >proxy; exec sleep 250\n")
    dialer.configure("ProxyCommand sh sign-on")
    dialer.start().tell("dial", asks=False)
    browser, proxy = read_pid("browser"), read_pid("proxy")
    try:
        started = {*descendants(dialer.process.pid), proxy} - {browser}
        dialer.kill()
        wait_for(lambda: not any(read_commands(started).values()), "ssh and its proxy to end")
        assert read_commands([browser]).get(browser)
    finally:
        with contextlib.suppress(ProcessLookupError):
            os.kill(browser, signal.SIGKILL)


@pytest.mark.parametrize("method", ["password", "keyboard-interactive"])
def test_a_password_is_asked_once_remembered_and_forgotten_when_refused(machine, dialer, method):
    machine.admit(dialer, has_key=False)
    machine.set_password(PASSWORD, method)
    dialer.start()
    assert dialer.redial().failure == ("sign_in", "auth")
    assert dialer.dial(None).failure == ("sign_in", "cancelled")
    assert count_failures(machine) == 0

    outcome = dialer.dial("wrong", PASSWORD)
    assert_up(outcome)
    assert describe(outcome) == [("password", ACCOUNT, False), ("password", ACCOUNT, True)]
    assert_up(dialer.redial())
    assert_up(dialer.dial())

    dialer.tell("forget")
    assert dialer.redial().failure == ("sign_in", "auth")
    assert_up(dialer.dial(PASSWORD))

    machine.set_password("another", method)
    n_failures = count_failures(machine)
    for _ in range(2):
        assert dialer.redial().failure == ("sign_in", "auth")
        assert count_failures(machine) == n_failures + 1


@pytest.mark.parametrize("methods", ["password", "password keyboard-interactive"])
def test_a_password_that_ssh_tries_only_once_is_forgotten_too(machine, dialer, methods):
    machine.admit(dialer, has_key=False)
    machine.set_password(PASSWORD, methods)
    dialer.configure("NumberOfPasswordPrompts 1")
    assert_up(dialer.start().dial(PASSWORD))

    machine.set_password("another", methods)
    for _ in range(2):
        assert dialer.redial().failure == ("sign_in", "auth")
        assert count_failures(machine) == 1


def test_a_passphrase_is_remembered_and_a_locked_key_is_passed_over(machine, dialer):
    machine.admit(dialer, passphrase=PASSPHRASE)
    dialer.start()
    refusal = dialer.redial()
    assert refusal.failure == ("sign_in", "auth") and "needs you to sign in" in refusal.message

    outcome = dialer.dial("wrong", PASSPHRASE)
    key = str(dialer.home / ".ssh/id_ed25519")[:100]
    assert_up(outcome)
    assert describe(outcome) == [("passphrase", key, False), ("passphrase", key, True)]
    assert outcome.questions[0].host is None
    assert_up(dialer.redial())

    # A second key will do.
    subprocess.run(["ssh-keygen", "-qted25519", "-N", "", "-f", dialer.home / "open"], check=True)
    machine.write("~/open.pub", (dialer.home / "open.pub").read_text())
    machine.configure(AuthorizedKeysFile="open.pub")
    with (dialer.home / ".ssh/config").open("a") as config:
        config.write(f"IdentityFile {dialer.home}/open\n")
    assert_up(dialer.start().redial())


def test_a_one_time_code_is_never_remembered(machine, dialer):
    machine.admit(dialer, has_key=False)
    machine.set_password(PASSWORD, "keyboard-interactive")
    ask_through_pam(machine, "One-time password: ", "123456", before="pam_unix.so nodelay")

    outcome = dialer.start().dial(PASSWORD, "123456")
    assert_up(outcome)
    code = outcome.questions[1]
    assert (code.kind, code.prompt, code.host) == ("secret", "One-time password:", "127.0.0.1")
    assert dialer.redial().failure == ("sign_in", "auth")
    assert describe(dialer.dial("123456")) == [("secret", None, False)]


def test_nor_is_one_that_calls_itself_a_password(machine, dialer):
    machine.admit(dialer, has_key=False)
    machine.set_password(PASSWORD, "keyboard-interactive")
    ask_through_pam(machine, "Password: ", "123456", before="pam_unix.so nodelay")

    outcome = dialer.start().dial(PASSWORD, "123456")
    assert_up(outcome)
    assert [(each.kind, each.is_repeat) for each in outcome.questions] == [("password", False),
                                                                           ("secret", False)]
    assert dialer.redial().failure == ("sign_in", "auth")
    assert count_failures(machine) == 0


def test_a_servers_words_are_plain_and_short(machine, dialer):
    machine.admit(dialer, has_key=False)
    machine.set_password(PASSWORD, "keyboard-interactive")
    machine.write("/srv/note", "Open\u202e the" + " " * 300 + "app" + "\n" * 300 + "and wait")
    ask_through_pam(machine, "Code: ", "1", before="pam_echo.so file=/srv/note")
    assert dialer.start().dial(None).questions[0].prompt == "Open the app\nand wait\nCode:"


@pytest.mark.parametrize("prompt", [
    "Enter passphrase for key '{key}': ", ACCOUNT + "'s password: ",
    "The authenticity of host 'x' can't be established. ED25519 key fingerprint is SHA256:a. "
    "Are you sure you want to continue connecting (yes/no)? "], ids=["key", "password", "host"])
def test_a_server_cannot_word_a_prompt_to_get_another_secret(machine, dialer, prompt):
    machine.admit(dialer, passphrase="phrase")
    machine.set_password("word", "publickey,password")
    assert_up(dialer.start().dial("phrase", "word"))

    prompt = prompt.format(key=str(dialer.home / ".ssh/id_ed25519")[:100])
    machine.set_password("word", "publickey,keyboard-interactive")
    ask_through_pam(machine, prompt, "phrase" if "phrase" in prompt else "word")
    assert dialer.redial().failure == ("sign_in", "auth")
    question = dialer.dial(None).questions[0]
    assert (question.kind, question.host, question.prompt) == ("secret", "127.0.0.1",
                                                               prompt.strip())


def test_no_secret_is_on_a_command_line_in_an_environment_or_on_disk(machine, dialer):
    def assert_hidden():
        processes = [*descendants(dialer.process.pid), *machine.processes()]
        files = [Path(f"/proc/{pid}/{name}") for pid in processes
                 for name in ("cmdline", "environ")]
        assert len(processes) >= 4
        for path in files + [path for path in dialer.home.rglob("*") if path.is_file()]:
            with contextlib.suppress(OSError):
                assert not any(each.encode() in path.read_bytes()
                               for each in (PASSWORD, PASSPHRASE)), path

    machine.admit(dialer, passphrase=PASSPHRASE)
    machine.set_password(PASSWORD, "publickey,password")
    dialer.start(may_copy=False).tell("dial", asks=True)
    for answer in (PASSPHRASE, PASSWORD, "yes"):
        assert dialer.next().event == "question"
        assert [path.stat().st_mode & 0o777 for path in dialer.runtime.iterdir()] == [0o700]
        assert_hidden()
        dialer.tell("answer", text=answer)
    assert dialer.next().first_byte is not None
    assert_hidden()


def test_a_new_host_key_is_shown_and_accepted_only_by_the_user(machine, dialer):
    machine.admit(dialer, knows_host=False)
    known = dialer.home / ".ssh/known_hosts"
    desktops = dialer.home / "askpass"
    desktops.write_text(f"#!/bin/sh\ntouch {dialer.home}/dialog; echo yes\n")
    desktops.chmod(0o755)
    dialer.environment.update(SSH_ASKPASS=str(desktops), SSH_ASKPASS_REQUIRE="never", DISPLAY=":9")
    dialer.start()

    assert dialer.redial().failure == ("host_key", "auth")
    assert dialer.dial(None).failure == ("host_key", "cancelled")
    assert not known.exists() and not (dialer.home / "dialog").exists()

    outcome = dialer.dial("sure")
    assert_up(outcome)
    assert describe(outcome) == [("host_key", f"ED25519 {machine.fingerprint}", False)]
    assert outcome.questions[0].host == f"[127.0.0.1]:{machine.link.port}"
    assert_up(dialer.redial())

    known.unlink()
    dialer.configure("StrictHostKeyChecking yes")
    refusal = dialer.dial()
    assert refusal.failure == ("host_key", "refused") and "forbid new ones" in refusal.message


@pytest.mark.parametrize("checking", ["ask", "no"])
@pytest.mark.parametrize("changed", ["machine", "gate"])
def test_a_changed_host_key_is_refused(request, machine, dialer, checking, changed):
    machine.admit(dialer)
    dialer.configure(f"StrictHostKeyChecking {checking}\nLogLevel QUIET")
    if changed == "gate":
        request.getfixturevalue("gate").admit(dialer)
        dialer.configure("Host workstation\nProxyJump gate")
    request.getfixturevalue(changed).change_host_key()

    refusal = dialer.start().dial()
    assert refusal.failure == ("host_key", "refused") and "has changed" in refusal.message
    assert not machine.here(machine.relay_folder).exists()

    subprocess.run(refusal.message.splitlines()[-1], shell=True, check=True)
    assert_up(dialer.dial(*["yes"] * (checking == "ask")))


def test_the_advice_names_a_key_by_its_alias(machine, dialer):
    machine.admit(dialer)
    dialer.configure("HostKeyAlias desk")
    assert_up(dialer.start().dial("yes"))
    machine.change_host_key()
    assert dialer.dial().message.endswith(
        f"ssh-keygen -R 'desk' -f '{dialer.home}/.ssh/known_hosts'")


def test_a_revoked_key_and_one_of_another_type_are_refused(machine, dialer):
    machine.admit(dialer)
    known = dialer.home / ".ssh/known_hosts"
    entry = known.read_text()
    subprocess.run(["ssh-keygen", "-qtecdsa", "-N", "", "-f", dialer.home / "old"], check=True)
    known.write_text(f"{entry.split()[0]} {(dialer.home / 'old.pub').read_text()}")
    refusal = dialer.start().dial()
    assert refusal.failure == ("host_key", "refused") and "has changed" in refusal.message

    known.write_text(f"@revoked {entry}")
    dialer.configure("StrictHostKeyChecking no")
    refusal = dialer.dial()
    assert refusal.failure == ("host_key", "refused") and "revoked" in refusal.message


def test_a_jump_host_asks_too_and_gets_only_its_own_password(machine, gate, dialer):
    """Both call their account the same."""
    for each, password in ((gate, "outer"), (machine, "inner")):
        each.admit(dialer, knows_host=False, has_key=False)
        each.set_password(password)
    dialer.start("ssh -J gate workstation")

    outcome = dialer.dial("yes", "outer", "yes", "inner")
    assert_up(outcome)
    assert describe(outcome) == [
        ("host_key", f"ED25519 {gate.fingerprint}", False), ("password", ACCOUNT, False),
        ("host_key", f"ED25519 {machine.fingerprint}", False), ("password", ACCOUNT, False)]
    assert_up(dialer.redial())
    assert count_failures(gate) + count_failures(machine) == 0

    machine.link.go_down()
    refusal = dialer.redial()
    assert refusal.failure == ("port", "unreachable") and "jump host" in refusal.message
    assert dialer.start("ssh -J gate a..b").dial("outer").failure == ("name", "unreachable")
    gate.link.go_down()
    refusal = dialer.redial()
    assert refusal.failure == ("port", "unreachable") and str(gate.link.port) in refusal.message


def test_certificates_and_an_agent_work(machine, dialer):
    machine.admit(dialer, knows_host=False, has_key=False)
    authority, key = machine.here("/srv/authority"), dialer.home / ".ssh/id_ed25519"
    host_key = machine.here("/srv/host")
    for arguments in (["-ted25519", "-N", "", "-f", authority],
                      ["-ted25519", "-N", "", "-f", host_key],
                      ["-s", authority, "-Iuser", "-n", machine.user, f"{key}.pub"],
                      ["-s", authority, "-Ihost", "-h", "-n", "127.0.0.1", f"{host_key}.pub"]):
        subprocess.run(["ssh-keygen", "-q", *arguments], check=True)
    machine.configure(TrustedUserCAKeys="/srv/authority.pub", HostKey=host_key,
                      HostCertificate=f"{host_key}-cert.pub")
    (dialer.home / ".ssh/known_hosts").write_text(
        "@cert-authority * " + Path(f"{authority}.pub").read_text())
    assert_up(dialer.start().redial())

    dialer.environment["SSH_AUTH_SOCK"] = "agent"
    with subprocess.Popen(["ssh-agent", "-Da", "agent"], cwd=dialer.home,
                          stdout=subprocess.DEVNULL) as agent:
        try:
            wait_for((dialer.home / "agent").exists, "the agent")
            subprocess.run(["ssh-add", "-q", key], env=dialer.environment, cwd=dialer.home,
                           check=True)
            key.unlink()
            assert_up(dialer.start().redial())
        finally:
            agent.terminate()


def add_before_ssh(dialer, script):
    """For what ssh does only with hardware, or as another version."""
    wrapper = dialer.home / ".ssh/bin/ssh"
    wrapper.write_text(wrapper.read_text().replace("\n", f"\n{script}\n", 1))


def test_a_notice_lapses_when_the_key_is_touched(machine, dialer):
    machine.admit(dialer)
    os.mkfifo(dialer.home / "touch")
    add_before_ssh(dialer, 'SSH_ASKPASS_PROMPT=none "$SSH_ASKPASS" "Confirm user presence" &\n'
                           "cat touch; kill $!")
    dialer.start().tell("dial", asks=True)
    notice = dialer.next()
    assert (notice.kind, notice.prompt) == ("notice", "Confirm user presence")
    (dialer.home / "touch").write_text("")
    assert dialer.next().event == "lapsed"
    assert dialer.next().first_byte is not None


def test_a_confirmation_is_yes_only_if_the_user_says_so(machine, dialer):
    machine.admit(dialer)
    add_before_ssh(dialer, 'SSH_ASKPASS_PROMPT=confirm "$SSH_ASKPASS" "Allow?" >>answers')
    dialer.start()
    assert describe(dialer.dial("")) == [("confirm", None, False)]
    assert_up(dialer.dial(None))
    assert_up(dialer.redial())
    assert (dialer.home / "answers").read_text() == "yes\nno\nno\n"


def test_cancelling_withdraws_the_question_and_ends_ssh(machine, dialer):
    machine.admit(dialer, passphrase=PASSPHRASE)
    dialer.start().tell("dial", asks=True)
    assert dialer.next().kind == "passphrase"
    dialer.tell("cancel")
    assert dialer.next().event == "lapsed"
    assert dialer.next().is_cancelled
    wait_for(lambda: not descendants(dialer.process.pid), "ssh and its helper to end")


@full_only
def test_silence_has_a_deadline_but_a_question_has_none(machine, dialer):
    machine.admit(dialer, knows_host=False)
    dialer.start().tell("deadline", ms=3000)
    dialer.tell("dial", asks=True)
    assert dialer.next().kind == "host_key"

    # This dial starts later, so it outlasts any deadline that the first would have.
    machine.link.black_hole()
    assert dialer.redial().failure == ("port", "timed_out")
    dialer.tell("answer", text=None)
    assert dialer.next().failure == ("host_key", "cancelled")


def test_failures_name_their_step(machine, dialer):
    def fail(destination="workstation"):
        outcome = dialer.start(destination).redial()
        return *outcome.failure, outcome.message

    machine.admit(dialer, has_key=False)
    assert fail() == ("sign_in", "auth", "“workstation” refused the sign-in.\n"
                                         f"{ACCOUNT}: Permission denied (publickey).")
    # No resolver is asked about a name that cannot be one.
    assert fail("a..b") == ("name", "unreachable", "No machine named “a..b” could be found.")
    dialer.configure("Host a..c\nCanonicalizeMaxDots 2\n"
                     "CanonicalizeHostname yes\nCanonicalDomains invalid\n"
                     "CanonicalizeFallbackLocal no")
    assert fail("a..c") == ("name", "unreachable", "No machine named “a..c” could be found.")

    step, code, message = fail("ssh -o HostKeyAlgorithms=ssh-rsa workstation")
    assert (step, code) == ("host_key", "refused") and "no matching host key type" in message

    machine.link.go_down()
    assert fail() == ("port", "unreachable",
                      f"Nothing listens for SSH on port {machine.link.port} of “workstation”.")

    dialer.configure("Hots workstation")
    step, code, message = fail()
    assert (step, code) == ("name", "refused") and "Bad configuration option: hots" in message

    add_before_ssh(dialer, "echo 'command-line: line 0: Bad configuration option: "
                           "forkafterauthentication' >&2; exit 255")
    assert "OpenSSH 8.7 or later" in fail()[2]

    (dialer.home / "bin").mkdir()
    shutil.copy("/bin/sh", dialer.home / "bin")
    dialer.environment["PATH"] = str(dialer.home / "bin")
    assert fail("ssh -F /dev/null a..b") == (
        "name", "refused", "“ssh” is not installed on this computer. Install the OpenSSH client.")


def test_a_killed_ssh_is_a_dropped_connection(machine, dialer):
    machine.admit(dialer)
    machine.link.black_hole()
    dialer.start().tell("dial", asks=False)
    wait_for(machine.kill_ssh, "ssh to run")
    assert dialer.next().failure[1] == "dropped"


def test_a_runtime_folder_that_cannot_be_used_is_named(machine, dialer):
    machine.admit(dialer)
    dialer.environment["XDG_RUNTIME_DIR"] = str(dialer.home / ".ssh/config")
    refusal = dialer.start().redial()
    assert refusal.failure == ("name", "refused") and "Could not create" in refusal.message


def test_a_runtime_folder_from_which_nothing_may_run_is_done_without(machine, dialer):
    machine.admit(dialer, knows_host=False)
    dialer.configure("Match exec true")
    dialer.wrapper = ["unshare", "--mount", "sh", "-c",
                      'mount -t tmpfs -o noexec none "$XDG_RUNTIME_DIR" && exec "$0" "$@"']
    assert_up(dialer.start().dial("yes"))
    assert not list(dialer.home.glob(".cache/*ssh*"))
