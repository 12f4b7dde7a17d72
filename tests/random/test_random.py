# SPDX-License-Identifier: GPL-3.0-or-later
"""A short random run on each server."""

import re
import subprocess
from pathlib import Path

import pytest

from support import PIPED_AGENTS, SERVERS_AND_STAND_INS
from support.app import App
from support.desktop import Desktop
from support.matrix import default_on, full_only

N_FAULTS = 50


@full_only
@pytest.mark.parametrize("kind", SERVERS_AND_STAND_INS)
def test_no_prompt_is_lost_or_doubled_by_random_faults(kind, model, require, tmp_path):
    require(lambda: SERVERS_AND_STAND_INS[kind](model, tmp_path))
    require(lambda: App(Desktop(tmp_path), tmp_path / "user"))
    run = subprocess.run(
        [Path(__file__).with_name("run"), kind, "--faults", str(N_FAULTS), "--seed", "1"],
        stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)

    assert run.returncode == 0, run.stdout
    for outcome in ("SIGKILL of the server", "SIGKILL of the app", "ran once",
                    "(full disk|locked database|second process)"):
        assert re.search(rf"[1-9]\d* {outcome}", run.stdout), run.stdout


@full_only
@pytest.mark.parametrize("kind", PIPED_AGENTS)
def test_no_prompt_is_lost_or_doubled_by_random_kills(kind, model, require, tmp_path):
    require(lambda: PIPED_AGENTS[kind](model, tmp_path))
    run = subprocess.run(
        [Path(__file__).with_name("run-kills"), kind, "--kills", "24", "--seed", "1"],
        stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)

    assert run.returncode == 0, run.stdout
    for outcome in ("the app", "the agent", "completed", "interrupted"):
        assert re.search(rf"[1-9]\d* {outcome}", run.stdout), run.stdout


@default_on("codex")
def test_no_prompt_is_lost_or_doubled_by_random_faults_over_ssh(remote_agent, is_full):
    # Its whole deck, or the cards that this seed puts first.
    n_faults = 30 if is_full else 12
    run = subprocess.run(
        [Path(__file__).with_name("run-ssh"), remote_agent.kind, "--faults", str(n_faults),
         "--seed", "6"],
        stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)

    assert run.returncode == 0, run.stdout
    for outcome in ("SIGKILL of ssh", "SIGKILL of the relay", "SIGKILL of the app", "completed"):
        assert re.search(rf"[1-9]\d* {outcome}", run.stdout), run.stdout
