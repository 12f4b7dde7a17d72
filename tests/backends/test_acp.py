# SPDX-License-Identifier: GPL-3.0-or-later
"""What the contract leaves out for the agents that speak over pipes, against each real one."""

import json
import signal

import pytest

from support import wait_for
from support.drive import BackendError, Drive
from support.matrix import default_on, full_only
from support.server import picture
from support.steps import plant_program


def only(*kinds):
    return pytest.mark.parametrize("piped", kinds, indirect=True)


listing = only("claude", "codex")


@pytest.fixture
def drive(piped):
    with Drive.on(piped) as client:
        yield client


@pytest.fixture
def view(drive):
    return drive.new_session()


def said(view):
    return [(turn.phase, turn.prompt, turn.reply) for turn in view.executions]


def listed(drive):
    return drive.session_list().fetch().state.sessions


def test_a_crash_keeps_the_text_and_the_next_prompt_resumes_and_asks(piped, view, tag):
    view.play(f"{tag} [[say Before]]")
    view.start(f"[[say Half]]{piped.model.gate()}")
    view.wait_for_reply("Half")
    before = said(view)
    piped.kill()

    turn = view.wait_until_over()
    assert piped.title in turn.of("error")[0].text
    view.start(f"[[run touch {tag}]]")
    view.wait_for_request()
    assert not (piped.folder / tag).exists()
    assert view.allow_until_over().phase == "completed"
    assert said(view)[:-1] == [before[0], ("interrupted", *before[1][1:])]


@default_on("claude")
def test_a_prompt_is_found_after_a_relaunch_but_never_ruled_out(piped, tag):
    with Drive.on(piped) as drive:
        view = drive.new_session()
        view.play("[[say First]]")
        cursor, prompt = view.state.cursor, view.new_prompt(f"{tag} [[say Once]]")
        view.play(prompt)
    wait_for(lambda: not piped.processes(), "the agent to end")

    with Drive.on(piped) as drive:
        view = drive.view(view.session)
        view.call("open_stream", cursor=cursor)
        view.wait(lambda state: state.synced, "the stream to be synced")
        assert view.find_prompt({**prompt, "receipt": None}) == "yes"
        assert said(view) == [("completed", prompt.text, "Once")]
        assert view.executions[0].prompt_id == prompt.id
        assert view.find_prompt(view.new_prompt("Never sent")) == "unknown"
    assert piped.model.runs(tag) == 1


@listing
def test_a_session_of_the_terminal_is_listed_and_goes_back_and_forth(piped, drive, tag):
    piped.converse_in_terminal(f"{tag} [[say One]]")
    [(session, record)] = listed(drive).items()
    assert record.folder == str(piped.folder)

    view = drive.view(session, knows_folder=False).follow()
    assert said(view) == [("completed", f"{tag} [[say One]]", "One")]
    own = view.play("[[say Two]]")
    piped.kill()
    wait_for(lambda: not piped.processes(), "the agent to end")
    piped.converse_in_terminal("[[say Three]]", session)

    view.play("[[say Four]]")
    assert [turn.reply for turn in view.executions] == ["One", "Two", "Three", "Four"]
    assert view.executions[1] == own


@listing
@default_on("codex")
def test_it_is_forked_renamed_and_deleted(piped, drive, view):
    view.play("[[say One]]")
    fork = drive.view(view.call("fork", execution=view.play("[[say Two]]").id)).follow()
    fork.play("[[say Other]]")
    assert [turn.reply for turn in fork.executions] == ["One", "Other"]

    view.call("rename", title="Tea ☕")
    assert listed(drive)[view.session].title == "Tea ☕"
    view.call("remove")
    assert set(listed(drive)) == {fork.session}


@default_on("gemini")
def test_files_and_pictures_reach_the_model(piped, view, tag):
    image = picture()
    turn = view.play(view.new_prompt(f"{tag} [[say Seen]]", attachments=[
        ("notes.txt", "text/plain", "Café notes".encode()), ("green.png", "image/png", image)]))
    texts, images = piped.model.given(tag)
    assert ("".join(texts).count("Café notes"), len(images), turn.reply) == (1, 1, "Seen")
    assert [part.title for part in turn.of("file")] == ["notes.txt", "green.png"]

    view.play(view.new_prompt(f"Again {tag} [[say Seen]]",
                              attachments=[("a.txt", "text/plain", b"Alone")]))
    assert "".join(piped.model.given(f"Again {tag}")[0]).count("Alone") == 1


