# SPDX-License-Identifier: GPL-3.0-or-later
"""The installed program, driven through its real window, with a home folder of its own.

Every method that looks for something waits for it, and says what the window held if it never came.
"""

import contextlib
import os
import re
import signal
import subprocess
from pathlib import Path

from . import programs
from .accessible import Vanished, rereading
from .service import TIMEOUT, descendants, wait_for

APP_ID = "org.example.AgentShell"
LISTS = ("Sessions", "Needs You", "Conversation", "Timeline", "Waterfall", "Changed Lines")
BUTTONS = ("push button", "button", "toggle button")
CHECK_BOXES = ("check box", "checkbox")
DIALOGS = ("dialog", "alert dialog")
DIALOG_DEPTH = 3
NEW_GTK = (4, 22)
# On a connection that is cut, libsoup can try to end one request twice, and stops itself.
LIBSOUP_SLIP = r"libsoup-CRITICAL .* async_send_request_return_result: assertion 'item->task"
COMPLAINT = re.compile(
    rf"^(?!.*{LIBSOUP_SLIP}).*(?:-(?:WARNING|CRITICAL|ERROR) \*\*|Sanitizer|runtime error:).*$",
    re.M)

GTK_SETTINGS = """[Settings]
gtk-cursor-blink=false
gtk-decoration-layout=:close
gtk-enable-animations=false
gtk-font-name=Cantarell 11
"""


