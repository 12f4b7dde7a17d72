# SPDX-License-Identifier: GPL-3.0-or-later
import subprocess

import pytest

from support import SERVERS_AND_STAND_INS, programs
from support.engine import Engine, EngineScene
from support.machine_scene import MachineScene
from support.window_scene import WindowScene


@pytest.fixture(params=SERVERS_AND_STAND_INS)
def server(request, shared_server):
    return shared_server(request.param)


@pytest.fixture
def front():
    """What plays the scene, unless the test has a mark of support.matrix that says otherwise."""
    return "window"


@pytest.fixture
def unopened_scene(front, proxy, tag, request, record_property, start_service, tmp_path):
    if front == "window":
        return WindowScene(request.getfixturevalue("app"), proxy, tag, record_property)
    return EngineScene(start_service(lambda: Engine(tmp_path / "user")), proxy, tag)


@pytest.fixture
def scene(unopened_scene):
    return unopened_scene.open_and_settle()


@pytest.fixture
def remote_scene(machine, remote_agent, tag, record_property, start_service, tmp_path):
    """Not yet open."""
    engine = start_service(lambda: Engine(tmp_path / "user"))
    return MachineScene(engine, machine, remote_agent, tag, record_property)


@pytest.fixture
def set_clock(require):
    def set_clock(app, skew):
        # faketime would stay as the app's parent, so only its library is used.
        faketime = require(lambda: programs.tool("faketime"))
        library = subprocess.check_output([faketime, "-m", "-f", skew, "printenv", "LD_PRELOAD"])
        app.environment.update(LD_PRELOAD=library.decode().strip(), FAKETIME=skew,
                               FAKETIME_DONT_FAKE_MONOTONIC="1")

    return set_clock
