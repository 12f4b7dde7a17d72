# SPDX-License-Identifier: GPL-3.0-or-later
"""What the desktop's notification service, Dunst, has been asked to show."""

import re

from gi.repository import GLib

NOTIFICATIONS = "org.freedesktop.Notifications"
CONTROL = "org.dunstproject.cmd0"

# Small, and in a corner where no window is.
CONFIGURATION = """[global]
origin = bottom-right
offset = 0x0
width = 40
height = 10
padding = 0
stack_duplicates = false
[urgency_normal]
timeout = 0
"""


class Notifications:
    def __init__(self, desktop, root):
        self._desktop = desktop
        self.log = root / "notifications.log"
        self.configuration = root / "dunstrc"
        self.configuration.write_text(CONFIGURATION)

    def bodies(self, summary):
        """Of all that have had this summary, oldest first."""
        shown = re.findall(r"summary: '(.*)'\n\tbody: '(.*)'", self.log.read_text())
        return [body for title, body in shown if title == summary]

    def last_offer(self):
        """The target of the latest button that allows."""
        targets = re.findall(r"app\.allow\((.*)\)", self.log.read_text())
        return GLib.Variant.parse(None, targets[-1])

    @property
    def n_open(self):
        counts = self._desktop.call(NOTIFICATIONS, "org.freedesktop.DBus.Properties", "GetAll",
                                    GLib.Variant("(s)", (CONTROL,)))[0]
        return counts["displayedLength"] + counts["waitingLength"]

    def click(self):
        """On the first."""
        self._desktop.call(NOTIFICATIONS, CONTROL, "NotificationAction", GLib.Variant("(u)", (0,)))

    def close_all(self):
        self._desktop.call(NOTIFICATIONS, CONTROL, "NotificationCloseAll")
