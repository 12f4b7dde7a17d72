# SPDX-License-Identifier: GPL-3.0-or-later
"""What no mode of an agent asks about, and what the user has denied."""

import json
import sys

import pytest

from support import OpenCode, OpenCode2, mcp_server
from support.drive import Drive
from support.matrix import full_only

SEARCH = '[[tool google_web_search | {"query": "tea"}]]'
DENIAL = '[[rule]]\ntoolName = "{}"\ndecision = "deny"\npriority = 0\n'


def outcome(drive, prompt, options=None):
    """Whether it asks. If so, it is refused."""
    view = drive.create_session().follow()
    view.send(view.new_prompt(prompt, options))
    turn = view.wait_for_turn(lambda turn: turn.requests or turn.is_over, "a request")
    if not turn.requests:
        return "over"
    view.choose(turn.requests[0], "reject")
    view.wait_for_turn(lambda turn: turn.is_over, "the end of the turn")
    return "asks"


@pytest.mark.parametrize("piped", ["codex"], indirect=True)
def test_codex_has_no_search_at_the_level_that_asks_most(piped, model, tag):
    piped.environment["CODEX_CONFIG"] = json.dumps({"tools.update_plan.enabled": False})
    with Drive.on(piped) as drive:
        view = drive.new_session()
        for level, searches in (("read-only", False), ("workspace-write", True)):
            view.play(view.new_prompt(f"[[say {level} {tag}]]", {"asking": level}))
            tools = model.tools_offered(f"{level} {tag}")
            assert ("web_search" in tools) == searches
            assert "update_plan" not in tools, "the user’s own variable still counts"


@pytest.mark.parametrize("piped", ["gemini"], indirect=True)
def test_gemini_asks_before_a_search_and_keeps_the_users_policies(piped):
    piped.write(".gemini/policies/own.toml", DENIAL.format("run_shell_command"))
    (piped.folder / ".gemini").mkdir()
    (piped.folder / ".gemini/settings.json").write_text('{"policyPaths": []}')
    with Drive.on(piped) as drive:
        assert outcome(drive, SEARCH) == "asks"
        assert outcome(drive, "[[run touch made]]") == "over"
    assert not (piped.folder / "made").exists()


@full_only
@pytest.mark.parametrize("piped", ["gemini"], indirect=True)
@pytest.mark.parametrize("path", [".gemini/policies/own.toml", "elsewhere.toml"])
def test_a_search_that_the_user_denies_stays_denied(piped, model, path, tag):
    piped.write(path, DENIAL.format("google_web_search"))
    if path == "elsewhere.toml":
        piped.update(".gemini/settings.json", policyPaths=[str(piped.home / path)])
    with Drive.on(piped) as drive:
        assert outcome(drive, SEARCH + tag) == "over"
    assert "google_web_search" not in model.tools_offered(tag)


def drive_over_pipes(agent):
    agent.kind, agent.uses_pipes, agent.secret = "acp", True, None
    return Drive.on(agent, f"{agent.command()[0]} acp")


@pytest.mark.parametrize("make", [pytest.param(OpenCode, marks=full_only), OpenCode2])
def test_opencode_added_by_its_command_asks_and_keeps_denials(make, model, require, tmp_path):
    agent = require(lambda: make(model, tmp_path))
    agent.configure(permission={"bash": {"*": "allow", "mkdir *": "deny"}, "edit": "allow",
                                "files_*": "deny", "files_tou": "allow"})
    agent.add_mcp_server([sys.executable, mcp_server.__file__])
    with drive_over_pipes(agent) as drive:
        assert outcome(drive, "[[run touch made]]") == "asks"
        assert outcome(drive, "[[write made | text]]") == "asks"
        assert outcome(drive, "[[run mkdir made]]") == "over"
        touch = json.dumps({"path": str(agent.folder / "made")})
        assert outcome(drive, f"[[tool files_touch | {touch}]]") == "over"
    assert not (agent.folder / "made").exists()


@full_only
@pytest.mark.parametrize("make", [OpenCode, OpenCode2])
def test_it_asks_even_what_the_settings_of_its_agents_allow(make, model, require, tmp_path):
    agent = require(lambda: make(model, tmp_path))
    agent.configure(permission=None, agent={
        name: {"permission": {"bash": "allow"}} for name in ("build", "plan", "general")})
    with drive_over_pipes(agent) as drive:
        for level in ("build", "plan"):
            assert outcome(drive, "[[run touch made]]", {"asking": level}) == "asks"
        assert outcome(drive, "[[agent [[run touch made]]]]") == "asks"
    assert not (agent.folder / "made").exists()
