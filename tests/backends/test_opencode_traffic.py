# SPDX-License-Identifier: GPL-3.0-or-later
"""How many sockets and round trips the OpenCode backend takes, counted at the proxy."""

import itertools
import json
import time

import pytest

from support import wait_for
from support.drive import Drive
from support.faults import SESSION_STREAM, FaultProxy, make_page
from support.matrix import OPENCODES, on_opencode1

N_SESSIONS = 16
MIB = 1024 * 1024
# Far longer than it takes to start requests that travel together.
DELAY = 1


@pytest.fixture(params=OPENCODES)
def opencode(request, shared_server):
    return shared_server(request.param)


@pytest.fixture
def proxy(opencode):
    with FaultProxy(opencode) as running:
        yield running


@pytest.fixture
def drive(opencode, proxy):
    with Drive.on(opencode, proxy.url) as client:
        yield client


def follow_sessions(drive, server, count):
    return [drive.view(server.create_session()).follow() for _ in range(count)]


def reopen_together(views):
    for view in views:
        view.call("open_stream")
    for view in views:
        view.wait(lambda state: state.synced, "the new stream")


def wait_for_error(view):
    return view.wait(lambda state: state.error, "the stream to end").code


def assert_sockets(proxy, opened, still_open):
    wait_for(lambda: len(proxy.streams(SESSION_STREAM)) == still_open, f"{still_open} streams")
    assert len(proxy.matching(SESSION_STREAM)) == opened


def test_sixteen_sessions_share_a_stream_and_get_their_own_events(opencode, proxy, drive):
    views = follow_sessions(drive, opencode, N_SESSIONS)
    leads, talkers, quiet = views[:2], views[2:6], views[6:]
    batches = [view.state.batches for view in quiet]
    for view in leads:
        opencode.prompt(view.session, f"[[agent [[run echo {view.session}]] ]]")
    for view in talkers:
        opencode.prompt(view.session, f"[[say {view.session}]]")

    for view in leads:
        assert view.wait_for_request().input == f"echo {view.session}"
    for view in leads:
        assert len(view.allow_until_over().of("approval")) == 1
    for view in talkers:
        turn = view.wait_until_over()
        assert (len(view.executions), turn.reply, turn.of("approval")) == (1, view.session, [])
    assert [view.state.batches for view in quiet] == batches
    assert_sockets(proxy, opened=1, still_open=1)

    for view in views[1:]:
        view.close()
    assert views[0].play("[[say Still here]]").reply == "Still here"
    views[0].close()
    assert_sockets(proxy, opened=1, still_open=0)


def test_a_session_joins_in_mid_turn_and_misses_nothing(opencode, proxy, drive):
    gate = opencode.model.gate()
    follow_sessions(drive, opencode, 1)
    late = drive.view(opencode.create_session())
    opencode.prompt(late.session, f"[[say A]]{gate}[[say B]]")
    gate.wait()

    # The turn ends after the server has written the snapshot, and before that arrives.
    snapshot = proxy.hold("answer", rf"GET \S*/{late.session}/message")
    late.call("open_stream")
    snapshot.wait()
    gate.open()
    opencode.wait_until_idle(late.session)
    snapshot.release()
    turn = late.wait_until_over()
    assert (turn.phase, turn.reply, turn.of("text")[0].gaps) == ("completed", "AB", [])
    assert_sockets(proxy, opened=1, still_open=1)


def test_sessions_that_reopen_together_share_the_new_stream(opencode, proxy, drive):
    views = follow_sessions(drive, opencode, N_SESSIONS)
    proxy.cut_streams()
    assert {wait_for_error(view) for view in views} == {"dropped"}
    reopen_together(views)
    assert len(proxy.matching(SESSION_STREAM)) == 2

    proxy.silence_streams()
    reopen_together(views)
    assert len(proxy.matching(SESSION_STREAM)) == 3
    for view in (views[0], views[-1]):
        assert view.play("[[say Heard]]").reply == "Heard"


