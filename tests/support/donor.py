# SPDX-License-Identifier: GPL-3.0-or-later
"""Another program, which has copied something and lets it be dragged: donor.py KIND PATH…

The kind is image, text or files.
"""

import contextlib
import subprocess
import sys


@contextlib.contextmanager
def donor(app, kind, *paths):
    """Yields the X id of its window."""
    xdotool, window = app.desktop.xdotool, app.window
    command = [sys.executable, "-P", __file__, kind, *paths]
    with subprocess.Popen(command, env={**app.environment, "GTK_A11Y": "none"}) as process:
        try:
            own = xdotool("search", "--sync", "--onlyvisible", "--name", "^Donor$")
            xdotool("windowmove", own, 1290, 890, "windowactivate", "--sync", window)
            app.wait_for_window()
            yield own
        finally:
            process.terminate()


def main(kind, *paths):
    import gi

    gi.require_version("Gdk", "4.0")
    gi.require_version("Gtk", "4.0")
    from gi.repository import Gdk, Gio, GLib, Gtk

    files = [Gio.File.new_for_path(path) for path in paths]
    if kind == "image":
        content = Gdk.ContentProvider.new_for_bytes("image/png", files[0].load_bytes()[0])
    elif kind == "text":
        content = Gdk.ContentProvider.new_for_bytes("text/plain;charset=utf-8",
                                                    files[0].load_bytes()[0])
    else:
        uris = "".join(f"{file.get_uri()}\r\n" for file in files)
        content = Gdk.ContentProvider.new_for_bytes("text/uri-list", GLib.Bytes(uris.encode()))

    window = Gtk.Window(title="Donor", decorated=False, default_width=100, default_height=100)
    window.add_controller(Gtk.DragSource(content=content))
    window.get_clipboard().set_content(content)
    window.get_primary_clipboard().set_content(content)
    window.present()
    GLib.MainLoop().run()


if __name__ == "__main__":
    main(*sys.argv[1:])
