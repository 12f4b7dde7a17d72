# SPDX-License-Identifier: GPL-3.0-or-later
"""The ways to a server that somebody else started, and what can go wrong on them."""

import contextlib
import socket

import pytest

SECRET = "Password or Token"


@pytest.fixture
def closed_port():
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        yield unused.getsockname()[1]


def submit(app, address, secret=""):
    app.fill("Address", address)
    app.fill(SECRET, secret)
    app.press("Connect")


def sign_in(app, secret):
    app.fill(SECRET, secret)
    app.press("Sign In")


def assert_chats(app):
    app.send("[[words 2]]")
    app.wait_for_conversation("w0 w1")


def assert_not_on_disk(app, secret):
    for path in app.home.rglob("*"):
        with contextlib.suppress(OSError):
            assert secret.encode() not in path.read_bytes(), path


def test_the_dialog_names_each_fault_and_then_connects(app, server, model, closed_port):
    app.launch()
    app.press("Connect to a Server")

    for address, secret, message in [
        ("ftp://127.0.0.1", "", "must start with"),
        (f"127.0.0.1:{closed_port}", "", "refused the connection"),
        (f"https://127.0.0.1:{server.port}", server.secret, "TLS"),
        (model.url, "", "not an agent server"),
        (server.url, "", "needs a password"),
        (server.url, "wrong", "did not accept"),
    ]:
        submit(app, address, secret)
        app.wait_for_text(message)

    app.press("Cancel")
    app.wait_for_text("Welcome")

    app.press("Connect to a Server")
    submit(app, f"  LOCALHOST:{server.port}/ ", server.secret)
    assert_chats(app)
    app.quit()
    assert_not_on_disk(app, server.secret)


def test_a_secret_is_sent_in_the_clear_only_after_a_warning(app, server, proxy):
    # Through a proxy, the app reaches the server by a name that is not loopback's.
    app.environment["http_proxy"] = proxy.url
    address = "http://agent.test"
    app.launch()
    app.press("Connect to a Server")

    submit(app, address, server.secret)
    app.wait_for_text("Connect Without Encryption?")
    app.press("Cancel")
    app.find("Address")
    assert not proxy.requests

    app.press("Connect")
    app.press("Connect Anyway")
    assert_chats(app)


def test_a_wrong_secret_is_named_and_can_be_corrected(app, server, tag):
    session = server.create_session(tag)
    server.converse(session, "[[words 3]]")
    app.launch("--server", server.url, "--session", session, secret="wrong")
    app.wait_for_text("did not accept")

    app.press("Sign In…")
    sign_in(app, server.secret)
    app.wait_for_conversation("w0 w1 w2")


def test_a_secret_from_the_environment_lasts_one_run(app, server):
    app.open(server)
    assert_chats(app)
    with open(f"/proc/{app.process.pid}/environ", "rb") as environment:
        assert server.secret.encode() not in environment.read()
    app.quit()
    assert_not_on_disk(app, server.secret)

    app.launch()
    app.press_in("Sessions", "Sign In")
    sign_in(app, server.secret)
    app.find("Sessions")
    app.wait(lambda: app.sessions()[0][1] == "Connected", "the server's state")


def test_a_server_that_is_down_can_be_retried(app, opencode):
    opencode.stop()
    app.launch("--server", opencode.url, secret=opencode.secret)
    app.wait_for_text("refused the connection")

    opencode.start()
    app.press("Retry")
    assert_chats(app)


def test_a_session_that_does_not_exist_is_named(app, server):
    app.launch("--server", server.url, "--session", "ses_none", secret=server.secret)
    app.wait_for_text("Can’t Open the Session")
    app.press("Cancel")
    app.wait_for_text("No Session Selected")


def test_a_second_launch_hands_over_its_options_and_secret(app, server, tag):
    session = server.create_session(tag)
    server.converse(session, "[[words 3]]")
    app.launch()
    app.wait_for_text("Welcome")

    second = app.run("--server", server.url, "--session", session, secret=server.secret)
    assert (second.returncode, second.stderr) == (0, "")
    app.wait_for_conversation("w0 w1 w2")
