# SPDX-License-Identifier: GPL-3.0-or-later
"""Several servers: adding, editing and removing them, their credentials and certificates."""

import pytest

from support import SERVERS
from support.disk import find_on_disk
from support.gateway import HEADER, Gateway, get_fingerprint
from support.matrix import full_only
from support.server_row import choose, remove, wait_for_state

SECRET = "Password or Token"
KEY = "gateway-key-5d41402abc"


@pytest.fixture
def gateway_to(start_service, tmp_path):
    return lambda server, name="gateway", **options: start_service(
        lambda: Gateway(server, tmp_path / name, **options))


def name_of(service):
    return service.url.partition("://")[2]


def begin_adding(app, address, secret):
    app.press("Connect to a Server")
    app.fill("Address", address)
    app.fill(SECRET, secret)


def add_header(app, name, value):
    app.press("Add Header")
    app.fill("Header Name", name)
    app.fill("Header Value", value)


def wait_for_fingerprint(app, certificate):
    app.wait(lambda: get_fingerprint(certificate) in app.text().replace("\n", ":"), "a fingerprint")


def chat(app, word):
    app.send(f"[[say {word}]] [[say !]]")
    app.wait_for_conversation(f"{word}!")
    app.wait_until_idle()


def test_a_gateway_gets_its_header_which_only_the_keyring_keeps(app, server, keyring, gateway_to):
    gateway = gateway_to(server, key=KEY)
    app.launch("--server", gateway.url, secret=server.secret)
    app.wait_for_text("check the extra headers")
    app.press("Sign In…")
    app.fill(SECRET, server.secret)
    add_header(app, f"{HEADER}: ", KEY)
    app.press("Sign In")
    app.wait_for_text("cannot contain spaces, colons")

    n_refused = len(gateway.keys)
    app.fill("Header Name", HEADER)
    app.press("Sign In")
    chat(app, "first")
    app.wait(lambda: keyring.secrets == {server.secret, f"{HEADER}\n{KEY}"}, "both to be saved")
    app.quit()

    app.launch()
    chat(app, "second")
    app.quit()
    assert set(gateway.keys[n_refused:]) == {KEY}
    assert not find_on_disk(app, KEY) and not find_on_disk(app, server.secret)


def test_an_edit_is_checked_and_applies_at_once(app, server, keyring, gateway_to):
    gateway = gateway_to(server, key=KEY)
    app.launch()
    begin_adding(app, server.url, server.secret)
    app.press("Connect")
    chat(app, "before")
    app.find("Message").set_text("A draft")

    choose(app, name_of(server), "Edit…")
    app.fill("Name", "<b>Work</b> & co")
    app.fill(SECRET, "wrong")
    app.press("Save")
    app.wait_for_text("did not accept")

    app.fill(SECRET, server.secret)
    app.fill("Address", gateway.url)
    add_header(app, HEADER, KEY)
    app.press("Save")
    app.wait_for_text(f"will be sent to {gateway.url}")
    app.press("Cancel")
    app.find("Address")
    assert not gateway.keys

    app.press("Save")
    app.press("Send")
    wait_for_state(app, "<b>Work</b> & co", "Connected")
    assert app.find("Message").text == "A draft"
    app.wait_for_conversation("before!")

    # What is written while the gateway wants another key goes once it has that.
    gateway.key = KEY + "-2"
    gateway.restart()
    app.send("[[say after]] [[say !]]")
    choose(app, "<b>Work</b> & co", "Edit…")
    app.fill("Header Value", gateway.key)
    app.press("Save")
    assert app.wait_for_conversation("after!").count("after!") == 1
    app.wait(lambda: keyring.secrets == {server.secret, f"{HEADER}\n{gateway.key}"}, "the new key")
    app.quit()

    app.launch()
    wait_for_state(app, "<b>Work</b> & co", "Connected")


def test_a_removed_server_keeps_its_history_unless_that_is_erased(app, server, proxy, keyring, tag):
    app.launch()
    begin_adding(app, proxy.url, server.secret)
    app.press("Connect")
    chat(app, tag)
    app.find("Message").set_text(f"draft{tag}")
    app.wait(lambda: keyring.secrets, "the secret to be saved")

    remove(app, name_of(proxy))
    app.wait(lambda: not keyring.secrets, "the secret to go")
    app.quit()
    n_requests = len(proxy.requests)

    app.launch()
    app.wait_for_text("Welcome")
    begin_adding(app, proxy.url, server.secret)
    assert len(proxy.requests) == n_requests
    app.press("Connect")
    wait_for_state(app, name_of(proxy), "Connected")
    app.quit()

    app.launch("--session", next(
        session for session in server.sessions() if tag in str(server.transcript(session))))
    app.wait(lambda: app.find("Message").text == f"draft{tag}", "the draft")
    assert find_on_disk(app, tag)

    remove(app, name_of(proxy), erase=True)
    app.wait(lambda: not find_on_disk(app, tag) and not keyring.secrets, "all of it to go")