@full_only
def test_a_model_is_chosen_and_stays_after_a_restart(piped, view, tag):
    models = view.options()["model"]
    other = [value for value in models.choices if value != models.value][-1]
    view.play(view.new_prompt("[[say One]]", {"model": other}))
    piped.kill()
    wait_for(lambda: not piped.processes(), "the agent to end")
    turn = view.play(view.new_prompt("[[say Two]]", {"model": other}))
    assert turn.model == models.choices[other]


@only("codex")
def test_a_model_that_is_gone_is_named_and_the_others_are_offered(piped, view):
    view.play("[[say One]]")
    piped.kill()
    wait_for(lambda: not piped.processes(), "the agent to end")
    with Drive.on(piped) as relaunched:
        again = relaunched.view(view.session)
        with pytest.raises(BackendError, match="retired"):
            again.send(again.new_prompt("[[say Two]]", {"model": "retired"}))
        assert again.options()["model"].choices


@only("claude")
def test_commands_effort_and_cost(piped, view):
    assert view.play("/greet Kim").reply == "Hello, Kim!"
    assert "greet" in view.commands()
    assert view.play(view.new_prompt("[[say Hm]]", {"x-effort": "low"})).phase == "completed"
    assert view.options()["x-effort"].value == "low"

    piped.kill()
    wait_for(lambda: not piped.processes(), "the agent to end")
    view.play("[[say Again]]")
    usage, costs = view.measure(), [turn.cost for turn in view.executions]
    assert 0 < usage.context_used < usage.context_size
    assert len(costs) == 3 and usage.cost == pytest.approx(sum(costs))
    assert costs[2] == pytest.approx(costs[1], rel=0.3)


@only("codex")
def test_a_command_shows_its_output_as_it_runs(piped, view):
    view.start("[[run until [ -e end ]; do echo tick; sleep 0.2; done]]")
    view.allow(view.wait_for_request())
    turn = view.wait_for_turn(lambda turn: "tick" in turn.of("tool")[0].text, "its output")
    assert turn.of("tool")[0].state == "active"
    (piped.folder / "end").touch()
    view.wait_until_over()


@only("codex")
def test_a_command_that_does_not_ask_cannot_write(piped, view, tag):
    turn = view.play(f"[[tool exec_command | {json.dumps({'cmd': f'touch {tag}'})}]]")
    assert not turn.of("approval") and not (piped.folder / tag).exists()


@only("claude")
def test_rules_that_allow_do_not_count_at_the_strict_level(piped, drive, tag):
    piped.update(".claude/settings.json",
                 permissions={"allow": ["Bash"], "defaultMode": "acceptEdits"})
    view = drive.new_session()
    view.start(f"[[run touch {tag}]]")
    view.wait_for_request()
    assert not (piped.folder / tag).exists()


def test_a_folder_runs_nothing_of_its_own_until_it_is_trusted(piped, drive, tmp_path):
    sign = plant_program(piped.kind, piped.folder, tmp_path / "started")
    with pytest.raises(BackendError) as question:
        drive.create_session()
    assert question.value.code == "unasked" and not piped.processes()

    drive.view(None).call("prepare", options={"consent": question.value.message})
    drive.new_session().play("[[say Hello]]")
    wait_for(sign.exists, "the folder’s program")


@full_only
def test_one_that_hangs_is_ended(piped, view):
    view.start(f"[[say Half]]{piped.model.gate()}")
    view.wait_for_reply("Half")
    piped.kill(signal.SIGSTOP)
    view.is_behind()
    turn = view.wait_until_over()
    assert (turn.phase, turn.reply) == ("interrupted", "Half")
    assert "stopped answering" in turn.of("error")[0].text
    assert view.play("[[say Again]]").reply == "Again"
