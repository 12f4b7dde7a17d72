# SPDX-License-Identifier: GPL-3.0-or-later
"""Keys that an input method uses while it composes are not the app's."""

import pytest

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


def wait_for_field(app, name, text):
    def read():
        return next(node.text for node in app.find(name).walk() if node.implements("EditableText"))

    app.wait(lambda: read() == text, f"“{text}” in “{name}”")


def test_composing_a_message(app, opencode, japanese):
    app.type("nihongo ")
    app.screenshot("/tmp/wt/composer/ime.png")
    app.keys("Return")
    wait_for_field(app, "Message", "日本語")

    # Up walks through the candidates, Escape gives up, and Ctrl+M confirms.
    app.type("kanji ")
    app.keys("Up", "Down", "Escape", "Escape")
    app.type("de")
    app.keys("Tab", "Escape", "Escape")
    app.type("desu")
    app.keys("ctrl+m")
    wait_for_field(app, "Message", "日本語です")
    assert app.find("Message").has_state("focused") and "日本語" not in app.conversation()

    app.keys("Return")
    app.wait_for_conversation("日本語です")
    wait_for_field(app, "Message", "")


def compose(app, name):
    """None of the keys may close the field, or act on it."""
    app.wait(lambda: any(node.has_state("focused") for node in app.find(name).walk()), "the focus")
    app.type("kanji ")
    app.keys("Up", "Down", "Escape", "Escape")
    app.type("nihongo ")
    app.keys("Return")
    wait_for_field(app, name, "日本語")


def test_composing_in_other_fields(app, opencode, japanese):
    app.keys("ctrl+f")
    compose(app, "Find in conversation")
    app.keys("Escape")

    app.send("[[edit timer.py | import | import ]][[run true]][[words 3]]")
    app.find("Allow Once", within=app.find("Conversation"))
    app.screenshot("/tmp/wt/composer/ime2.png")
    print(app.front().dump())
