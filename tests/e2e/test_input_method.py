# SPDX-License-Identifier: GPL-3.0-or-later
"""Keys that an input method uses while it composes are not the app's."""

import contextlib
import time

import pytest

from support import wait_for
from support.input_method import japanese_on_wayland
from support.matrix import full_only

pytestmark = full_only


@pytest.fixture
def japanese(app, opencode, start_service, tag):
    start_service(lambda: japanese_on_wayland(app))
    session = opencode.create_session(tag)
    opencode.converse(session, "Earlier [[words 2]]")
    app.open(opencode, session)
    app.wait_for_conversation("w0 w1")
    return session


def write(app, text):
    """With a hand’s pause after it: Anthy loses a word that is confirmed before it was shown."""
    app.desktop.xdotool("type", "--delay", 100, text)
    time.sleep(1)


def get_editable(field):
    return next(node for node in field.walk() if node.implements("EditableText"))


def wait_for_field(app, field, text):
    app.wait(lambda: get_editable(field).text == text, f"“{text}” in the field")


def wait_for_anthy(app, field):
    """IBus sets a field up some time after it gets the focus."""
    def answers():
        write(app, "a a")
        with contextlib.suppress(TimeoutError):
            return wait_for(lambda: get_editable(field).text, "a word", 5)

    app.wait(answers, "the input method")
    app.keys("Escape")
    get_editable(field).set_text("")


def test_composing_a_message(app, opencode, japanese):
    wait_for_anthy(app, app.find("Message"))
    write(app, "nihongo ")
    app.keys("Return")
    wait_for_field(app, app.find("Message"), "日本語")

    # Up walks through the candidates, Escape gives up, and Ctrl+M confirms.
    write(app, "kanji ")
    app.keys("Up", "Down", "Escape", "Escape")
    write(app, "de")
    app.keys("Tab", "Escape", "Escape")
    write(app, "desu")
    app.keys("ctrl+m")
    wait_for_field(app, app.find("Message"), "日本語です")
    assert app.find("Message").has_state("focused") and "日本語" not in app.conversation()

    app.keys("Return")
    app.wait_for_conversation("日本語です")
    wait_for_field(app, app.find("Message"), "")


def has_focus(field):
    return any(node.has_state("focused") for node in field.walk())


def reach(app, field, key):
    app.wait(lambda: has_focus(field) or app.keys(key), "the field’s turn")


def compose(app, field):
    """None of the keys may leave the field, or act on it."""
    app.wait(lambda: has_focus(field), "the focus")
    wait_for_anthy(app, field)
    write(app, "kanji ")
    app.keys("Up", "Down", "Escape", "Escape")
    write(app, "nihongo ")
    app.keys("Return")
    wait_for_field(app, field, "日本語")
    assert has_focus(field)


def test_composing_in_other_fields(app, opencode, japanese, tag):
    app.keys("ctrl+f")
    compose(app, app.find("Find in conversation"))
    app.keys("Escape")

    app.send("[[ask Colour? | Red | Blue]][[words 3]]")
    conversation = app.find("Conversation")
    app.find("Another answer", within=conversation)
    app.keys("shift+Tab")
    reach(app, app.find("Another answer", within=conversation), "Tab")
    compose(app, app.find("Another answer", within=conversation))
    assert opencode.asks(japanese)
    app.keys("Return")
    app.wait_for_conversation("w0 w1 w2")

    (opencode.folder / f"{tag}.txt").write_text("changed\n")
    app.keys("ctrl+d")
    reach(app, app.find("Changed Lines"), "Tab")
    app.keys("Down", "Down", "c")
    compose(app, app.find("Comment for the Agent"))
