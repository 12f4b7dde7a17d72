# SPDX-License-Identifier: GPL-3.0-or-later
"""The program's options, its window and its sidebar."""

import re
import signal
import sqlite3

import pytest
from gi.repository import GLib

from support import programs, server_row, wait_for
from support.app import APP_ID
from support.desktop import Desktop
from support.matrix import full_only


def get_selected(app):
    return [row.name for row in app.find("Sessions").children if row.has_state("selected")]


def find_row(app, name):
    return app.find(name, within=app.find("Sessions"))


def list_folder(app, folder):
    """The names of the rows from its first session on."""
    rows = app.sessions()
    return [name for name, _ in rows[rows.index((folder.name, str(folder))) + 1:]]


def wait_for_selected(app, name):
    app.wait(lambda: get_selected(app) == [name], f"“{name}” to be selected")


def test_version_and_help(app):
    assert re.fullmatch(r"agent-shell \d+\.\d+\.\d+\n", app.run("--version").stdout)
    usage = app.run("--help").stdout
    assert all(word in usage for word in ("--server", "--session", "--demo", "AGENT_SHELL_TOKEN"))


@pytest.mark.parametrize("options, message", [
    (["--nonsense"], "Unknown option"),
    (["--server"], "Missing argument"),
    (["--server", ""], "needs the address"),
    (["--session", ""], "needs the ID"),
    (["--demo", "--session", "a"], "cannot be used with"),
    (["stray"], "Unexpected argument"),
])
def test_a_bad_option_is_named(app, options, message):
    result = app.run(*options)
    assert result.returncode != 0
    assert message in result.stderr


def test_the_size_is_kept(app):
    app.launch()
    first = app.size
    app.resize(500, 600)
    size = app.wait(lambda: app.size != first and app.size, "the new size")
    app.quit(signal.SIGINT)

    app.launch()
    app.wait(lambda: app.size == size, "the same size")


def test_a_database_that_cannot_be_used_is_left_alone_and_named(app):
    app.launch()
    app.quit()
    [path] = app.data.glob("*.db")
    database = sqlite3.connect(path)
    database.execute("PRAGMA user_version = 9999")
    database.close()
    before = path.read_bytes()

    app.launch()
    app.wait_for_text("newer Agent Shell")
    app.quit()
    assert path.read_bytes() == before


def test_sessions_are_sorted_and_can_be_stepped_through(app, opencode, tag):
    titles = [f"<b>{tag}</b> & {number}" for number in range(3)]
    sessions = [opencode.create_session(title) for title in titles]
    app.open(opencode, sessions[1])
    app.wait(lambda: list_folder(app, opencode.folder)[:3] == titles[::-1], "newest first")
    wait_for_selected(app, titles[1])

    app.keys("ctrl+Next")
    app.wait_for_text(titles[0])
    opencode.converse(sessions[1], "[[words 2]]")
    app.wait(lambda: list_folder(app, opencode.folder)[0] == titles[1], "the session to move up")
    assert get_selected(app) == [titles[0]]

    app.click(find_row(app, titles[1]))
    app.wait_for_conversation("w0 w1")


def test_a_folder_folds_its_sessions_away(app, opencode, tag):
    app.open(opencode, opencode.create_session(tag))

    app.click(find_row(app, opencode.folder.name))
    app.wait(lambda: tag not in dict(app.sessions()), "the folder to fold")
    app.keys("Return")
    wait_for_selected(app, tag)


def test_a_narrow_window_folds_the_sidebar_away(app, opencode, tag):
    opencode.create_session(tag)
    app.open(opencode)
    app.resize(360, 640)
    app.wait(lambda: app.size[0] <= 360 and app.find("Message").extents[0] < 60, "the fold")

    app.keys("F9")
    app.wait(lambda: app.find("Toggle Sidebar").has_state("pressed"), "the sidebar")
    app.click(find_row(app, tag))
    app.wait_for_text(tag)
    assert not app.find("Toggle Sidebar").has_state("pressed")
    assert app.find("Message").has_state("focused")


def test_typing_goes_on_when_the_sidebar_folds_and_unfolds(app, opencode, tag):
    def type_at(width, letter):
        app.resize(width, 640)
        app.wait(lambda: app.find("Toggle Sidebar").has_state("pressed") == (width > 700)
                 and app.find("Message").has_state("focused"), "the composer to keep the focus")
        app.keys(letter)

    app.open(opencode, opencode.create_session(tag))
    type_at(360, "a")
    type_at(1000, "b")
    app.wait(lambda: app.find("Message").text == "ab", "both letters")


def test_a_new_session_is_one_click_away(app, server, tag):
    session = server.create_session(tag)
    known = {session, *server.sessions()}
    app.open(server, session)

    app.press("New Session")
    wait_for_selected(app, "New Session")
    app.send("[[words 2]]")
    app.wait_for_conversation("w0 w1")
    assert len(set(server.sessions()) - known) == 1


def test_a_new_session_can_be_in_any_folder(app, opencode, tmp_path):
    folder = tmp_path.resolve() / "a <b> & c"
    folder.mkdir()
    app.open(opencode)
    app.keys("ctrl+shift+n")
    app.wait_for_text(str(opencode.folder))

    app.fill("Path of Another Folder", str(tmp_path / "nowhere"))
    app.press("Create")
    app.wait(lambda: app.text().count("nowhere") > 1, "the error")

    app.fill("Path of Another Folder", str(folder))
    app.press("Create")
    app.send("[[run touch here]]")
    app.press_in("Conversation", "Allow Once")
    app.wait((folder / "here").exists, "the command to run there")
    assert (folder.name, str(folder)) in app.sessions()


@full_only
def test_the_window_moves_on_from_a_deleted_session(app, own_opencode, tag):
    # On the shared server, the end of the list is too far down to have rows.
    session = own_opencode.create_session(tag)
    own_opencode.converse(session, "[[words 2]]")
    app.open(own_opencode, session)
    app.wait_for_conversation("w0 w1")

    own_opencode.request("DELETE", f"/session/{session}")
    app.wait_for_text("no longer has this session")
    assert (tag, "No longer on the server") in app.sessions()

    app.press("New Session")
    app.wait_for_text("Start Working")
    names = [name for name, _ in app.sessions()]
    assert names[names.index("No Longer on the Server") + 1] == tag


def test_a_server_is_removed_after_asking(app, opencode):
    app.open(opencode)
    server_row.remove(app, app.sessions()[0][0])
    app.quit()

    app.launch()
    app.wait_for_text("Welcome")


def test_the_bus_starts_it(start_service, tmp_path):
    def call(method, signature, *arguments):
        desktop.call(APP_ID, "org.freedesktop.Application", method,
                     GLib.Variant(signature, arguments))

    services = programs.app().parents[1] / "share/dbus-1/services"
    desktop = start_service(lambda: Desktop(tmp_path, services))
    desktop.export({**desktop.environment, "GSK_RENDERER": "cairo", "GSETTINGS_BACKEND": "memory"})

    call("Activate", "(a{sv})", {})
    root = wait_for(lambda: desktop.find_application(desktop.get_process(APP_ID)), "the app")
    wait_for(lambda: "Welcome" in root.read(), "the window")
    call("ActivateAction", "(sava{sv})", "quit", [], {})
    wait_for(lambda: not desktop.has_name(APP_ID), "the app to end")


@pytest.mark.parametrize("language, welcome", [("de", "Willkommen"), ("zh_CN", "欢迎")])
def test_it_is_translated(app, language, welcome):
    app.environment["LANGUAGE"] = language
    app.launch()
    app.wait_for_text(welcome)
