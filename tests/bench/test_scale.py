# SPDX-License-Identifier: GPL-3.0-or-later
"""Each load at its usual size, and at ten times that."""

import re
import statistics
import time

import pytest

from support import programs
from support.app import BUTTONS
from support.faults import SESSION_STREAM

from bench.client import Client, Tree
from bench.screen import MARK_AS_SCRIPT
from bench.stalls import sample

N_LAUNCHES = 7
SEARCH = "Search messages"


def report(what, **figures):
    print(f"\n{what}: " + ", ".join(f"{name.replace('_', ' ')} {value:.4g}"
                                    for name, value in figures.items()))


def open_dialog(app, keys, field):
    app.wait_for_window()
    app.keys(keys)
    app.find(field)
    app.wait_for_window()


@pytest.mark.parametrize("size", [100_000, 1_000_000])
@pytest.mark.parametrize("shape", ["prose", "paragraph", "code", "table"])
def test_a_long_reply(plain_app, opencode, screen, shape, size):
    def play():
        opencode.prompt(session, rf"[[bulk {shape} {size} 3]][[say \n\n]]{MARK_AS_SCRIPT}")
        screen.wait_for_mark()
        opencode.wait_until_idle(session)
        time.sleep(1)

    session = opencode.create_session()
    plain_app.open(opencode, session)
    plain_app.find("Options")
    time.sleep(1)
    tree = Tree(plain_app.process)
    cpu = tree.cpu_seconds
    trips = sample(plain_app.front(), play)
    report(f"{size} bytes as {shape}", CPU_s=tree.cpu_seconds - cpu, longest_stall_ms=max(trips),
           MB=tree.megabytes)


@pytest.mark.parametrize("size", [2_000_000, 20_000_000])
def test_a_long_tool_output(plain_app, opencode, size):
    def play():
        # OpenCode shortens what its tools print, but not what is stored in their name.
        opencode.rewrite_last_part(session, "tool", state={"output": output})
        time.sleep(5)

    output = "".join(f"Line {number:07} of the output, as a build would print it\n"
                     for number in range(size // 54))
    session = opencode.create_session()
    opencode.converse(session, "[[read timer.py]]")
    plain_app.open(opencode, session)
    plain_app.find("Options")
    rows = plain_app.find("Conversation")
    plain_app.wait(lambda: [b.activate() for b in rows.find_roles(BUTTONS)
                            if "timer.py" in b.name], "the tool")
    time.sleep(1)
    tree = Tree(plain_app.process)
    cpu = tree.cpu_seconds
    trips = sample(plain_app.front(), play)
    report(f"{size} bytes from a tool", CPU_s=tree.cpu_seconds - cpu, longest_stall_ms=max(trips),
           MB=tree.megabytes)
    assert "of the output" in plain_app.conversation()


@pytest.mark.parametrize("n_messages", [10_000, 100_000])
def test_a_long_session(plain_app, open_server, screen, n_messages):
    def download():
        app.keys("alt+d")
        trips = sample(window, lambda: time.sleep(2))
        while "ownload" in app.text():
            trips += sample(window, lambda: time.sleep(2))
        return trips

    def search(number):
        start = time.perf_counter()
        field.set_text(f"Answer {number}")
        while not (rows := app.look_for("Results")) or f"Answer {number}" not in rows.read():
            pass
        return (time.perf_counter() - start) * 1000

    def scroll():
        app.desktop.xdotool("key", "--delay", 20, "--repeat", 1500, "Prior")

    app, session = plain_app, open_server.seed_session(n_messages)
    open_server.converse(session, MARK_AS_SCRIPT)
    app.open(open_server, session)
    screen.wait_for_mark()
    window = app.front()
    open_dialog(app, "ctrl+shift+f", SEARCH)
    app.wait_for_text("not fully downloaded")
    report(f"Downloading {n_messages} messages", longest_stall_ms=max(download()),
           MB=Tree(app.process).megabytes)
    field = next(node for node in app.find(SEARCH).walk() if node.implements("EditableText"))
    report("Searching them", slowest_ms=max(search(number) for number in range(1000, 1500, 55)))
    app.quit()

    client = Client("", [programs.app()], app.environment, screen)
    launches = []
    for _ in range(N_LAUNCHES):
        client.quit()
        launches.append(client.launch())
    time.sleep(5)
    report("Relaunching on them", s=statistics.median(launches), MB=client.megabytes)
    client.quit()

    app.open(open_server, session)
    screen.wait_for_mark()
    trips = sample(app.front(), scroll)
    oldest = int(re.search(r"Answer (\d+)", app.conversation())[1])
    report("Paging back", messages=n_messages - 2 * oldest, longest_stall_ms=max(trips),
           MB=Tree(app.process).megabytes)


@pytest.mark.parametrize("n_sessions", [1_000, 10_000])
def test_many_sessions(plain_app, open_server, n_sessions):
    def type_queries():
        for query in ("session 99", "tea 5", "nothing"):
            app.desktop.xdotool("type", "--delay", 150, query)
            app.desktop.xdotool("key", "--delay", 150, *["BackSpace"] * len(query))

    app = plain_app
    for number in range(n_sessions):
        open_server.create_session(f"Session {number}" if number else "Oldest")
    app.open(open_server)
    loading = sample(app.front(), lambda: time.sleep(8))
    open_dialog(app, "ctrl+k", "Title, folder or server")
    trips = sample(app.windows[0], type_queries)
    app.fill("Title, folder or server", "Oldest")
    app.wait(lambda: "Oldest" in app.find("Results").read(), "the oldest session")
    report(f"{n_sessions} sessions", longest_stall_loading_ms=max(loading),
           longest_stall_at_a_key_ms=max(trips), MB=Tree(app.process).megabytes)


def test_many_turns_and_reconnects(plain_app, opencode, proxy_to):
    proxy, session = proxy_to(opencode), opencode.create_session()
    plain_app.open(opencode, session, proxy.url)
    tree = Tree(plain_app.process)
    for turn in range(1, 1001):
        opencode.prompt(session, "[[words 20]]")
        if turn % 5 == 0:
            proxy.wait_for_streams(1, SESSION_STREAM)
            proxy.cut()
        opencode.wait_until_idle(session)
        if turn % 200 == 0:
            proxy.wait_for_streams(1, SESSION_STREAM)
            time.sleep(3)
            report(f"{turn} turns", MB=tree.megabytes, descriptors=tree.n_descriptors)
