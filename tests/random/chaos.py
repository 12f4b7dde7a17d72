# SPDX-License-Identifier: GPL-3.0-or-later
"""Faults at random moments. One counts only if it hit something while work was in progress."""

import collections
import contextlib
import threading
import time
from functools import partial

from support import wait_for
from support.faults import ANY, APPROVAL, COMMAND, PROMPT

CREATION = rf"POST ((/api)?/session[ ?]|\S*SessionCommandController/create )|{COMMAND}thread.create"
TARGETS = {"a prompt": PROMPT, "an approval": APPROVAL, "a new session": CREATION, "any": ANY}
LONGEST_LULL = 10
LONGEST_ANSWER = 6


class Chaos:
    def __init__(self, proxy, server, user, store, home, random, log, kill_interval):
        self.fired = collections.Counter()
        self.last_server_kill = 0
        self.is_called_off = False
        self._proxy, self._server, self._user, self._store = proxy, server, user, store
        self._home, self._random, self._log = home, random, log
        self._traps = {}
        self._deck = []
        self._kill_interval = kill_interval
        self._kills = []

    def strike_until(self, n_faults, deadline):
        def is_over():
            return (self.is_called_off or self.fired.total() >= n_faults
                    or time.monotonic() > deadline)

        # Bursts, which also hit recoveries, and lulls that let a turn end.
        while not is_over():
            start = time.monotonic()
            for _ in range(self._random.randint(6, 24)):
                wait_for(lambda: is_over() or self._is_busy(), "some work to disturb")
                if not is_over():
                    self._draw()
            n_ended = self._store.n_ended()
            is_cold = self.last_server_kill > start
            self._pass_time(LONGEST_LULL * (4 if is_cold else 1),
                            lambda: is_over() or self._store.n_ended() > n_ended)
            self._pass_time(self._random.uniform(0, 1), is_over)

        self._proxy.heal()
        self._traps.clear()

    def _draw(self):
        """A fault that finds nothing to strike goes to the bottom of the deck."""
        self._kills = self._kills or self._plan_kills()
        if self.fired.total() >= self._kills[0][0]:
            if kill := self._kills.pop(0)[1]:
                kill()
            return

        self._deck = self._deck or self._shuffle()
        fault = self._deck.pop()
        if fault() is False:
            self._deck.insert(0, fault)
            self._pass_time(0.05)
        else:
            self._pass_time(self._random.expovariate(8))

    def _shuffle(self):
        """A deck rather than dice, so that a short run meets the rare faults too."""
        deck = [*6 * [partial(self._hit, "cut of every connection", self._proxy.cut)],
                *7 * [partial(self._hit, "cut of the streams", self._proxy.cut_streams)],
                *6 * [partial(self._hit, "silence of the streams", self._proxy.silence_streams)],
                *2 * [self._go_down],
                *10 * [self._stall]]
        for what in ("request", "answer"):
            deck += [*5 * [partial(self._lose, what, "any")],
                     *3 * [partial(self._lose, what, "a prompt")],
                     partial(self._lose, what, "an approval"),
                     *5 * [partial(self._delay, what, "any")],
                     *2 * [partial(self._delay, what, "a prompt")]]
        deck.append(partial(self._lose, self._random.choice(["request", "answer"]),
                            "a new session"))
        self._random.shuffle(deck)
        return deck

    def _plan_kills(self):
        """(after how many faults, kill) for one interval, and then its end."""
        start, length = self.fired.total(), self._kill_interval
        moments = sorted(start + self._random.uniform(0.1, 0.8) * length for _ in range(5))
        kills = self._random.sample([self._kill_server, self._kill_app, self._fill_disk,
                                     self._lock_database, self._start_second_process], 5)
        return [*zip(moments, kills), (start + length, None)]

    def _is_busy(self):
        return self._store.n_outgoing() > 0 or self._store.is_working(self._store.open_session())

    def _count(self, name, has_fired):
        if has_fired:
            self.fired[name] += 1
            self._log(f"fault: {name}")
        return bool(has_fired)

    def _pass_time(self, seconds, is_over=lambda: False):
        deadline = time.monotonic() + seconds
        while time.monotonic() < deadline and not is_over():
            time.sleep(0.05)
            for name, trap in list(self._traps.items()):
                if trap.is_sprung:
                    del self._traps[name]
                    self._count(name, self._is_busy())
                    if not trap.loses:
                        threading.Timer(self._random.uniform(0.2, 3), trap.release).start()
                elif trap.request and time.monotonic() > trap.request.time + LONGEST_ANSWER:
                    # Another fault took its request.
                    trap.release()
                    del self._traps[name]

    def _hit(self, name, strike):
        return self._count(name, strike())

    def _go_down(self):
        if has_fired := self._hit("link down", self._proxy.go_down):
            self._pass_time(self._random.uniform(0.2, 2))
        self._proxy.come_up()
        return has_fired

    def _stall(self):
        n_held = self._proxy.n_stalled
        self._proxy.stall()
        self._pass_time(5 if self._random.random() < 0.02 else self._random.uniform(0.1, 0.8))
        self._count("stall", self._proxy.n_stalled > n_held)
        self._proxy.resume()

    def _lose(self, what, target):
        if (name := f"lost {what} ({target})") not in self._traps:
            self._traps[name] = self._proxy.lose(what, TARGETS[target])

    def _delay(self, what, target):
        if (name := f"late {what} ({target})") not in self._traps:
            self._traps[name] = self._proxy.hold(what, TARGETS[target])

    @contextlib.contextmanager
    def _moment_to_kill(self):
        """Now, or while a prompt or its answer is on the wire. Yields the words for that."""
        what = self._random.choice([None, "request", "answer"])
        if what is None:
            yield ""
            return
        trap = self._proxy.hold(what, PROMPT)
        self._pass_time(4, lambda: trap.is_sprung)
        try:
            yield " in mid-send" if trap.is_sprung else ""
        finally:
            trap.release()

    def _suffer(self, name, fault, longest):
        with fault:
            self._count(name, self._is_busy())
            self._pass_time(self._random.uniform(0.3, longest))

    def _fill_disk(self):
        self._suffer("full disk", self._home.full_disk(), 3)

    def _lock_database(self):
        self._suffer("locked database", self._home.locked_database(), 5)

    def _start_second_process(self):
        self._suffer("second process",
                     self._home.second_process(self._proxy.url, self._server.secret), 1)

    def _kill_server(self):
        with self._moment_to_kill() as when:
            self._count(f"SIGKILL of the server{when}", self._is_busy())
            self._server.kill()
        self._server.start()
        self.last_server_kill = time.monotonic()

    def _kill_app(self):
        with contextlib.ExitStack() as stack:
            with self._moment_to_kill() as when:
                stack.enter_context(self._user.interruption())
                self._count(f"SIGKILL of the app{when}", self._is_busy())
                self._user.app.kill()
            self._user.launch()
