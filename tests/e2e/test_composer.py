# SPDX-License-Identifier: GPL-3.0-or-later
"""Attachments, options, completion, steering and usage, through the window."""

import contextlib
import re

from support import wait_for
from support.app import BUTTONS, NEW_GTK
from support.donor import donor
from support.matrix import full_only
from support.server import picture
from support.steps import choose_option

NOTES = "Grün 茶\r\n\tlast line"


def drag(app, source, window, outcome):
    """Onto the message, at the pace of a hand. A busy computer may miss one."""
    x, y = app.find("Message").extents[:2]
    steps = ["mousemove", "--window", source, 50, 50, "mousedown", 1]
    for target, left, top in [(source, 0, 50), (window, x, y + 15)]:
        for offset in range(60, 10, -10):
            steps += ["sleep", 0.1, "mousemove", "--window", target, left + offset, top]
    app.desktop.xdotool(*steps, "mouseup", 1)
    with contextlib.suppress(TimeoutError):
        return wait_for(lambda: app.look_for(outcome), "the drop", 5)


def wait_for_draft(app, text):
    app.wait(lambda: app.find("Message").text == text, f"“{text}” in the composer")


def finish_turn(app, reply):
    app.wait_for_conversation(reply)
    app.wait_until_idle()


def test_pasted_files_are_kept_and_reach_the_model(app, server, model, tag, tmp_path):
    files = {"Nötes & <b>.TXT": NOTES.encode("utf-16"), "prices.csv": "Café;3 €".encode("cp1252"),
             "spare": b"Unwanted", "empty.md": b"", "unmarked.txt": "Tea".encode("utf-16-le")}
    for name, content in files.items():
        (tmp_path / name).write_bytes(content)
    (tmp_path / "folder").mkdir()
    (tmp_path / "shot.png").write_bytes(picture())
    session = server.create_session(tag)
    app.open(server, session)
    app.fill("Message", f"{tag} [[words 2]]")

    with donor(app, "image", tmp_path / "shot.png"):
        app.keys("ctrl+v")
        app.find("Remove “Pasted Image.png”")
    with donor(app, "files", *(tmp_path / name for name in [*files, "folder"])):
        app.keys("ctrl+v")
        for cause in ("is a folder", "“unmarked.txt” is text with null bytes",
                      "“prices.csv” was read as Windows-1252"):
            app.wait_for_text(cause)
    app.press("Remove “spare”")
    app.wait_until_gone("Remove “spare”")
    app.quit()

    app.open(server, session)
    app.find("Remove “Nötes & <b>.TXT”")
    app.find("Remove “empty.md”")
    app.press("Send")
    finish_turn(app, "w0 w1")
    texts, [image] = model.given(tag)
    assert server.count_attached(NOTES, texts) == 1 and "Unwanted" not in "".join(texts)
    assert server.count_attached("Café;3 €", texts) == 1
    assert image.startswith(b"\x89PNG") and model.runs(tag) == 1
    assert not app.look_for("Remove “Pasted Image.png”")


def test_dropped_and_picked_files_come_back_with_an_edit(app, server, model, tag, tmp_path):
    for name in ("dropped", "picked"):
        (tmp_path / name).write_text(f"It was {name}.")
    gate = model.gate()
    app.open(server)
    app.send(f"[[words 1]]{gate}")
    gate.wait()

    window = app.window
    with donor(app, "files", tmp_path / "dropped") as source:
        app.wait(lambda: drag(app, source, window, "Remove “dropped”"), "the dropped file")
    app.desktop.xdotool("windowactivate", "--sync", window)
    app.wait_for_window()

    app.press("Attach Files")
    wait_for(lambda: app.desktop.xdotool("getactivewindow", "getwindowname", check=False)
             == "Attach Files", "the file chooser")
    app.keys("ctrl+l")
    # Typing it would race with the chooser's completion.
    app.wait(lambda: [node for node in app.front().walk() if node.implements("EditableText")
                      and node.has_state("focused")], "the location")[-1].set_text(
                          str(tmp_path / "picked"))
    # Not by Return, since one too many would send the files.
    select = app.find("Open" if app.toolkit_version >= NEW_GTK else "Select", BUTTONS)
    app.wait(lambda: len(app.windows) == 1 or select.has_state("sensitive") and select.activate(),
             "the file chooser to close")
    app.find("Remove “picked”")

    app.send("Misspelt")
    assert "picked" in app.wait_for_conversation("Queued")
    app.press_in("Conversation", "Edit")
    app.find("Remove “dropped”")
    app.send(f"{tag} [[words 3]]")
    gate.open()
    finish_turn(app, "w0 w1 w2")
    given = "".join(model.given(tag)[0])
    assert given.count("It was dropped.") == given.count("It was picked.") == 1


