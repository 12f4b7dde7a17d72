# SPDX-License-Identifier: GPL-3.0-or-later
"""An ACP backend whose processes are kept, on this computer or on another machine."""

import contextlib
import json
import os
import shutil
import sys

from . import mock_agent
from .drive import BackendError, Drive
from .service import wait_for
from .sshd import SYSTEM_PATH


class KeepingDrive(Drive):
    """Its views stand for the store: they last across quit()."""

    def __init__(self, kind, url, folder, environment, machine=None):
        sanitizers = {name: value for name, value in os.environ.items() if "SAN_" in name}
        super().__init__(kind, url, folder=folder, environment={**sanitizers, **environment})
        self._machine = machine
        self.call("keep", machine=machine)
        self.call("reach")

    def quit(self, *views, leave=True):
        """The next backend asks for nothing until it is used."""
        for view in views:
            view.close()
        self.call("keep", machine=self._machine, leave=leave)

    def regain_link(self):
        """Whether or not it has noticed that the last one is dead."""
        def attempt():
            with contextlib.suppress(BackendError):
                return self.call("reach")

        wait_for(attempt, "the link")


class Laptop:
    """What launches drives for a machine, with the mock as the agent unless one is installed."""

    def __init__(self, machine, home):
        self.machine, self.home = machine, home
        self.environment = {"HOME": str(home), "PATH": SYSTEM_PATH, "LANG": "C.UTF-8"}
        self._drives = []
        home.mkdir()
        machine.admit(self)
        shutil.copy(mock_agent.__file__, machine.here("~/mock.py"))

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        for drive in self._drives:
            drive.__exit__(*exception)

    def launch(self, kind="acp", flags=""):
        command = f"{sys.executable} ~/mock.py --noting {flags}" if kind == "acp" else ""
        self._drives.append(KeepingDrive(kind, command, self.machine.folder, self.environment,
                                         self.machine.name))
        return self._drives[-1]

    def kill(self):
        self._drives.pop().kill()

    def go(self):
        """Lets the mock past a “|”."""
        self.machine.write("~/go", "")
        wait_for(lambda: not self.machine.here("~/go").exists(), "the mock to go on")

    def heard(self, method=None):
        """The mock's messages of that method; for None, the answers."""
        lines = self.machine.here("~/heard").read_text().split("\n")[:-1]
        return [message for message in map(json.loads, lines) if message.get("method") == method]

    def journals(self):
        """The folders of the processes that have an owner."""
        return list(self.machine.here(self.machine.relay_folder).glob("kept/**/drive/*"))

    def wait_for_journal(self, text):
        wait_for(lambda: any(text.encode() in path.read_bytes() for folder in self.journals()
                             for path in folder.iterdir() if path.is_file()),
                 f"{text} in a journal")
