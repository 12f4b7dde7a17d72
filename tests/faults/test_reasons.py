# SPDX-License-Identifier: GPL-3.0-or-later
"""The reason for a rejection reaches the model once, and is never lost."""

import pytest

from support import ALL_AGENTS
from support.engine import Engine
from support.faults import APPROVAL
from support.matrix import default_on

# On these it goes with the answer, as the result of the call. On the others it is the next prompt.
CARRIERS = ("opencode", "opencode2")
on_each_kind = pytest.mark.parametrize("server", ["opencode", "qwen"], indirect=True)


@pytest.fixture
def engine(start_service, tmp_path):
    return start_service(lambda: Engine(tmp_path / "user"))


@pytest.fixture
def reason(tag):
    """It would be a command if it were sent bare."""
    return f"/not-{tag} [[say Heard]]"


def ask(engine, server, tag, url=None):
    if server.uses_pipes:
        engine.environment.update(server.environment)
        engine.launch()
        engine.call("start_agent", name=server.kind, folder=str(server.folder))
    else:
        engine.open(server, server.create_session(tag), url or server.url)
    engine.call("send", text=f"[[run touch {tag}]][[say Told {{result}}]]")
    engine.wait(lambda: requests(engine), "the request")


def requests(engine):
    return [(turn, request) for turn in engine.conversation().executions
            for request in turn.requests]


def answer(engine, kind, reason, may_be_gone=False):
    """Returns whether a request was open."""
    waiting = requests(engine)
    assert len(waiting) == 1 or may_be_gone and not waiting
    for turn, request in waiting:
        engine.call("approve", execution=turn.id, request=request.id, reason=reason,
                    choice=request.find_choice(kind))
    return bool(waiting)


def outbox(engine):
    return [(prompt.state, prompt.text) for prompt in engine.conversation().outbox]


def texts(engine, kind):
    return [part.text for turn in engine.conversation().executions for part in turn.of(kind)]


def wait_until_heard(engine):
    engine.wait(lambda: "Heard" in "".join(texts(engine, "text"))
                and not engine.conversation().is_live, "the model to answer the reason")


def assert_heard_once(engine, server, reason):
    wait_until_heard(engine)
    n_results = "".join(texts(engine, "text")).count(reason)
    assert (n_results, server.model.runs(reason)) == ((1, 0) if server.kind in CARRIERS else (0, 1))
    assert [text for text in texts(engine, "notice") if reason in text] == [
        f"You rejected this: {reason}"]


def reopen(engine):
    engine.launch()
    engine.call("open_last")


@pytest.mark.parametrize("server", ALL_AGENTS, indirect=True)
def test_the_model_hears_it_once(engine, server, tag, reason):
    ask(engine, server, tag)
    answer(engine, "reject", reason)
    assert_heard_once(engine, server, reason)
    assert not (server.folder / tag).exists()
    engine.wait(lambda: not outbox(engine), "an empty outbox")


@on_each_kind
@default_on("opencode")
def test_its_note_outlasts_the_servers_copy(engine, server, tag, reason):
    ask(engine, server, tag)
    answer(engine, "reject", reason)
    wait_until_heard(engine)
    engine.quit()
    engine.launch()
    engine.call("connect", address=server.url, secret=server.secret)
    engine.call("open_last")
    engine.wait(lambda: engine.conversation().is_current, "the server’s copy")
    assert_heard_once(engine, server, reason)
    assert not outbox(engine)


# Qwen Code ends the turn by itself, and Claude Code would go on.
@pytest.mark.parametrize("server", ["qwen", "claude"], indirect=True)
def test_it_overtakes_queued_prompts_and_releases_none(engine, server, tag, reason):
    ask(engine, server, tag)
    engine.call("send", text=f"Queued {tag}")
    answer(engine, "reject", reason)
    assert_heard_once(engine, server, reason)
    engine.wait(lambda: outbox(engine) == [("held", f"Queued {tag}")], "it alone to be held")
    assert server.model.runs(f"Queued {tag}") == 0


@on_each_kind
@default_on("opencode")
@pytest.mark.parametrize("then", ["reject", "allow_once"])
def test_only_the_answer_that_arrives_counts(engine, server, proxy, tag, reason, then):
    ask(engine, server, tag, proxy.url)
    lost = proxy.lose("request", APPROVAL)
    answer(engine, "reject", f"First {tag}")
    lost.wait()
    engine.wait(lambda: not answer(engine, then, reason, may_be_gone=True),
                "the second answer to go through")
    if then == "reject":
        assert_heard_once(engine, server, reason)
    engine.wait(lambda: not engine.conversation().is_live and not outbox(engine), "the end")
    said = "".join(texts(engine, "prompt") + texts(engine, "text") + texts(engine, "notice"))
    assert f"First {tag}" not in said
    assert (reason in said) == (then == "reject")
    engine.quit()
    reopen(engine)
    assert not outbox(engine)


@on_each_kind
@pytest.mark.parametrize("fault", ["lost reply", "crash"])
def test_it_is_handed_back_when_its_fate_is_unknown(engine, server, proxy, tag, reason, fault):
    ask(engine, server, tag, proxy.url)
    trap = (proxy.hold if fault == "crash" else proxy.lose)("answer", APPROVAL)
    answer(engine, "reject", reason)
    trap.wait()
    if fault == "crash":
        # This one is on disk when the call returns, and so then is all before it.
        engine.call("send", text="[[say Later]]")
        engine.kill()
        reopen(engine)

    state = "unconfirmed" if server.kind in CARRIERS else "held"
    engine.wait(lambda: (state, f"I rejected your last request: {reason}") in outbox(engine), "it")
    assert server.model.runs(reason) == 0


def test_a_workflow_gets_it_as_a_comment(engine, stigmer):
    workflow = stigmer.create_workflow("Release")
    stigmer.emit(workflow, [{"taskName": "check", "taskStarted": {}},
                            {"taskName": "check", "approvalRequested": {"prompt": "Publish?"}}])
    engine.open(stigmer, workflow, stigmer.url)
    engine.wait(lambda: requests(engine), "the request")
    answer(engine, "reject", "Too soon")
    engine.wait(lambda: texts(engine, "notice") == ["You rejected this: Too soon"], "the note")
    [given] = stigmer.calls("submitWorkflowTaskApproval")
    assert (given["outcome"], given["comment"]) == ("deny", "Too soon")
    assert not outbox(engine)
