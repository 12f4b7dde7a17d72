# SPDX-License-Identifier: GPL-3.0-or-later
"""Fixtures for every Python test."""

import contextlib
import os
import uuid

import pytest

from support import (
    ALL_AGENTS, PIPED_AGENTS, SERVERS, MissingProgram, ScriptedModel, matrix, service)
from support.app import App
from support.desktop import Desktop
from support.faults import FaultProxy
from support.keyring import Keyring
from support.pool import Pool
from support.sshd import Machine


def pytest_addoption(parser):
    parser.addoption("--full", action="store_true", help="run every case, on every server")


def pytest_configure(config):
    # Beside other tests, CPU time counts for more than a quick answer.
    if hasattr(config, "workerinput"):
        service.poll_sparingly()


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(config, items):
    if not config.option.full:
        chosen = matrix.select_default(items)
        config.hook.pytest_deselected(items=list(set(items) - set(chosen)))
        items[:] = chosen

    for item in items:
        item.add_marker(pytest.mark.xdist_group(matrix.choose_group(item)))
    if hasattr(config, "workerinput"):
        items.sort(key=matrix.rank)


@pytest.fixture
def is_full(request):
    """For a test that does more in the full run."""
    return request.config.option.full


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
    with _require(make) as started:
        yield started


@pytest.fixture(scope="session")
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
    with running(ScriptedModel) as started:
        yield started


@pytest.fixture(scope="session")
def pool(model, tmp_path_factory):
    def make(kind):
        return _require(lambda: ALL_AGENTS[kind](model, tmp_path_factory.mktemp(kind)))

    with contextlib.closing(Pool(make)) as servers:
        yield servers


@pytest.fixture
def shared_server(pool):
    """Returns the server of a kind."""
    yield pool.get
    pool.end_test()


@pytest.fixture(params=SERVERS)
def server(request, shared_server):
    """Each real server in turn."""
    return shared_server(request.param)


@pytest.fixture(params=PIPED_AGENTS)
def piped(request, model, tmp_path):
    """Each agent that speaks over pipes in turn, with a home of its own. None may be left."""
    agent = _require(lambda: PIPED_AGENTS[request.param](model, tmp_path / "agent"))
    yield agent
    service.wait_for(lambda: not agent.processes(), "the agent’s processes to end")


@pytest.fixture
def opencode(shared_server):
    return shared_server("opencode")


@pytest.fixture
def own_opencode(start_service, model, tmp_path):
    """With no sessions, folders or requests of other tests."""
    return start_service(lambda: SERVERS["opencode"](model, tmp_path / "server"))


@pytest.fixture
def opencode2(shared_server):
    return shared_server("opencode2")


@pytest.fixture
def qwen(shared_server):
    return shared_server("qwen")


@pytest.fixture
def t3(shared_server):
    return shared_server("t3")


@pytest.fixture
def stigmer(start_service, model, tmp_path):
    """A stand-in of its own, since tests count its calls and set its faults."""
    return start_service(lambda: ALL_AGENTS["stigmer"](model, tmp_path / "server"))


@pytest.fixture
def proxy_to(start_service):
    return lambda server: start_service(lambda: FaultProxy(server))


@pytest.fixture
def proxy(server):
    with FaultProxy(server) as running_proxy:
        yield running_proxy


@pytest.fixture
def machine(start_service, model, tmp_path):
    """Another machine, with no agent yet. Ask for it before the app, which then ends first."""
    return start_service(lambda: Machine(model, tmp_path / "machine"))


@pytest.fixture(params=["claude", "codex", "opencode2"])
def remote_agent(request, machine):
    """Each of these in turn, installed on that machine."""
    return _require(lambda: machine.install(request.param))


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
