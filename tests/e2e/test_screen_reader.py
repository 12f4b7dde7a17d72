# SPDX-License-Identifier: GPL-3.0-or-later
"""A turn as Orca speaks it."""

import re

import pytest

from support.app import NEW_GTK
from support.matrix import full_only
from support.orca import Orca


@pytest.fixture
def orca(app, opencode, tag, tmp_path):
    app.open(opencode, opencode.create_session(tag))
    if app.toolkit_version >= NEW_GTK:
        pytest.skip("Debian 12’s Orca reads lines with GetTextAtOffset, which this GTK refuses")
    with Orca(app.desktop, tmp_path / "orca") as started:
        started.hear(f"{tag} frame")
        yield started
    print("\n".join(started.speech))

    # GTK 4.8 says this whenever Orca asks where something is.
    app.quit()
    app.log.write_text(re.sub(r".*Screen coordinates not supported.*", "", app.output))


@full_only
def test_an_approval_a_reply_and_output_are_read_and_answered_by_keys(app, orca):
    def press(key, *speech):
        app.keys(key)
        for words in speech:
            orca.hear(words)

    app.find("Message").set_text(
        r"[[run echo leaves; echo water]][[say The tea is ready.\n\nIt steeped for a minute.]]")
    app.keys("Return")
    app.wait_for_conversation("Allow Once")

    press("shift+Tab", "Run this command?", "Allow Once push button", "echo leaves; echo water")
    press("Tab", "Always Allow push button", "this very command, in this session")
    press("shift+Tab", "Allow Once push button")
    # A card takes no key in its first moments.
    app.wait(lambda: press("Return") or orca.has_said("Message text"), "the answer to be taken")
    app.find("Copy Reply", within=app.find("Conversation"))

    press("F7", "The tea is ready.")
    press("Down", "It steeped for a minute.")
    press("Escape", "Message text")

    press("shift+Tab", "Execution Details push button")
    press("shift+Tab", "Copy Reply push button")
    press("shift+Tab", "Run echo leaves; echo water collapsed")
    press("Return", "expanded")
    press("Tab", "Copy push button")
    press("Tab", "Command read only text", "echo leaves; echo water")
    press("Tab", "Copy push button")
    press("Tab", "Output read only text", "leaves")
    press("Down", "water")

    assert not [words for words in orca.speech if re.search(r"\b(Gtk|Adw|Ags)[A-Z]", words)]
