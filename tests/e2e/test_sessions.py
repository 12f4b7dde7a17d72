# SPDX-License-Identifier: GPL-3.0-or-later
"""Pinning, archiving, deleting, forking and reverting, and a second window."""

import pytest

from support import wait_for
from support.steps import from_last_message


@pytest.fixture
def session(app, server, tag):
    """Open, with one turn."""
    session = server.create_session(tag)
    server.converse(session, "[[words 2]]")
    app.open(server, session)
    app.wait_for_conversation("w1")
    return session


def from_menu(app, item):
    app.click(app.find("Session Menu"))
    app.choose(item)


def names(app):
    return [name for name, _ in app.sessions()]


def test_a_session_is_pinned_archived_brought_back_and_deleted(app, server, session, tag):
    app.click(app.find(tag, within=app.find("Sessions")), button=3)
    app.choose("Pin")
    app.wait(lambda: names(app)[1:3] == ["Pinned", tag], "the pinned session")
    app.quit()
    app.open(server, session)
    assert names(app)[1:3] == ["Pinned", tag]

    from_menu(app, "Archive")
    app.wait_for_text("No Session Selected")
    app.wait(lambda: tag not in names(app), "its row to go")
    wait_for(lambda: server.is_archived(session), "the server to archive it")
    app.press("Undo")
    app.click(app.find(tag, within=app.find("Sessions")))
    app.send("[[say Back]]")
    app.wait(lambda: app.conversation().count("Back") == 2, "a reply")
    app.wait_until_idle()

    app.fill("Message", "A draft")
    from_menu(app, "Delete…")
    app.press("Delete")
    app.wait_for_text("has been deleted")
    assert session not in server.sessions()
    app.quit()
    app.open(server)
    assert tag not in names(app)


def test_a_session_that_is_deleted_elsewhere_keeps_its_draft(app, server, session, tag):
    app.fill("Message", "A draft")
    server.delete_session(session)
    app.wait_for_text("no longer has this session")
    app.quit()

    app.open(server, session)
    app.wait(lambda: app.find("Message").text == "A draft", "the draft")
    assert dict(app.sessions())[tag] == "No longer on the server"
    from_menu(app, "Delete…")
    app.press("Delete")
    app.wait(lambda: tag not in names(app), "the session to go")


@pytest.mark.parametrize("server", ["opencode", "opencode2", "qwen"], indirect=True)
def test_a_turn_is_forked_from_and_then_reverted_with_its_files(app, server, session, tag):
    prompt = f"[[write {tag}.txt | text]][[say Written]]"
    app.send(prompt)
    app.press_in("Conversation", "Allow Once")
    app.wait(lambda: app.conversation().count("Written") == 2, "the reply")
    app.wait_until_idle()
    before = set(server.sessions())

    from_last_message(app, "Fork from Here")
    app.wait(lambda: app.find("Message").text == prompt, "the prompt, in the fork")
    assert "Written" not in app.wait_for_conversation("w1")
    assert len(set(server.sessions()) - before) == 1

    app.run("--server", server.url, "--session", session, secret=server.secret)
    app.wait_for_conversation("Written")
    assert (server.folder / f"{tag}.txt").exists()
    server.wait_for_checkpoint(session)
    from_last_message(app, "Revert to Here…")
    app.press("Revert")
    app.wait(lambda: app.find("Message").text == prompt, "the prompt")
    assert not (server.folder / f"{tag}.txt").exists()
    assert "Written" not in app.conversation()

    app.wait_for_window()
    app.send("[[say Instead]]")
    app.wait(lambda: app.conversation().count("Instead") == 2, "the reply")
    app.quit()
    app.open(server, session)
    assert "Written" not in app.wait_for_conversation("Instead")


def test_a_session_in_a_second_window_is_the_same_one(app, server, session):
    from_menu(app, "Open in New Window")
    app.wait(lambda: len(app.windows) == 2, "the second window")
    app.wait_for_window()
    app.send("[[say Twice]]")
    app.wait(lambda: [window.read().count("Twice") for window in app.windows] == [2, 2],
             "the reply in both")

    app.keys("ctrl+w")
    app.wait(lambda: len(app.windows) == 1, "the second window to close")
    assert app.find("Message").text == ""
