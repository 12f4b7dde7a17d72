# SPDX-License-Identifier: GPL-3.0-or-later
"""Faults that only many subscriptions on one socket can have, and T3 Code's own traps."""

import base64
import contextlib
import json

import pytest

from support import wait_for
from support.faults import APPROVAL, COMMAND, SESSION_STREAM
from support.matrix import full_only, through_engine
from support.server import picture

LIST_STREAM = r"WS \S*subscribeShell "
NOT_RUN = "never ran it"
# Longer than the first rungs of the ladder, so that a second connection would have come.
AFTERMATH = 4


@pytest.fixture
def server(t3):
    return t3


def start_other(scene, title, gate):
    session = scene.server.create_session(title)
    scene.server.prompt(session, f"[[words 3]]{gate}[[words 3]]")
    return session


def get_mark(scene, title):
    return dict(scene.app.sessions()).get(title)


def get_snapshots(scene):
    """Of this thread, on the socket that is open now."""
    [(connection, _)] = scene.proxy.streams(LIST_STREAM)
    return [item["snapshot"] for message in connection.frames.messages
            for item in message.get("values", [])
            if item.get("snapshot", {}).get("thread", {}).get("id") == scene.session]


@through_engine
@pytest.mark.timed
@pytest.mark.parametrize("fault", ["fail", pytest.param("silence", marks=full_only)])
def test_the_list_recovers_when_its_subscription_alone_dies(scene, fault):
    busy, new, gate = f"{scene.tag}-busy", f"{scene.tag}-new", scene.model.gate()
    other = start_other(scene, busy, gate)
    scene.wait(lambda: "Working" in (get_mark(scene, busy) or ""), "the other turn")

    assert getattr(scene.proxy, f"{fault}_subscriptions")(LIST_STREAM) == 1
    scene.server.create_session(new)
    gate.open()
    scene.server.wait_until_idle(other)
    with scene.timing(f"The list’s subscription alone meets “{fault}”: it is right again"):
        scene.send("[[words 2]]")
        scene.wait(lambda: get_mark(scene, new) is not None, "the new thread")
        scene.wait(lambda: "Working" not in get_mark(scene, busy), "the other turn to end")
    scene.wait_for_words(2)
    scene.assert_settles()


@full_only
@through_engine
@pytest.mark.parametrize("fault", ["cut", "fail_subscriptions", "silence_streams"])
def test_ten_subscriptions_that_die_together_share_one_new_connection(scene, fault):
    gate = scene.model.gate()
    others = {f"{scene.tag}-{n}": start_other(scene, f"{scene.tag}-{n}", gate) for n in range(8)}
    scene.send(f"[[words 3]]{gate}[[words 3]]")
    scene.wait_for_words(3)
    for session in others.values():
        scene.proxy.wait_for_streams(1, f"WS \\S*subscribeThread {session}")
    n_sockets, n_requests = scene.proxy.n_sockets, len(scene.proxy.requests)

    getattr(scene.proxy, fault)()
    scene.wait(lambda: scene.proxy.n_sockets > n_sockets, "a new connection")
    scene.proxy.wait_for_streams(9, SESSION_STREAM)
    resumed = {request.line for request in scene.proxy.requests[n_requests:]
               if b"afterSequence" in request.data}
    assert len(resumed) >= 10
    gate.open()
    scene.wait_for_words(6)
    scene.wait(lambda: not any("Working" in get_mark(scene, title) for title in others),
               "every turn to end")
    scene.let_pass(AFTERMATH)
    assert scene.proxy.n_sockets == n_sockets + 1

    # With the link down, what is shown can only have come by those subscriptions.
    scene.proxy.go_down()
    for title, session in others.items():
        scene.switch_to(session, title)
        scene.wait_for_words(6)


@through_engine
def test_a_late_failure_from_the_replaced_connection_causes_no_reconnect(scene):
    gate = scene.model.gate()
    scene.send(f"[[words 2]]{gate}[[words 2]]")
    scene.wait_for_words(2)
    old_streams = scene.proxy.streams()
    scene.proxy.silence_streams()
    scene.proxy.wait_for_streams(1, SESSION_STREAM)
    scene.proxy.wait_for_streams(1, LIST_STREAM)
    [(new, _)] = scene.proxy.streams(LIST_STREAM)
    n_sockets = scene.proxy.n_sockets

    for old, request in old_streams:
        new.frames.fail(request)
        with contextlib.suppress(OSError):
            old.frames.fail(request)
    old.reset()
    gate.open()
    scene.wait_for_words(4)
    scene.let_pass(AFTERMATH)
    assert scene.proxy.n_sockets == n_sockets
    scene.assert_settles()


@full_only
def test_a_deleted_thread_causes_no_reconnect(scene):
    scene.server.converse(scene.session, "[[words 2]]")
    scene.wait_for_words(2)
    n_sockets = scene.proxy.n_sockets
    scene.composer.set_text("A draft")
    scene.server.delete_session(scene.session)
    scene.app.wait_for_text("no longer has this session")
    scene.let_pass(AFTERMATH)

    scene.server.create_session(f"{scene.tag}-new")
    scene.wait(lambda: get_mark(scene, f"{scene.tag}-new") is not None, "a new thread")
    assert scene.proxy.n_sockets == n_sockets
    assert not any("Reconnecting" in banner for banner in scene.banners)


