# SPDX-License-Identifier: GPL-3.0-or-later
"""Uses an agent on another machine, with no window, while the link fails, ssh, the relay and the
app are killed, and the machine restarts. No prompt or text may be lost or doubled, no command run
unasked, no turn cut short unless its agent died, and no process left. The seed fixes the choices
but not their timing.
"""

import argparse
import collections
import contextlib
import random
import shutil
import time

from scratch import scratch_folder
from ssh_user import User
from support import ScriptedModel, wait_for
from support.engine import Engine
from support.machine_scene import MachineScene
from support.sshd import Machine

KINDS = ("claude", "codex", "opencode2")
FAULTS_PER_SESSION = 30


class Run:
    def __init__(self, scene, seed, log):
        self._scene, self._machine, self._link = scene, scene.machine, scene.machine.link
        self._random, self._log = random.Random(f"faults {seed}"), log
        self._deck = []
        self.user = User(scene, random.Random(f"user {seed}"), log)
        self.fired = collections.Counter()
        # With how many cards each is in the deck. One that finds nothing to strike gives 0.
        self._faults = {
            "reset": (self._link.cut, 4),
            "link down": (lambda: self._last(self._link.go_down), 2),
            "packets dropped": (lambda: self._last(self._link.black_hole), 1),
            "stall": (lambda: self._last(self._link.stall), 1),
            "stall, then reset": (lambda: self._last(self._link.stall, self._link.cut), 2),
            "delay, then reset": (lambda: self._last(self._delay, self._link.cut), 2),
            "answers lost, then reset": (lambda: self._last(self._deafen, self._link.cut), 2),
            "silence, then SIGKILL of ssh":
                (lambda: self._last(self._link.silence, self._machine.kill_ssh), 1),
            "SIGKILL of ssh": (self._machine.kill_ssh, 4),
            "SIGKILL of the relay’s serve": (self._machine.kill_serve, 4),
            "SIGKILL of the app": (self._kill_app, 3),
            "SIGKILL of the app with the link down":
                (lambda: self._last(self._link.go_down, self._kill_app), 1),
            "SIGKILL of the app with answers lost":
                (lambda: self._last(self._deafen, self._kill_app), 1),
            "SIGKILL of the relay’s keepers": (self._kill_keepers, 1),
            "reboot": (self._reboot, 1),
        }

    def play(self, n_faults):
        self._scene.open()
        while (n_fired := self.fired.total()) < n_faults:
            self.user.begin_session()
            while self.fired.total() < min(n_fired + FAULTS_PER_SESSION, n_faults):
                self._strike()
            self.user.audit()

        assert not (left := self._scene.remove_machine()), left
        self._link.cut()
        with contextlib.suppress(TimeoutError):
            wait_for(lambda: not self._machine.processes(), timeout=60)
        assert not self._machine.processes(), f"Left: {self._machine.processes()}"

    def _strike(self):
        if not self._deck:
            self._deck = [name for name, (_, n) in self._faults.items() for _ in range(n)]
            self._random.shuffle(self._deck)

        # The others fall on a recovery.
        if self._random.random() < 0.8:
            self._scene.app.wait(self.user.is_in_touch, "the link to be back")
            # Or on a busy computer, most would strike an agent that is only starting.
            if self._random.random() < 0.5:
                self._await_news()
        self._let_pass(self._random.uniform(0, 0.3))

        name = self._deck[-1]
        self._log(name)
        if self._faults[name][0]():
            self.fired[self._deck.pop()] += 1

    def _let_pass(self, seconds):
        end = time.monotonic() + seconds
        while time.monotonic() < end:
            self.user.act()
            time.sleep(0.03)

    def _await_news(self):
        n_before = self.user.n_words
        self._scene.app.wait(lambda: self.user.act() or self.user.n_words != n_before
                             or self.user.is_forgotten(), "a reply to go on")

    def _last(self, begin, end=lambda: True):
        begin()
        self._let_pass(self._random.uniform(0.1, 0.9))
        struck = end()
        self._link.heal()
        return struck

    def _delay(self):
        self._link.delay(self._random.uniform(0.05, 0.3))

    def _deafen(self):
        self._link.lose_direction("down")

    def _kill_app(self):
        self.user.relaunch()
        return True

    def _kill_keepers(self):
        self.user.note_death()
        return self._machine.kill_keepers()

    def _reboot(self):
        self.user.note_death()
        return self._last(self._machine.power_off, lambda: self._machine.boot() or True)


def play(options, scratch):
    start = time.monotonic()
    with ScriptedModel() as model, Machine(model, scratch / "machine") as machine, \
            Engine(scratch / "user") as engine, \
            (scratch / "steps.log").open("w", buffering=1) as steps:
        run = Run(MachineScene(engine, machine, machine.install(options.kind), None), options.seed,
                  lambda text: print(f"{time.monotonic() - start:8.2f} {text}", file=steps))
        try:
            run.play(options.faults)
        except BaseException:
            (scratch / "processes.log").write_text(f"{machine.processes()}\n")
            # Quitting deletes the journals.
            with contextlib.suppress(OSError):
                shutil.copytree(machine.here(machine.relay_folder), scratch / "relay")
            raise

    for title, counts in [("faults", run.fired), ("prompts", run.user.outcomes)]:
        print(counts.total(), title)
        for name, count in sorted(counts.items()):
            print(f"{count:7} {name}")
    print(f"Took {time.monotonic() - start:.0f} s")


def main():
    parser = argparse.ArgumentParser(prog="tests/random/run-ssh", description=__doc__)
    parser.add_argument("kind", choices=KINDS)
    parser.add_argument("--faults", type=int, default=1000, metavar="N", help="default: 1000")
    parser.add_argument("--seed", type=int, default=random.randrange(10**6))
    options = parser.parse_args()

    with scratch_folder(options.kind, options.seed) as scratch:
        play(options, scratch)


main()
