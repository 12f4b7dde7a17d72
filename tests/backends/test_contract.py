# SPDX-License-Identifier: GPL-3.0-or-later
"""What sync relies on in every backend, against each real agent.

One that speaks over pipes has no link that could fail, and tells a turn only once: test_acp.py has
what stands in for those parts.
"""

import itertools
import uuid

import pytest

from support import PIPED_AGENTS, SERVERS, wait_for
from support.drive import BackendError, Drive
from support.faults import CHANGE
from support.matrix import MAIN_SERVER, full_only
from support.server import seeded_turns

with_piped = pytest.mark.parametrize("server", [*SERVERS, *PIPED_AGENTS], indirect=True)
# Gemini CLI gives its clients no questions, plans or sub-agents.
with_claude_and_codex = pytest.mark.parametrize(
    "server", [*SERVERS, "claude", "codex"], indirect=True)


@pytest.fixture
def drive(server):
    with Drive.on(server) as client:
        yield client


@pytest.fixture
def view(drive):
    return drive.new_session()


@pytest.fixture
def proxied(server, proxy):
    with Drive.on(server, proxy.url) as client:
        yield client


def failure(call, *arguments, **options):
    with pytest.raises(BackendError) as raised:
        call(*arguments, **options)
    return raised.value


def said(view):
    return [(turn.id, turn.phase, turn.prompt, turn.reply) for turn in view.executions]


def kept(turn):
    """What history keeps of a turn."""
    return [(part.id, part.kind, part.state, part.title, part.text, part.details)
            for part in turn.parts if part.kind not in ("approval", "question")]


def assert_can_be_fetched(server, drive, view, request):
    reader = view if server.uses_pipes else drive.view(view.session)
    assert [r.id for r in reader.fetch().executions[-1].requests] == [request.id]


def test_ping_tells_the_secret(server, drive):
    assert drive.call("ping")
    for secret in ("wrong", None):
        drive.call("set_secret", secret=secret)
        assert failure(drive.call, "ping").code == "auth"


def test_ping_is_not_fooled_by_other_servers(server, shared_server, model, is_full):
    kinds = SERVERS if is_full else [MAIN_SERVER]
    others = [shared_server(kind) for kind in kinds if kind != server.kind]
    for url, secret in [(model.url, None)] + [
            (other.url, secret) for other in others for secret in (other.secret, "wrong", None)]:
        with Drive(server.kind, url, secret) as client:
            assert failure(client.call, "ping").code != "auth"


def test_folders(server, drive):
    assert drive.call("list_folders")[0] == str(server.folder)
    assert drive.call("check_folder", folder=f"{server.folder}/") == str(server.folder)
    assert not failure(drive.call, "check_folder", folder=f"{server.folder}/none").transient


def test_describe_names_the_model(server, drive, view):
    for setup in (drive.call("describe", folder=str(server.folder)), view.call("describe")):
        assert "scripted" in setup["model"].lower()
        assert not setup["hosted_fallback"]


def test_creating_twice_makes_one_session(server, drive, view):
    view.call("create_session")
    turn = view.play("[[say Hello]]")
    view.call("create_session")

    listed = drive.session_list().fetch().state.sessions[view.session]
    assert (listed.folder, listed.status) == (str(server.folder), "idle")
    assert listed.updated_at
    assert server.sessions().count(view.session) == 1
    assert [other.id for other in drive.view(view.session).fetch().executions] == [turn.id]


def test_unknown_session_is_gone(drive):
    view = drive.view(drive.call("new_session_id"))
    assert failure(view.fetch).code == "gone"
    assert failure(view.follow).code == "gone"


