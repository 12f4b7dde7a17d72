# SPDX-License-Identifier: GPL-3.0-or-later
"""A scene in the real window."""

import contextlib

from .accessible import Vanished
from .app import BUTTONS, LISTS
from .scene import Scene

ALERTS = ("alert", "notification")


class WindowScene(Scene):
    rows = composer = _pane = None

    def open(self, url=None):
        self.app.open(self.server, self.session, url=url or self.proxy.url)
        return self.find_widgets()

    def find_widgets(self):
        """Once a launch, since searching the whole window would blur the times."""
        self.rows = self._pane = self.app.find("Conversation")
        self.composer = self.app.find("Message")
        # All that is below the header bar, which includes the banner.
        header = self.app.find("Session Menu")
        while header not in self.app.wait(lambda: self._pane.parent.walk(LISTS), "the pane"):
            self._pane = self._pane.parent
        return self

    def switch_to(self, session, title):
        self.app.run("--server", self.proxy.url, "--session", session)
        self.app.wait_for_text(title)

    def send(self, script, is_tagged=True):
        self.composer.set_text(f"{self.tag} {script}" if is_tagged else script)
        self.app.press("Send", within=self._pane)
        self.app.wait(lambda: self.composer.text == "", "the composer to be emptied")

    def press(self, name):
        self.app.press(name, within=None if name == "Stop" else self.rows)

    def try_to_press(self, name):
        # It refuses while an answer is under way.
        with contextlib.suppress(AssertionError):
            if button := self.app.look_for(name, BUTTONS, self.rows):
                button.activate()

    def retry_connection(self):
        self.app.press("Retry")

    def text(self):
        return self.app.wait(lambda: [self.rows.read()], "the rows to hold still")[0]

    def banner(self):
        return next((node.read() for node in self._pane.find_roles(ALERTS, LISTS)), None)

    def look_at_banner(self):
        with contextlib.suppress(Vanished):
            super().look_at_banner()

    def is_busy(self):
        return bool(self.app.look_for("Stop", within=self._pane))

    def count_cards(self):
        return sum(node.role in BUTTONS for node in self.rows.find_all("Allow Once"))

    def _wait_until_described(self):
        self.app.find("Options")
