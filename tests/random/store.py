# SPDX-License-Identifier: GPL-3.0-or-later
"""What the app has saved. The numbers are those of src/model/."""

import contextlib
import dataclasses
import sqlite3

PHASES = ("unknown", "pending", "running", "waiting", "paused", "completed", "failed", "cancelled",
          "interrupted", "not run", "cut off", "ended")
OUTGOING_STATES = ("waiting", "queued", "sending", "sent", "not sent", "unconfirmed", "overdue",
                   "held")
UNDER_WAY = (*PHASES[:5], *OUTGOING_STATES[:4])
PROMPT, TEXT, APPROVAL, ERROR = 1, 2, 6, 8
ACTIVE = 1
GONE = 2


@dataclasses.dataclass
class Turn:
    """An execution, or a prompt in the outbox."""

    prompt: str
    state: str
    prompt_id: str
    reply: str = ""
    has_gap: bool = False
    has_active_part: bool = False
    problem: str = None


class Store:
    def __init__(self, path):
        self._path = path

    def open_session(self):
        """The id of the session that the window shows."""
        return self._query("SELECT id FROM sessions ORDER BY opened DESC LIMIT 1")[0][0]

    def is_gone(self, session):
        return self._query("SELECT presence FROM sessions WHERE id = ?", session) == [(GONE,)]

    def turns(self, session):
        turns = {}
        for key, phase, prompt_id, kind, state, text, gaps in self._query(
                "SELECT e.key, phase, prompt_id, kind, state, text, gaps FROM executions e"
                " JOIN sessions s ON s.key = session LEFT JOIN parts p ON execution = e.key"
                " WHERE s.id = ? ORDER BY e.position, p.position", session):
            turn = turns.setdefault(key, Turn("", PHASES[phase], prompt_id))
            turn.prompt += text if kind == PROMPT else ""
            turn.reply += text if kind == TEXT else ""
            turn.problem = text if kind == ERROR else turn.problem
            turn.has_gap |= gaps is not None
            turn.has_active_part |= state == ACTIVE
        return list(turns.values())

    def outbox(self, session):
        return [Turn(text, OUTGOING_STATES[state], prompt_id, problem=problem)
                for text, state, prompt_id, problem in self._query(
                    "SELECT text, state, o.id, problem FROM outbox o"
                    " JOIN sessions s ON s.key = session WHERE s.id = ? ORDER BY o.key", session)]

    def n_outgoing(self):
        """How many prompts are still to go by themselves, in all sessions."""
        return sum(OUTGOING_STATES[state] in UNDER_WAY
                   for state, in self._query("SELECT state FROM outbox"))

    def holding_sessions(self):
        """Those with a prompt that waits for a click on “Send Now”."""
        return [session for session, in self._query(
            "SELECT s.id FROM outbox JOIN sessions s ON s.key = session WHERE state = ?",
            OUTGOING_STATES.index("held"))]

    def n_ended(self):
        return self._query("SELECT count(*) FROM executions WHERE phase >= ?",
                           PHASES.index("completed"))[0][0]

    def is_working(self, session):
        return any(PHASES[phase] in UNDER_WAY for phase, in self._query(
            "SELECT phase FROM executions JOIN sessions s ON s.key = session WHERE s.id = ?",
            session))

    def open_approval(self, session):
        """(id, command), or None."""
        return next(iter(self._query(
            "SELECT p.id, input FROM parts p JOIN executions e ON e.key = execution"
            " JOIN sessions s ON s.key = session WHERE s.id = ? AND kind = ? AND state = ?",
            session, APPROVAL, ACTIVE)), None)

    def _query(self, statement, *parameters):
        uri = f"{self._path.as_uri()}?mode=ro"
        with contextlib.closing(sqlite3.connect(uri, timeout=60, uri=True)) as database:
            return database.execute(statement, parameters).fetchall()
