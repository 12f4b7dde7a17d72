# SPDX-License-Identifier: GPL-3.0-or-later
"""Keeps two sessions on another machine busy, and holds what they show against the model's log."""

import collections
import dataclasses
import itertools
import re
import time

N_WORDS = 12
# Text reaches the disk a moment after it is shown.
SAVING_SECONDS = 1.5


@dataclasses.dataclass
class Prompt:
    tag: str
    # Whether its agent was killed before it had been seen to end.
    is_doomed: bool
    is_over: bool = False
    allowed: set = dataclasses.field(default_factory=set)
    # When each word of its reply was first shown.
    seen: dict = dataclasses.field(default_factory=dict)

    @property
    def words(self):
        return [f"{self.tag[1:-1]}w{number}" for number in range(N_WORDS)]

    @property
    def text(self):
        half = N_WORDS // 2
        return (f"{self.tag} [[pace 40]][[say {' '.join(self.words[:half])} ]]"
                f"[[run echo '{self.tag}' >> ran]][[say {' '.join(self.words[half:])}]]")


@dataclasses.dataclass
class Session:
    id: str = None
    prompts: dict = dataclasses.field(default_factory=dict)
    # The next prompt may go to an agent whose death the app has not noticed yet.
    is_stale: bool = False


class User:
    def __init__(self, scene, random, log):
        self._scene, self._engine, self._random, self._log = scene, scene.app, random, log
        self._numbers = itertools.count(1)
        # The first is open.
        self._sessions = []
        self._counted = set()
        # How many it has been shown in all.
        self.n_words = 0
        self.outcomes = collections.Counter()

    def begin_session(self):
        if self._sessions:
            self._scene.start_session()
        self._sessions = [Session(), *self._sessions[:1]]
        self._send()

    def act(self):
        state = self._look(allows=self._random.random() < 0.5)
        n_waiting = sum(prompt.state not in ("unconfirmed", "failed") for prompt in state.outbox)
        chance = self._random.random()
        if chance < 0.02 and state.executions and len(self._sessions) > 1:
            self._switch()
        elif n_waiting == 0 and chance < (0.04 if state.is_live else 0.7):
            if not self.is_forgotten():
                self._send()

    def is_in_touch(self):
        self.act()
        if self._random.random() < 0.3:
            self._engine.call("wake")
        return self._engine.call("is_reached", machine=self._scene.machine.name) and (
            self._engine.conversation().is_current or self.is_forgotten())

    def relaunch(self):
        self._scene.relaunch()
        # Whatever an agent has said over pipes is in the relay's journal.
        if not self._scene.server.uses_pipes:
            for prompt in self._list_prompts():
                prompt.seen = {word: when for word, when in prompt.seen.items()
                               if when < time.monotonic() - SAVING_SECONDS}

    def note_death(self):
        for prompt in self._list_prompts():
            prompt.is_doomed |= not prompt.is_over
        for session in self._sessions:
            session.is_stale = True

    def audit(self):
        """Each session still works, and is judged as the next launch shows it."""
        for _ in self._sessions:
            self._engine.wait(self._is_settled, "the session to settle")
            while self._sessions[0].is_stale or self._is_last_doomed():
                if self.is_forgotten():
                    break
                self._send()
                self._engine.wait(self._is_settled, "the session to take a prompt")
            is_forgotten = self.is_forgotten()
            self._scene.relaunch()
            self._engine.wait(self._is_settled, "the session to settle again")
            self._engine.wait(lambda: not self._engine.call("load_older"), "all its history")
            self._judge(self._look(), is_forgotten)
            self._switch()
        self._log(f"checked: {dict(self.outcomes)}")

    def _list_prompts(self):
        return [prompt for session in self._sessions for prompt in session.prompts.values()]

    def _is_last_doomed(self):
        return list(self._sessions[0].prompts.values())[-1].is_doomed

    def _send(self):
        session = self._sessions[0]
        prompt = Prompt(f"<p{next(self._numbers)}>", session.is_stale)
        session.prompts[prompt.tag], session.is_stale = prompt, False
        self._log(f"sending {prompt.tag}")
        self._engine.call("send", text=prompt.text)

    def _switch(self):
        self._sessions.reverse()
        self._log(f"opening {self._sessions[0].id}")
        self._engine.call("open", session=self._sessions[0].id)

    def _look(self, allows=True):
        state, session = self._engine.conversation(), self._sessions[0]
        session.id = state.session
        for turn in state.executions:
            if not (prompt := session.prompts.get(turn.prompt.partition(" ")[0])):
                continue
            prompt.is_over = turn.phase == "completed"
            for word in _find_words(turn):
                self.n_words += word not in prompt.seen
                prompt.seen.setdefault(word, time.monotonic())
            for request in turn.requests if allows and state.is_current else ():
                assert prompt.tag in request.input, f"{prompt.tag} asks about {request.input}"
                prompt.allowed.add(request.id)
                self._engine.call("approve", execution=turn.id, request=request.id,
                                  choice=request.find_choice("allow_once"))
        # Its “Send Now”, for one that was queued behind a turn that did not finish.
        for unsent in state.outbox:
            if unsent.state == "held" and not state.is_live:
                self._engine.call("resend", prompt=unsent.id)
        return state

    def is_forgotten(self):
        """An agent that dies early in its first turn has stored nothing to resume."""
        return self._engine.notice().kind == "cannot_resume"

    def _is_settled(self):
        state = self._look()
        return self.is_forgotten() or state.is_current and not state.is_live and all(
            prompt.state in ("unconfirmed", "failed") for prompt in state.outbox)

    def _judge(self, state, is_forgotten):
        prompts = self._sessions[0].prompts
        (record := self._scene.server.folder / "ran").touch()
        ran = record.read_text().split()
        assert not is_forgotten or all(turn.phase != "completed" for turn in state.executions)

        for tag, prompt in prompts.items():
            turns = [turn for turn in state.executions if tag in turn.prompt]
            unsent = [each.state for each in state.outbox if tag in each.text]
            assert len(turns) + len(unsent) == 1, f"{tag} is shown as {turns} and {unsent}"
            outcome = unsent[0] if unsent else turns[0].phase
            words = _find_words(turns[0]) if turns else []
            n_runs, n_commands = self._scene.model.runs(tag), ran.count(tag)
            about = f"{tag}, which ran {n_runs} times and is shown as {unsent or turns},"

            assert n_runs <= 1, f"{about} was doubled"
            assert n_commands <= min(len(prompt.allowed), 1), f"{about} ran its command unasked"
            assert outcome not in ("failed", "not_run") or turns or n_runs == 0, f"{about} did run"
            assert outcome == "completed" or prompt.is_doomed or is_forgotten, f"{about} was cut"
            assert set(prompt.seen) <= set(words), f"{about} lost some of {list(prompt.seen)}"
            assert words == [word for word in prompt.words if word in words], f"{about} is muddled"
            assert words == prompt.words[:len(words)] or any(
                part.gaps for part in turns[0].of("text")), f"{about} has a gap with no mark"
            if outcome == "completed":
                assert (words, n_runs, n_commands) == (prompt.words, 1, 1), f"{about} is not whole"
                assert len(turns[0].of("tool")) == 1, f"{about} does not show one command"

            if tag not in self._counted:
                self._counted.add(tag)
                self.outcomes[outcome + ", in a session that cannot resume" * is_forgotten] += 1

        n_unechoed = sum(bool(each.text) for each in state.outbox)
        assert len(state.executions) + n_unechoed == len(prompts), f"A turn was invented: {state}"


def _find_words(turn):
    return re.findall(r"p\d+w\d+", turn.reply)
