# SPDX-License-Identifier: GPL-3.0-or-later
"""A plan that is put to the user reads as one, and each choice does what it says."""

import json
import re

import pytest

from support.drive import Drive

PLAN = "# Add a cache\n\n1. Read **it**\n2. Write `cache.py`"
ASKING = "Go Ahead and Ask Before Changes"
EDITING = "Go Ahead and Edit Without Asking"
KEEP = "Keep Planning"
# For each choice that goes ahead, the level of asking afterwards.
CHOICES = {
    "qwen": {ASKING: "default", EDITING: "auto-edit"},
    "claude": {ASKING: "always", "Go Ahead and Let a Model Approve": "auto"},
    "codex": {"Go Ahead": "read-only"},
    "gemini": {ASKING: "default"},
}


@pytest.fixture
def view(server):
    with Drive.on(server) as drive:
        yield drive.new_session()


def call(tool, **arguments):
    return f"[[tool {tool} | {json.dumps(arguments)}]]"


def wait_for_plan(view):
    while (request := view.wait_for_request()).tool != "plan":
        view.allow(request)
    return request


def propose(server, view):
    script = {
        "qwen": call("exit_plan_mode", plan=PLAN),
        "claude": call("ExitPlanMode", plan=PLAN),
        "codex": f"[[say <proposed_plan>\n{PLAN}\n</proposed_plan>]]",
        "gemini": call("write_file", file_path="plan.md", content=PLAN)
        + call("exit_plan_mode", plan_filename="plan.md"),
    }[server.kind]
    options = {"x-collaboration_mode" if server.kind == "codex" else "asking": "plan"}
    view.start(view.new_prompt(script, options))
    return wait_for_plan(view)


def labels(request):
    return [choice[1] for choice in request.details]


def choose(view, request, label):
    view.call("answer", request=request.id, choice=request.details[labels(request).index(label)][0])


def assert_one_step_holds_the_plan(turn, state):
    [step] = [part for part in turn.of("tool") if part.tool == "plan"]
    assert (step.state, step.title, step.text.strip()) == (state, "Add a cache", PLAN)
    assert not step.input
    assert "Add a cache" not in turn.reply


@pytest.mark.parametrize("server, label", [(kind, label) for kind in CHOICES
                                           for label in CHOICES[kind]], indirect=["server"])
def test_going_ahead_leads_to_the_level_that_it_names(server, view, label):
    request = propose(server, view)
    assert (request.text.strip(), request.input) == (PLAN, None)
    assert labels(request) == [*CHOICES[server.kind], KEEP]
    assert request.find_choice("allow_once") == request.details[0][0]
    assert "Add a cache" not in view.executions[-1].reply

    choose(view, request, label)
    turn = view.wait_for_turn(lambda turn: turn.reply, "the work to begin")
    assert view.options()["asking"].value == CHOICES[server.kind][label]
    assert_one_step_holds_the_plan(turn, "done")
    view.stop(turn.id)
    view.wait_until_over()


@pytest.mark.parametrize("server", CHOICES, indirect=True)
def test_keeping_on_planning_changes_no_mode(server, view):
    choose(view, propose(server, view), KEEP)
    assert_one_step_holds_the_plan(view.wait_until_over(), "rejected")
    assert "plan" in [option.value for option in view.options().values()]


@pytest.mark.parametrize("server", ["qwen"], indirect=True)
def test_the_mode_from_before_is_named_for_what_it_allows(server, view):
    view.play(view.new_prompt("[[say Hi]]", {"asking": "yolo"}))
    request = propose(server, view)
    assert labels(request) == [ASKING, EDITING, "Go Ahead and Act Without Asking", KEEP]
    choose(view, request, "Go Ahead and Act Without Asking")
    view.wait_until_over()
    assert view.options()["asking"].value == "yolo"
    with Drive.on(server) as other:
        assert_one_step_holds_the_plan(other.view(view.session).fetch().executions[-1], "done")


@pytest.mark.parametrize("server", ["claude"], indirect=True)
def test_a_plan_in_a_file_is_shown(server, view):
    view.play(view.new_prompt("[[say Hi]]", {"asking": "plan"}))
    [log] = server.home.glob(f".claude/projects/*/{view.session}.jsonl")
    path = re.search(r'"planFilePath":"(.*?)"', log.read_text())[1]
    view.start(view.new_prompt(call("Write", file_path=path, content=PLAN) + call("ExitPlanMode"),
                               {"asking": "plan"}))
    request = wait_for_plan(view)
    assert request.text == PLAN
    choose(view, request, ASKING)
    assert_one_step_holds_the_plan(view.wait_until_over(), "done")