@with_piped
def test_reply_streams_and_reads_back_the_same(server, drive, view):
    gate = server.model.gate()
    prompt = view.start(f"[[think Hmm]][[say Café 😀]]{gate}[[say …and more]]")
    assert view.wait_for_reply("Café 😀").phase == "running"
    gate.open()
    turn = view.wait_until_over()

    thoughts = [("reasoning", "done", "Hmm")] if server.tells_details else []
    # Codex remarks that it does not know the model.
    parts = [part for part in turn.parts if (server.kind, part.kind) != ("codex", "notice")]
    assert [(part.kind, part.state, part.text) for part in parts] == [
        ("prompt", "done", prompt.text), *thoughts, ("text", "done", "Café 😀…and more")]
    assert turn.phases[-1] == "completed"
    assert set(turn.phases[:-1]) <= {"pending", "running"}
    assert turn.started_at and bool(turn.output_tokens) == server.tells_details

    assert turn.prompt_id == prompt.id
    if server.uses_pipes:
        return

    fresh = drive.view(view.session, knows_folder=False).follow()
    assert fresh.state.sessions[view.session].folder == str(server.folder)
    assert said(fresh) == said(view)
    # If the answer to a send is lost, nothing else shows that this is the prompt in the outbox.
    assert fresh.executions[0].prompt_id == prompt.id
    assert kept(fresh.executions[0]) == kept(view.fetch().executions[0]) == kept(turn)


def test_turn_started_elsewhere_shows_up(server, view):
    server.prompt(view.session, "[[say From afar]]")
    view.wait_for_reply("From afar")
    assert view.wait_until_over().prompt == "[[say From afar]]"


@with_piped
def test_sessions_do_not_mix(drive, view):
    other = drive.new_session()
    other.play("[[say Other]]")
    view.play("[[say Own]]")
    assert [[turn.reply for turn in each.executions] for each in (view, other)] == [
        ["Own"], ["Other"]]


@with_piped
def test_approval_runs_its_command_once(server, drive, view, tag):
    command = f"echo ran >> {tag}\necho shown"
    view.start(f"[[run {command}]]")
    request = view.wait_for_request()
    assert (request.kind, request.tool, request.input) == ("approval", "command", command)
    assert view.executions[-1].phase == "waiting"
    assert drive.session_list().fetch().state.sessions[view.session].status == "needs_you"
    assert_can_be_fetched(server, drive, view, request)
    assert not (server.folder / tag).exists()

    view.choose(request, "allow_once")
    turn = view.wait_until_over()
    (tool,), (approval,) = turn.of("tool"), turn.of("approval")
    assert (turn.phase, approval.state, approval.link) == ("completed", "done", tool.id)
    assert tool.state == "done" and "shown" in tool.text
    assert failure(view.choose, request, "allow_once").code == "gone"
    assert (server.folder / tag).read_text() == "ran\n"


@with_piped
def test_rejection_runs_nothing(server, view, tag):
    view.start(f"[[run touch {tag}]]")
    view.choose(view.wait_for_request(), "reject")
    turn = view.wait_until_over()
    assert turn.of("approval")[0].state == "failed"
    assert turn.of("tool")[0].state != "done"
    assert not (server.folder / tag).exists()


@with_piped
def test_edit_shows_its_diff(server, view, tag):
    (server.folder / tag).write_text("old\n")
    view.start(f"[[read {tag}]][[edit {tag} | old | new]]")
    request = view.wait_for_request()
    view.choose(request, "allow_once")
    for part in (request, view.wait_until_over().of("tool")[-1]):
        assert (part.tool, part.title) == ("edit", tag)
        assert "\n-old\n+new" in part.diff if server.tells_details else not part.diff


@with_claude_and_codex
def test_question(server, view):
    view.start("[[ask Colour? | Red | Blue ; *Sizes? | S | M]][[say {result}]]")
    request = view.wait_for_request()
    sizes = ["S"] if server.kind == "codex" else ["S", "M"]
    assert [(text, several, [label for label, _ in options])
            for _, text, several, _, options in request.details] == [
        ("Colour?", False, ["Red", "Blue"]), ("Sizes?", len(sizes) > 1, ["S", "M"])]

    view.answer(request, [["Blue"], sizes])
    turn = view.wait_until_over()
    assert turn.of("question")[0].state == "done"
    assert "Blue" in turn.reply and ", ".join(sizes) in turn.reply


