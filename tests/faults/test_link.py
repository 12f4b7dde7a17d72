# SPDX-License-Identifier: GPL-3.0-or-later
"""The link fails, or only seems to, in the middle of a reply."""

import contextlib
import time

import pytest

from support import SERVERS_AND_STAND_INS
from support.app import App
from support.desktop import Desktop
from support.donor import donor
from support.engine import Engine, EngineScene
from support.faults import FaultProxy
from support.matrix import full_only, on_main_server, through_engine
from support.outages import black_hole, link_down
from support.scene import ENDLESS
from support.server import picture
from support.throttle import Throttle
from support.window_scene import WindowScene

EVERY_BYTE = rb"."
# On a busy computer, a pause after every byte is an outage. This joins only plain text.
EVERY_DELICATE_BYTE = rb"(?<!\\)[ -\[\]-~]{2,}|."


@contextlib.contextmanager
def silence(scene):
    scene.proxy.silence_streams()
    yield


each_outage = pytest.mark.parametrize("outage, name, promise", [
    pytest.param(link_down, "Link down for 4 s, from its return", 3, id="down"),
    pytest.param(black_hole, "Packets dropped for 4 s, from the link’s return", 3, id="black-hole"),
    pytest.param(silence, "Stream silent with no close", 8, id="silent"),
])


@through_engine
@pytest.mark.timed
@each_outage
def test_a_reply_that_ends_in_an_outage_becomes_whole(scene, outage, name, promise):
    gate = scene.model.gate()
    scene.send(f"[[words 3]]{gate}[[words 3]]")
    scene.wait_for_words(3)

    with outage(scene):
        gate.open()
    with scene.timing(f"{name}: the reply is whole", promise):
        scene.wait_for_words(6)
    scene.assert_settles()


@through_engine
@on_main_server
@pytest.mark.timed
@each_outage
def test_a_reply_that_outlasts_an_outage_flows_again(scene, outage, name, promise):
    scene.send(ENDLESS)
    scene.wait_for_more_words()

    with outage(scene):
        pass
    with scene.timing(f"{name}: text flows again", promise):
        scene.wait_for_more_words(margin=5)
    scene.assert_gaps_are_marked()
    if scene.server.protocol != "opencode":
        scene.wait_for_whole_reply()

    with scene.timing("Text with a gap is whole, from the part’s end", 1):
        scene.server.abort(scene.session)
        scene.wait_for_whole_reply()
    scene.assert_settles()


@on_main_server
@through_engine
@pytest.mark.timed
def test_resets_never_grow_the_wait(scene):
    scene.send(ENDLESS)
    scene.wait_for_more_words()

    for reset in range(1, 6):
        scene.proxy.cut()
        start = time.monotonic()
        scene.wait_for_more_words(margin=3)
        if reset in (1, 5):
            scene.note_time(f"Reset {reset} of 5 in a row: text flows again",
                            time.monotonic() - start)
        # The first words may have come in a snapshot, which proves nothing of the stream.
        scene.wait_for_more_words()

    assert all("Attempt 1" in banner for banner in scene.banners)
    scene.server.abort(scene.session)
    scene.wait_for_whole_reply()
    scene.assert_settles()


@through_engine
@on_main_server
def test_a_proxy_that_resets_everything_every_few_seconds_loses_nothing(scene):
    scene.proxy.reset_every(3)
    scene.send("[[words 100 100]]")
    scene.wait_for_words(100)
    scene.proxy.heal()
    scene.assert_settles()
    assert all("Reconnecting" in banner for banner in scene.banners)


@through_engine
@on_main_server
def test_a_slow_link_that_stalls_shows_no_banner_and_loses_nothing(scene):
    scene.proxy.delay(0.3)
    scene.send(ENDLESS)
    scene.wait_for_more_words()

    for _ in range(2):
        scene.proxy.stall()
        scene.let_pass(4)
        scene.proxy.resume()
        scene.wait_for_more_words(margin=60)
        words = scene.words()
        assert words == list(range(len(words)))

    scene.server.abort(scene.session)
    scene.assert_settles()
    assert scene.banners == []


@through_engine
def test_text_that_is_split_at_every_byte_is_the_same(scene, front, is_full):
    gate = scene.model.gate()
    scene.proxy.split(EVERY_BYTE if is_full else EVERY_DELICATE_BYTE)
    scene.send(rf'[[say Caf\303\251 \360\237\230\200 \"q\"\t\346\227\245\r\n\r\nw0]]{gate}')
    scene.wait_for_words(1)

    # The turn still runs, so this came by the stream and by no fetch.
    ending = "\n" if front == "window" else "\r\n\r\nw0"
    assert f'Café 😀 "q"\t日{ending}' in scene.text()
    gate.open()
    scene.assert_settles()
    assert scene.banners == []


@full_only
@pytest.mark.parametrize("server", ["opencode2"], indirect=True)
def test_a_large_picture_crosses_a_narrow_link(unopened_scene, start_service, tmp_path):
    (file := tmp_path / "noise.png").write_bytes(picture(580, 580, is_noisy=True))
    link = start_service(lambda: Throttle(unopened_scene.server, 50_000))
    scene = unopened_scene.open(link.url)
    with donor(scene.app, "files", file):
        scene.app.keys("ctrl+v")
        scene.app.find("Remove “noise.png”")

    scene.send("[[words 2]]")
    scene.wait_for_conversation("Sending")
    scene.wait(lambda: link.up.n_bytes > file.stat().st_size, "the picture to leave")
    scene.wait_for_words(2)
    scene.assert_settles()
    assert scene.banners == []
    # In base64, one copy is a third larger.
    assert max(link.up.n_bytes, link.down.n_bytes) < 2 * file.stat().st_size


@full_only
@through_engine
def test_two_minutes_of_heartbeats_are_no_fault(front, shared_server, start_service, tmp_path, tag):
    """The scenes share the wait: on each server, one turn that asks and one that is silent."""
    def open_scene(kind, name):
        server = shared_server(kind)
        root = tmp_path / name / kind
        root.mkdir(parents=True)
        proxy = start_service(lambda: FaultProxy(server))
        if front == "engine":
            make, app = EngineScene, start_service(lambda: Engine(root / "user"))
        else:
            desktop = start_service(lambda: Desktop(root))
            make, app = WindowScene, start_service(lambda: App(desktop, root / "user"))
        return make(app, proxy, f"{tag}-{kind}-{name}").open_and_settle()

    asking = [open_scene(kind, "asking") for kind in SERVERS_AND_STAND_INS]
    silent = [open_scene(kind, "silent") for kind in SERVERS_AND_STAND_INS]
    gate = silent[0].model.gate()
    for scene in asking:
        scene.send(f"[[words 3]][[run touch {tag}]][[words 3]]")
        scene.wait_for_conversation("Allow Once")
    for scene in silent:
        scene.send(f"[[words 3]]{gate}[[words 3]]")
        scene.wait_for_words(3)

    end = time.monotonic() + 120
    while time.monotonic() < end:
        for scene in asking + silent:
            scene.look_at_banner()
        time.sleep(0.5)

    for scene in asking:
        scene.press("Allow Once")
    gate.open()
    for scene in asking + silent:
        scene.wait_for_words(6)
        scene.assert_settles()
    assert [scene.banners for scene in asking] == [[]] * len(asking)
    for scene in silent:
        [banner] = scene.banners
        assert "taking longer than usual" in banner
