# SPDX-License-Identifier: GPL-3.0-or-later
"""The installed Flatpak, on a desktop with portals and a keyring."""

import os
import subprocess

from gi.repository import GLib

from . import programs
from .app import APP_ID, App
from .desktop import Desktop
from .service import TIMEOUT, wait_for

BROWSER = """[Desktop Entry]
Type=Application
Name=Browser
Exec=sh -c 'echo "$0" >> "{visits}"' %u
MimeType=x-scheme-handler/https;
"""


class PortalDesktop(Desktop):
    """Its home is the app's too, since what runs on the host gets the desktop's."""

    def __init__(self, home):
        super().__init__(home, "/usr/share/dbus-1/services")
        self._tools["keyring"] = programs.tool("gnome-keyring-daemon")
        self.environment.update(XDG_CURRENT_DESKTOP="GNOME", XDG_RUNTIME_DIR=str(home / "run"),
                                FLATPAK_USER_DIR=os.environ["FLATPAK_USER_DIR"])
        self.visits = home / "visits"
        applications = home / ".local/share/applications"
        applications.mkdir(parents=True)
        (home / "run").mkdir(mode=0o700)
        (applications / "browser.desktop").write_text(BROWSER.format(visits=self.visits))
        subprocess.run(["update-desktop-database", applications], check=True)

    def _start_accessibility(self):
        keyring = self._start("keyring", "--foreground", "--unlock", "--components=secrets",
                              stdin=subprocess.PIPE)
        keyring.stdin.write("password")
        keyring.stdin.close()
        wait_for(lambda: self.has_name("org.freedesktop.secrets"), "the keyring")

        # Flatpak lets an app reach only the real one.
        [address] = self.call("org.a11y.Bus", "org.a11y.Bus", "GetAddress", path="/org/a11y/bus")
        self.accessibility_bus = self._connect(address)


class FlatpakApp(App):
    def __init__(self, desktop, home):
        super().__init__(desktop, home)
        self._flatpak = programs.tool("flatpak")
        self._command = [self._flatpak, "run", "--user", APP_ID]
        self.data = self.home / ".var/app" / APP_ID / "data/agent-shell"

    def flatpak(self, *arguments):
        return subprocess.run([self._flatpak, *arguments], env=self.environment, check=True,
                              stdout=subprocess.PIPE, text=True, timeout=TIMEOUT).stdout

    def quit(self, number=None):
        self.desktop.call(APP_ID, "org.freedesktop.Application", "ActivateAction",
                          GLib.Variant("(sava{sv})", ("quit", [], {})))
        self.wait_for_exit()

    def kill(self):
        if self.process is not None and self.process.poll() is None:
            self.flatpak("kill", APP_ID)
        super().kill()

    def follow_relaunch(self):
        """The app has started itself again, so a stand-in waits for that instance to end."""
        assert self.process.wait(TIMEOUT) == 0
        wait_for(lambda: self.desktop.has_name(APP_ID), "the app to come back")
        self.process = subprocess.Popen(
            ["tail", f"--pid={self.desktop.get_process(APP_ID)}", "-f", "/dev/null"])
        self._root = self.wait(self._find_root, "the app")
        self.wait_for_window()

    def _find_root(self):
        return self.desktop.find_application()
