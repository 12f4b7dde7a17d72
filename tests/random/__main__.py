# SPDX-License-Identifier: GPL-3.0-or-later
"""Uses the app on a real server while faults strike at random, and checks that every prompt ran
once, or is shown as unconfirmed or interrupted, and that no command ran unasked. The seed fixes the
choices but not their timing.
"""

import argparse
import concurrent.futures
import contextlib
import math
import random
import time

from audit import Audit
from chaos import Chaos
from home import Home
from scratch import scratch_folder
from store import Store
from support import SERVERS_AND_STAND_INS, ScriptedModel
from support.app import App
from support.desktop import Desktop
from support.faults import FaultProxy
from user import User

FAULTS_PER_CHECKPOINT = 200


class Run:
    def __init__(self, stack, options, scratch):
        kind, seed = options.kind, options.seed
        self._start = time.monotonic()
        self._deadline = self._start + options.minutes * 60
        self._steps = stack.enter_context((scratch / "steps.log").open("w", buffering=1))
        self._log(f"{kind}, seed {seed}")

        (scratch / "desktop").mkdir()
        model = stack.enter_context(ScriptedModel())
        server = SERVERS_AND_STAND_INS[kind](model, scratch / "server")
        if server.protocol in ("opencode", "t3"):
            # As installed, so that only our own rules make it ask.
            server.configure(permission=None)
        stack.enter_context(server)
        proxy = stack.enter_context(FaultProxy(server))
        desktop = stack.enter_context(Desktop(scratch / "desktop"))
        app = App(desktop, scratch / "user")
        home = stack.enter_context(Home(app, scratch))
        stack.enter_context(app)
        store = Store(app.data / "store.db")

        self.user = User(app, server, proxy.url, store, random.Random(f"user {seed}"), self._log)
        self.chaos = Chaos(proxy, server, self.user, store, home, random.Random(f"faults {seed}"),
                           self._log, options.kill_every)
        self.audit = Audit(server, self.user, store, self.chaos)

        def keep_evidence(failure, *details):
            if failure:
                (scratch / "server.log").write_text(server.output)
                (scratch / "requests.log").write_text("".join(
                    f"{request.time - self._start:8.2f} {request.line}\n"
                    for request in proxy.requests))
                app.screenshot(scratch / "window.png")

        stack.push(keep_evidence)

    def play(self, n_faults):
        self.user.launch()
        while ((n_fired := self.chaos.fired.total()) < n_faults
               and time.monotonic() < self._deadline):
            self._suffer_until(min(n_fired + FAULTS_PER_CHECKPOINT, n_faults))
            # Hundreds of them would slow their service down.
            self.user.app.desktop.notifications.close_all()
            self._log("healing")
            self.audit.check()
            self._log(f"checked: {dict(self.audit.outcomes)}")

    def report(self):
        for title, counts in [(f"{self.chaos.fired.total()} faults", self.chaos.fired),
                              (f"{len(self.user.prompts)} prompts", self.audit.outcomes),
                              ("Along the way", self.user.variety)]:
            print(title)
            for name, count in sorted(counts.items()):
                print(f"{count:7} {name}")
        print(f"Took {time.monotonic() - self._start:.0f} s")

    def _suffer_until(self, n_faults):
        with concurrent.futures.ThreadPoolExecutor() as pool:
            faults = pool.submit(self.chaos.strike_until, n_faults, self._deadline)
            try:
                while not concurrent.futures.wait([faults], 0.3).done:
                    self.user.act()
            finally:
                self.chaos.is_called_off = not faults.done()
        faults.result()

    def _log(self, text):
        print(f"{time.monotonic() - self._start:8.2f} {text}", file=self._steps)


def main():
    parser = argparse.ArgumentParser(prog="tests/random/run", description=__doc__)
    parser.add_argument("kind", choices=SERVERS_AND_STAND_INS)
    parser.add_argument("--faults", type=int, default=1000, metavar="N", help="default: 1000")
    parser.add_argument("--seed", type=int, default=random.randrange(10**6))
    parser.add_argument("--kill-every", type=int, default=50, metavar="N",
                        help="kill the server and the app once each in N faults (default: 50)")
    parser.add_argument("--minutes", type=float, default=math.inf, metavar="M",
                        help="go to the last check after this long, however few the faults")
    options = parser.parse_args()
    if min(options.faults, options.kill_every, options.minutes) <= 0:
        parser.error("--faults, --kill-every and --minutes must be above 0")
    with scratch_folder(options.kind, options.seed) as scratch, contextlib.ExitStack() as stack:
        run = Run(stack, options, scratch)
        run.play(options.faults)
        run.report()


main()
