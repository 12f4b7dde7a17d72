# SPDX-License-Identifier: GPL-3.0-or-later
"""The ways to OpenCode 2: an upgrade in place, a pairing link, and its background service."""

import re
import time

import pytest

from support import OpenCode, OpenCode2, programs, wait_for
from support.faults import make_page
from support.local import install, read_command, start
from support.matrix import full_only
from support.opencode2 import BackgroundService
from support.steps import choose_option, open_session, wait_for_label, wait_for_reply

SECRET = "Password or Token"


@pytest.fixture
def service(app, model, require, tmp_path):
    """Installed for the user, and not yet running."""
    service = require(lambda: BackgroundService(model, tmp_path, app.home))
    service.configure(permission=None)
    install(app, OpenCode2(model, tmp_path))
    yield service
    service.stop()


def own_servers(app):
    return [pid for pid in app.family() if " serve" in read_command(pid)]


def make_history(app, tag):
    """Two turns, of which one has run a command."""
    app.send(f"First [[words 2]][[run echo ran >> {tag}.old]][[words 1]]")
    app.press_in("Conversation", "Allow Once")
    app.wait_for_conversation("w2")
    app.wait_until_idle()
    app.send("Second [[words 1]]")
    app.wait(lambda: app.conversation().count("w0") == 2, "the second reply")
    app.wait_until_idle()


def outline(app):
    return re.findall(r"First|Second|Third|\bw\d\b|Allowed|Interrupted", app.conversation())


def assert_third_asks_and_runs_once(app, model, folder, tag, before):
    app.find("Allow Once", within=app.find("Conversation"))
    assert not (folder / tag).exists()
    app.press_in("Conversation", "Allow Once")

    expected = [*before, "Third", *re.findall("Allowed", " ".join(before)), "w0"]
    app.wait(lambda: outline(app) == expected, f"each turn once: {expected}")
    app.wait_until_idle()
    assert ((folder / tag).read_text(), model.runs(f"Third {tag}")) == ("ran\n", 1)
    assert (folder / f"{tag}.old").read_text() == "ran\n"
    return expected


def third(tag):
    return f"Third {tag} [[run echo ran >> {tag}]][[words 1]]"


def test_a_server_is_upgraded_under_a_draft_and_a_waiting_prompt(
        app, model, start_service, tmp_path, tag):
    def make(generation, port=None):
        server = generation(model, tmp_path)
        server.configure(permission=None)
        server.port = port or server.port
        if generation is OpenCode:
            del server.environment["OPENCODE_SERVER_PASSWORD"]
        return server

    old = start_service(lambda: make(OpenCode))
    app.launch("--server", old.url)
    make_history(app, tag)
    [session], before = old.sessions(), outline(app)
    app.click(app.find("Session Menu"))
    app.choose("Pin")

    old.stop()
    app.send(third(tag))
    app.wait_for_conversation("Waiting")
    app.fill("Message", "Half a thought")
    new = start_service(lambda: make(OpenCode2, old.port))
    app.wait_for_text("Sign in again")
    assert "permissions" not in wait_for(
        lambda: new.api("GET", "/session"), "the server to copy its session")[0]
    app.press("Sign In")
    app.fill(SECRET, new.secret)
    app.press("Sign In")

    expected = assert_third_asks_and_runs_once(app, model, new.folder, tag, before)
    assert app.find("Message").text == "Half a thought"
    app.quit()

    app.open(new)
    wait_for_label(app, "Ask Before Acting")
    assert (outline(app), app.find("Message").text) == (expected, "Half a thought")
    assert ([name for name, _ in app.sessions()][1:], new.sessions()) == (
        ["Pinned", "First"], [session])


@full_only
def test_the_local_program_is_upgraded_between_two_launches(app, model, require, tmp_path, tag):
    agent = require(lambda: OpenCode(model, tmp_path))
    agent.configure(permission=None)
    install(app, agent)
    start(app, agent)
    make_history(app, tag)
    before = outline(app)
    app.fill("Message", third(tag))
    app.quit()

    app.install(require(programs.opencode2), "opencode")
    app.launch()
    app.press("Send")
    assert_third_asks_and_runs_once(app, model, agent.folder, tag, before)


