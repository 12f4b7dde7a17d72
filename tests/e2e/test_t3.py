# SPDX-License-Identifier: GPL-3.0-or-later
"""What only T3 Code has: pairing, settling, and an agent that it starts itself."""

import json
import urllib.parse

from support import T3, wait_for
from support.faults import make_page
from support.matrix import full_only

SECRET = "Password or Token"


def connect(app, address, secret=""):
    app.fill("Address", address)
    app.fill(SECRET, secret)
    app.press("Connect")


def chat(app, word):
    app.send(f"[[say {word}]] [[say !]]")
    app.wait_for_conversation(f"{word}!")
    app.wait_until_idle()


def test_a_pairing_link_works_once_and_its_token_is_kept(app, t3, keyring):
    code = t3.pairing_code()
    app.launch()
    app.press("Connect to a Server")
    connect(app, t3.url, "A" * len(code))
    app.wait_for_text("This pairing code is wrong")

    connect(app, f"{t3.url}/pair#token={code}")
    chat(app, "first")
    [token] = app.wait(lambda: keyring.secrets, "the token to be saved")
    assert code not in token
    app.quit()

    app.launch()
    chat(app, "second")


@full_only
def test_a_hosted_link_pairs_with_the_server_that_it_names(app, t3, keyring, proxy_to):
    page = proxy_to(t3)
    app.launch()
    app.press("Connect to a Server")
    host = urllib.parse.quote(t3.url, safe="")
    connect(app, f"{page.url}/pair?host={host}#token={t3.pairing_code()}")
    chat(app, "first")
    assert not page.requests


@full_only
def test_a_revoked_token_asks_to_pair_again_and_holds_the_outbox(app, t3, keyring, model, tag):
    app.launch()
    app.press("Connect to a Server")
    connect(app, t3.url, t3.pairing_code().lower())
    chat(app, "first")

    t3.revoke_pairings()
    app.send(f"{tag} [[words 2]]")
    app.wait_for_text("t3 pair")
    app.wait_for_conversation("Waiting")
    assert model.runs(tag) == 0

    app.press("Sign In")
    app.fill(SECRET, t3.pairing_code())
    app.press("Sign In")
    app.wait_for_conversation("w0 w1")
    assert model.runs(tag) == 1


def test_another_protocol_is_named_beside_ours(app, t3, proxy_to):
    path = "/.well-known/t3/environment"
    environment = {**t3.request("GET", path), "orchestrationProtocolVersion": 2}
    proxy = proxy_to(t3)
    proxy.answer_with(make_page("200 OK", "application/json", json.dumps(environment)),
                      f"GET {path}")
    app.launch()
    app.press("Connect to a Server")
    connect(app, proxy.url, t3.secret)
    app.wait_for_text("speaks protocol 2, and Agent Shell only protocol 1")


@full_only
def test_a_thread_is_settled_until_its_next_prompt(app, t3, tag):
    session = t3.create_session(tag)
    t3.converse(session, "[[words 2]]")
    app.open(t3, session)
    app.wait_for_conversation("w1")

    app.click(app.find("Session Menu"))
    app.choose("Mark as Settled")
    wait_for(lambda: t3.thread(session)["settledOverride"] == "settled", "the server to settle it")
    app.wait(lambda: (tag, "Settled") in app.sessions(), "the mark")

    chat(app, "again")
    app.wait(lambda: (tag, "") in app.sessions(), "the mark to go")


@full_only
def test_as_installed_it_sends_paragraphs_from_an_agent_of_its_own(
        app, start_service, model, tmp_path, tag):
    server = start_service(lambda: T3(model, tmp_path / "server", as_installed=True))
    gate = model.gate()
    app.open(server)
    app.send(rf"[[words 2]][[say \n\n]][[words 1]]{gate}[[run touch {tag}]][[words 2]]")
    app.wait_for_conversation("w0 w1")

    gate.open()
    app.press_in("Conversation", "Allow Once")
    app.wait_for_conversation("w4")
    app.wait_until_idle()
    assert [app.conversation().count(f"w{n}") for n in range(5)] == [1] * 5
    assert (server.folder / tag).exists()
