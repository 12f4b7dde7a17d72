# SPDX-License-Identifier: GPL-3.0-or-later
"""The window for somebody who sees little of it, or uses no pointer."""

import re

import pytest
from gi.repository import Gio, GLib

from support.accessible import Vanished
from support.app import BUTTONS, CHECK_BOXES
from support.faults import PROMPT, REFUSAL
from support.matrix import full_only
from support.server_row import choose

MENU_ITEMS = ("menu item", "check menu item", "radio menu item")
CONTROLS = (*BUTTONS, *CHECK_BOXES, *MENU_ITEMS, "combo box", "entry", "link", "list box",
            "password text", "radio button", "spin button", "switch", "text", "text box")
MAX_TAB_STOPS = 60


def is_garbled(name):
    """Said twice, or with the underscore of a mnemonic. What it quotes is the user's own."""
    return "_" in re.sub("“.*”", "", name) or re.fullmatch(r"(\D+) \1", name)


def find_misnamed(tree, node, in_control=False):
    """What is a part of a named control, such as an entry's text, is spoken as that control."""
    role, name, children = tree[node]
    is_control = role in CONTROLS
    # GTK 4.8 falls back on the name of the type.
    is_named = name.strip() and not name.startswith(("Gtk", "Adw", "Ags"))
    if is_control and not is_named and (not in_control or role in MENU_ITEMS):
        yield node.parent.dump()
    elif is_control and is_garbled(name):
        yield f"{role} {name!r}"
    for child in children:
        yield from find_misnamed(tree, child, in_control or is_control and role != "list box")


def assert_named(app):
    def survey():
        front = app.front()
        tree = front.survey()
        return (list(find_misnamed(tree, front)),
                [node for node, (role, *_) in tree.items() if role in CONTROLS])

    misnamed, controls = app.wait(survey, "the window to hold still")
    assert controls
    assert not misnamed, "\n\n".join(misnamed)


def assert_menu_named(app, open_it):
    open_it()
    app.wait(lambda: app.front().find_roles(MENU_ITEMS), "a menu")
    assert_named(app)
    app.keys("Escape")
    app.wait(lambda: not app.front().find_roles(MENU_ITEMS), "the menu to close")


def open_menu(app, name, within=None):
    app.find(name, BUTTONS, within).children[0].activate()


def open_server_menu(app):
    app.find("Sessions").children[0].find_roles(BUTTONS)[-1].activate()


def visit(app, open_it, text):
    app.wait_for_window()
    open_it()
    app.wait_for_text(text)
    assert_named(app)
    app.close_dialog()


def get_focus(app):
    return app.wait(lambda: [node for node in app.front().walk() if node.has_state("focused")],
                    "the focus")[-1]


def test_the_first_pages_and_dialogs_name_every_control(app):
    app.launch()
    assert_named(app)
    assert_menu_named(app, lambda: app.keys("F10"))
    visit(app, lambda: (app.press("Connect to a Server"), app.press("Add Header")), "Header Name")
    visit(app, lambda: app.press("Agent on This Computer"), "Folder")
    visit(app, lambda: (app.press("Agent on This Computer"), app.press("Add Agent…")), "Command")
    visit(app, lambda: app.keys("ctrl+comma"), "Retries")
    visit(app, lambda: app.keys("ctrl+question"), "Close Window")
    # Before that, libadwaita leaves some of this window’s own controls unnamed.
    if app.toolkit_version >= (4, 12):
        visit(app, lambda: app.keys("F10", "a"), "Contributors")

    app.run("--server", "ftp://127.0.0.1")
    app.wait_for_text("Can’t Connect")
    assert_named(app)


@full_only
def test_the_dialogs_of_a_machine_name_every_control(machine, app):
    machine.admit(app, knows_host=False, has_key=False)
    machine.set_password("secret")
    app.launch()
    app.press("Add a Machine")
    for button in (machine.name, "Trust", "Sign In", "Copy", "Select a Folder", "Select"):
        app.find(button, BUTTONS)
        assert_named(app)
        if button == "Sign In":
            app.wait_for_window()
            app.enter("secret")
        else:
            app.press(button)
    app.find("Start")
    app.close_dialog()
    assert_named(app)
    assert_menu_named(app, lambda: open_server_menu(app))
    visit(app, lambda: choose(app, machine.name, "Remove Machine…", key="m"), "Only Forget")


