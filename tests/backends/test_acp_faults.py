# SPDX-License-Identifier: GPL-3.0-or-later
"""Agents that misbehave, and commands that are no agents."""

import pytest

from support.drive import BackendError, Drive
from support.matrix import full_only
from support.mock_agent import COMMAND


@pytest.fixture
def view(tmp_path):
    with Drive("acp", COMMAND, folder=tmp_path) as drive:
        yield drive.new_session()


def test_junk_is_named_once_and_the_turn_goes_on(view):
    turn = view.play("junk")
    assert (turn.phase, turn.reply) == ("completed", "Half, JUNK")
    [notice] = turn.of("notice")
    assert "Update available!" in notice.text


def test_a_line_past_the_limit_ends_the_turn(view):
    turn = view.play("long")
    assert (turn.phase, turn.reply) == ("interrupted", "Half, ")
    assert "32" in turn.of("error")[0].text


def test_a_flood_on_standard_error_blocks_nothing(view):
    assert view.play("flood").reply == "Half, FLOOD"


def test_output_in_chunks_is_whole(view):
    assert view.play("chunks").of("tool")[0].text == "0\n1\n2"


def test_its_launcher_does_not_start_in_a_folder_that_is_not_trusted(view):
    assert view.play("where").reply == "Half, /"


def test_one_that_dies_leaves_its_last_words_and_cannot_resume(view):
    turn = view.play("die")
    [error] = turn.of("error")
    assert (turn.phase, turn.reply) == ("interrupted", "Half, ")
    assert "exit status 1" in error.text and "out of tea" in error.input
    with pytest.raises(BackendError, match="gone: The agent keeps no sessions"):
        view.send("Hello")


@full_only
def test_one_that_will_not_stop_is_ended(view):
    prompt = view.start("deaf")
    view.wait_for_reply("Half")
    view.stop(prompt.receipt)
    assert view.wait_until_over().phase == "cancelled"


@pytest.mark.parametrize("command, cause", [
    ("no-such-agent --acp", "no-such-agent"),
    ("sh -c 'echo Usage: tool FILE; exit 2'", "Usage: tool FILE"),
    ("sh -c 'echo Bad option >&2; exit 2'", "Bad option"),
    ("agent 'unclosed", "quot"),
])
def test_a_command_that_is_no_agent_names_the_cause(command, cause, tmp_path):
    with Drive("acp", command, folder=tmp_path) as drive:
        with pytest.raises(BackendError, match=cause):
            drive.create_session()
