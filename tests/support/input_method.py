# SPDX-License-Identifier: GPL-3.0-or-later
"""A Wayland compositor in a window of the desktop, and IBus, with Anthy set to write hiragana."""

import contextlib
import subprocess

from . import programs
from .service import wait_for

ANTHY_SETTINGS = "[org/freedesktop/ibus/engine/anthy/common]\ninput-mode=0\n"


@contextlib.contextmanager
def japanese_on_wayland(app):
    """For an app that is launched meanwhile."""
    weston, daemon, ibus = map(programs.tool, ("weston", "ibus-daemon", "ibus"))
    programs.tool("ibus-engine-anthy", "/usr/libexec", "/usr/lib/ibus")
    settings = app.home / ".config/glib-2.0/settings/keyfile"
    settings.parent.mkdir(parents=True)
    settings.write_text(ANTHY_SETTINGS)
    address = f"unix:path={app.home}/run/ibus"
    app.environment["IBUS_ADDRESS"] = address

    with contextlib.ExitStack() as stack:
        def start(*command):
            process = stack.enter_context(subprocess.Popen(
                command, env=app.environment, stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL))
            stack.callback(process.terminate)

        def ask_ibus(*arguments):
            return subprocess.run([ibus, *arguments], env=app.environment, text=True,
                                  capture_output=True).stdout.strip()

        start(weston, "--backend=x11-backend.so", "--use-pixman", "--no-config", "--idle-time=0",
              "--socket=wayland", "--width=1200", "--height=900")
        wait_for((app.home / "run/wayland").exists, "the compositor")
        start(daemon, "--address", address, "--panel=disable", "--emoji-extension=disable",
              "--config=disable")
        wait_for(lambda: ask_ibus("engine", "anthy") or ask_ibus("engine") == "anthy", "Anthy")

        # Weston has no text-input-v3, so GTK talks to IBus itself.
        app.environment.update(GDK_BACKEND="wayland", WAYLAND_DISPLAY="wayland",
                               GTK_IM_MODULE="ibus")
        try:
            yield
            app.quit()
        finally:
            app.kill()
