# SPDX-License-Identifier: GPL-3.0-or-later
"""What is particular to OpenCode's options, commands and changes, against each real server."""

import base64
import contextlib
import json
import subprocess

import pytest

from support import SERVERS, wait_for
from support.drive import BackendError, Drive
from support.faults import FaultProxy
from support.matrix import OPENCODES, on_opencode1, on_opencode2
from support.pool import Pool
from support.server import picture


def make_lax_server(kind, model, root):
    """It allows nearly all, as a server does that nobody has told to ask."""
    server = SERVERS[kind](model, root)
    settings = json.loads(server.environment["OPENCODE_CONFIG_CONTENT"])
    settings["permission"] = {"bash": {"*": "allow", "rm *": "deny", "mkdir *": "ask"}}
    settings["command"].update({
        "broken": {"template": "Hello", "model": "demo/none"},
        # What a sub-agent reports is the next prompt.
        "errand": {"template": r"[[run touch $ARGUMENTS]][[say \133\133say Noted\135\135]]",
                   "subtask": True},
        "aside": {"template": "[[say Aside]]", "subtask": True}})
    settings["provider"]["demo"]["models"]["org/v1.5"] = {
        "limit": {"context": 10**6, "output": 1000}, "variants": {"low": {}, "high": {}},
        "modalities": {"input": ["text"], "output": ["text"]}}
    server.environment["OPENCODE_CONFIG_CONTENT"] = json.dumps(settings)
    return server


@pytest.fixture(scope="module")
def lax_servers(model, tmp_path_factory, require):
    def make(kind):
        return require(lambda: make_lax_server(kind, model, tmp_path_factory.mktemp("lax")))

    with contextlib.closing(Pool(make)) as servers:
        yield servers


@pytest.fixture(params=OPENCODES)
def opencode(request, lax_servers):
    return lax_servers.get(request.param)


@pytest.fixture
def drive(opencode):
    with Drive.on(opencode) as client:
        yield client


@pytest.fixture
def view(drive):
    return drive.new_session()


def values(view):
    return {key: option.value for key, option in view.options().items()}


def outcome(view, text, **options):
    """Whether the turn asked, and how its last tool ended."""
    turn = view.play(view.new_prompt(text, options))
    return bool(turn.of("approval")), turn.of("tool")[-1].state


def assert_refused(drive, view, prompt, cause):
    with pytest.raises(BackendError, match=f"^refused.*{cause}"):
        view.send(prompt)
    assert not drive.view(view.session).fetch().executions
    # A command is stored and then taken back, and the stream tells of that in its own time.
    view.wait(lambda state: not state.executions, "the stream to agree")


def test_prohibitions_hold_however_little_is_asked(opencode, view, tag):
    opencode.forbid_command(view.session, "cp *")
    assert outcome(view, f"[[write {tag} | x]]", asking="commands") == (False, "done")
    assert outcome(view, "[[run true]]") == (True, "done")
    assert outcome(view, "[[run true]]", asking="never") == (False, "done")
    assert outcome(view, "[[agent [[say Hi]] ]]") == (False, "done")
    assert outcome(view, f"[[run mkdir {tag}-folder]]") == (True, "done")
    assert outcome(view, f"[[run rm {tag}]]") == (False, "failed")
    assert outcome(view, f"[[run cp {tag} {tag}-copy]]") == (False, "failed")


def test_plan_cannot_edit_and_leaves_no_trace(opencode, view, tag):
    assert outcome(view, f"[[write {tag} | x]]", mode="plan", asking="never") == (False, "failed")
    assert outcome(view, f"[[write {tag} | x]]") == (False, "failed")
    assert not (opencode.folder / tag).exists()

    assert outcome(view, f"[[agent [[write {tag} | x]] ]]", mode="build",
                   asking="never") == (False, "done")
    assert (opencode.folder / tag).exists()
    assert outcome(view, "[[run true]]", asking="always") == (True, "done")