def test_a_pairing_link_is_an_address_and_works_once(app, opencode2, keyring):
    link = f"{opencode2.url}/auth/connect/{opencode2.api('POST', '/pair')['code']}"
    app.launch("--server", link)
    app.send("[[say Paired]]")
    wait_for_reply(app, "Paired")
    app.quit()

    app.launch()
    app.send("[[say Again]]")
    wait_for_reply(app, "Again")
    app.run("--server", link)
    app.wait_for_text("expired or has been used")


def test_a_stricter_level_reaches_a_sub_agent_and_a_session_at_rest(app, opencode2, model, tag):
    def rules():
        return opencode2.api("GET", f"/session/{session}")["permissions"]

    gate, session = model.gate(), open_session(app, opencode2, tag)
    choose_option(app, "Act Without Asking")
    app.send(f"[[agent {gate}[[run touch {tag}]][[write {tag} | x]] ]]")
    gate.wait()
    choose_option(app, "Ask Before Commands")
    gate.open()
    app.press_in("Conversation", "Reject")
    app.wait_until_idle()

    before = rules()
    choose_option(app, "Ask Before Acting")
    wait_for(lambda: rules() != before, "the stricter rules")
    assert not (opencode2.folder / tag).exists()


def test_an_agent_that_listens_before_it_serves_is_waited_for(app, opencode2, proxy_to, tmp_path):
    proxy = proxy_to(opencode2)
    proxy.answer_with(make_page("503 Service Unavailable", "application/json", "{}"))
    (program := tmp_path / "opencode").write_text(
        f"#!/bin/sh\necho listening on {proxy.url}\nexec sleep 600\n")
    program.chmod(0o755)
    app.install(program, "opencode")

    app.launch("--demo")
    wait_for(lambda: len(proxy.matching("GET /global/health")) > 1, "a second attempt")
    app.wait_for_text("Starting the Demo")


def test_a_live_service_is_used_and_left_running(app, service, model):
    gate = model.gate()
    service.start()
    start(app, service)
    app.send(f"[[words 2]]{gate}[[words 1]]")
    app.wait_for_conversation("w0 w1")
    assert not own_servers(app)

    app.wait_for_window()
    app.keys("ctrl+q")
    app.wait_for_exit()
    gate.open()
    [session] = service.sessions()
    service.wait_until_idle(session)
    assert service.transcript(session)[-1] == ("assistant", "w0 w1 w2 ")


@full_only
def test_a_service_that_dies_is_replaced(app, service):
    service.start()
    start(app, service)
    app.send("[[say Before]]")
    wait_for_reply(app, "Before")

    service.kill()
    assert service.registration.exists()
    app.send("[[say After]]")
    wait_for_reply(app, "After")
    assert own_servers(app)


def test_a_service_that_starts_in_mid_turn_has_the_turn_to_itself(app, service, model, tag):
    gate = model.gate()
    start(app, service)
    app.send(f"{gate}[[run echo ran >> {tag}]][[say Over]]")
    gate.wait()

    service.start()
    app.wait(lambda: not own_servers(app), "our own server to end")
    app.wait_for_conversation("took this turn up again")
    gate.open()
    app.press_in("Conversation", "Allow Once")
    wait_for_reply(app, "Over")
    assert (service.folder / tag).read_text() == "ran\n"


@pytest.mark.parametrize("ending", ["quit", "signal"])
def test_the_service_takes_up_no_turn_that_the_user_has_ended(app, service, model, tag, ending):
    start(app, service)
    app.send(f"{tag} [[run touch {tag}]]")
    app.press_in("Conversation", "Reject")
    app.wait_until_idle()

    gate = model.gate()
    app.keys("ctrl+n")
    app.wait_for_text("Start Working")
    choose_option(app, "Act Without Asking")
    app.send(f"{tag} {gate}[[run touch {tag}]]")
    gate.wait()
    app.find("Stop")
    if ending == "quit":
        app.keys("ctrl+q")
        app.press("Quit")
        app.wait_for_exit()
    else:
        app.quit()

    gate.open()
    service.start()
    time.sleep(2)
    assert len(service.sessions()) == model.runs(tag) == 2
    assert not (service.folder / tag).exists()
