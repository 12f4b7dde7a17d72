# SPDX-License-Identifier: GPL-3.0-or-later
"""Fixtures for every Python test. Servers are slow to start, so all tests share one of each."""

import contextlib
import os
import re
import uuid

import pytest

from support import SERVERS, SERVERS_AND_STAND_INS, MissingProgram, ScriptedModel
from support.app import App
from support.desktop import Desktop
from support.faults import FaultProxy
from support.keyring import Keyring


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """When tests run in parallel, those of one server share a process."""
    for item in items:
        words = [*item.fixturenames, *re.split(r"\W", item.nodeid.replace("_", " "))]
        if kind := next((kind for kind in SERVERS_AND_STAND_INS if kind in words), None):
            item.add_marker(pytest.mark.xdist_group(kind))


def _require(find):
    """A missing program skips the test, except in CI, where nothing may be missing."""
    try:
        return find()
    except MissingProgram as error:
        if os.environ.get("CI") == "true":
            raise
        pytest.skip(str(error))


@contextlib.contextmanager
def running(make):
    with _require(make) as service:
        yield service


@pytest.fixture
def require():
    """Returns what a function does that may miss a program: require(programs.opencode)."""
    return _require


@pytest.fixture
def start_service():
    """Starts a service for this test alone: start_service(lambda: Qwen(model, tmp_path))."""
    with contextlib.ExitStack() as stack:
        yield lambda make: stack.enter_context(running(make))


@pytest.fixture(scope="session")
def start_shared_service():
    """Likewise, for all the tests."""
    with contextlib.ExitStack() as stack:
        yield lambda make: stack.enter_context(running(make))


@pytest.fixture(scope="session")
def model():
    with running(ScriptedModel) as service:
        yield service


@pytest.fixture(scope="session")
def shared_server(model, tmp_path_factory):
    """Returns the server of a kind, started again if an earlier test left it dead."""
    servers = {}

    def get(kind):
        if kind not in servers:
            root = tmp_path_factory.mktemp(kind)
            make = SERVERS_AND_STAND_INS[kind]
            servers[kind] = stack.enter_context(running(lambda: make(model, root)))
        elif not servers[kind].is_running:
            servers[kind].start()
        return servers[kind]

    with contextlib.ExitStack() as stack:
        yield get


@pytest.fixture(params=SERVERS)
def server(request, shared_server):
    """Each real server in turn."""
    return shared_server(request.param)


@pytest.fixture
def opencode(shared_server):
    return shared_server("opencode")


@pytest.fixture
def qwen(shared_server):
    return shared_server("qwen")


@pytest.fixture
def t3(shared_server):
    return shared_server("t3")


@pytest.fixture
def stigmer(start_service, model, tmp_path):
    """A stand-in of its own, since tests count its calls and set its faults."""
    return start_service(lambda: SERVERS_AND_STAND_INS["stigmer"](model, tmp_path / "server"))


@pytest.fixture
def proxy_to(start_service):
    return lambda server: start_service(lambda: FaultProxy(server))


@pytest.fixture
def proxy(server):
    with FaultProxy(server) as running_proxy:
        yield running_proxy


@pytest.fixture(scope="session")
def desktop(start_shared_service, tmp_path_factory):
    return start_shared_service(lambda: Desktop(tmp_path_factory.mktemp("desktop")))


@pytest.fixture
def keyring(desktop, start_service, tmp_path):
    return start_service(lambda: Keyring(desktop, tmp_path / "keyring"))


@pytest.fixture
def app(desktop, start_service, tmp_path):
    """Not yet launched. The test fails if it logs a warning or a critical, or exits badly."""
    return start_service(lambda: App(desktop, tmp_path / "user"))


@pytest.fixture
def tag():
    """A word that no other test has sent to the servers, which all tests share."""
    return "t" + uuid.uuid4().hex[:10]
