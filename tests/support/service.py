# SPDX-License-Identifier: GPL-3.0-or-later
"""A child process that serves HTTP on loopback."""

import contextlib
import json
import os
import re
import signal
import subprocess
import tempfile
import time
import urllib.parse
import urllib.request
from pathlib import Path

TIMEOUT = int(os.environ.get("AGS_TEST_PATIENCE", 90))

_without_proxy = urllib.request.build_opener(urllib.request.ProxyHandler({}))
_is_sparing = False


def poll_sparingly():
    """From now on, a long wait or a costly probe is polled less often. Not for timing anything."""
    global _is_sparing
    _is_sparing = True


def _pause(waited, probed):
    """Between two probes, given the seconds that all so far and the last one took."""
    time.sleep(min(max(0.05, waited / 10, 2 * probed), 0.3) if _is_sparing else 0.05)


def wait_for(probe, what="the condition", timeout=TIMEOUT):
    """Returns the first true result of probe()."""
    start = before = time.monotonic()
    while not (result := probe()):
        if (now := time.monotonic()) > start + timeout:
            raise TimeoutError(f"Waited {timeout} s for {what}")
        _pause(now - start, now - before)
        before = time.monotonic()
    return result


def descendants(pid):
    """The ids of all the processes below this one."""
    children = {}
    for stat in Path("/proc").glob("[0-9]*/stat"):
        with contextlib.suppress(OSError):
            parent = int(stat.read_bytes().rpartition(b")")[2].split()[1])
            children.setdefault(parent, []).append(int(stat.parent.name))
    found = list(children.get(pid, []))
    for child in found:
        found += children.get(child, [])
    return found


class Service:
    """Subclasses give the command. The port is any free one at first, and then stays."""

    folder = None
    environment = None
    headers = {}

    def __init__(self):
        self.url = None
        self.port = 0
        self.process = None
        self._output = None

    def command(self):
        raise NotImplementedError

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *exception):
        self.stop()

    @property
    def is_running(self):
        return self.process is not None and self.process.poll() is None

    @property
    def output(self):
        """What it has printed since it was last started."""
        return Path(self._output.name).read_text(errors="replace")

    def start(self):
        self._output = tempfile.NamedTemporaryFile(prefix="agent-shell-", suffix=".log")
        self.process = subprocess.Popen(
            self.command(), cwd=self.folder, env=self.environment,
            stdin=subprocess.DEVNULL, stdout=self._output, stderr=subprocess.STDOUT)
        try:
            self.port = wait_for(self._find_port_if_running, f"{type(self).__name__} to listen")
            self.url = f"http://127.0.0.1:{self.port}"
            wait_for(self.is_ready, f"{type(self).__name__} to be ready")
        except BaseException:
            self.kill()
            raise

    def find_port(self):
        """None until it listens."""
        line = re.search(r"listening on http://127\.0\.0\.1:(\d+)\s", self.output)
        return line and int(line[1])

    def is_ready(self):
        return True

    def stop(self):
        """Ends it in good order."""
        self._end(signal.SIGTERM)

    def kill(self):
        """Ends it, and all that it started, as a crash would."""
        self._end(signal.SIGKILL)

    def restart(self):
        """Kills it if it still runs, and starts it on the same port."""
        self.kill()
        self.start()

    def request(self, method, path, body=None, timeout=TIMEOUT, **query):
        """Returns the answer's JSON, if it has a body. Raises urllib's HTTPError."""
        url = self.url + path + ("?" + urllib.parse.urlencode(query) if query else "")
        data = None if body is None else json.dumps(body).encode()
        headers = {"Content-Type": "application/json", **self.headers}
        request = urllib.request.Request(url, data, headers, method=method)
        with _without_proxy.open(request, timeout=timeout) as response:
            return json.loads(response.read() or "null")

    def _find_port_if_running(self):
        if not self.is_running:
            raise RuntimeError(f"{type(self).__name__} ended as it started:\n{self.output}")
        return self.find_port()

    def _end(self, number):
        if not self.is_running:
            return
        family = descendants(self.process.pid)
        self.process.send_signal(number)
        with contextlib.suppress(subprocess.TimeoutExpired):
            self.process.wait(10)
        self.process.kill()
        self.process.wait()
        for pid in family:
            with contextlib.suppress(ProcessLookupError):
                os.kill(pid, signal.SIGKILL)