def test_a_session_and_its_dialogs_name_every_control(app, own_opencode, proxy_to, tag):
    proxy = proxy_to(own_opencode)
    app.open(own_opencode, own_opencode.create_session(tag), proxy.url)
    assert_named(app)

    app.send("[[words 1]]")
    app.find("Copy Reply", within=app.find("Conversation"))
    assert "GtkImage" not in [label.name for label in app.find("Execution Details").labels]
    assert_menu_named(app, lambda: open_menu(app, "Message Menu", app.find("Conversation")))
    app.send(f"[[markdown]][[write {tag} | text]][[ask Colour? | Red | Blue]][[fail 400]]")
    app.wait_for_conversation("Make this change?")
    assert_named(app)
    app.press_in("Conversation", "Allow Once")
    app.wait_for_conversation("Submit")
    assert_named(app)
    app.press_in("Conversation", "Blue")
    app.press_in("Conversation", "Submit")
    app.find("Copy Error", within=app.find("Conversation"))

    assert_menu_named(app, lambda: open_menu(app, "Session Menu"))
    assert_menu_named(app, lambda: open_server_menu(app))
    assert_menu_named(app, lambda: app.click(app.find("Message"), button=3))
    visit(app, lambda: (open_menu(app, "Session Menu"), app.choose("Delete…")), "Delete")
    for item in ("Edit…", "Remove…"):
        visit(app, lambda: (open_server_menu(app),
                            app.choose(item, app.find("Sessions"))), "Cancel")

    app.keys("ctrl+i")
    app.find("Timeline")
    assert_named(app)
    app.press("Close Details")
    app.keys("ctrl+d")
    app.find("Changed Lines")
    assert_named(app)
    app.press("Close Changes")
    app.keys("ctrl+f")
    app.find("Next Match")
    assert_named(app)
    app.press("Stop Finding")
    visit(app, lambda: app.keys("F2"), "Rename Session")
    visit(app, lambda: app.keys("ctrl+k"), tag)
    visit(app, lambda: app.keys("ctrl+shift+f"), "Search All History")
    visit(app, lambda: app.keys("ctrl+t"), "Select Text")

    proxy.answer_with(REFUSAL, PROMPT)
    app.send("Refused")
    app.wait_for_conversation("Discard")
    visit(app, lambda: app.keys("ctrl+shift+n"), str(own_opencode.folder))

    proxy.go_down()
    app.wait_for_text("Reconnecting")
    assert_named(app)
    visit(app, lambda: (app.press("Connection Details"), app.press("Check Connection")),
          "Failed at")


def test_a_workflow_and_the_options_name_every_control(app, stigmer):
    app.open(stigmer)
    app.click(app.find("Options"))
    app.find("Agent Instance")
    assert_named(app)
    app.keys("Escape")

    app.run("--server", stigmer.url, "--session", stigmer.play_workflow("Release"))
    app.find("Publish", within=app.find("Timeline"))
    assert_named(app)


def test_the_inbox_names_every_control(app, own_opencode, tag):
    app.open(own_opencode, own_opencode.create_session(tag))
    app.send(f"[[run touch {tag}]]")
    app.wait_for_conversation("Allow Once")
    app.keys("ctrl+shift+j")
    app.wait_until_gone("Message")
    assert_named(app)


def test_coloured_code_can_be_asked_about(app, opencode, tag):
    session = opencode.create_session(tag)
    opencode.converse(session, "[[markdown]]")
    app.open(opencode, session)
    code = app.find("Diff", ["text", "text box"], within=app.find("Conversation"))

    app.wait(lambda: "fg-color" in code.get_attributes(2), "its colours")


def test_a_whole_turn_by_keys_alone(app, server, tag):
    app.launch()
    app.keys("F10", "c")
    app.find("Address")
    app.wait_for_window()
    app.type(f"{server.url}\t{server.secret}")
    app.keys("Return")
    app.wait(lambda: app.find("Message").has_state("focused"), "the composer")
    app.wait_for_window()

    app.type(f"[[run touch {tag}]][[words 2]]")
    app.keys("Return")
    app.wait_for_conversation("Allow Once")
    app.keys("shift+Tab")
    app.wait(lambda: get_focus(app).name == "Allow Once", "the focus to reach the approval")
    # A card takes no key in its first moments.
    app.wait(lambda: app.keys("Return") or get_focus(app).name == "Message", "the answer")

    app.wait_for_conversation("w0 w1")
    assert (server.folder / tag).exists()
    assert get_focus(app).name == "Message"


@pytest.mark.parametrize("key", ["Tab", pytest.param("shift+Tab", marks=full_only)])
def test_the_focus_goes_round_the_window_and_is_never_trapped(app, opencode, tag, key):
    session = opencode.create_session(tag)
    opencode.converse(session, "[[markdown]]")
    app.open(opencode, session)
    app.find("Copy Reply", within=app.find("Conversation"))

    stops = []
    while len(stops) < MAX_TAB_STOPS and "Message" not in stops:
        app.keys(key)
        try:
            stops.append(get_focus(app).name)
        except Vanished:
            stops.append(None)
    assert {"Message", "Copy Reply", "Toggle Sidebar", "New Session"} <= set(stops), "\n".join(
        map(str, stops))


def test_a_request_a_reply_and_an_outage_are_announced_once(app, opencode, proxy_to, tag):
    def count_heard():
        while GLib.MainContext.default().iteration(False):
            pass
        return len(heard)

    def wait_for_count(count):
        app.wait(lambda: count_heard() >= count, "an announcement")

    proxy = proxy_to(opencode)
    app.open(opencode, opencode.create_session(tag), proxy.url)
    if app.toolkit_version < (4, 14):
        pytest.skip("GTK has announcements from 4.14 on; build-aux/check --newest tests them")

    heard = []
    app.desktop.bus.signal_subscribe(
        app.front().owner, "org.a11y.atspi.Event.Object", "Announcement", None, None,
        Gio.DBusSignalFlags.NONE, lambda *signal: heard.append(signal[-1][3]))
    app.send(f"[[words 20 20]][[run touch {tag}]][[words 2 20]]")
    app.press_in("Conversation", "Allow Once")
    wait_for_count(2)
    proxy.go_down()
    wait_for_count(3)
    proxy.come_up()
    wait_for_count(4)

    assert [" ".join(message.split()) for message in heard] == [
        f"Run this command? touch {tag}", "The agent has finished w20 w21", "Reconnecting…",
        "Connected"]
