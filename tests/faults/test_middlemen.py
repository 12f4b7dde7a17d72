# SPDX-License-Identifier: GPL-3.0-or-later
"""Something between the app and the server holds events back, or answers in its place."""

import pytest

from support import LOCAL_AGENTS, faults, nginx
from support.faults import PROMPT
from support.matrix import full_only, on_main_server, through_engine

SECRET = "Password or Token"


@pytest.fixture
def behind_nginx(unopened_scene, start_service, tmp_path):
    def open_scene(*settings, **options):
        front = start_service(
            lambda: nginx.Nginx(unopened_scene.proxy, tmp_path / "nginx", *settings, **options))
        return unopened_scene.open(front.url)

    return open_scene


@through_engine
@pytest.mark.parametrize("settings", [
    pytest.param([nginx.BUFFERING], id="buffering"),
    pytest.param([nginx.COMPRESSING, "gzip"], id="compressing-unasked", marks=on_main_server),
])
def test_events_that_nginx_holds_back_are_fetched(behind_nginx, settings):
    scene = behind_nginx(*settings)
    scene.send(f"[[words 2]][[run touch {scene.tag}]][[words 2]]")
    scene.press("Allow Once")
    scene.wait_for_words(4)
    # Where only a turn has a stream, there is none to complain of once it is over.
    if scene.server.streams_idle_sessions:
        # nginx holds the headers back too, so there is no telling that it compresses.
        scene.wait_for_banner("WebSocket" if scene.server.kind == "t3" else "with a delay")
    scene.wait_until_idle()
    assert scene.model.runs(scene.tag) == 1
    assert scene.words() == [0, 1, 2, 3]


@through_engine
def test_nginx_is_not_invited_to_compress_events(behind_nginx):
    scene = behind_nginx(nginx.COMPRESSING, upgrades=True)
    gate = scene.model.gate()
    scene.send(f"[[words 2]]{gate}[[words 2]]")
    scene.wait_for_words(2)
    gate.open()
    scene.wait_for_words(4)
    scene.assert_settles()
    assert scene.banners == []


@through_engine
@pytest.mark.parametrize("page, plain_words", [
    pytest.param(faults.GATEWAY_PAGE, "could not reach the server", id="gateway"),
    pytest.param(faults.SIGN_IN_PAGE, "a web page", id="sign-in-page", marks=on_main_server),
    pytest.param(faults.REDIRECT, "redirect", id="redirect", marks=on_main_server),
])
def test_a_foreign_answer_is_named_and_nothing_counts_as_sent(scene, page, plain_words):
    # The stream stays up, so it is the send that meets the page.
    scene.proxy.answer_with(page)
    scene.send("[[words 2]]")
    scene.wait_for_banner(plain_words)
    assert scene.tag in scene.text()
    assert "Sent" not in scene.text().splitlines()
    assert scene.model.runs(scene.tag) == 0

    scene.proxy.heal()
    scene.wait_for_words(2)
    scene.assert_settles()


@pytest.mark.parametrize("stream", ["stays", "drops"])
def test_a_token_that_expires_asks_once_and_holds_the_prompt(scene, stream):
    scene.proxy.answer_with(faults.UNAUTHORIZED)
    if stream == "drops":
        scene.proxy.cut()
    scene.send("[[words 2]]")
    scene.wait_for_banner("Sign in again")
    scene.wait_for_conversation("Waiting")
    scene.app.press("Sign In")
    scene.app.fill(SECRET, scene.server.secret)
    assert len(scene.proxy.matching(PROMPT)) <= 1
    assert scene.model.runs(scene.tag) == 0

    scene.proxy.heal()
    scene.app.press("Sign In")
    scene.wait_for_words(2)
    scene.assert_settles()
    assert sum("Sign in again" in banner for banner in scene.banners) == 1


@full_only
@pytest.mark.parametrize("kind", LOCAL_AGENTS)
def test_a_password_may_hold_any_character(app, start_service, model, tmp_path, kind):
    server = start_service(lambda: LOCAL_AGENTS[kind](model, tmp_path, secret="pä:ss wörd"))
    app.launch()
    app.press("Connect to a Server")
    app.fill("Address", server.url)
    app.fill(SECRET, server.secret)
    app.press("Connect")
    app.send("[[words 2]]")
    app.wait_for_conversation("w0 w1")