def test_rules_come_back_after_a_send_that_broke_off(opencode, view):
    view.play(view.new_prompt("[[say Hi]]", {"mode": "plan"}))
    with FaultProxy(opencode) as proxy, Drive.on(opencode, proxy.url) as proxied:
        proxy.lose("request", "PATCH ")
        with pytest.raises(BackendError):
            proxied.view(view.session).send(view.new_prompt("[[say Hi]]", {"mode": "build"}))
    assert values(view)["asking"] == "always"
    assert outcome(view, "[[run true]]") == (True, "done")


@on_opencode1
def test_session_of_another_client_keeps_its_rules(opencode, drive):
    view = drive.view(opencode.create_session()).follow()
    assert values(view)["asking"] == "never"
    assert outcome(view, "[[run true]]", **values(view)) == (False, "done")
    assert "permission" not in opencode.request("GET", f"/session/{view.session}")
    assert outcome(view, "[[run true]]", asking="always") == (True, "done")


def test_choices_last_and_pass_to_a_fork(drive, view):
    chosen = {"model": "demo/org/v1.5", "variant": "high", "mode": "build", "asking": "never"}
    view.play(view.new_prompt("[[say One]]", chosen))
    last = view.play("[[say Two]]")
    assert (last.model, values(view)) == ("org/v1.5", chosen)

    fork = drive.view(view.call("fork", execution=last.id)).follow()
    assert values(fork) == {**chosen, "asking": "always"}
    assert outcome(fork, "[[run true]]") == (True, "done")
    with pytest.raises(BackendError, match="^gone"):
        view.call("fork", execution=view.call("new_prompt_id"))

    view.play(view.new_prompt("[[say Three]]", {"variant": "default"}))
    assert values(view)["variant"] == "default"


@pytest.mark.parametrize("text, options, attachment, cause", [
    ("Hi", {"model": "demo/none"}, None, "demo/none"),
    ("Hi", {"mode": "general"}, None, "general"),
    ("Hi", {"model": "demo/org/v1.5"}, ("a.png", "image/png", picture()), "a.png")],
    ids=["model", "agent", "blind"])
def test_refusal_names_its_cause_and_stores_nothing(drive, view, text, options, attachment, cause):
    assert_refused(drive, view, view.new_prompt(text, options, attachment and [attachment]), cause)


@on_opencode1
def test_so_does_a_refusal_of_the_servers(drive, view):
    broken = ("a.png", "image/png", b"no picture")
    assert_refused(drive, view, view.new_prompt("Hi", attachments=[broken]), "image")
    assert_refused(drive, view, "/broken", "command")


@on_opencode2
def test_a_command_for_a_model_that_is_gone_fails_its_turn(view):
    turn = view.play("/broken")
    assert (turn.prompt, turn.phase) == ("/broken", "failed")
    assert "demo/none" in turn.of("error")[0].text


def test_files_alone_and_images_from_tools(opencode, drive, view, tag):
    turn = view.play(view.new_prompt("", attachments=[
        ("empty", "text/plain", b""), ("script", "text/plain", b"[[say Read]]")]))
    assert [(part.kind, part.title or part.text or "") for part in turn.parts] == [
        ("prompt", ""), ("file", "empty"), ("file", "script"), ("text", "Read")]

    (opencode.folder / f"{tag}.png").write_bytes(picture())
    live = view.play(f"[[read {tag}.png]][[say Seen]]")
    for turn in (live, drive.view(view.session).fetch().executions[-1]):
        assert [part.kind for part in turn.parts] == ["prompt", "tool", "file", "text"]
        assert base64.b64decode(turn.of("file")[0].input) == picture()


def test_command_is_shown_as_typed(opencode, drive, view, tag):
    assert view.commands()["greet"] == "Say hello to someone"
    gate = opencode.model.gate()
    prompt = view.start(view.new_prompt(
        f"/greet {tag}]]{gate}[[say ", attachments=[("notes", "text/plain", b"Milk")]))
    gate.wait()
    assert view.find_prompt(prompt) == "yes"
    gate.open()

    for turn in (view.wait_until_over(), drive.view(view.session).fetch().executions[0]):
        assert (turn.phase, turn.prompt, turn.reply) == ("completed", prompt.text, f"Hello, {tag}!")
    given = "".join(opencode.model.given(tag)[0])
    assert "Milk" in given and "/greet" not in given
    assert view.play("/greeting [[say No]]").reply == "No"


