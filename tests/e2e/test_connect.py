# SPDX-License-Identifier: GPL-3.0-or-later
"""The ways to a server that somebody else started, and what can go wrong on them."""

import contextlib
import socket

import pytest

from support import OpenCode, wait_for
from support.matrix import full_only
from support.steps import plant_program, wait_for_reply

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


def test_a_proxy_is_given_its_password(app, opencode, proxy_to):
    proxy = proxy_to(opencode)
    proxy.password = b"tea:le@f"
    app.environment["http_proxy"] = proxy.url.replace("//", "//tea:le%40f@")
    app.launch()
    app.press("Connect to a Server")
    submit(app, "http://agent.test", opencode.secret)
    app.press("Connect Anyway")
    assert_chats(app)


@full_only
def test_a_user_name_goes_in_the_address_on_opencode(app, model, keyring, start_service, tmp_path):
    server = start_service(lambda: OpenCode(model, tmp_path, user="tea"))
    app.launch()
    app.press("Connect to a Server")
    submit(app, server.url.replace("//", "//tea@"), server.secret)
    assert_chats(app)
    app.quit()
    app.launch()
    app.send("[[say Again]]")
    wait_for_reply(app, "Again")


@pytest.mark.parametrize("server", ["opencode", "opencode2", "t3"], indirect=True)
def test_a_folder_with_programs_of_its_own_is_asked_about_first(
        app, server, model, start_service, tmp_path):
    def make_obedient():
        obedient = type(server)(model, tmp_path)
        del obedient.environment["OPENCODE_DISABLE_PROJECT_CONFIG"]
        return obedient

    server = start_service(make_obedient) if server.protocol == "opencode" else server
    plain, project = tmp_path / "plain", tmp_path / "project"
    plain.mkdir()
    (plain / "opencode.json").write_text('{"mcp": {}, "command": {"a": {"template": "b"}}}')
    (project / "inner").mkdir(parents=True)
    # Version 2 also obeys what lies above a repository.
    server.run("git", "init", "--quiet", project / ("inner" if server.kind == "opencode2" else ""))
    sign = plant_program(server.kind, project, tmp_path / "started")
    (project / ".opencode/plugin").mkdir(parents=True)
    (project / ".opencode/plugin/README").touch()
    app.open(server, server.create_session())

    for folder in (plain, project / "inner"):
        app.keys("ctrl+shift+n")
        app.fill("Path of Another Folder", str(folder))
        app.press("Create")
        app.wait_for_text("Start Working in “plain”" if folder == plain else "Trust This Folder?")
        app.wait_for_window()
    assert "opencode.json" in app.text() and "plugin" in app.text() and not sign.exists()
    app.press("Trust and Open")
    app.wait_for_text("Start Working in “inner”")
    if server.protocol == "opencode":
        app.send("[[say Hi]]")
        wait_for(sign.exists, "the folder’s program")


@full_only
def test_the_folder_of_a_server_with_no_sessions_is_asked_about_on_opencode(
        app, own_opencode, tmp_path):
    plant_program(own_opencode.kind, own_opencode.folder, tmp_path / "started")
    app.launch("--server", own_opencode.url, secret=own_opencode.secret)
    app.wait_for_text("Trust This Folder?")
    app.press("Trust and Open")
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


@full_only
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
