# SPDX-License-Identifier: GPL-3.0-or-later
"""Another machine: a real sshd on loopback, behind a link that misbehaves as it is told to.

It has processes, accounts and a disk of its own, so the system is left as it is and nothing
outlives the test. A path there is a string, and means nothing to the app; here() gives the Path by
which a test reaches that file.
"""

import contextlib
import ctypes
import os
import shlex
import shutil
import signal
import socket
import subprocess
import uuid
from pathlib import Path

from . import ALL_AGENTS, programs
from .connection import LOOPBACK
from .link import Link
from .server import Agent
from .service import TIMEOUT, descendants, wait_for

DISK = "/srv"
USER = "tester"
# Of another user there.
NEIGHBOUR = 4242
NAMESPACES = ["--mount", "--uts", "--pid"]
SYSTEM_PATH = "/usr/bin:/bin"

# As the first process, it takes all others with it when its input ends.
BOOT = f"""
set -e
sshd=$1 system=$2/system
hostname "$3"
mount --bind "$2/disk" {DISK}
mount -t tmpfs -o mode=755 none /run
mkdir /run/sshd
for name in passwd shadow pam.d profile.d; do mount --bind "$system/$name" "/etc/$name"; done
mount --bind "$system/boot_id" /proc/sys/kernel/random/boot_id
shift 3
for hidden; do mount -t tmpfs none "$hidden"; done
"$sshd" -D -e -f "$system/sshd_config" &
cat
"""

PAM = """auth required pam_unix.so nodelay
account required pam_permit.so
session required pam_permit.so
"""


