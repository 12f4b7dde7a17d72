# SPDX-License-Identifier: GPL-3.0-or-later
"""The files that turns changed, and the images that they gave, against what the scripts did."""

import pytest

from support.app import NEW_GTK
from support.matrix import full_only
from support.project import AS_IF_ELSEWHERE, find_line, move_to, wait_for_draft, wait_for_files
from support.server import picture
from support.service import wait_for


def play(server, session, script):
    """One turn, with all that it asks for allowed."""
    answered = []

    def is_over():
        for ask in server.asks(session):
            if ask not in answered:
                answered.append(ask)
                server.approve(session, ask)
        return server.is_idle(session)

    server.prompt(session, script)
    wait_for(is_over, "the turn to end")
    server.wait_for_checkpoint(session)


def test_changes_are_reviewed_and_quoted(app, server, tag):
    first, second = f"{tag}.py", f"{tag}-<b>é.md"
    (server.folder / first).write_text("one = 1\ntwo = 2\nthree = 3\n")
    session = server.create_session()
    play(server, session, "[[say Ready]]")
    app.open(server, session)
    app.resize(1200, 700)
    play(server, session, f"[[read {first}]][[edit {first} | two = 2 | two = 22]]")

    app.press_in("Conversation", "1 file edited +1 −1")
    wait_for_files(app, [f"{first} +1 −1"])
    assert "edits" not in app.find("Changes").read()
    app.click(find_line(app, "Removed line 2: two = 2"))
    app.wait_for_text("1 line selected")
    if app.toolkit_version >= NEW_GTK:
        app.keys("Down")
    app.keys("shift+Down", "shift+Down")
    app.wait_for_text("3 lines selected")
    app.keys("Return")
    wait_for_draft(app, f"`{first}:2-3`\n```diff\n-two = 2\n+two = 22\n three = 3\n```")

    app.press("Side by Side")
    find_line(app, "Removed line 2: two = 2\nAdded line 2: two = 22")

    app.press("Whole Session")
    play(server, session, rf"[[write {second} | ```\ncode\n```\n]]")
    app.click(wait_for_files(app, [f"{first} +1 −1", f"{second} New +3"])[f"{second} New +3"])
    find_line(app, "Added line 2: code")
    app.keys("Tab", "ctrl+a")
    app.wait_for_text("3 lines selected")
    app.press("Quote")
    wait_for_draft(app, f"`{second}:1-3`\n````diff\n+```\n+code\n+```\n````")

    app.press("This Turn")
    wait_for_files(app, [f"{first} +1 −1"])
    app.press("Close Changes")
    app.wait_until_gone("Changes")


@full_only
def test_odd_files_open(app, opencode, tag):
    (opencode.folder / f"{tag}-old").write_text("the same\n")
    session = opencode.create_session()
    play(opencode, session, f"[[run seq 50000 > {tag}.c; head -c 99 /dev/zero > {tag}.bin; "
                            f"touch {tag}.empty; rm {tag}-old]]")
    app.open(opencode, session)
    app.wait_for_conversation("Done.")
    app.keys("ctrl+d")
    huge = f"{tag}.c New +50000"
    rows = wait_for_files(
        app, [huge, f"{tag}.bin New", f"{tag}.empty New", f"{tag}-old Deleted −1"])

    for name, remark in (("bin", "Binary file"), ("empty", "Empty file")):
        app.click(rows[f"{tag}.{name} New"])
        app.wait(lambda: remark in app.find("Changed Lines").read(), f"“{remark}”")
    app.click(rows[huge])
    find_line(app, "Added line 1: 1")
    app.keys("Tab", "End")
    move_to(app, find_line(app, "Added line 50000: 50000"), "Up")
    app.keys("Return")
    wait_for_draft(app, f"`{tag}.c:50000`")
    for path in opencode.folder.glob(f"{tag}*"):
        path.unlink()


def test_edits_stand_in_while_the_server_is_away(app, opencode, proxy_to, tag):
    session = opencode.create_session()
    play(opencode, session, rf"[[write {tag}.txt | edited\n]][[run echo ran > {tag}.log]]")
    proxy = proxy_to(opencode)
    app.environment.update(AS_IF_ELSEWHERE)
    app.open(opencode, session, url=proxy.url)
    app.resize(1200, 700)
    app.wait_for_conversation("Done.")

    proxy.go_down()
    app.wait_for_text("Reconnecting")
    app.keys("ctrl+d")
    wait_for_files(app, [f"{tag}.txt New +1"])
    app.wait_for_text("Changes made by commands are missing")

    proxy.come_up()
    wait_for_files(app, [f"{tag}.txt New +1", f"{tag}.log New +1"])
    assert "missing" not in app.find("Changes").read()


@pytest.mark.parametrize("server", ["opencode", "opencode2", "qwen"], indirect=True)
def test_an_image_is_shown_and_enlarged(app, server, tag):
    (server.folder / f"{tag}.png").write_bytes(picture(800, 200))
    session = server.create_session()
    app.open(server, session)
    app.send(f"[[read {tag}.png]]")

    name = "Enlarge Image" if server.kind == "opencode" else f"Enlarge “{tag}.png”"
    image = app.find(name, within=app.find("Conversation"))
    # Qwen Code gives the model the image as a prompt of its own, which starts the tour.
    server.abort(session)
    app.wait(lambda: 3.8 < image.extents[2] / (image.extents[3] or 1) < 4.2, "the image’s shape")
    image.activate()
    app.wait(lambda: app.front() != app.windows[0], "the dialog")
    app.find("Image" if server.kind == "opencode" else f"{tag}.png", ["image"])
    app.close_dialog()
