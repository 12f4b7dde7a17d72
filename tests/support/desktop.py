# SPDX-License-Identifier: GPL-3.0-or-later
"""A desktop of the tests' own: a display, a window manager, a bus, AT-SPI and notifications."""

import contextlib
import os
import subprocess
from pathlib import Path

from gi.repository import Gio, GLib

from . import programs
from .accessible import ROOT_PATH, Node, Vanished
from .notifications import NOTIFICATIONS, Notifications
from .service import TIMEOUT, wait_for

BUS = "org.freedesktop.DBus"
REGISTRY = "org.a11y.atspi.Registry"

BUS_CONFIGURATION = """<busconfig>
  <type>session</type>
  <listen>unix:tmpdir=/tmp</listen>
  {services}
  <limit name="max_replies_per_connection">100000</limit>
  <policy context="default">
    <allow send_destination="*"/><allow receive_sender="*"/><allow own="*"/>
  </policy>
</busconfig>"""


class Desktop:
    """Its bus starts only the services in @service_folders, and so nothing of the user's."""

    def __init__(self, root, *service_folders):
        self._root = Path(root)
        self._services = "".join(f"<servicedir>{path}</servicedir>" for path in service_folders)
        self._tools = {name: programs.tool(name)
                       for name in ("Xvfb", "dbus-daemon", "openbox", "xdotool", "import", "dunst")}
        self._tools["registry"] = programs.tool("at-spi2-registryd", "/usr/libexec", "/usr/lib")
        self._stack = contextlib.ExitStack()
        self.bus = self.accessibility_bus = self.notifications = None
        self.pixels = self._root / "Xvfb_screen0"
        self.environment = {"HOME": str(root), "LANG": "C.UTF-8", "PATH": "/usr/bin:/bin"}

    def __enter__(self):
        with contextlib.ExitStack() as self._stack:
            self._start_display()
            self._start_bus()
            self._start_accessibility()
            self._start_notifications()
            self._stack = self._stack.pop_all()
        return self

    def __exit__(self, *exception):
        self._stack.close()

    def xdotool(self, *arguments, check=True):
        return self._run("xdotool", *arguments, check=check)

    def screenshot(self, path, window="root"):
        self._run("import", "-window", window, path)

    def find_application(self, pid=None):
        """The accessible root of that process, or of the app; None while there is none."""
        for application in Node(self.accessibility_bus, REGISTRY, ROOT_PATH).children:
            with contextlib.suppress(GLib.Error, Vanished):
                if (self.get_process(application.owner) == pid if pid
                        else application.name == "agent-shell"):
                    return application
        return None

    def has_name(self, name):
        return self._ask_bus("NameHasOwner", name)

    def get_process(self, name):
        return self._ask_bus("GetConnectionUnixProcessID", name)

    def export(self, variables):
        """To the services that start from now on."""
        self.call(BUS, BUS, "UpdateActivationEnvironment", GLib.Variant("(a{ss})", (variables,)))

    def call(self, name, interface, method, arguments=None, path=None):
        """Unless a @path is given, that which goes with the name."""
        return self.bus.call_sync(name, path or "/" + name.replace(".", "/"), interface, method,
                                  arguments, None, Gio.DBusCallFlags.NONE, TIMEOUT * 1000)

    def _start_display(self):
        number = self._start_and_read("Xvfb", "-displayfd", "1", "-screen", "0", "1400x1000x24",
                                      "-nolisten", "tcp", "-noreset", "-fbdir", self._root)
        self.environment["DISPLAY"] = f":{number}"
        ready = self._root / "window-manager-ready"
        self._start("openbox", "--sm-disable", "--startup", f"touch '{ready}'")
        wait_for(ready.exists, "the window manager")

    def _start_bus(self):
        configuration = self._root / "bus.conf"
        configuration.write_text(BUS_CONFIGURATION.format(services=self._services))
        address = self._start_and_read("dbus-daemon", "--nofork", "--print-address",
                                       f"--config-file={configuration}")
        self.environment["DBUS_SESSION_BUS_ADDRESS"] = address
        self.bus = self._connect(address)

    def _start_accessibility(self):
        self.environment["AT_SPI_BUS_ADDRESS"] = self.environment["DBUS_SESSION_BUS_ADDRESS"]
        self.accessibility_bus = self.bus
        self._start("registry")
        wait_for(lambda: self.has_name(REGISTRY), "the accessibility registry")

    def _start_notifications(self):
        self.notifications = Notifications(self, self._root)
        with self.notifications.log.open("w") as log:
            self._start("dunst", "-print", "-config", self.notifications.configuration, stdout=log)
        wait_for(lambda: self.has_name(NOTIFICATIONS), "the notification service")

    def _connect(self, address):
        bus = Gio.DBusConnection.new_for_address_sync(
            address, Gio.DBusConnectionFlags.AUTHENTICATION_CLIENT
            | Gio.DBusConnectionFlags.MESSAGE_BUS_CONNECTION)
        self._stack.callback(lambda: bus.is_closed() or bus.close_sync())
        return bus

    def _ask_bus(self, method, name):
        return self.call(BUS, BUS, method, GLib.Variant("(s)", (name,)))[0]

    def _start(self, tool, *arguments, stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL):
        process = self._stack.enter_context(subprocess.Popen(
            [self._tools[tool], *arguments], env=self.environment, stdin=stdin,
            stdout=stdout, stderr=subprocess.DEVNULL, text=True))
        self._stack.callback(process.terminate)
        return process

    def _start_and_read(self, tool, *arguments):
        line = self._start(tool, *arguments, stdout=subprocess.PIPE).stdout.readline().strip()
        if not line:
            raise RuntimeError(f"{tool} ended as it started")
        return line

    def _run(self, tool, *arguments, check=True):
        command = [os.fspath(self._tools[tool]), *map(str, arguments)]
        return subprocess.run(command, env=self.environment, check=check, text=True, timeout=60,
                              stdin=subprocess.DEVNULL, stdout=subprocess.PIPE).stdout.strip()