def test_giving_up_on_a_stream_leaves_it_to_the_others(opencode, proxy, drive):
    doubter, other = follow_sessions(drive, opencode, 2)
    doubter.follow()
    assert_sockets(proxy, opened=2, still_open=2)
    assert other.play("[[say Undisturbed]]").reply == "Undisturbed"
    assert other.state.snapshots == 1

    other.follow()
    assert_sockets(proxy, opened=2, still_open=1)


@pytest.mark.parametrize("cause", ["wake", "set_secret"])
def test_newcomers_distrust_the_open_stream(opencode, proxy, drive, cause):
    follow_sessions(drive, opencode, 1)
    proxy.silence_streams()
    drive.call(cause, secret=opencode.secret)
    newcomers = follow_sessions(drive, opencode, 2)
    assert newcomers[1].play("[[say Heard]]").reply == "Heard"
    assert len(proxy.matching(SESSION_STREAM)) == 2


@on_opencode1
def test_one_sessions_trouble_costs_no_socket(opencode, proxy, drive):
    deleted, nested, other = follow_sessions(drive, opencode, 3)
    opencode.delete_session(deleted.session)
    assert wait_for_error(deleted) == "gone"
    deleted.call("open_stream")
    assert wait_for_error(deleted) == "gone"

    nested.play("[[say Deep]]")
    opencode.rewrite_last_part(nested.session, "text",
                               metadata={"nest": json.loads("[" * 256 + "]" * 256)})
    assert wait_for_error(nested) == "limit"
    assert other.play("[[say Undisturbed]]").reply == "Undisturbed"
    assert_sockets(proxy, opened=1, still_open=1)
    opencode.delete_session(nested.session)


@on_opencode1
def test_an_event_above_the_limit_fails_only_its_session(opencode, proxy, drive):
    large, other = follow_sessions(drive, opencode, 2)
    large.play("[[say Large]]")
    opencode.rewrite_last_part(large.session, "text", metadata={"padding": "x" * 32 * MIB})
    assert (wait_for_error(large), wait_for_error(other)) == ("limit", "resync")
    assert other.follow().play("[[say Back]]").reply == "Back"
    assert_sockets(proxy, opened=2, still_open=1)
    opencode.delete_session(large.session)


@on_opencode1
def test_a_prompt_takes_three_round_trips(proxy, drive):
    view = drive.new_session()
    view.play("[[say First]]")
    prompt, n_earlier = view.new_prompt("[[say Second]]"), len(proxy.requests)
    proxy.delay(DELAY)
    view.send(prompt)
    proxy.delay(0)

    requests = proxy.requests[n_earlier:]
    trips = [{requests[0].line}]
    for earlier, request in itertools.pairwise(requests):
        if request.time - earlier.time >= DELAY:
            trips.append(set())
        trips[-1].add(request.line)
    session = f"/session/{view.session}"
    assert len(requests) == 9, [len(trip) for trip in trips]
    assert [{line.removesuffix(" HTTP/1.1").split("?")[0] for line in trip} for trip in trips] == [
        {f"GET {session}", f"GET {session}/message/{prompt.id}", "GET /session/status",
         "GET /agent", "GET /experimental/tool/ids", "GET /mcp", "GET /config/providers"},
        {f"POST {session}/message"},
        {f"POST {session}/prompt_async"},
    ]
    view.wait_for_reply("Second")


@on_opencode1
def test_a_revert_asks_again_for_a_summary_that_is_due(opencode, proxy, drive, tag):
    view = drive.new_session()
    turn = view.play(f"[[write {tag} | x]]")
    opencode.wait_for_checkpoint(view.session)
    messages = opencode.request("GET", f"/session/{view.session}/message")
    del messages[0]["info"]["summary"]

    def answer_as_if_just_ended():
        proxy.answer_with(None)
        messages[-1]["info"]["time"]["completed"] = int(time.time() * 1000)
        yield make_page("200 OK", "application/json", json.dumps(messages))

    history = rf"GET /session/{view.session}/message\?limit=4 "
    proxy.answer_with(answer_as_if_just_ended, history)
    assert view.call("plan_revert", execution=turn.id)["own"] == [tag]
    assert len(proxy.matching(history)) == 2
