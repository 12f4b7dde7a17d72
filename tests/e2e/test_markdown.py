# SPDX-License-Identifier: GPL-3.0-or-later
"""What a reply's Markdown needs a whole window for."""

from support.matrix import full_only
from support.project import AS_IF_ELSEWHERE
from support.server import picture


def say(server, text):
    session = server.create_session()
    server.converse(session, f"[[say {text}]]")
    return session


def test_pictures_show_from_the_folder_and_details_unfold(app, server, tag, tmp_path):
    (tmp_path / "outside.png").write_bytes(picture(100, 100))
    (server.folder / f"{tag}-link.png").symlink_to(tmp_path / "outside.png")
    (server.folder / f"{tag}.png").write_bytes(picture(800, 200))
    # The prompt holds the script, so it must not spell what is hidden.
    app.open(server, say(server, rf"![]({tag}-link.png) ![]({tag}.png)\n\n<details>\n"
                                 r"<summary>Log</summary>\n\n\110idden\n\n<details>\n\n"
                                 r"\117olong\n</details>\n</details>\n\n\105nd"))

    assert "Hidden" not in app.wait_for_conversation("End")
    conversation = app.find("Conversation")
    image = app.find(f"Enlarge “{tag}.png”", within=conversation)
    assert not conversation.find_all(f"Enlarge “{tag}-link.png”")
    image.activate()
    app.wait(lambda: app.front() != app.windows[0], "the dialog")
    app.close_dialog()

    summary = app.find("Log", within=conversation)
    summary.activate()
    assert "Oolong" not in app.wait_for_conversation("Hidden")
    summary.activate()
    app.wait(lambda: "Hidden" not in app.conversation(), "the details to fold")

    app.keys("ctrl+f")
    app.type("oolong")
    app.wait_for_text("1 of 1")
    app.wait_for_conversation("Oolong")


@full_only
def test_no_picture_shows_from_a_folder_that_may_be_another_machines(app, server, tag):
    (server.folder / f"{tag}.png").write_bytes(picture(800, 200))
    session = say(server, rf"![]({tag}.png)\n\n\105nd")
    app.environment.update(AS_IF_ELSEWHERE)
    app.open(server, session)
    app.wait_for_conversation("End")

    app.send("[[words 3 200]]")
    app.wait_for_conversation("w0 w1 w2")
    assert not app.find("Conversation").find_all(f"Enlarge “{tag}.png”")