@with_claude_and_codex
def test_declined_question(server, view):
    view.start("[[ask Colour? | Red | Blue]]")
    view.answer(view.wait_for_request(), None)
    # T3 Code can only stop the turn.
    outcome = "cut" if server.kind == "t3" else "failed"
    assert view.wait_until_over().of("question")[0].state == outcome


@with_claude_and_codex
def test_plan(view):
    turn = view.play("[[plan x Look | > Act | Check]]")
    assert turn.of("plan")[-1].details == [["Look", 2], ["Act", 1], ["Check", 0]]


@with_claude_and_codex
def test_sub_agent_asks_in_the_root_session(server, drive, view, tag):
    before = set(drive.session_list().fetch().state.sessions)
    view.start(f"[[agent [[run touch {tag}]] ]]")
    while (request := view.wait_for_request()).tool != "command":
        view.allow(request)
    assert_can_be_fetched(server, drive, view, request)

    turn = view.allow_until_over()
    assert (turn.of("tool")[0].tool, turn.of("tool")[0].state) == ("agent", "done")
    assert (server.folder / tag).exists()
    listed = drive.session_list().fetch().state.sessions
    assert set(listed) - before <= {view.session}


@with_piped
def test_stop_keeps_the_text_and_never_hits_a_later_turn(server, drive, view):
    first, second = server.model.gate(), server.model.gate()
    stopped = view.start(f"[[say Half]]{first}[[say never]]")
    view.wait_for_reply("Half")
    view.stop(stopped.receipt)
    turn = view.wait_until_over()
    assert (turn.phase, turn.reply, turn.of("error")) == ("cancelled", "Half", [])

    view.start(f"[[say Next]]{second}")
    view.wait_for_reply("Next")
    view.stop(stopped.receipt)
    second.open()
    assert view.wait_until_over().phase == "completed"
    # T3 Code keeps the outcome of the newest turn alone.
    reader = view if server.kind == "t3" or server.uses_pipes else drive.view(view.session)
    assert [turn.phase for turn in reader.fetch().executions] == ["cancelled", "completed"]


@with_piped
def test_stop_closes_an_open_request(server, view, tag):
    gate = server.model.gate()
    prompt = view.start(f"[[run touch {tag}]]")
    view.wait_for_request()
    view.stop(prompt.receipt)
    assert view.wait_until_over().phase == "cancelled"

    view.start(f"[[say Next]]{gate}")
    view.wait_for_reply("Next")
    assert not any(turn.requests for turn in view.follow(resume=False).executions)
    gate.open()


@with_piped
def test_model_error(view):
    turn = view.play("[[fail 400]]")
    assert turn.phase == "failed"
    assert len(turn.of("error")) == 1 and turn.of("error")[0].text
    assert view.fetch().executions[0].phase == "failed"
    assert len(view.executions[0].of("error")) == 1


def test_reply_is_whole_after_a_drop(server, view):
    first, second = server.model.gate(), server.model.gate()
    view.start(f"[[say One,]]{first}[[say two,]]{second}[[say three]]")
    view.wait_for_reply("One")
    view.close()
    first.open()
    second.wait()

    assert view.follow().executions[0].reply.startswith("One")
    second.open()
    (text,) = view.wait_until_over().of("text")
    assert (text.text, text.gaps, len(view.executions)) == ("One,two,three", [], 1)


def test_crash_interrupts_and_keeps_the_text(server, view, tag):
    view.play("[[say Before]]")
    view.start(f"[[say Half]]{server.model.gate()}")
    view.wait_for_reply("Half")
    before = said(view)
    server.restart()
    assert view.wait(lambda state: state.error, "the stream to end").transient

    view.follow()
    assert said(view) == [before[0], (before[1][0], "interrupted", *before[1][2:])]
    view.start(f"[[run touch {tag}]]")
    view.wait_for_request()
    assert view.allow_until_over().phase == "completed"
    assert [turn.phase for turn in view.fetch().executions] == [
        "completed", "interrupted", "completed"]