@on_opencode2
def test_a_command_that_a_sub_agent_runs_asks_in_the_root_session(opencode, view, tag):
    view.send(f"/errand {tag}")
    request = view.wait_for_request()
    assert (request.input, view.executions[0].prompt) == (f"touch {tag}", f"/errand {tag}")
    view.choose(request, "allow_once")
    wait_for(lambda: all(map(opencode.is_idle, opencode.family(view.session))), "their rest")
    view.wait(lambda state: all(turn.is_over for turn in state.executions), "the end")
    assert [(turn.prompt, turn.phase) for turn in view.fetch().executions] == [
        (f"/errand {tag}", "completed")]
    assert (opencode.folder / tag).exists()


@on_opencode1
def test_a_command_that_a_sub_agent_runs_needs_consent(opencode, view):
    with pytest.raises(BackendError, match="^unasked.*sub-agent") as refusal:
        view.send("/aside")
    view.send(view.new_prompt("/aside", {"consent": refusal.value.message}))
    turn = view.wait_until_over(0)
    assert (turn.prompt, turn.phase, turn.of("tool")[0].text) == ("/aside", "completed", "Aside")
    opencode.abort(view.session)


@pytest.mark.parametrize("lost", ["request", "answer"])
@pytest.mark.parametrize("route", ["message|synthetic", "command"], ids=["first", "command"])
def test_command_runs_once(opencode, view, tag, lost, route):
    prompt = view.new_prompt(f"/greet {tag}")
    with FaultProxy(opencode) as proxy, Drive.on(opencode, proxy.url) as proxied:
        proxy.lose(lost, rf"POST \S*/({route})")
        try:
            proxied.view(view.session).send(prompt)
        except BackendError as error:
            assert error.doubtful
        arrival = proxied.view(view.session).find_prompt(prompt)
    assert arrival == ("no" if route != "command" else "yes" if lost == "answer" else "unknown")

    view.send(prompt)
    view.wait_for_turn(lambda turn: turn.phase == "completed", "the answer")
    assert opencode.model.runs(tag) == "".join(opencode.model.given(tag)[0]).count(tag) == 1


def test_turns_undone_while_away_vanish(opencode, drive):
    session = opencode.seed_session(300)
    whole = drive.view(session).fetch()
    away, paging = (drive.view(session).fetch() for _ in range(2))
    while whole.state.older:
        whole.fetch(whole.state.older)
    ids = [turn.id for turn in whole.executions]

    whole.call("revert", execution=ids[40])
    held = {turn.id for turn in paging.executions}
    page = {turn.id for turn in paging.fetch(paging.state.older).executions} - held
    assert page and page <= set(ids[:40])
    away.fetch()
    while away.state.older:
        away.fetch(away.state.older)
    assert [turn.id for turn in away.executions] == ids[:40]
    with pytest.raises(BackendError, match="no longer"):
        whole.call("revert", execution=ids[41])

    for _ in range(2):
        whole.call("revert", execution=ids[0])
    assert not away.fetch().executions


def test_busy_session_refuses_all_but_removal(opencode, view):
    gate = opencode.model.gate()
    prompt = view.start(str(gate))
    gate.wait()
    for call in ("revert", "compact"):
        with pytest.raises(BackendError, match="at work"):
            view.call(call, execution=prompt.receipt)
    view.call("remove")
    opencode.wait_until_idle(view.session)
    gate.open()


