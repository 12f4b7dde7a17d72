# SPDX-License-Identifier: GPL-3.0-or-later
"""The app beside OpenCode's own web client, and an empty window, on one long session."""

import base64
import collections
import os
import statistics
import time

import pytest

from support import programs

from bench.client import Client
from bench.screen import MARK, MARK_AS_SCRIPT

N_LAUNCHES = 7
N_REPLIES = 3
# GTK's text cursor blinks for ten seconds after the focus comes.
SETTLING = 12
REST = 15
REPLY = f"[[words 2000 10]]{MARK_AS_SCRIPT}"
LAUNCH, MEMORY, STREAMING = ("Relaunch until the last message is on screen, s",
                             "Memory (PSS) at rest, MB", "CPU time for 2,000 deltas, s")


@pytest.fixture
def clients(plain_app, open_server, session, screen, tmp_path):
    folder = base64.urlsafe_b64encode(bytes(open_server.folder)).decode().rstrip("=")
    commands = {
        "Agent Shell": [programs.app(), "--server", open_server.url, "--session", session],
        "Web client": [
            programs.tool("chromium"), f"--app={open_server.url}/{folder}/session/{session}",
            f"--user-data-dir={tmp_path}/chromium", "--window-size=1040,740", "--no-first-run",
            "--disable-gpu", "--password-store=basic", *["--no-sandbox"] * (os.geteuid() == 0)],
        "Empty window": [programs.empty_window(), MARK],
    }
    made = [Client(name, command, plain_app.environment, screen)
            for name, command in commands.items()]
    yield made
    for client in made:
        client.quit()


@pytest.fixture
def session(open_server):
    session = open_server.seed_session(10_000)
    open_server.prompt(session, MARK_AS_SCRIPT)
    open_server.wait_until_idle(session)
    return session


def measure_rest(client, screen, note):
    time.sleep(SETTLING)
    note(MEMORY, client.megabytes)
    cpu, wake_ups = client.cpu_seconds, client.wake_ups
    note(f"At rest: changes of the screen in {REST} s", screen.count_changes(REST))
    note("At rest: % of a core", (client.cpu_seconds - cpu) / REST * 100)
    note("At rest: wake-ups a second", (client.wake_ups - wake_ups).total() / REST)


def measure_reply(client, screen, server, session, note):
    cpu = client.cpu_seconds
    server.prompt(session, REPLY)
    screen.wait_for_mark(False)
    note("Changes of the screen a second, in that reply", screen.count_changes(3) / 3)
    server.wait_until_idle(session)
    screen.wait_for_mark()
    time.sleep(1)
    note(STREAMING, client.cpu_seconds - cpu)


def summarize(values):
    if not values:
        return "–"
    spread = f" ({min(values):.3g}–{max(values):.3g})" if len(values) > 1 else ""
    return f"{statistics.median(values):.3g}{spread}"


def test_beside_the_web_client(clients, screen, open_server, session):
    figures = collections.defaultdict(lambda: collections.defaultdict(list))

    def note_for(client):
        return lambda what, value: figures[what][client.name].append(value)

    # The first launch fills each one's caches, and is not counted.
    for launch in range(N_LAUNCHES + 1):
        for client in clients:
            seconds = client.launch()
            if launch > 0:
                note_for(client)(LAUNCH, seconds)
            if launch == N_LAUNCHES:
                measure_rest(client, screen, note_for(client))
            time.sleep(0.5 if launch > 0 else 2)
            client.quit()

    ours, web, _ = clients
    for client in [ours, web] * N_REPLIES:
        client.launch()
        time.sleep(3)
        measure_reply(client, screen, open_server, session, note_for(client))
        client.quit()

    print(f"\n| Measure | {' | '.join(client.name for client in clients)} | Web client ÷ ours |")
    print("|---" * 5 + "|")
    for what, values in figures.items():
        ratio = "–" if what not in (LAUNCH, MEMORY, STREAMING) else format(
            statistics.median(values[web.name]) / statistics.median(values[ours.name]), ".1f")
        print(f"| {what} | {' | '.join(summarize(values[c.name]) for c in clients)} | {ratio} |")
