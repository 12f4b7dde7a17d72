# SPDX-License-Identifier: GPL-3.0-or-later
"""Someone who keeps several sessions busy through the window, and remembers what they did."""

import collections
import contextlib
import dataclasses
import threading
import time

from support.accessible import Vanished
from support.app import LISTS

N_SESSIONS_IN_USE = 3
TURNS_PER_SESSION = 30
MAX_OUTGOING = 5
# A card comes after all of its turn, but before the prompts that wait.
N_LAST_ROWS = MAX_OUTGOING + 5


@dataclasses.dataclass(frozen=True)
class Script:
    """A prompt, and what comes of it. Equal prompts share one."""

    tag: str
    n_words: int
    pace: int
    choice: str = None  # the button to press, if it runs a command
    rejection_ends_turn: bool = True
    rejection_stops_turn: bool = False

    @property
    def command(self):
        return f"echo ran >> {self.tag}.runs"

    @property
    def text(self):
        words = f"[[words {self.n_words} {self.pace}]]"
        return f"{self.tag} {words}" + (f"[[run {self.command}]]{words}" if self.choice else "")

    @property
    def reply(self):
        """Its words."""
        goes_on = self.choice == "Allow Once" or (self.choice and not self.rejection_ends_turn)
        return [f"w{i}" for i in range(self.n_words * (2 if goes_on else 1))]


Prompt = collections.namedtuple("Prompt", "script session time")


