# SPDX-License-Identifier: GPL-3.0-or-later
"""What the label says is what happens: grants, changes of level, cards and the queue."""

import json
import time

import pytest

from support import OpenCode, Qwen, wait_for
from support.faults import FaultProxy
from support.matrix import default_on, on_every_server
from support.steps import (STRICT, choose_option, from_last_message, open_session, pick_option,
                           wait_for_label, wait_for_reply)


@pytest.fixture(scope="module")
def bare_opencode(model, start_shared_service, tmp_path_factory):
    """As installed, it asks about nothing. It has a lead that may only delegate its edits."""
    def make():
        server = OpenCode(model, tmp_path_factory.mktemp("bare"))
        server.configure(permission=None,
                         agent={"lead": {"mode": "primary", "permission": {"edit": "deny"}}})
        return server

    return start_shared_service(make)


def allow(app, choice="Allow Once"):
    app.press_in("Conversation", choice)


def wait_for_card(app):
    app.find("Reject", within=app.find("Conversation"))
    return app.conversation()


def test_a_grant_covers_its_card_in_its_session_until_it_is_revoked(app, server, tag):
    log = server.folder / f"{tag}.log"
    run = f"[[run echo ran >> {log.name}]]"
    open_session(app, server, tag)
    wait_for_label(app, STRICT[server.protocol])
    app.send(f"{run}{run}[[run touch {tag}.other]]")
    assert "this very command" in app.wait_for_conversation("Always Allow")
    allow(app, "Always Allow")
    app.wait(lambda: wait_for_card(app).count(f"{tag}.other") == 2, "the other command’s card")
    assert log.read_text() == "ran\nran\n"
    allow(app, "Reject")
    app.wait_until_idle()

    app.quit()
    app.open(server)
    wait_for_label(app, "1 always allowed")
    app.send(f"{run}[[say Third]]")
    wait_for_reply(app, "Third")
    pick_option(app, f"Revoke echo ran >> {log.name}")
    app.wait(lambda: "allowed" not in app.find("Options").description, "the grant to go")
    app.send(run)
    allow(app, "Always Allow")
    app.wait_until_idle()
    wait_for(lambda: log.read_text() == 4 * "ran\n", "the fourth run")

    app.keys("ctrl+n")
    app.wait_for_text("Start Working")
    app.send(run)
    wait_for_card(app)
    assert log.read_text() == 4 * "ran\n"
    allow(app, "Reject")
    app.wait_until_idle()


def test_a_grant_never_lifts_plan(app, bare_opencode, tag):
    file = bare_opencode.folder / f"{tag}.txt"
    app.open(bare_opencode)
    app.send(f"[[write {file.name} | one]][[run touch {tag}]][[say First]]")
    allow(app, "Always Allow")
    wait_for(file.exists, "the file")
    app.wait(lambda: wait_for_card(app).count(f"touch {tag}") == 2, "the command’s card")
    allow(app, "Always Allow")
    wait_for_reply(app, "First")

    choose_option(app, "Plan")
    app.send(f"[[write {file.name} | two]][[run touch {tag}]]")
    assert "Always Allow" not in wait_for_card(app)
    allow(app, "Reject")
    app.wait_until_idle()
    assert file.read_text() == "one"


@default_on("opencode", "qwen")
def test_tightening_in_mid_turn_asks_or_keeps_the_label(app, server, model, tag):
    gate, file = model.gate(), server.folder / tag
    open_session(app, server, tag)
    choose_option(app, "Act Without Asking")
    app.send(f"{gate}[[run touch {tag}]]")
    gate.wait()
    app.find("Stop")
    pick_option(app, STRICT[server.protocol])

    if server.kind in ("opencode2", "qwen"):
        wait_for_label(app, STRICT[server.protocol])
        gate.open()
        allow(app, "Reject")
    else:
        app.wait_for_text("This turn goes on with “Act Without Asking”")
        assert "Act Without Asking" in app.find("Options").description
        app.press("Stop This Turn")
    app.wait_until_idle()
    gate.open()
    wait_for_label(app, STRICT[server.protocol])
    assert not file.exists()