@pytest.mark.parametrize("length", [2000, pytest.param(10_000, marks=full_only)])
def test_long_session_opens_at_its_end_and_pages_to_its_start(server, proxy, proxied, length):
    session = server.seed_session(length)
    view = proxied.view(session).follow()
    assert 10 <= len(view.executions) <= 50
    assert [(turn.prompt, turn.reply) for turn in view.executions] == seeded_turns(length)[
        -len(view.executions):]
    assert len(proxy.received) < 500_000

    view = proxied.view(server.seed_session(300)).follow()
    server.restart()
    while older := view.state.older:
        view.fetch(older)
    assert [(turn.prompt, turn.reply) for turn in view.executions] == seeded_turns(300)
    assert {turn.phase for turn in view.executions} == {
        "ended" if server.kind == "t3" else "completed"}


def test_healthy_quiet_stream_is_never_behind(server, view, tag):
    def assert_level():
        # T3 Code's answer may overtake an event that it adds late, such as a checkpoint.
        if server.kind == "t3":
            wait_for(lambda: not view.is_behind(), "the stream to be level")
        else:
            assert not view.is_behind()

    gate = server.model.gate()
    assert_level()
    view.start(f"[[say Half]]{gate}[[run touch {tag}]]")
    view.wait_for_reply("Half")
    assert_level()
    gate.open()
    view.wait_for_request()
    assert_level()
    view.allow_until_over()
    assert_level()
    view.follow(resume=False)
    assert_level()


@pytest.mark.parametrize("rest", ["[[words 600 100]]", "[[run touch stalled]]", "[[say End]]"])
def test_dead_stream_is_behind_in_a_turn(server, proxy, proxied, rest):
    gate = server.model.gate()
    view = proxied.new_session()
    view.start(f"[[say Half]]{gate}{rest}")
    view.wait_for_reply("Half")
    proxy.silence_subscriptions()
    gate.open()
    wait_for(view.is_behind, "the check to notice", timeout=30)
    assert view.executions[0].reply == "Half"
    if not server.is_idle(view.session):
        server.abort(view.session)


def test_dead_stream_is_behind_after_a_missed_turn(server, proxy, proxied):
    view = proxied.new_session()
    view.play("[[say First]]")
    proxy.silence_subscriptions()
    server.converse(view.session, "[[say Missed]]")
    assert view.is_behind()
    assert [turn.reply for turn in view.follow().executions] == ["First", "Missed"]


def reopen(view):
    """To be sure that an earlier run's prompt cannot arrive, a backend may unload its session."""
    view.call("create_session")
    return view.follow()


def test_prompt_is_found_only_once_sent(server, view, tag):
    prompt = view.new_prompt(f"{tag} [[say Once]]")
    assert view.find_prompt(prompt) == "no"
    reopen(view).start(prompt)
    view.wait_until_over()
    assert view.find_prompt(prompt) == "yes"

    server.restart()
    with Drive.on(server) as relaunched:
        assert relaunched.view(view.session).find_prompt({**prompt, "receipt": None}) == "yes"


@pytest.mark.parametrize("lost", ["request", "answer"])
def test_prompt_runs_once_whichever_step_is_lost(server, proxy, proxied, lost):
    for step in itertools.count():
        view = proxied.new_session()
        prompt = view.new_prompt(f"{uuid.uuid4().hex} [[say Once]]")
        proxy.lose(lost, CHANGE, skip=step)
        try:
            view.send(prompt)
            break
        except BackendError as error:
            assert error.transient
        if lost == "answer":
            # The server may act just after it has answered.
            view.is_behind()

        with Drive.on(server) as relaunched:
            view = relaunched.view(view.session).follow()
            if view.find_prompt(prompt) == "no":
                reopen(view).send(prompt)
            view.wait_for_reply("Once")
            view.wait_until_over()
        assert server.transcript(view.session) == [("user", prompt.text), ("assistant", "Once")]
        assert server.model.runs(prompt.text) == 1
    assert step > 0
