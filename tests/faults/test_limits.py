# SPDX-License-Identifier: GPL-3.0-or-later
"""Each limit from below and from above, with the app's memory and CPU time capped."""

import gzip
import itertools
import json
import time
import zlib

import pytest

from support.donor import donor
from support.faults import PROMPT, SESSION_STREAM
from support.matrix import full_only

MIB = 1024 * 1024
MEMORY_CAP = 1536 * MIB
CPU_SECONDS_CAP = 60
MESSAGES = r"GET /session/[^/]+/message\?"
HISTORY = MESSAGES + "limit=50 "
# More than the ids and names that the server puts around a part.
ENVELOPE = 2048
# Longer than the first waits between attempts.
QUIET_SECONDS = 4


@pytest.fixture
def server(opencode):
    return opencode


@pytest.fixture
def capped(unopened_scene):
    """Not yet open, with one turn stored."""
    unopened_scene.app.wrapper = ["prlimit", f"--data={MEMORY_CAP}", f"--cpu={CPU_SECONDS_CAP}"]
    unopened_scene.server.converse(unopened_scene.session, "[[words 2]]")
    return unopened_scene


def head(content_type, *headers):
    lines = ["HTTP/1.1 200 OK", f"Content-Type: {content_type}", "Connection: close", *headers]
    return "\r\n".join([*lines, "", ""]).encode()


def endless(content_type, start):
    return lambda: itertools.chain([head(content_type) + start], itertools.repeat(b"x" * 65536))


def json_page(body, *headers):
    return head("application/json", f"Content-Length: {len(body)}", *headers) + body


def history(scene):
    return scene.server.request("GET", f"/session/{scene.session}/message")


def compressed_history(scene, size):
    return json_page(gzip.compress(json.dumps(history(scene)).encode().ljust(size), 1),
                     "Content-Encoding: gzip")