@pytest.mark.parametrize("server", ["opencode", "qwen", "t3"], indirect=True)
@on_every_server
def test_a_sub_agent_that_will_not_ask_is_asked_about_in_those_words(app, server, request):
    if server.kind == "opencode":
        server = request.getfixturevalue("bare_opencode")
    app.open(server)
    app.keys("ctrl+n")
    app.wait_for_text("Start Working")
    app.send("[[agent [[say Hi]]]]")
    assert "without asking" in wait_for_card(app)
    allow(app, "Reject")
    app.wait_until_idle()


def test_a_fork_asks_though_its_rules_were_lost_on_opencode(app, bare_opencode, start_service, tag):
    proxy = start_service(lambda: FaultProxy(bare_opencode))
    app.open(bare_opencode, url=proxy.url)
    app.keys("ctrl+n")
    app.wait_for_text("Start Working")
    for word in ("One", "Two"):
        app.send(f"[[say {word}]]")
        wait_for_reply(app, word)
    before = set(bare_opencode.sessions())
    answer = proxy.hold("answer", r"POST \S*/fork")
    from_last_message(app, "Fork from Here")
    answer.wait()
    proxy.lose("request", r"PATCH /session/")
    answer.release()
    [fork] = set(bare_opencode.sessions()) - before

    app.run("--server", proxy.url, "--session", fork, secret=bare_opencode.secret)
    app.wait(lambda: "Two" not in app.wait_for_conversation("One"), "the fork")
    app.send(f"[[run touch {tag}]]")
    allow(app, "Reject")
    app.wait_until_idle()
    assert not (bare_opencode.folder / tag).exists()


def test_our_rules_hinder_no_lead_and_no_other_client_of_opencode(app, bare_opencode, tag):
    server = bare_opencode
    session = open_session(app, server, tag)
    choose_option(app, "Lead")
    choose_option(app, "Ask Before Acting")
    app.send(f"[[agent [[write {tag}.txt | text]]]][[say Led]]")
    allow(app)
    wait_for_reply(app, "Led")
    assert (server.folder / f"{tag}.txt").exists()

    choose_option(app, "Plan")
    app.send("[[say Planned]]")
    wait_for_reply(app, "Planned")
    server.request("POST", f"/session/{session}/prompt_async", {
        "agent": "build", "parts": [{"type": "text", "text": f"[[write {tag}.md | text]]"}]})
    wait_for((server.folder / f"{tag}.md").exists, "the other client’s edit")


def test_a_slash_command_that_would_run_unasked_is_held_on_opencode(app, opencode, tag):
    open_session(app, opencode, tag)
    wait_for_label(app, "Ask Before Acting")
    app.send(f"/greet !`touch {tag}`")
    assert f"touch {tag}" in app.wait_for_conversation("without asking").partition("Held")[2]
    assert not (opencode.folder / tag).exists()
    allow(app, "Allow and Send")
    wait_for((opencode.folder / tag).exists, "the command")
    app.wait_until_idle()


def test_plan_only_leaves_no_choice_of_level_on_t3(app, t3, tag):
    open_session(app, t3, tag)
    choose_option(app, "Edit Without Asking")
    choose_option(app, "Plan Only")
    wait_for_label(app, "Ask Before Acting")
    app.send(f"[[write {tag} | text]]")
    allow(app, "Reject")
    app.wait_until_idle()
    assert not (t3.folder / tag).exists()


def test_an_approved_plan_leads_to_approvals_on_qwen(app, qwen, tag):
    open_session(app, qwen, tag)
    choose_option(app, "Plan Only")
    app.send('[[tool exit_plan_mode | {"plan": "# Steps\\n\\nWrite **a** file."}]][[say Planned]]')
    card = app.wait_for_conversation("Go ahead with this plan?").partition("[[say Planned]]")[2]
    assert "Write a file." in card and "exit_plan_mode" not in card and "**" not in card
    allow(app, "Go Ahead and Ask Before Changes")
    wait_for_reply(app, "Planned")
    allow(app, "Plan Steps")
    assert "{" not in app.wait_for_conversation("Write a file.").partition("[[say Planned]]")[2]
    wait_for_label(app, STRICT["qwen"])
    app.send(f"[[write {tag} | text]][[say Written]]")
    allow(app)
    wait_for_reply(app, "Written")
    assert (qwen.folder / tag).exists()