class Machine:
    user = USER
    home = f"{DISK}/home"
    # The demo's project, under Git.
    folder = f"{DISK}/tea-timer"
    relay_folder = f"{home}/.cache/agent-shell-relay"
    data_folder = f"{home}/.local/share/agent-shell-remote"

    def __init__(self, model, root, name="workstation"):
        self._sshd = programs.tool("sshd", "/usr/sbin")
        self._ssh = programs.tool("ssh")
        _require_namespaces()
        self.model = model
        # Its alias in the SSH configuration of each app that it admits.
        self.name = name
        self._root = Path(root).resolve()
        self._system = self._root / "system"
        self._log = self._system / "sshd.log"
        self._process = None
        self._clients = []
        self._shell, self._hash, self._greeting = "/bin/sh", "*", None
        self._variables = {"PATH": f"{DISK}/bin:{SYSTEM_PATH}", "LANG": "C.UTF-8"}

        # Keeps the port from others while it is down.
        self._reservation = socket.socket()
        self._reservation.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        self._reservation.bind((LOOPBACK, 0))
        self.port = self._reservation.getsockname()[1]
        self.link = Link(self)
        # For those who do without the alias.
        self.address = f"ssh://{USER}@{LOOPBACK}:{self.link.port}"
        self._settings = {
            "ListenAddress": f"{LOOPBACK}:{self.port}", "HostKey": self._system / "host_key",
            "AuthorizedKeysFile": self._system / "authorized_keys", "PidFile": "none",
            "StrictModes": "no", "UsePAM": "yes", "PermitRootLogin": "yes", "MaxStartups": 100,
            "KbdInteractiveAuthentication": "no", "PasswordAuthentication": "no",
            # The default takes several times the CPU time.
            "KexAlgorithms": "curve25519-sha256"}

        Agent(model, self.here(DISK))
        for folder in (self.here(f"{DISK}/bin"), self._system / "pam.d",
                       self._system / "profile.d"):
            folder.mkdir(parents=True)
        (self._system / "pam.d/sshd").write_text(PAM)
        self._log.touch()
        self.write("~/.gitconfig", "[user]\nname = Tess Ter\nemail = tess@example.org\n")
        _make_key(self._system / "host_key")
        self._write_accounts()
        self._write_login_scripts()
        self.configure()

    def __enter__(self):
        self.link.heal()
        self.boot()
        return self

    def __exit__(self, *exception):
        self.power_off()
        self.link.__exit__()
        self._reservation.close()

    # Setting it up

    def admit(self, app, knows_host=True, has_key=True, passphrase=""):
        """Before its launch, gives an App or an Engine what `ssh workstation` needs."""
        folder = app.home / ".ssh"
        if not (folder / "config").exists():
            _set_up_client(app, self._ssh, passphrase)
        with (folder / "config").open("a") as config:
            config.write(f"\nHost {self.name}\n  HostName {LOOPBACK}\n  Port {self.link.port}\n"
                         f"  User {USER}\n")
        if knows_host:
            with (folder / "known_hosts").open("a") as known:
                known.write(f"[{LOOPBACK}]:{self.link.port} "
                            + (self._system / "host_key.pub").read_text())
        if has_key:
            with (self._system / "authorized_keys").open("a") as keys:
                keys.write((folder / "id_ed25519.pub").read_text())
        self._clients.append(app.home)
        self.run("mount", "-t", "tmpfs", "none", app.home)

    def install(self, kind):
        """Only a login shell finds it, or has its settings. The result's paths are those here."""
        agent = ALL_AGENTS[kind](self.model, self.here(DISK))
        self.add_program(programs.node(), "node")
        if agent.uses_pipes:
            self.add_program(agent.program, agent.name)
        else:
            self.add_program(agent.command()[0], agent.protocol)
        self.export(**{name: value for name, value in agent.environment.items()
                       if name not in ("HOME", "PATH") and value != agent.secret})
        return agent

    def add_program(self, program, name):
        """To the PATH of a login."""
        self.here(f"{DISK}/bin/{name}").unlink(missing_ok=True)
        self.here(f"{DISK}/bin/{name}").symlink_to(program)

    def export(self, **variables):
        """From the login scripts."""
        self._variables.update(variables)
        self._write_login_scripts()

    def set_shell(self, name, greeting=None):
        """One of sh, bash and fish. The last two greet even when they only run a command."""
        self._shell, self._greeting = programs.tool(name), greeting
        self._write_accounts()
        self._write_login_scripts()

    def set_password(self, password, methods="password"):
        """@methods is sshd's AuthenticationMethods, such as "publickey,keyboard-interactive"."""
        crypt = ctypes.CDLL("libcrypt.so.1").crypt
        crypt.restype = ctypes.c_char_p
        self._hash = crypt(password.encode(), b"$6$scratch").decode()
        self._write_accounts()
        self.configure(AuthenticationMethods=methods, PasswordAuthentication="yes",
                       KbdInteractiveAuthentication="yes")

    def configure(self, **settings):
        """Those of sshd_config, for the connections to come."""
        self._settings.update(settings)
        (self._system / "sshd_config").write_text(
            "".join(f"{name} {value}\n" for name, value in self._settings.items()))
        if self._process:
            with self._awaiting_sshd():
                _kill(self.find("[listener]"), signal.SIGHUP)

    def change_host_key(self):
        _make_key(self._system / "host_key")
        self.configure()

    @property
    def fingerprint(self):
        return subprocess.check_output(["ssh-keygen", "-lf", self._system / "host_key.pub"],
                                       text=True).split()[1]

    # Its files

    def here(self, path):
        """@path may begin with ~."""
        path = self.home + path[1:] if path.startswith("~") else path
        return self._root / "disk" / Path(path).relative_to(DISK)

    def write(self, path, text):
        self.here(path).parent.mkdir(parents=True, exist_ok=True)
        self.here(path).write_text(text)

    # Its processes, by their ids here

    def run(self, *command, folder=folder, as_neighbour=False, check=True):
        """Not through ssh. Returns its output; or, without @check, the CompletedProcess."""
        user = [f"--setuid={NEIGHBOUR}", f"--setgid={NEIGHBOUR}"] * as_neighbour
        result = subprocess.run(
            ["nsenter", f"--target={descendants(self._process.pid)[0]}", *NAMESPACES, *user,
             "env", f"--chdir={folder}", *command], env={**self._variables, "HOME": self.home},
            stdin=subprocess.DEVNULL, capture_output=True, text=True, timeout=TIMEOUT)
        assert not check or result.returncode == 0, result
        return result.stdout if check else result

    def processes(self):
        """The words of each command line, by id, except for what it runs when nobody uses it."""
        found = self._list_all()
        return {pid: words for pid, words in found.items()
                if pid not in self._own and "[listener]" not in words[0]}

    def find(self, part):
        return [pid for pid, words in self._list_all().items()
                if part in " ".join(words) and pid not in self._own]

    def relays(self, mode):
        return [pid for pid, words in self.processes().items()
                if "relay" in Path(words[0]).name and words[1:2] == [mode]]

    def ssh_clients(self):
        """Those of the apps that it has admitted."""
        starts = [[str(self._ssh), "-F", str(home / ".ssh/config")] for home in self._clients]
        everyone = (int(process.name) for process in Path("/proc").glob("[0-9]*"))
        return [pid for pid, words in read_commands(everyone).items() if words[:3] in starts]

    def count_connections(self):
        """Those that are signed in, and that sshd believes to be open."""
        return len(self.find(f"sshd: {USER}@") + self.find(f"sshd-session: {USER}@"))

    def count_sign_ins(self):
        return self.log.count("Accepted ")

    @property
    def log(self):
        return self._log.read_text(errors="replace")

    # Faults, beside those of its link. A kill returns how many it struck.

    def kill_ssh(self):
        return _kill(self.ssh_clients())

    def kill_serve(self):
        return _kill(self.relays("serve"))

    def kill_keepers(self):
        return _kill(self.relays("keep"))

    def reboot(self):
        self.power_off()
        self.boot()

    def power_off(self):
        """Kills all its processes at once."""
        if self._process:
            self._process.communicate(timeout=TIMEOUT)
            self._process = None

    def boot(self):
        (self._system / "boot_id").write_text(f"{uuid.uuid4()}\n")
        with self._awaiting_sshd(), self._log.open("a") as log:
            self._process = subprocess.Popen(
                ["unshare", *NAMESPACES, "--fork", "--kill-child", "--mount-proc", "sh", "-c", BOOT,
                 "boot", self._sshd, self._root, self.name, *self._clients], cwd="/",
                env={"PATH": SYSTEM_PATH}, stdin=subprocess.PIPE, stdout=log, stderr=log,
                start_new_session=True)
        self._own = wait_for(self._find_own, "the machine to be up")

    def _find_own(self):
        own = [pid for pid, words in self._list_all().items() if BOOT in words or words == ["cat"]]
        return len(own) == 2 and own

    def _list_all(self):
        return read_commands(descendants(self._process.pid)) if self._process else {}

    @contextlib.contextmanager
    def _awaiting_sshd(self):
        def is_listening():
            assert self._process.poll() is None, self.log
            return self.log.count("Server listening") > n_before

        n_before = self.log.count("Server listening")
        yield
        wait_for(is_listening, "sshd to listen")

    def _write_accounts(self):
        # It has the id of root, to whom the agents' programs belong.
        (self._system / "passwd").write_text(
            f"{USER}:x:0:0::{self.home}:{self._shell}\n"
            f"neighbour:x:{NEIGHBOUR}:{NEIGHBOUR}::/:/bin/sh\n"
            "sshd:x:104:65534::/run/sshd:/usr/sbin/nologin\n")
        (self._system / "shadow").write_text(f"{USER}:{self._hash}:19000::::::\n")

    def _write_login_scripts(self):
        def quote_for_fish(text):
            return "'" + text.replace("\\", "\\\\").replace("'", "\\'") + "'"

        def greet(quote):
            return f"echo {quote(self._greeting)}\n" if self._greeting else ""

        def export(quote):
            return "".join(f"export {name}={quote(value)}\n"
                           for name, value in self._variables.items())

        self.write("~/.profile", greet(shlex.quote) + export(shlex.quote))
        self.write("~/.bashrc", greet(shlex.quote))
        self.write("~/.config/fish/config.fish",
                   f"{greet(quote_for_fish)}if status is-login\n{export(quote_for_fish)}end\n")