@full_only
def test_history_outlives_a_server_that_comes_back_with_other_data(
        app, server, proxy, start_service, model, tmp_path, tag):
    session = server.create_session(tag)
    server.converse(session, f"[[say Only{tag}]][[say Copy]]")
    app.open(server, session, url=proxy.url)
    app.wait_for_conversation(f"Only{tag}Copy")
    app.keys("ctrl+n")
    app.wait_for_text("Start Working")
    app.quit()

    fresh = start_service(lambda: SERVERS[server.kind](model, tmp_path / "fresh"))
    other = fresh.create_session("Fresh")
    fresh.converse(other, "[[words 1]]")
    proxy.target = fresh
    app.open(fresh, other, url=proxy.url)
    app.wait(lambda: [name for name, _ in app.sessions()][-2:] == ["No Longer on the Server", tag],
             "the session, under its heading")

    app.keys("ctrl+shift+f")
    app.wait_for_text("Search")
    app.wait_for_window()
    app.type(f"Only{tag}Copy")
    app.wait_for_text(f"Only{tag}Copy\n")
    app.keys("Return")
    app.wait(lambda: app.look_for("Conversation"), "the dialog to close")
    app.wait_for_conversation(f"Only{tag}Copy")
    app.wait_for_text("no longer has this session")


def test_a_self_signed_certificate_is_pinned_once_it_has_been_seen(app, server, gateway_to):
    gateway = gateway_to(server, certificate="self-signed")
    app.launch("--server", gateway.url, secret=server.secret)
    app.wait_for_text("is self-signed")
    app.press("Review Certificate…")
    wait_for_fingerprint(app, "self-signed")
    assert not gateway.keys
    app.press("Trust")
    chat(app, "first")
    app.quit()

    app.open(server, url=gateway.url)
    chat(app, "second")
    choose(app, name_of(gateway), "Connection Details", "d")
    app.press("Check Connection")
    app.wait_for_text("the one that you trusted")
    app.close_dialog()

    gateway.certificate = "replacement"
    gateway.restart()
    app.wait_for_text("has changed since you trusted it")
    app.press_in("Sessions", "Review")
    wait_for_fingerprint(app, "self-signed")
    app.press("Review…")
    wait_for_fingerprint(app, "replacement")
    app.press("Trust")
    wait_for_state(app, name_of(gateway), "Connected")
    chat(app, "third")

    choose(app, name_of(gateway), "Edit…")
    app.press("Forget")
    app.press("Save")
    app.wait_for_text("is self-signed")


def test_a_pin_does_not_follow_its_server_to_another_address(app, opencode, qwen, gateway_to):
    first = gateway_to(opencode, "first", certificate="self-signed")
    second = gateway_to(opencode, "second", certificate="self-signed")
    app.launch()
    begin_adding(app, first.url, opencode.secret)
    app.press("Connect")
    app.press("Trust")
    # Its new session takes the focus, which would close the menu.
    app.wait(lambda: app.find("Message").has_state("focused"), "the composer")

    choose(app, name_of(first), "Edit…")
    app.fill("Address", qwen.url)
    app.fill(SECRET, qwen.secret)
    app.press("Save")
    app.wait_for_text("Add it as a new server")

    app.fill("Address", second.url)
    app.fill(SECRET, opencode.secret)
    app.press("Save")
    app.press("Send")
    app.find("Trust")
    assert not second.keys
    app.press("Trust")
    wait_for_state(app, name_of(second), "Connected")


def test_headers_go_through_the_system_proxy_after_a_warning(app, opencode, proxy_to):
    proxy = proxy_to(opencode)
    app.environment["http_proxy"] = proxy.url
    app.launch()
    begin_adding(app, "http://agent.test", "")
    add_header(app, "Authorization", opencode.headers["Authorization"])
    app.press("Connect")
    app.wait_for_text("Connect Without Encryption?")
    assert not proxy.requests

    app.press("Connect Anyway")
    chat(app, "proxied")
    proxy.wait_for_streams()


def test_without_a_keyring_the_secret_lasts_until_the_app_quits(app, opencode):
    app.launch()
    begin_adding(app, opencode.url, opencode.secret)
    app.press("Connect")
    app.wait_for_text("kept until you quit")
    chat(app, "remembered")
    app.quit()
    assert not find_on_disk(app, opencode.secret)

    app.launch()
    wait_for_state(app, name_of(opencode), "Signed out")


@full_only
def test_a_keyring_that_is_slow_or_locked_is_named(app, opencode, keyring):
    app.launch()
    begin_adding(app, opencode.url, opencode.secret)
    app.press("Connect")
    chat(app, "stored")
    app.wait(lambda: keyring.secrets, "the secret to be saved")
    app.quit()

    with keyring.stalled():
        app.launch()
        app.wait_for_conversation("stored!")
        app.wait_for_text("Waiting for the keyring")
    wait_for_state(app, name_of(opencode), "Connected")
    app.quit()

    keyring.lock()
    app.launch()
    app.wait_for_text("Saved password not read")
    app.press_in("Sessions", "Sign In")
    app.fill(SECRET, opencode.secret)
    app.press("Sign In")
    app.wait_for_text("kept until you quit")
    chat(app, "locked")
    app.wait(lambda: "keyring" not in app.text_outside_lists(), "the toast to go")

    remove(app, name_of(opencode))
    app.wait_for_text("Saved password not deleted")


def test_a_stalled_or_dead_server_does_not_hold_up_another(app, opencode, qwen, proxy_to, keyring):
    proxy = proxy_to(qwen)
    app.launch()
    begin_adding(app, proxy.url, qwen.secret)
    app.press("Connect")
    wait_for_state(app, name_of(proxy), "Connected")
    app.wait(lambda: keyring.secrets, "the secret to be saved")
    app.quit()

    proxy.stall()
    app.open(opencode)
    app.wait(lambda: proxy.n_stalled, "a request to stall")
    chat(app, "stalled")

    proxy.go_down()
    wait_for_state(app, name_of(proxy), "Connection lost")
    chat(app, "dead")

    proxy.heal()
    wait_for_state(app, name_of(proxy), "Connected")
