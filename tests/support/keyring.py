# SPDX-License-Identifier: GPL-3.0-or-later
"""A real gnome-keyring-daemon on the tests' desktop. Nothing there can ask for its password."""

import contextlib
import signal
import subprocess

from gi.repository import GLib

from . import programs
from .service import wait_for

NAME = "org.freedesktop.secrets"
SERVICE = "org.freedesktop.Secret.Service"
COLLECTION = "/org/freedesktop/secrets/collection/login"


class Keyring:
    def __init__(self, desktop, home):
        self._program = programs.tool("gnome-keyring-daemon")
        self._desktop = desktop
        self._home = home
        self._process = None
        home.mkdir()

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *exception):
        self.stop()

    def start(self):
        """Unlocked."""
        self._process = subprocess.Popen(
            [self._program, "--foreground", "--unlock", "--components=secrets"],
            env={**self._desktop.environment, "HOME": str(self._home)}, stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        self._process.stdin.write(b"password")
        self._process.stdin.close()
        wait_for(lambda: self._desktop.has_name(NAME), "the keyring")

    def stop(self):
        self._process.kill()
        self._process.wait()
        wait_for(lambda: not self._desktop.has_name(NAME), "the keyring to go")

    def lock(self):
        self._call("Lock", "(ao)", [COLLECTION])

    @contextlib.contextmanager
    def stalled(self):
        """It answers nothing meanwhile, as when it waits for its password."""
        self._process.send_signal(signal.SIGSTOP)
        try:
            yield
        finally:
            self._process.send_signal(signal.SIGCONT)

    @property
    def secrets(self):
        items = self._call("SearchItems", "(a{ss})", {})[0]
        session = self._call("OpenSession", "(sv)", "plain", GLib.Variant("s", ""))[1]
        found = self._call("GetSecrets", "(aoo)", items, session)[0]
        return {bytes(secret[2]).decode() for secret in found.values()}

    def _call(self, method, signature, *arguments):
        return self._desktop.call(NAME, SERVICE, method, GLib.Variant(signature, arguments))
