# SPDX-License-Identifier: GPL-3.0-or-later
"""What can befall the app's data: a full disk, a locked database, and a second login."""

import contextlib
import shutil
import sqlite3
import subprocess

from support.app import App
from support.desktop import Desktop
from support.disk import fill_disk, holding

MEGABYTES = 48


class Home:
    def __init__(self, app, scratch):
        self._app, self._scratch = app, scratch
        self._database = app.data / "store.db"

    def __enter__(self):
        (self._scratch / "other-desktop").mkdir()
        self._app.data.mkdir(parents=True, mode=0o700)
        subprocess.run(["mount", "-t", "tmpfs", "-o", f"size={MEGABYTES}m,mode=700", "tmpfs",
                        self._app.data], check=True)
        self._desktop = Desktop(self._scratch / "other-desktop").__enter__()
        return self

    def __exit__(self, *exception):
        self._desktop.__exit__(*exception)
        shutil.copytree(self._app.data, self._scratch / "data")
        subprocess.run(["umount", "--lazy", self._app.data], check=True)

    @contextlib.contextmanager
    def full_disk(self):
        # The journal would go on in the room that it has.
        with contextlib.closing(sqlite3.connect(self._database, timeout=30)) as database:
            database.execute("PRAGMA wal_checkpoint (TRUNCATE)")
        filler = self._app.data / "filler"
        fill_disk(filler)
        try:
            yield
        finally:
            filler.unlink()

    def locked_database(self):
        return holding(self._database, "BEGIN IMMEDIATE")

    @contextlib.contextmanager
    def second_process(self, url, secret):
        with App(self._desktop, self._app.home) as second:
            second.launch("--server", url, secret=secret)
            second.wait_for_text("already running")
            yield