@through_engine
def test_an_empty_thread_that_was_deleted_is_made_again(scene):
    scene.server.delete_session(scene.session)
    scene.send("[[words 2]]")
    scene.wait_for_words(2)
    scene.assert_settles()


@through_engine
@pytest.mark.parametrize("held", ["request", pytest.param("answer", marks=full_only)])
def test_a_command_into_a_hung_connection_leaves_no_control_stuck(scene, held):
    def press_if_free():
        scene.try_to_press("Allow Once")
        return scene.words() == [0, 1]

    scene.send(f"[[run echo ran >> {scene.tag}]][[words 2]]")
    trap = scene.proxy.hold(held, APPROVAL)
    scene.press("Allow Once")
    trap.wait()

    scene.wait(press_if_free, "the turn to go on")
    trap.release()
    scene.wait_until_idle()
    assert (scene.server.folder / scene.tag).read_text() == "ran\n"


@full_only
def test_a_command_with_no_receipt_reaches_its_deadline(scene):
    def rename(title):
        scene.app.keys("F2")
        scene.app.fill("Name", title)
        scene.app.press("Rename")

    scene.proxy.swallow(f"{COMMAND}thread.meta.update")
    rename(f"{scene.tag}-lost")
    scene.app.wait_for_text("went silent")

    scene.app.close_dialog()
    rename(f"{scene.tag}-kept")
    wait_for(lambda: scene.server.thread(scene.session)["title"] == f"{scene.tag}-kept", "the name")


@full_only
@through_engine
def test_a_resume_that_is_answered_with_a_snapshot_gives_the_whole_reply(scene):
    gate = scene.model.gate()
    scene.send(f"[[words 3]]{gate}[[words 1200 1]]")
    scene.wait_for_words(3)

    scene.proxy.go_down()
    gate.open()
    scene.server.wait_until_idle(scene.session)
    scene.proxy.come_up()
    scene.wait_for_words(1203)
    scene.proxy.wait_for_streams(1, LIST_STREAM)
    wait_for(lambda: get_snapshots(scene), "a snapshot")
    scene.assert_settles()


@full_only
@through_engine
def test_a_snapshot_above_128_kib_gives_the_whole_reply(unopened_scene):
    scene = unopened_scene
    scene.server.converse(scene.session, "[[bulk prose 200000]]")
    scene.open_and_settle()
    scene.wait_for_conversation("Finis.")
    assert len(json.dumps(get_snapshots(scene)[0])) > 128 * 1024
    assert (scene.proxy.n_sockets, scene.banners) == (1, [])


@full_only
def test_a_prompt_that_was_stored_but_never_run_is_offered(unopened_scene):
    scene, server = unopened_scene, unopened_scene.server
    # A crash leaves this state only within a few milliseconds. In the archive it is certain.
    server.dispatch("thread.archive", threadId=scene.session)
    server.store_prompt(scene.session, f"{scene.tag} [[words 2]]", [{
        "type": "image", "name": "green.png", "mimeType": "image/png", "sizeBytes": len(picture()),
        "dataUrl": f"data:image/png;base64,{base64.b64encode(picture()).decode()}"}])
    server.restart()
    server.dispatch("thread.unarchive", threadId=scene.session)

    scene.open_and_settle()
    scene.wait_for_conversation(NOT_RUN)
    scene.wait_until_idle()
    assert scene.model.runs(scene.tag) == 0

    n_shown = len(list(scene.rows.find_all("green.png")))
    scene.app.press("Run Now", within=scene.rows)
    scene.wait_for_words(2)
    scene.assert_settles()
    assert NOT_RUN not in scene.text()
    [message] = [message for message in server.thread(scene.session)["messages"]
                 if message["role"] == "user"]
    assert [file["name"] for file in message["attachments"]] == ["green.png"]
    assert len(list(scene.rows.find_all("green.png"))) == n_shown


@through_engine
def test_a_stop_pressed_in_an_outage_never_hits_a_later_turn(scene):
    first, second = scene.model.gate(), scene.model.gate()
    scene.send(f"[[words 2]]{first}")
    scene.wait_for_words(2)
    scene.proxy.go_down()
    scene.wait_for_banner("Reconnecting")
    scene.press("Stop")

    first.open()
    scene.server.wait_until_idle(scene.session)
    scene.server.prompt(scene.session, f"[[words 1]]{second}[[words 2]]")
    scene.proxy.come_up()
    scene.wait(lambda: scene.words() == [0, 1, 0], "the later turn")
    scene.let_pass(AFTERMATH)
    second.open()
    scene.wait(lambda: scene.words() == [0, 1, 0, 1, 2], "the later turn to go on")
    assert not scene.proxy.matching(f"{COMMAND}thread.turn.interrupt")
