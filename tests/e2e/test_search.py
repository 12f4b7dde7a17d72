# SPDX-License-Identifier: GPL-3.0-or-later
"""Finding text in a conversation and in all of them, switching sessions, and exporting one."""

import json
import re

from support import LOCAL_AGENTS
from support.matrix import full_only
from support.server import seeded_turns

N_MESSAGES = 240
FIND = "Find in conversation"


def results(app):
    """As (title, description)."""
    rows = app.look_for("Results")
    return [(row.name, row.description) for row in rows.children] if rows else []


def open_dialog(app, keys, field):
    app.keys(keys)
    app.find(field)
    app.wait_for_window()


def search(app, query, *snippets):
    """Waits until the results have these snippets, in any order."""
    def has_them():
        found = [description.partition("\n")[2] for _, description in results(app)]
        return sorted(found) == sorted(snippets)

    app.fill("Search messages", query)
    app.wait(has_them, f"the results for “{query}”")


def wait_until_in_view(app, text):
    def is_in_view():
        rows = app.find("Conversation")
        _, top, _, height = rows.extents
        boxes = [node.extents for node in rows.find_all(text)]
        return any(box[3] > 0 and top <= box[1] < top + height for box in boxes)

    app.wait(is_in_view, f"“{text}” to be in view")


def wait_for_count(app, count):
    def is_final():
        lines = app.text_outside_lists().split("\n")
        return count in lines and "Searching earlier messages…" not in lines

    app.wait(is_final, f"the count “{count}”")


def choose_from_menu(app, mnemonic):
    app.click(app.find("Session Menu"))
    app.wait(lambda: app.front().find_roles(["menu item"]), "the menu")
    app.keys(mnemonic)


def save_as(app, path, suggested):
    """In the file chooser. Returns what was written."""
    def find_name():
        fields = app.front().find_roles(("text", "entry", "text box"))
        return next((field for field in fields if field.text == suggested), None)

    field = app.wait(find_name, f"the name “{suggested}”")
    app.wait_for_window()
    field.set_text(str(path))
    app.press("Save")
    app.wait(lambda: path.exists() and path.read_text().endswith("\n"), "the file")
    app.wait_for_window()
    return path.read_text()


def paste(app):
    composer = app.find("Message")
    composer.set_text("")
    app.click(composer)
    app.keys("ctrl+shift+v")
    return app.wait(lambda: composer.text, "the text to be pasted")


def test_find_reaches_unloaded_rows_and_opens_what_is_folded(app, server):
    session = server.seed_session(N_MESSAGES)
    app.open(server, session)
    app.wait_for_conversation("Answer 119")
    assert "Answer 0" not in app.conversation().split("\n")

    app.keys("ctrl+f")
    app.find(FIND)
    app.type("answer 1")
    wait_for_count(app, "31 of 31")
    app.keys("ctrl+g")
    wait_for_count(app, "1 of 31")
    wait_until_in_view(app, "Answer 1")
    app.keys("Return", "Return")
    wait_for_count(app, "30 of 31")
    wait_until_in_view(app, "Answer 118")
    app.keys("Escape")
    app.wait(lambda: app.find("Message").has_state("focused"), "the composer to have the focus")

    app.quit()
    app.open(server, server.create_session())
    # The prompt holds the script, so it must not spell what is to be found.
    app.send(r"[[think Is it \157olong?]] [[run seq 100 | tr 9 z > n; cat n]] [[say Counted]]")
    app.press_in("Conversation", "Allow Once")
    app.wait(lambda: "Counted" in app.conversation().split("\n"), "the reply")
    app.keys("ctrl+f")
    folded = [("oolong", "Is it oolong?"), ("zz", "zz")]
    for query, line in folded if server.tells_details else [("1z", "1z")]:
        assert line not in app.conversation().split("\n")
        app.fill(FIND, query)
        wait_for_count(app, "1 of 1")
        app.wait(lambda: line in app.conversation().split("\n"), f"“{line}” to be unfolded")

    app.fill(FIND, "Answer*")
    wait_for_count(app, "0 matches")


def test_search_and_switch_across_servers_and_offline(app, shared_server, proxy_to, model, tag):
    servers = [shared_server(kind) for kind in LOCAL_AGENTS]
    proxies = [proxy_to(server) for server in servers]
    replies = ['请喝绿茶 AND "milk"', "お茶をどうぞ: foo(bar) -x *"]
    titles = [f"<b>{tag}</b> {word}" for word in ("grün", "black")]

    for server, proxy, title, reply in zip(servers, proxies, titles, replies):
        session = server.create_session(title=title)
        escaped = "".join(f"\\{byte:03o}" for byte in reply.encode())
        server.converse(session, f"[[say {escaped}]]")
        if app.process is not None:
            app.quit()
        app.open(server, session, proxy.url)
        app.wait_for_conversation(reply)

    gate = model.gate()
    app.send(f"[[words 3]] {gate} [[words 1]]")
    app.wait_for_conversation("w0 w1 w2")
    open_dialog(app, "ctrl+shift+f", "Search messages")

    def finds_unfinished_reply():
        # It is saved a moment after it is shown.
        found = len(results(app)) == 1
        app.fill("Search messages", "w0 w1 w2")
        return found

    app.wait(finds_unfinished_reply, "the reply that is being written")
    gate.open()
    app.close_dialog()
    app.wait_until_idle()

    app.quit()
    for proxy in proxies:
        proxy.go_down()
    app.launch()
    app.find("Message")
    open_dialog(app, "ctrl+shift+f", "Search messages")
    for query, found in [("茶", replies), ("绿茶", replies[:1]), ("*", replies[1:]), ("milk*", []),
                         ('"', replies[:1]), ("-x", replies[1:]), ("AND", replies[:1]),
                         ("foo(bar)", replies[1:]), ("foo bar", []), ("MILK", replies[:1])]:
        search(app, query, *found)
    assert results(app)[0][0] == titles[0]
    app.keys("Return")
    wait_for_count(app, "1 of 1")
    wait_until_in_view(app, replies[0])

    app.wait_for_window()
    open_dialog(app, "ctrl+k", "Title, folder or server")
    for query, found in [(f"{proxies[0].port} {tag}", titles[:1]), (f"{tag} coffee", []),
                         (f"{tag} GRUN", titles[:1]),
                         (f"tea-timer {tag.upper()}", titles[::-1])]:
        app.fill("Title, folder or server", query)
        app.wait(lambda: [title for title, _ in results(app)] == found, f"the sessions {found}")
    app.keys("Down", "Up", "Return")
    app.wait_for_conversation(replies[1])


