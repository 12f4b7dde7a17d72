# SPDX-License-Identifier: GPL-3.0-or-later
"""The disk is full, or the database is damaged."""

import contextlib
import errno
import sqlite3
import subprocess
from pathlib import Path

import pytest

from support import programs


@pytest.fixture
def small_disk(app, require):
    """Gives the app, and nobody else, a tmpfs for its data. Returns a function that finds it."""
    app.data.mkdir(parents=True)
    app.wrapper = [
        require(lambda: programs.tool("unshare")), "--map-current-user", "--keep-caps", "--mount",
        "sh", "-c", 'mount -t tmpfs -o size=4m tmpfs "$0" && exec "$@"', app.data]
    trial = subprocess.run([*app.wrapper, "true"], capture_output=True, text=True)
    if trial.returncode != 0:
        pytest.skip(f"This system allows no private tmpfs: {trial.stderr.strip()}")
    return lambda: Path(f"/proc/{app.process.pid}/root{app.data}")


def overwrite_table(path, table):
    with contextlib.closing(sqlite3.connect(path)) as database:
        [[size]] = database.execute("PRAGMA page_size")
        pages = database.execute("SELECT rootpage FROM sqlite_master WHERE tbl_name = ?", [table])
        offsets = [(page - 1) * size for [page] in pages if page]
    with path.open("r+b") as file:
        for offset in offsets:
            file.seek(offset)
            file.write(b"\xff" * size)


def leave_history_and_a_draft(scene):
    scene.send("[[words 3]]")
    scene.wait_for_words(3)
    scene.assert_settles()
    scene.composer.set_text("Half a thought")
    scene.app.quit()
    return scene.app.data / "store.db"


def assert_starts_afresh(scene):
    scene.open()
    scene.app.wait_for_text("was damaged")
    scene.wait_for_words(3)
    [aside] = scene.app.data.glob("store.db.damaged-*[0-9]")
    return aside


def test_a_full_disk_is_named_and_the_typed_text_stays(small_disk, unopened_scene):
    scene = unopened_scene.open_and_settle()
    filler = small_disk() / "filler"
    with pytest.raises(OSError) as raised:
        filler.write_bytes(bytes(8 << 20))
    assert raised.value.errno == errno.ENOSPC

    text = f"{scene.tag} [[words 2]]"
    scene.composer.set_text(text)
    scene.app.press("Send")
    scene.app.wait_for_text("The disk is full")
    # That may be about another write, which came before the prompt's.
    scene.let_pass(3)
    assert scene.composer.text == text
    assert scene.model.runs(scene.tag) == 0

    filler.unlink()
    scene.app.press("Send")
    scene.wait_for_words(2)
    scene.assert_settles()


def test_damaged_history_is_set_aside_and_the_draft_is_kept(scene):
    overwrite_table(leave_history_and_a_draft(scene), "parts")
    assert_starts_afresh(scene)
    scene.wait(lambda: scene.composer.text == "Half a thought", "the draft")


def test_a_database_that_cannot_be_read_at_all_is_set_aside(scene):
    leave_history_and_a_draft(scene).write_bytes(b"rubbish" * 1000)
    assert assert_starts_afresh(scene).read_bytes() == b"rubbish" * 1000

    scene.send("[[words 2]]")
    scene.wait(lambda: scene.words() == [0, 1, 2, 0, 1], "both replies")