class App:
    def __init__(self, desktop, home):
        self._command = [programs.app()]
        self._root = None
        self.desktop = desktop
        self.home = Path(home).resolve()
        self.data = self.home / ".local/share/agent-shell"
        self.log = self.home / "stderr.log"
        self.process = None
        # A command that sets something up, and then becomes the program.
        self.wrapper = []
        self.environment = {
            **desktop.environment,
            **{name: value for name, value in os.environ.items()
               if name.endswith("SAN_OPTIONS") or name == "GSETTINGS_SCHEMA_DIR"},
            "HOME": str(self.home),
            "XDG_RUNTIME_DIR": str(self.home / "run"),
            "ADW_DISABLE_PORTAL": "1",
            "GIO_USE_VFS": "local",
            "GSETTINGS_BACKEND": "keyfile",
            # Loading Mesa's software renderer would be most of a launch.
            "GDK_DEBUG": "gl-disable",
            "GDK_DISABLE": "gl",
            "GSK_RENDERER": "cairo",
            "GTK_IM_MODULE": "gtk-im-context-simple",
        }
        (self.home / ".config/gtk-4.0").mkdir(parents=True, exist_ok=True)
        (self.home / ".config/gtk-4.0/settings.ini").write_text(GTK_SETTINGS)
        (self.home / "run").mkdir(mode=0o700, exist_ok=True)
        self.log.touch()

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        try:
            if self.process is not None:
                self.quit()
        finally:
            self.kill()
            self.desktop.notifications.close_all()
        assert not COMPLAINT.findall(self.output), self.output

    # The process

    @property
    def output(self):
        """What all its launches have printed."""
        return self.log.read_text(errors="replace")

    def run(self, *options, secret=None):
        """Runs the program to its end: for options that open no window, or a second launch."""
        return subprocess.run([*self._command, *options], env=self._environment_with(secret),
                              stdin=subprocess.DEVNULL, capture_output=True, text=True,
                              timeout=TIMEOUT)

    def launch(self, *options, secret=None):
        assert self.process is None
        with self.log.open("a") as log:
            self.process = subprocess.Popen(
                [*self.wrapper, *self._command, *options], env=self._environment_with(secret),
                cwd=self.home, stdin=subprocess.DEVNULL, stdout=log, stderr=log)
        self._root = self.wait(self._find_root, "the app")
        self.wait_for_window()

    def open(self, server, session=None, url=None):
        """Launches on a server, or on @url in front of it, and waits for the composer."""
        self.launch("--server", url or server.url, *(["--session", session] if session else []),
                    secret=server.secret)
        self.find("Message")

    def quit(self, number=signal.SIGTERM):
        self.process.send_signal(number)
        self.wait_for_exit()

    def kill(self):
        """Ends the app alone, as a crash would."""
        if self.process is not None:
            self.process.kill()
            self._reap()

    def family(self):
        """The ids of all that it has started. A keeper is not below it, and may be an earlier
        launch's, so it is known by its environment."""
        sign = f"XDG_RUNTIME_DIR={self.environment['XDG_RUNTIME_DIR']}\0".encode()
        keepers = []
        for process in Path("/proc").glob("[0-9]*"):
            with contextlib.suppress(OSError):
                if (b"relay\0keep\0" in (process / "cmdline").read_bytes()
                        and sign in (process / "environ").read_bytes()):
                    keepers.append(int(process.name))
        tops = keepers + ([self.process.pid] if self.process else [])
        return sorted({*keepers, *(pid for top in tops for pid in descendants(top))})

    def wait_for_exit(self):
        status = self._reap()
        assert status == 0, f"The app ended with status {status}:\n{self.output}"

    def install(self, program, name):
        """Puts a program where an installer would, which is not on the app's PATH."""
        (self.home / ".local/bin").mkdir(parents=True, exist_ok=True)
        (self.home / ".local/bin" / name).unlink(missing_ok=True)
        (self.home / ".local/bin" / name).symlink_to(program)

    # Reading

    def wait(self, probe, what, timeout=TIMEOUT):
        """Returns the first true result of probe(), which may read widgets that come and go."""
        def attempt():
            assert self.process.poll() is None, f"The app ended:\n{self.output}"
            with contextlib.suppress(Vanished):
                return probe()

        try:
            return wait_for(attempt, what, timeout)
        except TimeoutError as error:
            raise AssertionError(f"{error}. The window holds:\n{self.text()}") from None

    @rereading
    def look_for(self, name, roles=None, within=None):
        """The first widget of that name, or None. Only what is `within` a list is looked for there.

        While a dialog is open, only the dialog is searched.
        """
        for node in (within or self.front()).find_all(name, skip=LISTS):
            if node.role in roles if roles else node.role != "label":
                return node
        return None

    def find(self, name, roles=None, within=None):
        return self.wait(lambda: self.look_for(name, roles, within), f"“{name}”")

    def wait_until_gone(self, name, roles=None, within=None):
        self.wait(lambda: not self.look_for(name, roles, within), f"“{name}” to go")

    @rereading
    def front(self):
        """The window or, if one is open, the dialog."""
        # Since libadwaita 1.5, a dialog is among the last descendants of its window.
        window = self._root.children[-1]
        # A tooltip may come after it.
        for node in reversed(window.children[-2:]):
            for _ in range(DIALOG_DEPTH - 1):
                if node.role not in DIALOGS and (children := node.children):
                    node = children[-1]
            if node.role in DIALOGS:
                return node
        return window

    def text(self):
        """All the text of the window or, if one is open, the dialog."""
        return self._read(lambda: self.front().read())

    def text_outside_lists(self):
        return self._read(lambda: self.front().read(skip=LISTS))

    def conversation(self):
        """The text of the rows that exist now, which are those near the view."""
        return self._read(lambda: self.find("Conversation").read())

    def seeded_turns(self):
        """The numbers of a seeded session's turns among those rows."""
        return [int(turn) for turn in re.findall(r"Answer (\d+)", self.conversation())]

    def sessions(self):
        """The rows of the sidebar that exist now, headings too, as (name, description)."""
        return self._read(
            lambda: [(row.name, row.description) for row in self.find("Sessions").children])

    def wait_for_text(self, part):
        """Waits for text outside the conversation and the sidebar: a title, page or banner."""
        self.wait(lambda: part in self.text_outside_lists(), f"the text “{part}”")

    def wait_for_conversation(self, part):
        """Returns all of its text."""
        return self.wait(lambda: part in (text := self.conversation()) and text,
                         f"“{part}” in the conversation")

    def wait_until_idle(self):
        self.wait_until_gone("Stop")

    # Acting

    def press(self, name, within=None):
        def attempt():
            button = self.look_for(name, BUTTONS, within)
            if button and button.has_state("sensitive"):
                button.activate()
                return True

        self.wait(attempt, f"the button “{name}”")

    def press_in(self, list_name, name):
        self.press(name, within=self.find(list_name))

    def choose(self, item, within=None):
        """From the menu that is open, or about to be."""
        self.find(item, ["menu item"], within).activate()

    def fill(self, name, text):
        def find_field():
            nodes = self.find(name).walk()
            return next((node for node in nodes if node.implements("EditableText")), None)

        self.wait(find_field, f"the field “{name}”").set_text(text)

    def send(self, text):
        composer = self.find("Message")
        composer.set_text(text)
        self.press("Send")
        self.wait(lambda: composer.text == "", "the composer to be emptied")

    def close_dialog(self):
        def is_closed_by_escape():
            # The first one may only dismiss a toast.
            self.keys("Escape")
            return self.front() == self._root.children[0]

        self.wait_for_window()
        self.wait(is_closed_by_escape, "the dialog to close")
        self.wait_for_window()

    def keys(self, *keys):
        self.desktop.xdotool("key", "--clearmodifiers", *keys)

    def type(self, text):
        self.desktop.xdotool("type", "--", text)

    def enter(self, text):
        self.type(text)
        self.keys("Return")

    def point_at(self, node, x=None):
        """At its middle, or that far from its left."""
        left, top, width, height = self.wait(lambda: (box := node.extents)[2] and box, "a layout")
        self.desktop.xdotool("mousemove", "--window", self.window, left + (x or width // 2),
                             top + height // 2)

    def click(self, node, x=None, button=1):
        # The places that it tells AT-SPI are off by more than the size of a small button.
        if self.toolkit_version >= NEW_GTK and node.role in (*BUTTONS, "combo box"):
            toggles = [child for child in node.children if child.role == "toggle button"]
            (toggles[0] if toggles else node).activate()
            return
        self.point_at(node, x)
        self.desktop.xdotool("click", button)

    def scroll(self, node, steps):
        """Turns the wheel over a widget: up for negative steps."""
        self.point_at(node)
        self.desktop.xdotool("click", "--repeat", abs(steps), "--delay", 1, 4 if steps < 0 else 5)

    # The window

    @property
    def window(self):
        """The X id of the window that has the focus."""
        return self.desktop.xdotool("getactivewindow")

    @property
    def toolkit_version(self):
        return tuple(map(int, self._root.toolkit_version.split(".")))

    @property
    def size(self):
        return tuple(self._root.children[0].extents[2:])

    @property
    def windows(self):
        return self._root.children

    def wait_for_window(self):
        """Waits until keys would go to the window or, if one is open, the dialog."""
        self.wait(lambda: self._root.children and self._is_active(), "the focus")

    @contextlib.contextmanager
    def minimized(self):
        """Afterwards the window has the focus again."""
        window = self.window
        self.desktop.xdotool("windowminimize", "--sync", window)
        self.wait(lambda: not self._is_active(), "the focus to go")
        yield
        self.desktop.xdotool("windowactivate", window)

    def resize(self, width, height):
        self.desktop.xdotool("windowsize", "--sync", self.window, width, height)

    def screenshot(self, path):
        self.desktop.screenshot(path)

    def _is_active(self):
        window = self._root.children[-1]
        # GTK 4.8 never says so of a dialog that opens with the focus in an entry.
        return window.has_state("active") or (
            window != self._root.children[0] and window.name == self.desktop.xdotool(
                "getactivewindow", "getwindowname", check=False))

    def _find_root(self):
        return self.desktop.find_application(self.process.pid)

    def _read(self, read):
        return self.wait(lambda: [read()], "the window to hold still")[0]

    def _environment_with(self, secret):
        return {**self.environment, **({"AGENT_SHELL_TOKEN": secret} if secret else {})}

    def _reap(self):
        status = self.process.wait(TIMEOUT)
        self.process = self._root = None
        wait_for(lambda: not self.desktop.has_name(APP_ID), "the bus to notice")
        return status