def test_changes_are_marked_as_git_does(opencode, drive, tag):
    folder = opencode.folder / tag
    folder.mkdir()
    for name in ("gone", "moved", "back", "grün tea"):
        (folder / name).write_text(f"{name}\r\n-- end")
    subprocess.run(["cp", "-r", folder, opencode.home])
    drive.folder = str(folder)
    view = drive.new_session()
    script = "[[run unlink gone; mv moved there; touch brief empty; echo x >> back]]"
    view.play(view.new_prompt(script, {"asking": "never"}))
    view.play("[[run unlink brief; truncate -s -2 back; echo '!' | tee -a gr*]]")
    binary = view.play("[[run head -c 9 /dev/zero > zeros]]")
    # The server works out what a turn changed after it has ended.
    assert wait_for(lambda: view.call("list_changes", execution=binary.id), "the changes") == (
        "diff --git a/zeros b/zeros\nnew file mode 100644\n"
        "Binary files /dev/null and b/zeros differ\n")

    view.call("revert", execution=binary.id, reach="all")
    diff = view.call("list_changes")
    assert "rename from moved\nrename to there\n" in diff
    assert not any(name in diff for name in ("brief", "back", "zeros"))
    subprocess.run(["git", "apply"], input=diff.encode(), cwd=opencode.home / tag, check=True)
    subprocess.run(["diff", "-r", folder, opencode.home / tag], check=True)


def test_undoing_a_revert_erases_nothing_done_since(opencode, drive, view, tag):
    file = opencode.folder / tag
    turns = [view.play(f"[[write {tag} | {word}]]") for word in ("one", "two")]
    opencode.wait_for_checkpoint(view.session)
    for turn in reversed(turns):
        assert view.call("plan_revert", execution=turn.id)["own"] == [tag]
        view.call("revert", execution=turn.id)
    view.call("undo_revert", execution=turns[0].id)
    assert file.read_text() == "one"
    assert [turn.id for turn in drive.view(view.session).fetch().executions] == [turns[0].id]

    view.call("revert", execution=turns[0].id)
    (opencode.folder / "timer.py").write_text((opencode.folder / "timer.py").read_text() + "\n#\n")
    with pytest.raises(BackendError, match="would erase"):
        view.call("undo_revert", execution=turns[0].id)
    assert not file.exists()


def test_second_revert_keeps_work_done_since_the_first(opencode, drive, view, tag):
    view.play(view.new_prompt("[[say Kept]]", {"model": "demo/priced", "asking": "never"}))
    turns = [view.play(f"[[write {tag}-{n} | x]]") for n in range(2)]
    opencode.wait_for_checkpoint(view.session)
    before, own = values(view), opencode.folder / tag
    for turn in reversed(turns):
        own.write_text(turn.id)
        view.call("revert", execution=turn.id)
        assert own.read_text() == turn.id

    assert not list(opencode.folder.glob(f"{tag}-*"))
    view.wait_through_resyncs(lambda state: len(state.executions) == 1, "the turns to go")
    assert ([turn.reply for turn in view.fetch().executions], values(view)) == (["Kept"], before)


def test_new_file_is_found_in_the_sessions_folder(drive, tmp_path):
    drive.folder = str(tmp_path)
    (tmp_path / "old é").touch()
    view = drive.view(drive.new_session().session, knows_folder=False)
    assert view.call("find_files", query="old") == ["old é"]
    (tmp_path / "new").touch()
    wait_for(lambda: view.call("find_files", query="new") == ["new"], "the new file")


def test_changes_outside_git_are_not_made_up(drive, tmp_path):
    drive.folder = str(tmp_path)
    view = drive.new_session()
    turn = view.play("[[write notes | x]]")
    for call in ("list_changes", "revert"):
        with pytest.raises(BackendError, match="^unsupported.*Git"):
            view.call(call, execution=turn.id)
    assert view.call("revert", execution=view.play("[[say Hi]]").id)


def test_cost_counts_sub_agents_and_compaction_frees_the_context(opencode, view):
    turn = view.play(view.new_prompt("[[agent [[agent [[say Hi]] ]] ]]", {"model": "demo/priced"}))
    family = opencode.family(view.session)
    costs = [cost for member in family for cost in opencode.costs(member)]
    before = view.measure()
    assert (len(family), before.context_size) == (3, 200_000)
    assert turn.cost < before.cost == pytest.approx(sum(costs))

    view.call("compact")
    view.wait_for_turn(lambda turn: turn.of("notice") and turn.is_over, "the summary")
    assert 0 < view.measure().context_used < before.context_used