def assert_sends_a_paste_alone(app, agent, tag, tmp_path):
    text = f"{tag}\n" + "Grün 茶\n" * 400
    (tmp_path / "log").write_text(text)
    (tmp_path / "empty").touch()
    with donor(app, "text", tmp_path / "log"):
        app.keys("ctrl+v")
        app.find("Remove “Pasted Text.txt”")
    with donor(app, "files", tmp_path / "empty"):
        app.keys("ctrl+v")
        app.find("Remove “empty”")
    assert app.find("Message").text == ""

    app.keys("Return")
    app.wait_until_gone("Remove “empty”")
    shown = app.wait_for_conversation("a scripted model")
    assert "Pasted Text.txt" in shown and "empty" in shown
    app.keys("ctrl+period")
    app.wait_until_idle()

    # T3 Code gives its agent only the path.
    if agent.kind == "t3":
        assert agent.count_attached(text, agent.model.given("Pasted Text")[0]) == 1
    else:
        assert "".join(agent.model.given(tag)[0]).count("Grün 茶") == 400


def test_a_long_paste_is_sent_with_no_text(app, server, tag, tmp_path):
    app.open(server)
    assert_sends_a_paste_alone(app, server, tag, tmp_path)


@full_only
def test_a_long_paste_reaches_an_agent_over_pipes(piped, app, tag, tmp_path):
    app.environment.update(piped.environment)
    app.launch("--agent", piped.kind, "--folder", str(piped.folder))
    app.find("Message")
    assert_sends_a_paste_alone(app, piped, tag, tmp_path)


@full_only
def test_long_text_by_middle_click_and_by_drop(app, opencode, tmp_path):
    (tmp_path / "log").write_text("line\n" * 400)
    (tmp_path / "word").write_text("short")
    app.open(opencode)
    window = app.window
    with donor(app, "text", tmp_path / "log") as source:
        app.click(app.find("Message"), button=2)
        app.find("Remove “Pasted Text.txt”")
        app.wait(lambda: drag(app, source, window, "Remove “Pasted Text 2.txt”"), "the drop")
    app.desktop.xdotool("windowactivate", "--sync", window)
    with donor(app, "text", tmp_path / "word"):
        app.click(app.find("Message"), button=2)
        wait_for_draft(app, "short")
    with donor(app, "text", tmp_path / "log"):
        app.keys("ctrl+shift+v")
        wait_for_draft(app, "short" + "line\n" * 400)


def test_steering_goes_ahead_of_the_queue(app, server, model, tag):
    gate = model.gate()
    app.open(server)
    app.send(f"[[words 1]]{gate}[[read timer.py]]")
    gate.wait()
    app.send(f"{tag}-queued [[words 4]]")
    app.type(f"{tag}-steered [[words 3]]")
    app.find("Steer")
    app.keys("ctrl+Return")
    wait_for_draft(app, "")
    app.wait(lambda: "Sending" not in (text := app.conversation()) and f"{tag}-steered" in text
             and text.count("Queued") == 1, "the steering prompt to go")
    gate.open()

    finish_turn(app, "w0 w1 w2 w3")
    text = app.conversation()
    assert text.count(f"{tag}-steered") == text.count(f"{tag}-queued") == 1
    assert text.index(f"{tag}-steered") < text.index(f"{tag}-queued")
    assert model.runs(f"{tag}-steered") == model.runs(f"{tag}-queued") == 1


