# SPDX-License-Identifier: GPL-3.0-or-later
"""A client as a tree of processes, and what that costs."""

import collections
import contextlib
import os
import re
import subprocess
import time
from pathlib import Path

from support.service import TIMEOUT, descendants


class Tree:
    def __init__(self, process=None):
        self.process = process

    @property
    def megabytes(self):
        """Its proportional set size."""
        return sum(int(re.search(r"^Pss: +(\d+)", text, re.M)[1])
                   for text in self._read("smaps_rollup") if text) / 1024

    @property
    def cpu_seconds(self):
        """With that of the threads and children that have ended."""
        return sum(sum(map(int, text.rpartition(")")[2].split()[11:15]))
                   for text in self._read("stat")) / os.sysconf("SC_CLK_TCK")

    @property
    def wake_ups(self):
        """A Counter, by thread."""
        return collections.Counter({
            re.search(r"^Pid:.*", text, re.M)[0]: int(re.search(r"\bvoluntary\S+\s+(\d+)", text)[1])
            for text in self._read("task/*/status")})

    @property
    def n_descriptors(self):
        return len(os.listdir(f"/proc/{self.process.pid}/fd"))

    def _read(self, pattern):
        for pid in [self.process.pid, *descendants(self.process.pid)]:
            with contextlib.suppress(OSError):
                yield from [path.read_text() for path in Path(f"/proc/{pid}").glob(pattern)]


class Client(Tree):
    def __init__(self, name, command, environment, screen):
        super().__init__()
        self.name = name
        self._command, self._environment, self._screen = command, environment, screen

    def launch(self):
        """Returns the seconds until the last message is on the screen."""
        self._screen.wait_for_mark(False)
        start = time.perf_counter()
        self.process = subprocess.Popen(
            self._command, env=self._environment, stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        self._screen.wait_for_mark()
        return time.perf_counter() - start

    def quit(self):
        if self.process:
            self.process.terminate()
            self.process.wait(TIMEOUT)
            self.process = None
