# SPDX-License-Identifier: GPL-3.0-or-later
"""Revert undoes the session's own work alone."""

import pytest

from support.app import CHECK_BOXES
from support.matrix import full_only
from support.project import AS_IF_ELSEWHERE, move_to, peek, run_in_turn
from support.steps import from_last_message, open_session, wait_for_reply

LINES = "".join(f"    line {number}\n" for number in range(20))


@pytest.fixture(params=["opencode", "opencode2", "qwen"])
def server(request, shared_server):
    return shared_server(request.param)


def play_beside_others(app, server, tag):
    """Returns the files that the agent alone, the agent and a hand, and somebody else changed."""
    own, shared, foreign = (server.folder / f"{tag}-{name}" for name in ("own", "both", "other"))
    for file in (own, shared):
        file.write_text(LINES)
    session = open_session(app, server, tag)
    app.send("".join(f"[[read {file.name}]][[edit {file.name} | line 7 | edited]]"
                     for file in (own, shared)) + "[[say Over]]")
    for file in (own, shared):
        server.wait_for_ask(session)
        foreign.write_text("Another session’s")
        app.press_in("Conversation", "Allow Once")
        app.wait(lambda: "edited" in file.read_text(), "the edit")
    wait_for_reply(app, "Over")
    server.wait_for_checkpoint(session)
    shared.write_text(shared.read_text().replace("line 18", "by hand"))

    from_last_message(app, "Revert to Here…")
    app.wait_for_text("Revert to This Message?")
    assert own.name in app.text() and shared.name in app.text()
    return own, shared, foreign


def test_revert_takes_back_its_own_hunks_and_can_be_undone(app, server, tag):
    own, shared, foreign = play_beside_others(app, server, tag)
    assert foreign.name not in app.text()

    app.press("Revert")
    app.wait(lambda: "Over" in app.find("Message").text, "the prompt")
    assert own.read_text() == LINES and foreign.read_text() == "Another session’s"
    assert shared.read_text() == LINES.replace("line 18", "by hand")

    app.press("Undo")
    app.wait(lambda: "edited" in peek(own) and "edited" in peek(shared), "the edits")
    assert "by hand" in shared.read_text()


def test_a_server_elsewhere_restores_only_the_files_that_are_its_own(app, server, tag):
    app.environment.update(AS_IF_ELSEWHERE)
    own, shared, foreign = play_beside_others(app, server, tag)
    assert (foreign.name in app.text()) == (server.protocol == "opencode")
    assert ("cannot be undone" in app.text()) == (server.kind == "qwen")
    app.press("Revert")
    app.wait(lambda: "Over" in app.find("Message").text, "the prompt")
    assert "by hand" in shared.read_text() and foreign.read_text() == "Another session’s"
    assert (own.read_text() == LINES) == (server.protocol == "opencode")

    if server.protocol == "opencode":
        app.press("Undo")
        wait_for_reply(app, "Over")
        app.wait(lambda: app.find("Message").text == "", "the prompt to go")
        assert "edited" in own.read_text() and "by hand" in shared.read_text()


@pytest.mark.parametrize("environment", [
    pytest.param({}, id="here"), pytest.param(AS_IF_ELSEWHERE, id="elsewhere", marks=full_only)])
def test_going_further_is_a_choice_of_its_own(app, server, tag, environment):
    app.environment.update(environment)
    own, shared, _ = play_beside_others(app, server, tag)
    app.press("Revert All Files")
    app.wait(lambda: "Over" in app.find("Message").text, "the prompt")
    assert own.read_text() == shared.read_text() == LINES


def test_a_file_saved_while_a_command_ran_can_be_kept(app, server, tag):
    made, saved = server.folder / f"{tag}-made", server.folder / f"{tag}-saved"
    open_session(app, server, tag)
    app.send(f"[[run touch {made.name}; until test -e {saved.name}; do sleep 0.1; done]]"
             "[[say Over]]")
    app.press_in("Conversation", "Allow Once")
    app.wait(made.exists, "the command")
    saved.write_text("by hand")
    wait_for_reply(app, "Over")

    from_last_message(app, "Revert to Here…")
    app.click(app.find(saved.name, roles=CHECK_BOXES))
    app.wait(lambda: not app.find(saved.name, roles=CHECK_BOXES).has_state("checked"), "no tick")
    app.press("Revert")
    app.wait(lambda: not made.exists(), "the revert")
    assert saved.read_text() == "by hand"


def test_any_of_very_many_files_can_be_kept(app, server, tag):
    kept = server.folder / f"{tag}-202"
    open_session(app, server, tag)
    run_in_turn(app, f"seq -f {tag}-%03g 202 | xargs touch")

    from_last_message(app, "Revert to Here…")
    app.press("and 2 more")
    last = app.find(kept.name, roles=CHECK_BOXES)
    app.find(f"{tag}-201", roles=CHECK_BOXES)
    assert "more" not in app.text()
    move_to(app, last, "shift+Tab")
    app.keys("space")
    app.wait(lambda: not last.has_state("checked"), "no tick")
    app.press("Revert")
    app.wait(lambda: list(server.folder.glob(f"{tag}-*")) == [kept], "the revert")
