# SPDX-License-Identifier: GPL-3.0-or-later
"""What a user does with a server's row in the sidebar."""

from .app import CHECK_BOXES


def choose(app, name, item, key=None):
    """From the menu of a server's row, by its mnemonic."""
    app.wait_for_window()
    app.find(f"Menu of “{name}”", within=app.find("Sessions")).children[0].activate()
    app.wait(lambda: app.find("Sessions").find_roles(["menu item"]), "the menu")
    app.keys(key or item[0].lower())


def remove(app, name, erase=False):
    choose(app, name, "Remove…")
    app.wait_for_text("Erase its history")
    if erase:
        [box] = app.front().find_roles(CHECK_BOXES)
        app.wait_for_window()
        app.keys("alt+e")
        app.wait(lambda: box.has_state("checked"), "the check mark")
    app.press("Remove")
    app.wait_for_text("Welcome")


def wait_for_state(app, name, state):
    app.wait(lambda: (name, state) in app.sessions(), f"“{name}” to be “{state}”")
