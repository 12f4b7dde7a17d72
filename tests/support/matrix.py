# SPDX-License-Identifier: GPL-3.0-or-later
"""Which cases the default run takes, and which of them share a process. With --full, all run.

A test with no window runs on every server. One in the window runs on one, since the window is the
same for all. The marks here say otherwise.
"""

import collections
import re

import pytest

from . import ALL_AGENTS

# It needs the least CPU time for a turn, of the real servers.
MAIN_SERVER = "opencode"

full_only = pytest.mark.full_only
default_on = pytest.mark.default_on
on_main_server = default_on(MAIN_SERVER)
on_every_server = default_on(*ALL_AGENTS)

# For a file whose fixture “opencode” takes each generation in turn.
OPENCODES = ("opencode", "opencode2")
on_opencode1 = pytest.mark.parametrize("opencode", OPENCODES[:1], indirect=True)
on_opencode2 = pytest.mark.parametrize("opencode", OPENCODES[1:], indirect=True)
# For tests of a scene that the engine can play with no window.
through_engine = pytest.mark.parametrize(
    "front", ["engine", pytest.param("window", marks=full_only)])


def select_default(items):
    kinds = collections.defaultdict(list)
    for item in items:
        kinds[item.function].append(_get_kind(item))
    return [item for item in items if _is_default(item, kinds[item.function])]


def choose_group(item):
    """Each process starts the main server, whose tests are many. Any other starts in one."""
    words = [*item.fixturenames, *re.split(r"[\W_]", item.nodeid)]
    others = (kind for kind in ALL_AGENTS if kind != MAIN_SERVER and kind in words)
    return next(others, item.path.stem)


def rank(item):
    """The longest groups start first, so that the workers end together."""
    return choose_group(item) not in ALL_AGENTS, item.path.parent.name != "faults"


def _get_parameters(item):
    return item.callspec.params if hasattr(item, "callspec") else {}


def _get_kind(item):
    """Of a test that takes each server in turn."""
    values = _get_parameters(item).values()
    return next((kind for kind in ALL_AGENTS if kind in values), None)


def _has_window(item):
    if "front" in item.fixturenames:
        return _get_parameters(item).get("front") != "engine"
    return "app" in item.fixturenames


def _is_default(item, kinds):
    kind = _get_kind(item)
    if item.get_closest_marker("full_only"):
        return False
    if kind and (marks := list(item.iter_markers("default_on"))):
        return all(kind in mark.args for mark in marks)
    return not _has_window(item) or kind == (MAIN_SERVER if MAIN_SERVER in kinds else kinds[0])
