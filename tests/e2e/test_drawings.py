# SPDX-License-Identifier: GPL-3.0-or-later
"""Formulas and diagrams in the window, and the program that draws them."""

import contextlib
from pathlib import Path

from support.matrix import full_only

DIAGRAM = r"```mermaid\ngraph TD\nAlpha-->Beta\n```\n\n"


def find_renderer(app):
    for children in Path(f"/proc/{app.process.pid}/task").glob("*/children"):
        with contextlib.suppress(OSError):
            for process in (Path("/proc", child) for child in children.read_text().split()):
                if b"agent-shell-renderer" in (process / "cmdline").read_bytes():
                    return process
    return None


def find_image(app, name):
    return app.find(name, {"image"}, within=app.find("Conversation"))


def test_a_reply_is_drawn_by_a_confined_program_and_read_as_its_source(app, server):
    app.open(server)
    assert find_renderer(app) is None
    app.send(rf"[[say {DIAGRAM}$$x^\062$$\n\nFinis.]]".replace("Alpha", r"\101lpha"))
    find_image(app, "Diagram")
    find_image(app, "Formula")

    renderer = find_renderer(app)
    assert "Seccomp:\t2" in (renderer / "status").read_text()
    assert b"DBUS_SESSION_BUS_ADDRESS" not in (renderer / "environ").read_bytes()
    maps = Path(f"/proc/{app.process.pid}/maps").read_text()
    assert "javascriptcore" not in maps

    text = app.wait_for_conversation("Finis.")
    assert (text.count("graph TD\nAlpha-->Beta"), text.count("x^2")) == (1, 1)

    app.wait_until_idle()
    app.click(find_image(app, "Diagram"))
    app.find("Zoom In")


def test_a_drawing_that_never_finishes_is_ended_while_the_window_stays_live(app, server):
    layers = " --> ".join(" & ".join(f"{name}{i}" for i in range(60)) for name in "abcd")
    app.open(server)
    app.send(rf"[[say ```mermaid\ngraph TD\n{layers}\n```\n\nFinis.]]")
    renderer = app.wait(lambda: find_renderer(app), "the renderer")

    app.fill("Message", "Still here")
    assert app.find("Message").text == "Still here"
    assert renderer.exists()

    app.wait(lambda: any(reason in app.conversation() for reason in
                         ("Took too long to draw", "Too large to draw")), "the limit")
    app.wait_until_idle()
    app.send(f"[[say {DIAGRAM}]]")
    find_image(app, "Diagram")
    assert not renderer.exists()


@full_only
def test_the_renderer_ends_when_it_is_idle(app, server):
    app.open(server)
    app.send(f"[[say {DIAGRAM}]]")
    find_image(app, "Diagram")
    assert find_renderer(app)
    app.wait(lambda: find_renderer(app) is None, "the renderer to end")
