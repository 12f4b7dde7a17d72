# SPDX-License-Identifier: GPL-3.0-or-later
"""Selecting across a conversation's rows with a real pointer and real keys."""

import subprocess

from support.app import NEW_GTK
from support.matrix import full_only

REPLY = "Alpha **bold** end\n\n- one\n- two\n\n```py\nx = 1\n```\n\nOmega"
PLAIN = "Alpha bold end\n\n• one\n• two\n\nx = 1\n\nOmega"


def wait_for_copy(app, is_right, selection="clipboard"):
    def read():
        return subprocess.run(["xclip", "-o", "-selection", selection], env=app.environment,
                              capture_output=True, text=True).stdout

    check = is_right.__eq__ if isinstance(is_right, str) else is_right
    app.wait(lambda: check(read()), f"{is_right!r} in the {selection}")
    return read()


def label(app, text):
    return app.find(text, ("label",), app.find("Conversation", ("list",)))


def point(app, text, x, *then):
    """Moves the pointer that far into a label, and goes on with xdotool's commands."""
    app.point_at(label(app, text), x)
    # The places that it tells AT-SPI leave out the window's frame and the row's padding.
    shift = (28, 10) if app.toolkit_version >= NEW_GTK else (0, 0)
    app.desktop.xdotool("mousemove_relative", *shift, *then)


def show_reply(app, server, reply=REPLY, last="Omega"):
    app.open(server)
    app.send(f"[[say {reply}]]")
    label(app, last)
    app.wait_until_idle()


def test_a_drag_crosses_blocks_and_is_copied_and_quoted(app, server):
    show_reply(app, server)
    point(app, "Alpha bold end", 1, "mousedown", 1, "mousemove_relative", 30, 0)
    point(app, "Omega", 300, "mouseup", 1)
    wait_for_copy(app, PLAIN, "primary")

    app.keys("ctrl+c")
    wait_for_copy(app, PLAIN)

    point(app, "two", 8, "click", 3)
    app.choose("Copy as Markdown")
    wait_for_copy(app, REPLY)

    app.keys("ctrl+shift+Return")
    app.type("why")
    quote = "".join(f"> {line}".rstrip() + "\n" for line in REPLY.split("\n"))
    app.wait(lambda: app.find("Message").text == quote + "\nwhy", "the quote")


def test_the_keyboard_selects_and_typing_goes_to_the_composer(app, server):
    show_reply(app, server)
    app.keys("F7")
    app.wait(lambda: label(app, "Alpha bold end").has_state("focused"), "the cursor")
    app.keys("ctrl+Right", "Right", "shift+Down", "shift+Down", "shift+End", "ctrl+c")
    wait_for_copy(app, "bold end\n\n• one\n• two")
    app.wait(lambda: label(app, "two").has_state("focused"), "the focus to follow the cursor")

    app.type("first")
    point(app, "Omega", 10, "click", 1)
    app.type(" second")
    # After the time of a double click, or this would be a triple one.
    point(app, "Alpha bold end", 10, "sleep", 0.5, "click", "--repeat", 2, "--delay", 30, 1)
    wait_for_copy(app, "Alpha", "primary")
    app.type(" third")
    app.wait(lambda: app.find("Message").text == "first second third", "all that was typed")


def test_a_drag_scrolls_at_the_edge_while_a_reply_streams(app, server, model):
    gate = model.gate()
    lines = [f"Line {number}" for number in range(250)]
    app.open(server)
    app.send("[[say {}\n\nEnd]]{}[[say ing\n\nMore]]".format("\n\n".join(lines), gate))

    point(app, "End", 300, "mousedown", 1, "mousemove_relative", "--", 0, -40)
    gate.open()
    app.desktop.xdotool("mousemove", 700, 0)

    def has_reached_prompt(copied):
        app.desktop.xdotool("key", "ctrl+c")
        return copied.startswith("[[say")

    try:
        copied = wait_for_copy(app, has_reached_prompt)
    finally:
        app.desktop.xdotool("mouseup", 1)
    assert copied.endswith("]]\n\n" + "\n\n".join(lines) + "\n\nEnd")


@full_only
def test_a_link_still_opens_and_has_a_menu(app, server):
    (server.folder / "notes.txt").write_text("Kept here\n")
    show_reply(app, server, "[the notes](notes.txt) are long", "the notes are long")
    point(app, "the notes are long", 20, "click", 1)
    app.find("Open in Editor")

    point(app, "the notes are long", 20, "click", 3)
    app.choose("Copy Path")
    wait_for_copy(app, "notes.txt")
