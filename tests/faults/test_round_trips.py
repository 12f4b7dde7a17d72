# SPDX-License-Identifier: GPL-3.0-or-later
"""How many round trips a prompt waits for, counted by letting one direction flow at a time."""

import threading
import time
import types

import pytest

from support import wait_for
from support.far import BULK_SIZE, make_bulk
from support.link import OpaqueConnection
from support.matrix import default_on, full_only
from support.steps import plant_program

QUIET_SECONDS = 0.5
PART_OF_GIT_SCRIPTS = "own_index"


class Valve:
    """Stands in for the socket that one direction is written to."""

    def __init__(self, sink):
        self.held = None
        self.passed_at = time.monotonic()
        self.shutdown = sink.shutdown
        self._sink, self._lock = sink, threading.Lock()

    def sendall(self, data):
        with self._lock:
            self.passed_at = time.monotonic()
            self._sink.sendall(data) if self.held is None else self.held.extend(data)

    def close(self):
        with self._lock:
            self.held = bytearray()

    def open(self):
        with self._lock:
            self._sink.sendall(self.held)
            self.held = None

    def is_quiet(self):
        return time.monotonic() - self.passed_at > QUIET_SECONDS


@pytest.fixture
def valves(machine):
    """Those of the latest connection."""
    class Connection(OpaqueConnection):
        def _carry(self, source, sink, direction):
            self.is_silent |= valves.are_shut
            setattr(valves, direction, valve := Valve(sink))
            super()._carry(source, valve, direction)

    valves = types.SimpleNamespace(are_shut=False)
    machine.link.go_down()
    machine.link.connection_type = Connection
    machine.link.come_up()
    return valves


def come_to_rest(machine, valves):
    wait_for(lambda: not machine.find(PART_OF_GIT_SCRIPTS) and valves.up.is_quiet()
             and valves.down.is_quiet(), "the link to be quiet")


@default_on("claude", "opencode2")
def test_a_prompt_leaves_after_one_round_trip(machine, valves, remote_scene):
    scene = remote_scene.open().warm_up()
    up, down = valves.up, valves.down
    come_to_rest(machine, valves)

    down.close()
    scene.send(f"[[say Heard.]] {make_bulk()}")
    wait_for(lambda: down.held, "the first answer")
    scene.app.conversation()
    up.close()
    down.open()
    wait_for(lambda: len(up.held) > BULK_SIZE, "the prompt to leave")
    come_to_rest(machine, valves)

    # The app may tire of this link meanwhile. It gets no other.
    valves.are_shut = True
    down.close()
    up.open()
    wait_for(lambda: scene.model.runs(scene.tag), "the agent to have it, with no second answer")


@full_only
@pytest.mark.parametrize("remote_agent", ["opencode2"], indirect=True)
def test_reading_ahead_starts_no_program_that_the_folder_has_gained(machine, remote_scene):
    scene, sign = remote_scene.open().warm_up(), f"{machine.folder}/sign"
    plant_program("opencode2", machine.here(machine.folder), sign, eager=True)
    scene.send("[[say Heard.]]")
    scene.wait(lambda: [prompt for prompt in scene.app.conversation().outbox
                        if prompt.state == "unasked"], "the question")
    assert scene.model.runs(scene.tag) == 0 and not machine.here(sign).exists()
