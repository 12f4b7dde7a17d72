# SPDX-License-Identifier: GPL-3.0-or-later
import pytest

from support import SERVERS_AND_STAND_INS
from support.scene import Scene


@pytest.fixture(params=SERVERS_AND_STAND_INS)
def server(request, shared_server):
    return shared_server(request.param)


@pytest.fixture
def unopened_scene(app, proxy, tag, record_property):
    return Scene(app, proxy, tag, record_property)


@pytest.fixture
def scene(unopened_scene):
    return unopened_scene.open_and_settle()
