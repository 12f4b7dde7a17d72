# SPDX-License-Identifier: GPL-3.0-or-later
import pytest

from support import SERVERS_AND_STAND_INS
from support.engine import Engine, EngineScene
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