def read_commands(pids):
    """The words of each that still runs."""
    found = {}
    for pid in pids:
        with contextlib.suppress(OSError):
            if line := Path(f"/proc/{pid}/cmdline").read_bytes().rstrip(b"\0"):
                found[pid] = line.decode(errors="replace").split("\0")
    return found


def _kill(pids, number=signal.SIGKILL):
    for pid in pids:
        with contextlib.suppress(ProcessLookupError):
            os.kill(pid, number)
    return len(pids)


def _require_namespaces():
    if os.geteuid() != 0 or not shutil.which("unshare") or subprocess.run(
            ["unshare", *NAMESPACES, "--fork", "--mount-proc", "true"],
            capture_output=True).returncode != 0:
        raise programs.MissingProgram("Another machine takes root, and namespaces of its own")


def _make_key(path, passphrase=""):
    path.unlink(missing_ok=True)
    subprocess.run(["ssh-keygen", "-q", "-t", "ed25519", "-a", "1", "-C", "scratch",
                    "-N", passphrase, "-f", path], check=True, stdin=subprocess.DEVNULL)


def _set_up_client(app, ssh, passphrase):
    """ssh looks for its files in the account's home folder, whatever HOME says."""
    folder, wrapper = app.home / ".ssh", app.home / ".ssh/bin/ssh"
    wrapper.parent.mkdir(parents=True)
    wrapper.write_text(
        f'#!/bin/sh\nexec {shlex.join([str(ssh), "-F", str(folder / "config")])} "$@"\n')
    wrapper.chmod(0o755)
    app.environment["PATH"] = f"{wrapper.parent}:{app.environment.get('PATH', SYSTEM_PATH)}"
    _make_key(folder / "id_ed25519", passphrase)
    (folder / "config").write_text(
        f'IdentityFile "{folder}/id_ed25519"\nUserKnownHostsFile "{folder}/known_hosts"\n'
        "GlobalKnownHostsFile /dev/null\n")
