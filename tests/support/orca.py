# SPDX-License-Identifier: GPL-3.0-or-later
"""The real screen reader on the tests' desktop, with no voice. Its debug log tells what it says."""

import contextlib
import os
import re
import subprocess
from pathlib import Path

import pytest

from . import programs
from .service import wait_for

SPEECH = re.compile(r"SPEECH OUTPUT: '(.*?)' ?(?:voice=\w+)? ?(?:\[?\{.*?\}\]?|None)?$",
                    re.M | re.S)
# It would otherwise keep the newest lines of its log to itself.
CUSTOMIZATIONS = "import orca.debug\norca.debug.debugFile.reconfigure(line_buffering=True)\n"


class Orca:
    def __init__(self, desktop, home):
        self._desktop = desktop
        self._home = Path(home)
        self._log = self._home / "debug.log"
        self._stack = contextlib.ExitStack()
        self._n_heard = 0

    def __enter__(self):
        if subprocess.run(["pgrep", "-u", str(os.getuid()), "-x", "orca"],
                          stdout=subprocess.DEVNULL).returncode == 0:
            pytest.skip("Orca runs once for each user, and is running already")

        settings = self._home / ".local/share/orca"
        settings.mkdir(parents=True)
        (settings / "orca-customizations.py").write_text(CUSTOMIZATIONS)
        self._log.touch()
        with contextlib.ExitStack() as self._stack:
            # It asks this service whether accessibility is on.
            self._start(programs.tool("at-spi-bus-launcher", "/usr/libexec", "/usr/lib"))
            wait_for(lambda: self._desktop.has_name("org.a11y.Bus"), "the accessibility service")
            self._start(programs.tool("orca"), "--disable", "braille", "--debug-file", self._log)
            self.hear("Screen reader on")
            self._stack = self._stack.pop_all()
        return self

    def __exit__(self, *exception):
        self._stack.close()

    @property
    def speech(self):
        """All that it has said, an utterance at a time."""
        return SPEECH.findall(self._log.read_text(errors="replace"))

    def has_said(self, words):
        """Since the last words that were heard."""
        speech = self.speech
        for index in range(self._n_heard, len(speech)):
            if words in speech[index]:
                self._n_heard = index + 1
                return True
        return False

    def hear(self, words):
        try:
            wait_for(lambda: self.has_said(words), f"Orca to say “{words}”")
        except TimeoutError as error:
            raise AssertionError(f"{error}. It said: {self.speech[self._n_heard:]}") from None

    def _start(self, *command):
        environment = {**self._desktop.environment, "HOME": str(self._home),
                       "XDG_RUNTIME_DIR": str(self._home), "GSETTINGS_BACKEND": "memory",
                       "SPEECHD_CMD": "/bin/false"}
        output = self._stack.enter_context((self._home / "output.log").open("a"))
        process = self._stack.enter_context(subprocess.Popen(
            command, env=environment, stdin=subprocess.DEVNULL, stdout=output, stderr=output))
        # Orca takes its time over any gentler signal.
        self._stack.callback(process.kill)
