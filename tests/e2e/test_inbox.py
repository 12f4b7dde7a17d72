# SPDX-License-Identifier: GPL-3.0-or-later
"""The page of “Needs You”, with real keys."""

import pytest

from support import OpenCode, Qwen, wait_for
from support.matrix import full_only


def titles(app):
    return [entry.name for entry in app.find("Inbox").children]


def wait_for_card(app, title, text):
    return app.wait(lambda: (entry := app.look_for(title, within=app.find("Inbox")))
                    and text in entry.read() and entry, f"“{text}” under “{title}”")


def answer(app, title, key):
    """A card takes no key at first, and none is ever for the next."""
    def is_answered():
        entries = inbox.children if (inbox := app.look_for("Inbox")) else []
        if title not in (names := [entry.name for entry in entries]):
            return True
        focus = next((i for i, entry in enumerate(entries) if entry.has_state("focused")), -1)
        wanted = names.index(title)
        app.keys(key if focus == wanted else "Down" if focus < wanted else "Up")
        app.desktop.xdotool("sleep", 0.2)

    app.wait(is_answered, f"“{title}” to be answered")


def test_a_request_from_before_the_launch_is_answered_with_a_key(app, server, tag):
    mine, other = server.create_session(), server.create_session(tag)
    server.prompt(other, f"[[run touch {tag}]]")
    server.wait_for_ask(other)
    app.open(server, mine)

    app.press("Needs You")
    entry = wait_for_card(app, tag, f"touch {tag}")
    assert server.folder.name in entry.description
    answer(app, tag, "y")
    wait_for((server.folder / tag).exists, "the command")

    app.keys("Escape")
    app.find("Message")


@full_only
def test_two_agents_are_answered_in_one_place(app, model, start_service, tmp_path):
    def is_gone_with_key_down(title):
        if title not in titles(app):
            return True
        app.desktop.xdotool("keyup", "y", "keydown", "y", "sleep", 1)

    opencode = start_service(lambda: OpenCode(model, tmp_path / "one"))
    qwen = start_service(lambda: Qwen(model, tmp_path / "two"))
    app.open(opencode)
    app.run("--server", qwen.url, secret=qwen.secret)
    app.wait(lambda: [mark for _, mark in app.sessions()].count("Connected") == 2, "both")
    app.find("Message")
    app.keys("ctrl+shift+j")
    app.wait_for_text("Nothing Is Waiting")

    sessions = {}
    for server, title, prompt, shown in [
            (opencode, "First", "[[run touch first]]", "touch first"),
            (qwen, "Edit", "[[write edited | new line]]", "new line"),
            (opencode, "Question", "[[ask Colour? | Red | Blue]][[say Heard {result}]]", "Blue"),
            (qwen, "Elsewhere", "[[run touch elsewhere]]", "touch elsewhere")]:
        sessions[title] = server.create_session(title)
        server.prompt(sessions[title], prompt)
        wait_for_card(app, title, shown)
    qwen.approve(sessions["Elsewhere"], qwen.wait_for_ask(sessions["Elsewhere"]))
    app.wait(lambda: titles(app) == ["First", "Edit", "Question"], "the last to go")

    # While the key repeats, a whole turn goes by.
    wait_for((qwen.folder / "elsewhere").exists, "the command")
    qwen.wait_until_idle(sessions["Elsewhere"])
    try:
        app.wait(lambda: is_gone_with_key_down("First"), "the first to be allowed")
        opencode.converse(opencode.create_session(), "[[words 20 100]]")
    finally:
        app.desktop.xdotool("keyup", "y")
    assert (opencode.folder / "first").exists()
    assert titles(app) == ["Edit", "Question"]

    answer(app, "Edit", "n")
    answer(app, "Question", "2")
    app.wait_for_text("Nothing Is Waiting")
    opencode.wait_until_idle(sessions["Question"])
    assert "Blue" in str(opencode.transcript(sessions["Question"])[-1])
    assert not (qwen.folder / "edited").exists()


@full_only
def test_a_mnemonic_is_for_the_outlined_card_alone(app, own_opencode):
    app.open(own_opencode)
    app.keys("ctrl+shift+j")
    for title in ("first", "second"):
        own_opencode.prompt(own_opencode.create_session(title), f"[[run touch {title}]]")
        wait_for_card(app, title, "Always Allow")

    answer(app, "second", "alt+o")
    wait_for((own_opencode.folder / "second").exists, "the command")
    assert titles(app) == ["first"]


@full_only
@pytest.mark.parametrize("piped", ["claude"], indirect=True)
def test_an_agent_on_pipes_is_answered_there_too(piped, app):
    app.environment.update(piped.environment)
    app.launch("--agent", piped.kind, "--folder", str(piped.folder))
    app.send("[[run touch piped]]")
    app.find("Allow Once", within=app.find("Conversation"))

    app.keys("ctrl+shift+j")
    app.find("Allow Once", within=app.find("Inbox"))
    answer(app, titles(app)[0], "y")
    wait_for((piped.folder / "piped").exists, "the command")