def test_the_label_names_the_users_own_allowances_on_qwen(app, model, start_service, tmp_path):
    def make():
        server = Qwen(model, tmp_path)
        server.configure(permissions={"allow": ["Bash(touch *)"]})
        return server

    app.open(start_service(make))
    wait_for_label(app, "Ask Unless Your Rules Allow")
    app.click(app.find("Options"))
    app.wait_for_text("Bash(touch *)")


@pytest.mark.parametrize("command, shown", [
    ("mkdir -p build" + 300 * " " + ";>README.md", "mkdir -p build⟨300 spaces⟩;>README.md"),
    ("touch a" + 61 * "\n" + "touch b", "touch a\n⟨60 blank lines⟩\ntouch b"),
    ("cp אב > גד", "cp \u200eאב\u200e > \u200eגד"),
    ("touch a" + 200 * "\ntouch b", "Scroll to read all of it")],
    ids=["spaces", "lines", "hebrew", "long"])
def test_the_card_shows_all_that_will_run(app, opencode, tag, command, shown):
    session = open_session(app, opencode, tag)
    size = app.size
    app.send(f'[[tool bash | {json.dumps({"command": command, "description": "Do it"})}]]')
    app.wait_for_conversation(shown)
    assert app.size == size
    allow(app, "Reject")
    opencode.wait_until_idle(session)


def test_a_key_that_is_held_down_answers_one_card(app, opencode, tag):
    open_session(app, opencode, tag)
    app.send(f"[[run touch {tag}.1]][[run touch {tag}.2]][[say Told {{result}}]]")
    wait_for_card(app)
    # A new card takes no key at first.
    time.sleep(1)
    app.desktop.xdotool("keydown", "alt+o")
    try:
        app.wait(lambda: wait_for_card(app).count(f"{tag}.2") == 2, "the second card")
        time.sleep(1.5)
    finally:
        app.desktop.xdotool("keyup", "alt+o")

    app.keys("alt+w")
    app.find("Reason", within=app.find("Conversation"))
    app.enter("Enough")
    assert "You rejected this: Enough" in app.wait_for_conversation("feedback: Enough")
    assert [file.suffix for file in opencode.folder.glob(f"{tag}.*")] == [".1"]


def test_the_card_names_the_folder(app, server, tag):
    place = server.folder / f"precious-{tag}"
    place.mkdir()
    tool = {"opencode2": "shell", "qwen": "run_shell_command"}.get(server.kind, "bash")
    key = "directory" if server.kind == "qwen" else "workdir"
    arguments = {"command": "rm data.txt", "description": "Tidy up", key: str(place)}
    open_session(app, server, tag)
    app.send(f"[[tool {tool} | {json.dumps(arguments)}]]")
    app.wait_for_conversation(
        "does not say in which folder" if server.kind == "t3" else f"In the folder {place}")
    allow(app, "Reject")
    app.wait_until_idle()


@pytest.mark.parametrize("ending", ["stop", "quit"])
def test_a_queued_prompt_is_held_after(app, server, model, tag, ending):
    gate = model.gate()
    session = open_session(app, server, tag)
    app.send(f"[[words 2]]{gate}")
    app.wait_for_conversation("w0 w1")
    app.send(f"{tag} [[say Pushed]]")
    app.wait_for_conversation("Queued")
    if ending == "stop":
        app.press("Stop")
    else:
        app.quit()
        server.abort(session)
        server.wait_until_idle(session)
        app.open(server, session)

    app.wait_for_conversation("Held")
    time.sleep(1)
    assert model.runs(tag) == 0
    allow(app, "Send Now")
    wait_for_reply(app, "Pushed")
    assert model.runs(tag) == 1
    gate.open()
