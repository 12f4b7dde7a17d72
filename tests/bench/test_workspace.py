# SPDX-License-Identifier: GPL-3.0-or-later
"""Checkpoints and Review in a repository of 50,000 files."""

import os
import statistics
import time

import pytest

from bench import stalls
from bench.screen import MARK
from support.project import AS_IF_ELSEWHERE, commit_steps, run_in_turn

pytestmark = pytest.mark.parametrize("piped", ["claude"], indirect=True)

N_FOLDERS, N_FILES, N_ROUNDS = 500, 100, 9
CHANGE = "sed -i s/e/E/ part-7/*; cat ../mark >>first"


@pytest.fixture
def project(piped):
    for folder in range(N_FOLDERS):
        (piped.folder / f"part-{folder}").mkdir()
        for file in range(N_FILES):
            (piped.folder / f"part-{folder}/{file}.c").write_text(
                "".join(f"int line_{folder}_{file}_{line};\n" for line in range(20)))
    # Git reads every file again that is no older than the index.
    time.sleep(1)
    commit_steps(piped.folder)
    os.sync()
    return piped.folder


def start(app, piped, **environment):
    app.environment.update(piped.environment, **environment)
    app.launch("--agent", piped.kind, "--folder", str(piped.folder))
    app.resize(1270, 780)
    run_in_turn(app, "touch first")


def clock(act, is_done):
    time.sleep(1)
    start = time.perf_counter()
    act()
    while not is_done():
        time.sleep(0.002)
    return (time.perf_counter() - start) * 1000


def describe(times):
    return f"{statistics.median(times):.0f} ms ({min(times):.0f}–{max(times):.0f})"


@pytest.mark.parametrize("environment", [{}, AS_IF_ELSEWHERE], ids=["checkpoints", "none"])
def test_a_turn(piped, project, plain_app, tag, environment):
    app, sending, allowing = plain_app, [], []
    start(app, piped, **environment)
    for number in range(N_ROUNDS):
        mark, file = f"{tag}-{number}", project / f"made-{number}"
        app.find("Message").set_text(f"{mark} [[run touch {file.name}]]")
        sending.append(clock(lambda: app.keys("Return"), lambda: piped.model.runs(mark)))
        button = app.find("Allow Once", within=app.find("Conversation"))
        allowing.append(clock(button.activate, file.exists))
        app.wait_until_idle()
    print(f"\n{'Without' if environment else 'With'} checkpoints: Enter until the model is asked "
          f"{describe(sending)}, Allow until the command has run {describe(allowing)}")


def test_review(piped, project, plain_app, screen):
    def press(*keys):
        for key in keys:
            app.keys(key)
            time.sleep(2)

    def edit_by_hand():
        for number in range(4):
            (project / "part-7/0.c").write_text(str(number))
            time.sleep(2)

    def time_opening():
        opening = clock(lambda: (app.keys("ctrl+d"), screen.wait_for_mark()), lambda: True)
        press("ctrl+d")
        return opening

    app = plain_app
    (project.parent / "mark").write_text(MARK)
    start(app, piped)
    window = app.front()
    app.send(f"[[run {CHANGE}]]")
    app.press_in("Conversation", "Allow Once")
    print(stalls.HEADER)
    stalls.measure(f"A turn changes {N_FILES} files", window, lambda: time.sleep(3))
    stalls.measure("Review opens for the first time", window, lambda: press("ctrl+d"))
    stalls.measure("It follows the disk", window, edit_by_hand)
    stalls.measure("A hunk is discarded, and that is undone", window,
                   lambda: press("n", "n", "n", "Delete", "ctrl+z", "ctrl+d"))
    stalls.measure("It opens again", window, lambda: press("ctrl+d", "ctrl+d"))
    print("Their lines show after", describe([time_opening() for _ in range(N_ROUNDS)]))
