# SPDX-License-Identifier: GPL-3.0-or-later
"""Compares what the user did with the app, the server, the model and the commands' files."""

import collections
import contextlib
import dataclasses
import re
import time
from urllib.error import HTTPError

from store import UNDER_WAY
from support.accessible import Vanished
from support.service import TIMEOUT

N_ROWS_READ = 16
LABELS = {"interrupted": "Interrupted", "unconfirmed": "may have been sent", "not sent": "Not sent",
          "not run": "never ran it"}
SHOWN = re.compile("|".join([r"\bp\d+(?= \[\[)", r"\bw\d+\b", *LABELS.values(),
                             "Working", "Sending", "Sent", "Queued", "Waiting", "Allow"]))


class Audit:
    def __init__(self, server, user, store, chaos):
        self.outcomes = collections.Counter()
        self._server, self._user, self._store, self._chaos = server, user, store, chaos

    def check(self):
        """Answers the approvals that the app brings up, and otherwise helps nothing to heal."""
        user = self._user
        self._eventually(self._check_all_is_quiet, meanwhile=user.attend)

        shown = self._store.open_session()
        for session in sorted(user.touched, key=lambda session: session != shown):
            user.visit(session)
            self._eventually(lambda: self._check_session(session))
        user.touched.clear()
        self._eventually(self._check_no_banner)

        self.outcomes.clear()
        runs = collections.Counter(request["prompt"] for request in self._server.model.requests()
                                   if not request["side"] and request["results"] == 0)
        for session in {prompt.session for prompt in user.prompts}:
            self._check_prompts(session, runs)

    def _eventually(self, check, meanwhile=lambda: False):
        """The patience begins anew with each turn that ends."""
        n_ended = None
        while True:
            if n_ended != (n_ended := self._store.n_ended()):
                deadline = time.monotonic() + TIMEOUT
            try:
                return check()
            except (AssertionError, Vanished):
                if time.monotonic() > deadline:
                    raise
            if not meanwhile():
                time.sleep(0.2)

    def _check_all_is_quiet(self):
        assert not self._store.n_outgoing(), "A prompt is stuck in the outbox"
        assert not self._store.holding_sessions(), "A held prompt does not go"
        assert not self._store.is_working(self._store.open_session()), "A turn never ends"
        for session, mark in self._user.marks().items():
            assert mark not in ("Working", "Needs you"), f"{session} is left as “{mark}”"
        for session in self._user.touched:
            assert self._server.is_idle(self._server.resolve(session)), \
                f"{session} is at work, and is not shown to be"

    def _check_no_banner(self):
        text = self._user.app.text_outside_lists()
        assert not re.search("Reconnecting|Could not connect|hasn’t started", text), text

    def _server_turns(self, session):
        """[prompt, reply] for each turn."""
        turns = []
        with contextlib.suppress(HTTPError) if self._store.is_gone(session) else \
                contextlib.nullcontext():
            for role, text in self._server.transcript(self._server.resolve(session)):
                if role == "user":
                    turns.append([text, ""])
                else:
                    turns[-1][1] = text
        return turns

    def _check_session(self, session):
        turns = self._store.turns(session)
        for turn in turns:
            assert turn.state not in UNDER_WAY and not turn.has_active_part, f"Unfinished: {turn}"
        theirs = self._server_turns(session)
        assert _agree(turns, theirs), f"{session} differs. We hold {turns}, the server {theirs}"
        self._check_window(turns, self._store.outbox(session))

    def _check_window(self, turns, outbox):
        expected = []
        for turn in turns + outbox:
            if turn in turns or not _is_echoed(turn, turns):
                expected += SHOWN.findall(f"{turn.prompt} {turn.reply}")
            expected += [LABELS[turn.state]] if turn.state in LABELS else []

        rows = self._user.last_rows(N_ROWS_READ)
        shown = SHOWN.findall("\n".join(row.read() for row in rows))
        wanted = expected[-len(shown):] if len(rows) == N_ROWS_READ else expected
        assert shown == wanted, f"The window shows {shown}, but the store holds {wanted}"

    def _check_prompts(self, session, runs):
        prompts = self._user.prompts_in(session)
        turns = self._store.turns(session)
        outbox = self._store.outbox(session)

        # A new prompt goes ahead of those that are held, here or by the server.
        written = iter(prompt.script.text for prompt in prompts)
        assert all(turn.prompt in self._user.released or turn.prompt in written
                   for turn in turns if turn.state != "not run"), \
            f"{session} holds a turn twice, out of order, or that nobody wrote: {turns}"

        for script, n_written in collections.Counter(p.script for p in prompts).items():
            held = [turn for turn in outbox if turn.prompt == script.text]
            shown = [turn for turn in turns if turn.prompt == script.text
                     and not _is_echoed(turn, held)] + held
            self._check_script(script, n_written, shown, runs[script.text])
            for turn in shown:
                self._check_cause(_judge(turn, script),
                                  next(p for p in prompts if p.script == script))

    def _check_script(self, script, n_written, shown, n_runs):
        shown = [_judge(turn, script) for turn in shown]
        states = collections.Counter(turn.state for turn in shown)
        n_commands = self._user.n_command_runs(script)
        facts = (f"“{script.text}” was written {n_written} times, the model began it {n_runs}"
                 f" times, its command ran {n_commands} times, and the app holds {shown}")

        assert len(shown) >= n_written, f"A prompt has vanished: {facts}"
        assert n_runs <= n_written - states["not sent"], f"A prompt ran twice: {facts}"
        # Nobody can tell whether a turn is that of an unconfirmed prompt.
        assert len(shown) - states["unconfirmed"] <= n_written, f"A prompt is shown twice: {facts}"
        assert n_runs >= states["completed"], f"A turn that never ran looks completed: {facts}"
        assert n_commands <= self._user.n_allowed(script), f"A command ran unapproved: {facts}"
        assert n_commands <= n_runs, f"A command ran twice: {facts}"
        if script.choice == "Allow Once":
            assert n_commands >= states["completed"], f"An allowed command never ran: {facts}"
        for turn in shown:
            if turn.state == "completed":
                assert (turn.reply.split(), turn.has_gap) == (script.reply, False), \
                    f"A reply is not whole: {facts}"

        states["completed"] -= min(len(shown) - n_written, states["completed"])
        self.outcomes.update({"ran once, with a whole reply": states.pop("completed"), **states})

    def _check_cause(self, turn, prompt):
        # On a busy computer, T3 Code can give up on the agent that has restarted with it.
        is_slow_start = turn.state == "failed" and "Timed out while checking" in str(turn.problem)
        if turn.state in ("interrupted", "not run") or is_slow_start:
            assert prompt.time < self._chaos.last_server_kill, f"No server died under {turn}"
        elif turn.state == "not sent":
            assert self._server.resolve(prompt.session) not in self._server.sessions(), \
                f"Failed without cause: {turn}"
        else:
            assert turn.state in ("completed", "unconfirmed"), f"Failed without cause: {turn}"


def _judge(turn, script):
    """The reply tells how a turn went of which the server kept no outcome."""
    if turn.state == "cancelled" and script.choice == "Reject" and script.rejection_stops_turn:
        return dataclasses.replace(turn, state="completed")
    if turn.state != "ended":
        return turn
    is_whole = turn.reply.split() == script.reply
    return dataclasses.replace(turn, state="completed" if is_whole else "interrupted")


def _is_echoed(turn, others):
    return any(other.prompt_id == turn.prompt_id for other in others)


def _agree(ours, theirs):
    """Whether the turns are the same, but for what a killed server lost of an interrupted one."""
    if not ours:
        return not theirs

    turn, is_cut = ours[0], ours[0].state == "interrupted"
    if theirs and theirs[0][0] == turn.prompt:
        words, stored = turn.reply.split(), theirs[0][1].split()
        if (words[:len(stored)] if is_cut else words) == stored and _agree(ours[1:], theirs[1:]):
            return True
    return is_cut and _agree(ours[1:], theirs)
