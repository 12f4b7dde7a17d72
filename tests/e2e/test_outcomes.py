# SPDX-License-Identifier: GPL-3.0-or-later
"""The window tells how a turn really went."""

import pytest

from support.matrix import full_only
from support.steps import open_session, wait_for_reply


@pytest.mark.parametrize("script", ["[[say Half a sen]]", "[[think Only this]]"],
                         ids=["text", "reasoning"])
def test_a_reply_that_was_cut_off_says_so_and_can_be_continued(app, opencode, tag, script):
    session = open_session(app, opencode, tag)
    app.send(f"{script}[[cut]]")
    app.wait_for_conversation("Cut off")
    app.fill("Message", "A draft")
    app.press_in("Conversation", "Continue")
    app.wait(lambda: [role for role, _ in opencode.transcript(session)].count("user") == 2,
             "the next prompt")
    assert app.find("Message").text == "A draft"
    opencode.abort(session)


@pytest.mark.parametrize("server", ["opencode", "opencode2", "t3"], indirect=True)
def test_a_long_wait_for_the_model_is_named_and_so_is_its_end(app, server, tag):
    session = open_session(app, server, tag)
    app.send("[[fail 429 9 3600]]")
    app.wait_for_conversation("will be tried again at")
    assert "Working" not in app.wait_for_conversation("Waiting for the next try at")

    app.press("Stop")
    app.wait_until_idle()
    for _ in range(2):
        app.wait(lambda: "Stopped" in (text := app.conversation()) or "Interrupted" in text,
                 "the ending")
        assert "ried the model again" not in app.conversation()
        app.quit()
        app.open(server, session)


@full_only
def test_a_wait_that_is_not_reported_stops_looking_like_work_on_qwen(app, qwen, tag):
    open_session(app, qwen, tag)
    app.send("[[fail 429 9 3600]]")
    assert "Working" not in app.wait_for_conversation("waits to try its model again")
    app.press("Stop")
    app.wait_for_conversation("Stopped")


@full_only
def test_text_that_the_model_dropped_is_not_kept(app, qwen, tag):
    session = open_session(app, qwen, tag)
    app.send(r"[[drop \125se port 80]][[say 80 is \164aken.]]")
    app.wait(lambda: "80 is taken." in (text := app.conversation()) and "Use port" not in text,
             "the second try alone")
    app.wait_until_idle()
    app.quit()
    for is_stored in (True, False):
        if not is_stored:
            (app.data / "store.db").unlink()
        app.open(qwen, session)
        assert "Use port" not in app.wait_for_conversation("80 is taken.")
        app.quit()


def test_a_rejected_command_is_not_a_failed_one(app, server, tag):
    open_session(app, server, tag)
    app.send(f"[[run touch {tag}]]")
    app.press_in("Conversation", "Reject")
    assert "Failed" not in app.wait_for_conversation("Rejected")
    app.wait_until_idle()


@pytest.mark.parametrize("server", ["opencode", "opencode2", "qwen"], indirect=True)
def test_a_failed_command_shows_its_exit_code(app, server, tag):
    open_session(app, server, tag)
    app.send(f"[[run touch {tag}; exit 3]][[say Over]]")
    app.press_in("Conversation", "Allow Once")
    wait_for_reply(app, "Over")
    assert "exit code 3" in app.conversation()


@full_only
def test_turns_that_another_client_took_back_go_on_qwen(app, qwen, tag):
    session = open_session(app, qwen, tag)
    for word in ("One", "Two"):
        app.send(f"[[say {word}]]")
        wait_for_reply(app, word)

    first = qwen.request("GET", f"/session/{session}/rewind/snapshots")["snapshots"][0]
    qwen.request("POST", f"/session/{session}/rewind", {"promptId": first["promptId"]})
    app.wait_for_text("Start Working")
    app.quit()
    app.open(qwen, session)
    app.send("[[say Three]]")
    wait_for_reply(app, "Three")
    assert "One" not in app.conversation() and "Two" not in app.conversation()


@full_only
def test_a_turn_that_was_stopped_unseen_claims_no_outcome_on_t3(app, t3, model, tag):
    gate, session = model.gate(), t3.create_session(tag)
    t3.prompt(session, f"[[say Begun]]{gate}")
    gate.wait()
    t3.abort(session)
    t3.wait_until_idle(session)
    app.open(t3, session)
    app.wait_for_conversation("Stopped")
    app.quit()

    t3.converse(session, "[[words 2]]")
    (app.data / "store.db").unlink()
    app.open(t3, session)
    text = app.wait_for_conversation("w0 w1")
    assert "Outcome not recorded" in text or "Interrupted" in text
    gate.open()
