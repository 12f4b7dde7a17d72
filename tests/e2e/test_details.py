# SPDX-License-Identifier: GPL-3.0-or-later
"""Connection details, the check, the report, and the preferences for reconnecting."""

import json

from support import faults
from support.window_scene import ALERTS


def open_session(app, server, url=None):
    session = server.create_session()
    server.converse(session, "[[words 2]]")
    app.open(server, session, url)
    app.wait_for_conversation("w0 w1")
    return session


def open_details_from_menu(app):
    app.keys("F10", "e")
    app.find("Copy Report")


def check(app, outcome):
    app.press("Check Connection")
    app.wait_for_text(outcome)


def verdicts(app):
    return [row.description.partition("\n")[0] for row in app.find("Steps").children]


def test_an_outage_is_listed_with_its_cause_and_what_was_caught_up(app, server, proxy, tag):
    session = open_session(app, server, proxy.url)
    proxy.go_down()
    app.send(f"[[words 1]] {tag}")
    server.converse(session, "[[words 3]]")

    app.press("Connection Details")
    app.wait_for_text("so far")
    app.wait_for_text(f"The connection to 127.0.0.1:{proxy.port} was lost")

    proxy.come_up()
    app.wait_for_text("Caught up: 1 new turn, 9 characters of reply, 1 message sent")
    app.wait_for_text("Connected")
    assert app.text().count("was lost") == 1


def test_the_check_passes_and_leaves_a_running_turn_alone(app, server, model):
    gate = model.gate()
    open_session(app, server)
    app.send(f"[[words 3]] {gate} [[words 2]]")
    app.wait_for_conversation("w2")

    open_details_from_menu(app)
    check(app, "Everything works")
    assert verdicts(app) == ["Skipped", "Passed", "Skipped", *["Passed"] * 3]
    app.wait_for_text("None since Agent Shell started")
    app.close_dialog()

    gate.open()
    app.wait_for_conversation("w0 w1 w2 w3 w4")


def test_the_check_names_the_step_that_fails(app, server, proxy):
    open_session(app, server, proxy.url)
    open_details_from_menu(app)
    app.wait_for_window()

    proxy.buffer_streams()
    # Or the check would use the WebSocket that is open, and works.
    if server.kind == "t3":
        proxy.cut_streams()
    check(app, "Failed at “Live Updates”")
    app.wait_for_text("buffering")

    proxy.answer_with(faults.SIGN_IN_PAGE)
    check(app, "Failed at “Agent Protocol”")
    assert verdicts(app)[3:] == ["Not tested", "Failed", "Not tested"]

    proxy.go_down()
    check(app, "Failed at “Connection (TCP)”")
    app.wait_for_text("listens on this port")


def test_the_check_names_a_wrong_secret(app, server):
    open_session(app, server)
    app.quit()
    app.launch("--server", server.url, secret="wrong")

    app.press("Connection Details")
    check(app, "Failed at “Sign-In”")
    app.wait_for_text("Sign in again with")


def test_the_check_uses_the_system_proxy_and_names_an_unknown_name(app, server, proxy):
    # Only the proxy knows this name. Without it, the tests' namespace has no name server to ask.
    app.environment["http_proxy"] = proxy.url
    address = "http://agent.invalid"
    session = server.create_session()
    server.converse(session, "[[words 2]]")
    app.launch("--server", address, "--session", session, secret=server.secret)
    app.press("Connect Anyway")
    app.wait_for_conversation("w0 w1")
    app.wait_for_window()

    open_details_from_menu(app)
    check(app, "Everything works")
    app.wait_for_text("through the network proxy")

    app.quit()
    del app.environment["http_proxy"]
    app.launch()
    app.press("Connection Details")
    check(app, "Failed at “Name Lookup”")
    assert verdicts(app) == ["Failed", *["Not tested"] * 5]


def test_the_report_holds_no_secret_and_no_conversation(app, server, proxy, tag):
    session = server.create_session(title=f"Title {tag}")
    server.converse(session, f"{tag} [[words 2]]")
    app.open(server, session, proxy.url)
    app.wait_for_conversation("w0 w1")

    body = json.dumps({"message": f"Cannot load {tag}"})
    proxy.answer_with(faults.make_page("500 Internal Server Error", "application/json", body))
    proxy.cut()
    app.press("Connection Details")
    check(app, "Failed at “Agent Protocol”")
    app.wait_for_text(f"Cannot load {tag}")

    app.press("Copy Report")
    app.close_dialog()
    composer = app.find("Message")
    app.click(composer)
    app.keys("ctrl+shift+v")
    report = app.wait(lambda: composer.text, "the report to be pasted")

    for part in ["GTK 4.", proxy.url, "Connection dropped", "Failed. Internal error (HTTP 500)"]:
        assert part in report
    for private in [server.secret, tag, "w0", session]:
        assert private not in report


def test_with_reconnection_off_a_drop_fails_at_once_with_retry(app, server, proxy):
    session = open_session(app, server, proxy.url)
    app.keys("ctrl+comma")
    app.find("Retries")
    app.wait_for_window()
    app.keys("alt+a")
    app.wait(lambda: not app.find("Retries").has_state("sensitive"), "reconnection to be off")
    app.close_dialog()

    # At once, and again after a relaunch.
    for n_words in (3, 4):
        app.send(f"[[words {n_words}]]")
        app.wait_for_conversation(f"w{n_words - 1}")
        app.wait_until_idle()
        proxy.cut()
        app.wait_for_text("Could not connect")
        banner = next(node for node in app.front().walk() if node.role in ALERTS)
        app.press("Retry", within=banner)
        proxy.wait_for_streams(1, faults.SESSION_STREAM)
        app.quit()
        app.open(server, session, proxy.url)
