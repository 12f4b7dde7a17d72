# SPDX-License-Identifier: GPL-3.0-or-later
"""The engine on a new session of an agent on another machine. Its proxy is the link to that."""

from .engine import EngineScene


class MachineScene(EngineScene):
    def __init__(self, engine, machine, agent, tag, record_time=None):
        super().__init__(engine, machine.link, tag, record_time, agent)
        self.machine = machine
        machine.admit(engine)

    def open(self, secret=None):
        self.app.launch()
        self.sign_in(secret)
        return self.start_session()

    def sign_in(self, secret=None):
        """Agrees to all, and returns how often it was asked for the secret."""
        return self.app.call("add_machine", machine=self.machine.name, secret=secret)

    def start_session(self, folder=None):
        self.app.call("start_agent", machine=self.machine.name, name=self.server.protocol,
                      folder=folder or self.machine.folder)
        return self

    def relaunch(self):
        self.app.kill()
        self.app.launch()
        assert self.app.call("open_last")

    def remove_machine(self):
        """Returns a sentence for each thing that stays there."""
        return self.app.call("remove_machine", machine=self.machine.name)

    def warm_up(self):
        """Plays a turn with no words and no tag, after which the agent has stored the session."""
        self.send("[[say Ready.]]", is_tagged=False)
        self.wait_for_conversation("\nReady.")
        self.wait_until_idle()
        self.banners.clear()
        return self

    def phases(self):
        return [turn.phase for turn in self.app.conversation().executions]

    def note_time(self, what, seconds, promise=None):
        if self._record_time:
            self._record_time("time", (what, f"ssh-{self.server.kind}", seconds, promise))