@full_only
def test_search_says_what_is_missing_and_downloads_it(app, server, start_service, model, tmp_path):
    # One of its own, or it would download the sessions of all other tests.
    server = start_service(lambda: type(server)(model, tmp_path / "server"))
    server.seed_session(N_MESSAGES)
    session = server.create_session()
    server.converse(session, "[[words 2]]")
    server.wait_for_checkpoint(session)
    app.open(server, session)
    app.wait_for_conversation("w0 w1")
    app.wait(lambda: len(app.sessions()) == 4, "both sessions")

    open_dialog(app, "ctrl+shift+f", "Search messages")
    app.wait_for_text("1 session is not fully downloaded yet")
    app.fill("Search messages", "Answer 0")
    app.wait_for_text("No Results Found")
    app.keys("alt+d")
    app.wait(lambda: results(app) and "not fully" not in app.text(), "the download")

    app.keys("Return")
    wait_for_count(app, "1 of 1")
    wait_until_in_view(app, "Answer 0")
    app.wait_for_window()
    open_dialog(app, "ctrl+shift+f", "Search messages")
    search(app, "Answer 119", "Answer 119")
    assert "not fully" not in app.text()


def test_search_notices_a_session_that_arrives_while_it_is_open(app, opencode, proxy_to, tag):
    def count_missing():
        found = re.search(r"(\d+) sessions? (is|are) not fully", app.text())
        return int(found[1]) if found else 0

    proxy, session = proxy_to(opencode), opencode.create_session(title=tag)
    opencode.converse(session, r"[[say Late \157olong]]")
    app.open(opencode, opencode.create_session(), proxy.url)
    app.wait(lambda: tag in dict(app.sessions()), "the session to be listed")
    app.quit()

    history = proxy.hold("answer", rf"GET /session/{session}/message\?limit=\d\d")
    app.open(opencode, session, proxy.url)
    history.wait()
    open_dialog(app, "ctrl+shift+f", "Search messages")
    n_missing = app.wait(count_missing, "the count")
    app.fill("Search messages", "Late oolong")
    app.wait_for_text("No Results Found")

    history.release()
    app.wait(lambda: len(results(app)) == 1, "the reply to be found")
    assert count_missing() == n_missing - 1


def test_export_is_whole_or_says_that_it_is_not(app, server, proxy, tmp_path):
    session = server.seed_session(N_MESSAGES)
    server.converse(session, f"[[say The key is {server.secret}]]")
    app.open(server, session, proxy.url)
    app.wait_for_conversation("The key is")
    app.keys("F2")
    app.fill("Name", "../Tea: a/b?")
    app.wait_for_window()
    app.keys("Return")
    app.wait_until_gone("Name")
    app.wait_for_window()

    proxy.go_down()
    app.keys("ctrl+s")
    partial = save_as(app, tmp_path / "partial.md", "Tea a b.md")
    app.wait_for_text("Exported, but messages may be missing")
    assert "Messages may be missing" in partial and "Answer 0\n" not in partial

    proxy.come_up()
    app.wait(lambda: "Reconnecting" not in app.text_outside_lists(), "the connection")
    choose_from_menu(app, "j")
    text = save_as(app, tmp_path / "whole.json", "Tea a b.json")
    exported = json.loads(text)
    assert (exported["version"], exported["complete"]) == (1, True)
    assert exported["session"]["title"] == "../Tea: a/b?"
    assert [tuple(part["text"] for part in turn["parts"])
            for turn in exported["turns"][:-1]] == seeded_turns(N_MESSAGES)
    assert server.secret not in text + partial

    choose_from_menu(app, "c")
    copied = app.wait(lambda: "Answer" in (text := paste(app)) and text, "the conversation")
    assert re.findall(r"^## You\n\n> (.*)\n\n## Agent\n\n(.*)$", copied, re.M)[:-1] == seeded_turns(
        N_MESSAGES)

    open_dialog(app, "ctrl+t", "Conversation Text")
    assert app.find("Conversation Text").text.startswith("You\nQuestion 0\n\nAgent\nAnswer 0\n")
    app.keys("ctrl+Home", *["shift+ctrl+Right"] * 6, "ctrl+c")
    app.close_dialog()
    assert paste(app) == "You\nQuestion 0\n\nAgent\nAnswer 0"


def test_the_sidebar_has_a_button_for_search(app, server):
    app.open(server)
    app.press("Search All History")
    app.find("Search messages")
