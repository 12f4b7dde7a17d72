# SPDX-License-Identifier: GPL-3.0-or-later
"""A pytest plugin that repeats the tests, and prints the times that they note as a table."""

import collections
import statistics
import time

import pytest

NAMES = {"opencode2": "OpenCode 2", "opencode": "OpenCode 1", "qwen": "Qwen Code", "t3": "T3 Code",
         "stigmer": "Stigmer’s stand-in"}
NAMES_OVER_SSH = {"ssh-claude": "Claude Code", "ssh-codex": "Codex", "ssh-opencode2": "OpenCode 2"}


def pytest_addoption(parser):
    parser.addoption("--runs", type=int, default=3, help="how many times to play each fault")
    parser.addoption("--minutes", type=float, default=5.5, help="when to stop repeating")


def pytest_configure(config):
    config.pluginmanager.register(Benchmark(config.option.runs, config.option.minutes))


class Benchmark:
    def __init__(self, runs, minutes):
        self._runs = runs
        self._end = time.monotonic() + minutes * 60
        self._promises = {}
        self._times = collections.defaultdict(list)

    def pytest_generate_tests(self, metafunc):
        metafunc.fixturenames.append("run")
        metafunc.parametrize("run", range(self._runs))

    @pytest.hookimpl(trylast=True)
    def pytest_collection_modifyitems(self, items):
        items[:] = [item for item in items if item.callspec.params.get("front") != "engine"]
        items.sort(key=_get_run)

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_setup(self, item):
        if _get_run(item) > 0 and time.monotonic() > self._end:
            pytest.skip("No time is left for more runs")

    def pytest_runtest_logreport(self, report):
        if report.when == "call":
            for _name, (what, kind, seconds, promise) in report.user_properties:
                self._promises[what] = promise
                self._times[what, kind].append(seconds)

    def pytest_terminal_summary(self, terminalreporter):
        for title, names in [("Fault", NAMES), ("Fault over SSH", NAMES_OVER_SSH)]:
            if rows := [[what, f"{promise} s" if promise else "–",
                         *(_summarize(self._times[what, kind], promise) for kind in names)]
                        for what, promise in self._promises.items()
                        if any(self._times[what, kind] for kind in names)]:
                head = [title, "Promised", *(f"{name}: median, worst" for name in names.values())]
                terminalreporter.line("")
                for row in [head, ["---"] * len(head), *rows]:
                    terminalreporter.line(f"| {' | '.join(row)} |")
        terminalreporter.line("")


def _get_run(item):
    return item.callspec.params["run"]


def _summarize(times, promise):
    if not times:
        return "–"
    summary = f"{statistics.median(times):.2f} s, {max(times):.2f} s (n = {len(times)})"
    return f"**{summary}, missed**" if promise and max(times) > promise else summary
