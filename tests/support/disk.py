# SPDX-License-Identifier: GPL-3.0-or-later
"""The app's data folder: filling its disk, and holding its database as another program would."""

import contextlib
import errno
import sqlite3
import subprocess
from pathlib import Path

from . import programs


def fill_disk(path):
    try:
        with path.open("ab", buffering=0) as filler:
            while True:
                filler.write(bytes(1 << 20))
    except OSError as error:
        if error.errno != errno.ENOSPC:
            raise


class SmallDisk:
    """A tmpfs for the app's data, which only its launches see. `path` leads there from outside."""

    def __init__(self, app, megabytes=4):
        self._app = app
        self._size = megabytes << 20
        self._tools = {name: programs.tool(name) for name in ("unshare", "nsenter")}
        self._holder = self.path = None

    def __enter__(self):
        self._app.data.mkdir(parents=True, mode=0o700)
        self._holder = subprocess.Popen(
            [self._tools["unshare"], "--map-current-user", "--keep-caps", "--mount", "sh", "-c",
             f'mount -t tmpfs -o size={self._size},mode=700 tmpfs "$0" && echo && exec cat',
             self._app.data], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)
        if not self._holder.stdout.readline():
            self.__exit__()
            raise programs.MissingProgram("This system allows no private tmpfs")
        self.path = Path(f"/proc/{self._holder.pid}/root{self._app.data}")
        self._app.wrapper = [self._tools["nsenter"], f"--target={self._holder.pid}", "--user",
                             "--mount", "--preserve-credentials"]
        return self

    def __exit__(self, *exception):
        self._holder.communicate()

    def fill(self):
        """The database's journal keeps the room that it has, so that is given up first."""
        if (self.path / "store.db-wal").exists():
            self.run_sql("PRAGMA wal_checkpoint (TRUNCATE)")
        fill_disk(self.path / "filler")

    def make_room(self):
        (self.path / "filler").unlink(missing_ok=True)

    def run_sql(self, statement):
        """SQLite would follow `path` to the folder that the tmpfs hides, so this runs inside."""
        script = ("import sqlite3, sys; "
                  "sqlite3.connect(sys.argv[1], timeout=30).execute(sys.argv[2])")
        subprocess.run([*self._app.wrapper, "/usr/bin/python3", "-c", script,
                        self._app.data / "store.db", statement], check=True)


@contextlib.contextmanager
def holding(path, *statements):
    """Keeps a transaction open on a database."""
    with contextlib.closing(sqlite3.connect(path, timeout=30, isolation_level=None)) as database:
        for statement in statements:
            database.execute(statement).fetchall()
        yield


def ask(path, query, *values):
    with contextlib.closing(sqlite3.connect(path)) as database:
        return database.execute(query, values).fetchall()


def read_stored_turns(app, session):
    """Their ids, in order. The store also holds the sessions that other tests left waiting."""
    query = ("SELECT e.id FROM executions e JOIN sessions s ON s.key = e.session"
             " WHERE s.id = ? ORDER BY e.position")
    return [turn for turn, in ask(app.data / "store.db", query, session)]


def find_on_disk(app, text):
    """The names of the app's files that hold this text."""
    # In a process of its own: closing a database's file would drop the locks of this one.
    found = subprocess.run(["grep", "-rlFs", "--regexp", text, "."], cwd=app.home, text=True,
                           capture_output=True)
    return found.stdout.split()