class User:
    def __init__(self, app, server, url, store, random, log):
        self.app = app
        self.prompts = []
        self.variety = collections.Counter()
        self.touched = set()
        self.released = set()  # the texts of prompts that waited while some were held
        self._allowed = collections.defaultdict(set)  # script → ids of requests
        self._server, self._url, self._store = server, url, store
        self._random, self._log = random, log
        self._in_use = []
        self._hands = threading.Lock()

    def launch(self):
        self.app.launch("--server", self._url, secret=self._server.secret)
        self._composer = self.app.wait(lambda: self._look_from_end("Message"), "the composer")
        self._sidebar = self.app.find("Sessions")
        self._conversation = None

    @contextlib.contextmanager
    def interruption(self):
        """Lets the present action finish, so that it is known whether it happened."""
        with self._hands:
            yield

    def act(self):
        with self._hands:
            if self._random.random() < 0.7 and self.attend():
                return
            if self._store.n_outgoing() < MAX_OUTGOING and not self._store.holding_sessions():
                self._write()

    def attend(self):
        """Answers an approval, or releases a held prompt. Returns whether there was one."""
        with contextlib.suppress(Vanished):
            if self._answer():
                return True
            for session, mark in self.marks().items():
                if mark == "Needs you" and session != self._store.open_session():
                    self.visit(session)
                    return True
            if holding := self._store.holding_sessions():
                self._release(holding[0])
                return True
        return False

    def visit(self, session):
        def select():
            if self._store.open_session() == session:
                return True
            for index, row in enumerate(self._sidebar.children):
                if self._session_of(row) == session:
                    self._sidebar.select_child(index)
            return False

        self.touched.add(session)
        self.app.wait(select, f"session {session} to open")

    def marks(self):
        """What the sidebar says of each session."""
        return {session: row.description.partition("\n")[0] for row in self._sidebar.children
                if (session := self._session_of(row))}

    def last_rows(self, count):
        with contextlib.suppress(Vanished):
            if self._conversation:
                return self._conversation.children[-count:]
        self._conversation = self._look_from_end("Conversation")
        return self._conversation.children[-count:] if self._conversation else []

    def prompts_in(self, session):
        return [prompt for prompt in self.prompts if prompt.session == session]

    def n_allowed(self, script):
        return len(self._allowed[script])

    def n_command_runs(self, script):
        path = self._server.folder / f"{script.tag}.runs"
        return len(path.read_text().splitlines()) if path.exists() else 0

    def _look_from_end(self, name, node=None):
        """Every widget visited costs several round trips, and what we need comes last."""
        for child in reversed((node or self.app.front()).children):
            if (child_name := child.name) == name and child.role != "label":
                return child
            if child_name not in LISTS and (found := self._look_from_end(name, child)):
                return found
        return None

    def _press_send(self):
        button = self._look_from_end("Send")
        if is_ready := button and button.has_state("sensitive"):
            button.activate()
        return is_ready

    def _session_of(self, row):
        """Every title begins with the tag of its session's first prompt."""
        tag = row.name.partition(" ")[0]
        return next((prompt.session for prompt in self.prompts if prompt.script.tag == tag), None)

    def _answer(self):
        session = self._store.open_session()
        if not (approval := self._store.open_approval(session)):
            return False
        request, command = approval
        [script] = {p.script for p in self.prompts_in(session) if p.script.command == command}

        for row in reversed(self.last_rows(N_LAST_ROWS)):
            if button := self._look_from_end(script.choice, row):
                if command not in row.read() or not button.has_state("sensitive"):
                    return False
                n_earlier = len(self._allowed[script] - {request})
                if request not in self._allowed[script]:
                    assert self.n_command_runs(script) <= n_earlier, f"{command} ran unapproved"
                if script.choice == "Allow Once":
                    self._allowed[script].add(request)
                self._log(f"press {script.choice} for {script.tag}")
                self.variety[f"presses of {script.choice}"] += 1
                # It may have become insensitive meanwhile.
                with contextlib.suppress(AssertionError):
                    button.activate()
                return True
        return False

    def _release(self, session):
        self.visit(session)
        for row in self.last_rows(N_LAST_ROWS):
            if button := self._look_from_end("Send Now", row):
                self.released.update(turn.prompt for turn in self._store.outbox(session))
                self._log(f"press Send Now in {session}")
                self.variety["presses of Send Now"] += 1
                with contextlib.suppress(AssertionError):
                    button.activate()
                return

    def _send(self):
        """A disk that is full or locked leaves the text in the composer."""
        def is_taken():
            nonlocal pressed_at
            if time.monotonic() > pressed_at + 1 and self._press_send():
                pressed_at = time.monotonic()
            return self._composer.text == ""

        pressed_at = 0
        self.app.wait(is_taken, "the composer to be emptied")

    def _choose_session(self):
        """Returns None after opening a new one."""
        self._in_use = [session for session in self._in_use
                        if len(self.prompts_in(session)) < TURNS_PER_SESSION
                        and not self._store.is_gone(session)]
        if len(self._in_use) < N_SESSIONS_IN_USE:
            if self.prompts:
                self.app.keys("ctrl+n")
                self.app.wait(lambda: not self.prompts_in(self._store.open_session()), "a session")
            return None

        session = self._store.open_session()
        if session not in self._in_use or self._random.random() < 0.5:
            session = self._random.choice(self._in_use)
            self.visit(session)
        return session

    def _invent(self):
        random = self._random
        [choice] = random.choices([None, "Allow Once", "Reject"], [6, 3, 1])
        return Script(f"p{len(self.prompts)}", random.randint(3, 10), random.choice([0, 50, 200]),
                      choice, self._server.rejection_ends_turn, self._server.rejection_stops_turn)

    def _write(self):
        session = self._choose_session()
        is_repeat = session is not None and self._random.random() < 0.25
        script = self.prompts_in(session)[-1].script if is_repeat else self._invent()
        is_queued = session is not None and self._store.is_working(session)
        written_at = time.monotonic()

        self.app.wait(lambda: self._composer.set_text(script.text) or True, "the composer")
        self._send()

        if session is None:
            session = self._store.open_session()
            self._in_use.append(session)
            self.variety["sessions"] += 1
        self.prompts.append(Prompt(script, session, written_at))
        self.touched.add(session)
        self.variety.update({"prompts equal to the one before": is_repeat,
                             "prompts written during a turn": is_queued,
                             "prompts with a command": script.choice is not None})
        self._log(f"send {script.text} in {session}")
