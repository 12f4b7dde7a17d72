# SPDX-License-Identifier: GPL-3.0-or-later
"""The servers that tests share, since they are slow to start."""

import collections

# Sessions pile up, and each launch of the app lists them all.
TESTS_PER_SERVER = 80


class Pool:
    def __init__(self, make):
        self._make = make
        self._servers = {}
        self._in_use = set()
        self._n_tests = collections.Counter()

    def get(self, kind):
        """Started again if an earlier test left it dead."""
        if kind not in self._servers:
            self._servers[kind] = self._make(kind)
        if not self._servers[kind].is_running:
            self._servers[kind].start()
        self._in_use.add(kind)
        return self._servers[kind]

    def end_test(self):
        self._n_tests.update(self._in_use)
        self._in_use.clear()
        for kind, count in list(self._n_tests.items()):
            if count == TESTS_PER_SERVER:
                del self._n_tests[kind]
                self._servers.pop(kind).stop()

    def close(self):
        while self._servers:
            self._servers.popitem()[1].stop()
