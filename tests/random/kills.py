# SPDX-License-Identifier: GPL-3.0-or-later
"""Kills an agent that speaks over pipes, or the app's engine, at a random stage of a turn, again
and again. No prompt may be lost or doubled, no command run unasked, and no process left. The seed
fixes the choices but not their timing.
"""

import argparse
import collections
import contextlib
import os
import random
import signal
import time

from scratch import scratch_folder
from support import PIPED_AGENTS, ScriptedModel, wait_for
from support.engine import Engine

KILLS_PER_SESSION = 12
REPLY = "".join(f"w{number} " for number in range(12))
# What has become of the prompt when the blow may fall.
STAGES = {
    "starting": lambda turn: True,
    "sent": lambda turn: turn,
    "streaming": lambda turn: turn and turn.reply,
    "asking": lambda turn: turn and turn.of("approval"),
    "running": lambda turn: turn and turn.of("approval") and not turn.requests,
    "ending": lambda turn: turn and "w10" in turn.reply,
    "idle": lambda turn: turn and turn.is_over,
}


class Run:
    def __init__(self, agent, engine, seed, log):
        self._agent, self._engine, self._log = agent, engine, log
        self._random = random.Random(seed)
        self._n_prompts = 0
        self._tags, self._allowed, self._seen = [], collections.defaultdict(set), {}
        self.kills, self.outcomes = collections.Counter(), collections.Counter()

    def play(self, n_kills):
        self._engine.launch()
        while self.kills.total() < n_kills:
            self._engine.call("start_agent", name=self._agent.kind, folder=str(self._agent.folder))
            for _ in range(min(KILLS_PER_SESSION, n_kills - self.kills.total())):
                if not self._strike():
                    break
            self._audit()
        self._engine.quit()
        self._wait_until_none_is_left()

    def _send(self):
        self._n_prompts += 1
        self._tags.append(tag := f"<{self._n_prompts}>")
        command = f"sleep 0.1; echo '{tag}' >> ran"
        self._engine.call("send", text=f"{tag} [[words 6 30]][[run {command}]][[words 6 30]]")
        return tag

    def _look(self, allows=True):
        state = self._engine.conversation()
        for turn in state.executions:
            for request in turn.requests if allows and state.is_current else ():
                self._allowed[request.input].add(request.id)
                self._engine.call("approve", execution=turn.id, request=request.id,
                                  choice=request.find_choice("allow_once"))
        # Its “Send Now”, for one that was queued behind a turn that did not finish.
        for prompt in state.outbox:
            if prompt.state == "held" and not state.is_live:
                self._engine.call("resend", prompt=prompt.id)
        return state

    def _is_forgotten(self):
        """An agent that dies early in its first turn has stored nothing to resume."""
        return self._engine.notice().kind == "cannot_resume"

    def _has_a_victim(self):
        if self._agent.adapters() or self._is_forgotten():
            return True
        if self._is_settled():
            self._send()

    def _strike(self):
        """Returns whether the session can go on."""
        stage = self._random.choice(list(STAGES))
        victim = self._random.choice(["the app", "the app", "the agent", "one of its processes"])
        tag = self._send()

        def has_come():
            turn = next((turn for turn in self._engine.conversation().executions
                         if turn.prompt.startswith(tag)), None)
            if STAGES[stage](turn) or (turn and turn.is_over) or self._is_forgotten():
                return True
            self._look(allows=not turn or stage != "asking")

        self._engine.wait(has_come, f"{tag} to be {stage}")
        if self._random.random() < 0.15:
            self._send()
        time.sleep(self._random.uniform(0, 2.5 if stage == "starting" else 0.06))
        if victim != "the app":
            self._engine.wait(self._has_a_victim, "the agent to run")
        if self._is_forgotten():
            return False

        # Text that is still streaming reaches the disk a moment later.
        self._seen.update((turn.id, turn.reply) for turn in self._engine.conversation().executions
                          if victim != "the app" or turn.is_over and turn.id in self._seen)
        self._log(f"{tag}: {victim}, {stage}")
        self._kill(victim)
        self.kills[f"{victim}, {stage}"] += 1
        return True

    def _kill(self, victim):
        if victim == "the agent":
            self._agent.kill()
        elif victim == "one of its processes":
            with contextlib.suppress(ProcessLookupError, IndexError):
                os.kill(self._random.choice(sorted(self._agent.processes())), signal.SIGKILL)
        else:
            self._relaunch()

    def _relaunch(self):
        self._engine.kill()
        self._wait_until_none_is_left()
        self._engine.launch()
        assert self._engine.call("open_last")

    def _wait_until_none_is_left(self):
        try:
            wait_for(lambda: not self._agent.processes(), "no process to be left", 15)
        except TimeoutError:
            raise AssertionError(f"Left: {self._agent.processes()}") from None

    def _is_settled(self):
        state = self._look()
        return self._is_forgotten() or state.is_current and not state.is_live and all(
            prompt.state in ("unconfirmed", "failed") for prompt in state.outbox)

    def _audit(self):
        """The session still works, and is judged as the next launch shows it."""
        # The first may still meet a process that is dying.
        for _ in range(2):
            last = self._send()
            self._engine.wait(self._is_settled, "the session to settle")
        is_forgotten = self._is_forgotten()
        self._relaunch()
        self._engine.wait(self._is_settled, "the session to settle again")
        state = self._engine.conversation()
        (self._agent.folder / "ran").touch()
        ran = (self._agent.folder / "ran").read_text().split()
        assert not is_forgotten or all(turn.phase != "completed" for turn in state.executions)

        for tag in self._tags:
            turns = [turn for turn in state.executions if tag in turn.prompt]
            unsent = [prompt.state for prompt in state.outbox if tag in prompt.text]
            n_runs = self._agent.model.runs(tag)
            n_allowed = sum(len(ids) for command, ids in self._allowed.items() if tag in command)
            assert len(turns) + len(unsent) == 1, f"{tag} is shown as {turns} and {unsent}"
            assert n_runs <= 1, f"{tag} ran {n_runs} times"
            assert ran.count(tag) <= min(n_allowed, 1), f"{tag} ran its command unasked or twice"
            assert unsent != ["failed"] or n_runs == 0, f"{tag} ran, and is shown as not sent"
            outcome = unsent[0] if unsent else turns[0].phase
            assert outcome == "completed" or tag != last or is_forgotten, f"It is broken: {turns}"
            for turn in turns:
                assert turn.reply.startswith(self._seen.get(turn.id, "")), f"{tag} lost text"
                assert REPLY.startswith(turn.reply), f"{tag} has the reply {turn.reply!r}"
                assert outcome != "completed" or (turn.reply, n_runs) == (REPLY, 1), turn
            self.outcomes[outcome + ", in a session that cannot resume" * is_forgotten] += 1

        assert len(state.executions) + len(state.outbox) == len(self._tags), "A turn was invented"
        self._tags.clear()
        self._log(f"checked: {dict(self.outcomes)}")


def play(options, scratch):
    with ScriptedModel() as model, Engine(scratch / "user") as engine, \
            (scratch / "steps.log").open("w", buffering=1) as steps:
        agent = PIPED_AGENTS[options.kind](model, scratch / "agent")
        engine.environment.update(agent.environment)
        run = Run(agent, engine, options.seed, lambda text: print(text, file=steps))
        run.play(options.kills)

    for title, counts in [("kills", run.kills), ("prompts", run.outcomes)]:
        print(counts.total(), title)
        for name, count in sorted(counts.items()):
            print(f"{count:7} {name}")


def main():
    parser = argparse.ArgumentParser(prog="tests/random/run-kills", description=__doc__)
    parser.add_argument("kind", choices=PIPED_AGENTS)
    parser.add_argument("--kills", type=int, default=300, metavar="N", help="default: 300")
    parser.add_argument("--seed", type=int, default=random.randrange(10**6))
    options = parser.parse_args()

    with scratch_folder(options.kind, options.seed) as scratch:
        play(options, scratch)


main()
