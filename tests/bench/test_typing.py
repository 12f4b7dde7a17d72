# SPDX-License-Identifier: GPL-3.0-or-later
"""How long the main loop stalls while somebody types and twelve sessions stream."""

from bench.stalls import HEADER, measure

TEXT = 10 * "The quick brown fox jumps over the lazy dog. "


def test_typing_beside_twelve_streams(app, opencode, qwen):
    busy = [(server, server.create_session()) for server in (opencode, qwen) for _ in range(6)]
    app.open(qwen)
    app.run("--server", opencode.url, "--session", busy[0][1], secret=opencode.secret)
    for server, session in busy:
        server.prompt(session, "[[words 6000 50]]")
    app.wait(lambda: sum("Working" in mark for _, mark in app.sessions()) == 12, "all to stream")
    app.wait_for_conversation("w200")

    print(HEADER)
    measure("typing", app.front(), lambda: app.desktop.xdotool("type", "--delay", 80, TEXT))
    app.wait(lambda: app.find("Message").text == TEXT, "all of the text")
