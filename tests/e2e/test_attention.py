# SPDX-License-Identifier: GPL-3.0-or-later
"""Sessions that are not in view: “Needs You”, unread marks and real notifications."""

import pytest
from gi.repository import GLib

from support import wait_for
from support.app import APP_ID
from support.matrix import full_only

WAITING = "The agent is waiting for you"
ENDED = "The turn has ended"


@pytest.fixture
def notifications(desktop):
    return desktop.notifications


def needy(app):
    return app.wait(lambda: [[row.name for row in view.children]
                             if (view := app.look_for("Needs You")) else []], "the list")[0]


def wait_for_mark(app, title, mark):
    app.wait(lambda: dict(app.sessions()).get(title) == mark, f"the mark “{mark}”")


def test_a_request_is_notified_once_and_withdrawn_when_answered_elsewhere(
        app, server, proxy, notifications, tag):
    title = f"<b>{tag}</b> &amp;"
    other, gate = server.create_session(title), server.model.gate()
    app.open(server, url=proxy.url)
    server.prompt(other, f"[[run true && touch {tag}]]{gate}")
    app.wait(lambda: title in needy(app), "the session that needs us")
    wait_for(lambda: notifications.bodies(title), "a notification")
    wait_for_mark(app, title, "Needs you\nUnread")

    proxy.go_down()
    app.wait(lambda: title not in needy(app), "stale knowledge to go")
    proxy.come_up()
    app.wait(lambda: title in needy(app), "the session again")
    n_open = notifications.n_open

    server.approve(other, server.wait_for_ask(other))
    app.wait(lambda: title not in needy(app) and notifications.n_open == n_open - 1,
             "the withdrawal")
    assert notifications.bodies(title) == [WAITING]

    notifications.close_all()
    gate.open()
    wait_for(lambda: notifications.bodies(title) == [WAITING, ENDED], "another notification")
    wait_for_mark(app, title, "Unread")
    notifications.click()
    app.wait_for_conversation("Done.")
    wait_for_mark(app, title, "")


def test_a_notification_allows_only_the_command_that_it_shows(app, server, notifications, tag):
    def allow(target):
        app.desktop.call(APP_ID, "org.freedesktop.Application", "ActivateAction",
                         GLib.Variant("(sava{sv})", ("allow", [target], {})))

    def wait_for_offer(name):
        words = f"Run “touch {name}” in {server.folder.name}?"
        wait_for(lambda: words in notifications.bodies(tag), "the offer")
        return notifications.last_offer()

    mine, other, gate = server.create_session(), server.create_session(tag), server.model.gate()
    app.open(server, mine)
    server.prompt(other, f"[[run touch {tag}]]{gate}[[run touch {tag}2]]")
    if server.kind == "t3":
        # It may cut a command short, which only the card can say.
        wait_for(lambda: notifications.bodies(tag) == [WAITING], "a notification with no offer")
        server.abort(other)
        return

    allow(first := wait_for_offer(tag))
    wait_for((server.folder / tag).exists, "the command")
    wait_for_mark(app, tag, "Working\nUnread")

    gate.open()
    second = wait_for_offer(f"{tag}2")
    for stale in (first, second):
        allow(stale)
        app.find("Allow Once", within=app.find("Conversation"))
        app.quit()
        app.open(server, mine)
    assert server.asks(other) and not (server.folder / f"{tag}2").exists()
    server.abort(other)


def test_a_failure_needs_you_until_it_is_seen_even_after_a_relaunch(app, server, tag):
    other, gate = server.create_session(tag), server.model.gate()
    app.open(server)
    server.prompt(other, f"{gate}[[read timer.py]][[fail 400]]")
    app.wait(lambda: "Working" in dict(app.sessions()).get(tag, ""), "the turn to be seen")
    gate.open()
    app.wait(lambda: tag in needy(app), "the failure")
    app.quit()

    app.open(server)
    app.click(app.find(tag, within=app.find("Needs You")))
    app.find("Copy Error", within=app.find("Conversation"))
    app.wait(lambda: tag not in needy(app), "the failure to be seen")


def test_it_can_run_on_with_the_window_closed(app, opencode, notifications, tag):
    session, gate = opencode.create_session(tag), opencode.model.gate()
    app.open(opencode, session)
    app.keys("ctrl+comma")
    app.find("Run in Background")
    app.wait_for_window()
    app.keys("alt+b")
    app.close_dialog()

    app.send(f"[[words 2]]{gate}[[words 2]]")
    app.wait_for_conversation("w1")
    app.keys("ctrl+w")
    app.wait(lambda: not app.windows, "the window to close")
    notifications.close_all()
    gate.open()
    wait_for(lambda: notifications.bodies(tag) == [ENDED], "a notification")
    notifications.click()
    app.wait_for_window()
    app.wait_for_conversation("w2 w3")
    app.keys("ctrl+q")
    app.wait_for_exit()


@full_only
def test_an_approval_gets_through_twelve_streams_on_two_servers(app, opencode, qwen, tag):
    busy = [(server, server.create_session()) for server in (opencode, qwen) for _ in range(6)]
    asking = qwen.create_session(tag)
    app.open(qwen)
    app.run("--server", opencode.url, "--session", busy[0][1], secret=opencode.secret)
    try:
        for server, session in busy:
            server.prompt(session, "[[words 6000 100]]")
        app.wait_for_conversation("w5")
        qwen.prompt(asking, f"[[run touch {tag}]]")
        app.type("Typed while they all stream")
        app.wait(lambda: app.find("Message").text == "Typed while they all stream", "the typing")

        app.click(app.find(tag, within=app.find("Needs You")))
        app.press_in("Conversation", "Allow Once")
        wait_for((qwen.folder / tag).exists, "the command")
    finally:
        for server, session in busy:
            server.abort(session)