def bomb(size):
    """The start of what would unpack to that size. A flushed block stands alone, so it repeats."""
    packer = zlib.compressobj(wbits=31)
    first, block = (packer.compress(b" " * MIB) + packer.flush(zlib.Z_FULL_FLUSH) for _ in "12")
    return json_page(first + block * (size // MIB), "Content-Encoding: gzip")


def nest(depth):
    return json.loads("[" * depth + "]" * depth)


def nested_history(scene, depth):
    messages = history(scene)
    # The list and its message are the first two levels.
    messages[0]["nest"] = nest(depth - 2)
    return json_page(json.dumps(messages).encode())


def assert_is_named_and_left_alone(scene, limit, pattern):
    scene.app.wait_for_text(limit)
    time.sleep(1)
    n_requests = len(scene.proxy.matching(pattern))
    time.sleep(QUIET_SECONDS)
    assert len(scene.proxy.matching(pattern)) == n_requests


def send_event(scene, size):
    scene.open_and_settle().wait_for_words(2)
    scene.server.rewrite_last_part(scene.session, "text", text="w0 w1 w2",
                                   metadata={"padding": "x" * size})


@full_only
def test_an_event_below_the_limit_is_shown(capped):
    send_event(capped, 32 * MIB - ENVELOPE)
    capped.wait_for_words(3)
    assert capped.banners == []


def test_an_event_above_the_limit_is_named_and_can_be_fetched(capped):
    send_event(capped, 32 * MIB)
    assert_is_named_and_left_alone(capped, "limit of 32 MiB", SESSION_STREAM)
    capped.app.press("Retry")
    capped.wait_for_words(3)


@full_only
def test_an_event_that_is_nested_too_deeply_is_named(capped):
    capped.open_and_settle().wait_for_words(2)
    capped.server.rewrite_last_part(capped.session, "text", metadata={"nest": nest(256)})
    assert_is_named_and_left_alone(capped, "256 levels", SESSION_STREAM)
    assert capped.words() == [0, 1]


@full_only
def test_an_endless_line_is_named(capped):
    capped.open_and_settle().wait_for_words(2)
    capped.proxy.answer_with(endless("text/event-stream", b"data: "), SESSION_STREAM)
    capped.proxy.cut_streams()
    assert_is_named_and_left_alone(capped, "limit of 32 MiB", SESSION_STREAM)
    assert capped.words() == [0, 1]

    capped.proxy.heal()
    capped.app.press("Retry")
    capped.send("[[words 2]]")
    capped.wait(lambda: capped.model.runs(capped.tag), "the prompt to run")
    capped.assert_settles()


@full_only
@pytest.mark.parametrize("make_page", [
    pytest.param(lambda scene: compressed_history(scene, 128 * MIB), id="size"),
    pytest.param(lambda scene: nested_history(scene, 256), id="depth"),
])
def test_an_answer_at_the_limit_is_shown(capped, make_page):
    capped.proxy.answer_with(make_page(capped), HISTORY)
    capped.open().wait_for_words(2)
    assert not any(request.is_forwarded for request in capped.proxy.matching(HISTORY))
    assert not any("limit" in banner or "nested" in banner for banner in capped.banners)


@pytest.mark.parametrize("make_page, limit", [
    pytest.param(lambda scene: compressed_history(scene, 128 * MIB + 1), "128 MiB", id="size",
                 marks=full_only),
    pytest.param(lambda scene: nested_history(scene, 257), "256 levels", id="depth"),
    pytest.param(lambda scene: endless("application/json", b'["'), "128 MiB", id="endless",
                 marks=full_only),
    pytest.param(lambda scene: bomb(2 * MEMORY_CAP), "128 MiB", id="bomb", marks=full_only),
])
def test_an_answer_above_the_limit_is_named(capped, make_page, limit):
    app = capped.app
    capped.proxy.answer_with(make_page(capped), HISTORY)
    app.launch("--server", capped.proxy.url, "--session", capped.session,
               secret=capped.server.secret)
    assert_is_named_and_left_alone(capped, limit, HISTORY)

    capped.proxy.heal()
    app.press("Retry")
    app.wait_for_conversation("w0 w1")


def test_one_session_above_a_limit_leaves_the_others_listed(capped):
    capped.proxy.answer_with(nested_history(capped, 257), MESSAGES)
    capped.app.launch("--server", capped.proxy.url, secret=capped.server.secret)
    capped.app.wait(lambda: capped.tag in dict(capped.app.sessions()), "the session")
    assert capped.proxy.matching(MESSAGES)


@full_only
def test_an_event_above_the_limit_leaves_the_list_live(capped):
    app, server = capped.app, capped.server
    app.launch("--server", capped.proxy.url, secret=server.secret)
    app.wait(lambda: ("Connected" in app.find("Sessions").read()
                      and capped.tag in dict(app.sessions())), "the session")

    server.rewrite_last_part(capped.session, "text", metadata={"padding": "x" * 32 * MIB})
    app.wait(lambda: len(capped.proxy.matching("GET /global/event")) > 1, "a new stream")
    server.create_session(f"{capped.tag} after")
    app.wait(lambda: f"{capped.tag} after" in dict(app.sessions()), "the next session")


def test_a_prompt_is_sent_up_to_the_limit_and_kept_above_it(capped):
    app, scene = capped.app, capped.open_and_settle()
    prompt = f"{scene.tag} [[words 1]]\n".ljust(64, "x") + "\n".join(["y" * 63] * (MIB // 64))
    scene.composer.set_text(prompt[:MIB + 1])
    app.press("Send")
    app.wait_for_text("limit of 1 MiB")
    assert scene.composer.text == prompt[:MIB + 1]
    assert not scene.proxy.matching(PROMPT)

    app.send(prompt[:MIB - 1] + ".")
    scene.wait(lambda: scene.model.runs(scene.tag), "the prompt to run")
    assert ("user", prompt[:MIB - 1] + ".") in scene.server.transcript(scene.session)


def test_a_file_is_attached_up_to_the_limit(capped, tmp_path):
    app, scene = capped.app, capped.open_and_settle()
    (tmp_path / "at.txt").write_text("x" * 20 * MIB)
    (tmp_path / "above.txt").write_text("x" * (20 * MIB + 1))
    scene.composer.set_text(scene.tag)
    with donor(app, "files", tmp_path / "at.txt", tmp_path / "above.txt"):
        app.keys("ctrl+v")
        app.wait_for_text("“above.txt” is larger than the limit of 20")
        app.find("Remove “at.txt”")
    assert not app.look_for("Remove “above.txt”")
    assert scene.composer.text == scene.tag