def test_a_queued_prompt_can_steer(app, server, model, tag):
    gate, session = model.gate(), server.create_session(tag)
    app.open(server, session)
    app.send(f"[[words 1]]{gate}[[read timer.py]]")
    gate.wait()
    app.send(f"{tag} [[words 3]]")
    app.press_in("Conversation", "Steer Now")
    app.wait(lambda: not re.search("Queued|Sending", app.conversation()), "the prompt to go")
    gate.open()
    finish_turn(app, "w0 w1 w2")
    assert model.runs(tag) == 1


def test_how_much_to_ask_is_chosen_and_kept(app, server, tag):
    unasked = "Act Without Asking"
    session = server.create_session(tag)
    app.open(server, session)
    choose_option(app, unasked)
    app.quit()

    app.open(server, session)
    app.wait_for_text(f" · {unasked}")
    app.send(f"[[run touch {tag}]][[words 2]]")
    finish_turn(app, "w0 w1")
    assert (server.folder / tag).exists()

    if server.tells_details:
        app.click(app.find("Usage"))
        app.wait_for_text("Tokens in the context")
    else:
        assert not app.look_for("Usage")


def test_model_cost_compaction_and_another_client(app, opencode, tag):
    session = opencode.create_session(tag)
    app.open(opencode, session)
    choose_option(app, "Priced Scripted Model")
    app.send("[[words 2]]")
    finish_turn(app, "w0 w1")
    messages = opencode.request("GET", f"/session/{session}/message")
    assert messages[-1]["info"]["modelID"] == "priced"
    app.wait_for_text("% · $")

    opencode.request("POST", f"/session/{session}/message", {
        "model": {"providerID": "demo", "modelID": "scripted"},
        "parts": [{"type": "text", "text": "[[words 3]]"}]})
    app.wait(lambda: app.find("Options").description.startswith("Scripted Model"), "their model")

    app.click(app.find("Usage"))
    app.press("Compact")
    wait_for(lambda: any(message["info"].get("summary") is True for message in opencode.request(
        "GET", f"/session/{session}/message")), "a summary")


@full_only
def test_model_and_compaction_on_qwen(app, qwen, tag):
    session = qwen.create_session(tag)
    app.open(qwen, session)
    choose_option(app, "Other Model")
    app.send("[[words 2]]")
    finish_turn(app, "w0 w1")
    models = qwen.request("GET", f"/session/{session}/context")["state"]["models"]
    assert models["currentModelId"].startswith("other")

    app.click(app.find("Usage"))
    app.press("Compact")
    app.wait(lambda: re.search("summed up|nothing to sum up", app.conversation()), "the notice")


def test_completion_and_recall(app, server):
    app.open(server, server.create_session())
    app.find("Options")
    # T3 Code does not offer the commands of OpenCode.
    command, about = ("compact", "/compact") if server.kind == "t3" else ("greet", "Say hello")
    app.type(f"/{command[:3]}")
    app.wait_for_text(about)
    app.keys("Return")
    app.type("@test_tim")
    app.wait_for_text("test_timer.py")
    app.keys("Tab")
    wait_for_draft(app, f"/{command} @test_timer.py ")
    if command == "greet":
        app.fill("Message", "/greet Ada")
        app.keys("Return")
        finish_turn(app, "Hello, Ada!")

    app.send("[[words 2]]")
    finish_turn(app, "w0 w1")
    app.type("Half a thought")
    app.keys("Up")
    wait_for_draft(app, "[[words 2]]")
    app.keys("Down")
    wait_for_draft(app, "Half a thought")
    app.keys("Up", "Return")
    app.wait(lambda: app.conversation().count("w0 w1") == 2, "the second reply")
    wait_for_draft(app, "Half a thought")
