# SPDX-License-Identifier: GPL-3.0-or-later
"""The app's own slash commands, its keys, and what a new session starts with."""

import subprocess

from support import PIPED_AGENTS, wait_for
from support.app import CHECK_BOXES
from support.matrix import full_only
from support.steps import choose_option, wait_for_label, wait_for_reply

UNASKED = "Act Without Asking"
DEFAULT = f"Start this project’s new sessions with “{UNASKED}”"
MODELS = {"qwen": ("other", "Other Model"), "claude": ("haiku", "Haiku"),
          "gemini": ("gemini-2.5-pro", "2.5"), "codex": ("scripted", "cripted")}


def start(app, agent, *options):
    app.environment.update(agent.environment)
    app.launch("--agent", agent.kind, "--folder", str(agent.folder), *options)
    app.find("Message")


def enter(app, text):
    app.fill("Message", text)
    app.press("Send")


def assert_refused(app, text, reason):
    enter(app, text)
    app.wait_for_text(reason)
    assert app.find("Message").text == text


def assert_commands_work(app, agent, tag):
    model, first = agent.model, len(agent.model.requests())
    assert_refused(app, "/compact", "nothing to compact")
    app.send(f"/srv/app [[say {tag}]]")
    wait_for_reply(app, tag)

    name, label = MODELS.get(agent.kind, ("priced", "Priced Scripted Model"))
    assert_refused(app, "/model nonesuch", "No model has that name")
    app.send(f"/model {name}")
    wait_for_label(app, label)

    def compact(text):
        before = len(model.requests())
        app.send(text)
        wait_for(lambda: len(model.requests()) > before, "the model to be asked for a summary")
        app.wait_until_idle()

    if agent.kind == "gemini":
        assert_refused(app, "/compact", "cannot compact")
    elif agent.kind in ("qwen", "claude"):
        compact(f"/compact keep {tag}-tea")
        # Qwen Code asks on the side, and the model keeps no texts of that.
        assert agent.kind == "qwen" or model.given(f"{tag}-tea")
    else:
        assert_refused(app, "/compact keep the tea", "takes no instructions")
        compact("/compact")

    app.send("/clear")
    app.wait(lambda: tag not in app.text_outside_lists(), "a new session")
    wait_for_label(app, label)
    app.send("[[words 3]]")
    assert tag not in app.wait_for_conversation("w0 w1 w2")
    app.wait_until_idle()
    app.keys("ctrl+Page_Down")
    app.wait_for_conversation("/srv/app")
    assert app.find("Message").text == ""

    prompts = [entry["prompt"].strip() for entry in model.requests()[first:]]
    assert not [text for text in prompts if text.startswith(("/clear", "/comp", "/model"))]


def test_commands(app, server, tag):
    app.open(server)
    assert_commands_work(app, server, tag)


@full_only
def test_commands_over_pipes(piped, app, tag):
    start(app, piped)
    assert_commands_work(app, piped, tag)


def test_keys_work_outside_the_composer(app, opencode, model):
    gate = model.gate()
    app.open(opencode)
    app.send(f"[[words 2]]{gate}")
    gate.wait()
    assert_refused(app, "/compact", "once the agent has finished")

    app.keys("ctrl+f")
    app.keys("ctrl+period")
    app.wait_for_conversation("Stopped")
    for keys, choice in [("ctrl+m", "Scripted Model"), ("ctrl+shift+m", "Build")]:
        app.keys(keys)
        app.wait(lambda: app.find(choice).has_state("focused"), f"the focus on “{choice}”")
        app.keys("Escape")
        app.wait_until_gone(choice)


def toggle_default(app):
    app.wait(lambda: app.look_for(DEFAULT) or app.keys("ctrl+m"), "the options")
    app.wait(lambda: app.find(DEFAULT).has_state("focused") or app.keys("Tab"), "the default")
    app.keys("space", "Escape")
    app.wait_until_gone(DEFAULT)


def open_new_session(app):
    app.keys("ctrl+n")
    app.wait(lambda: "[[" not in app.text_outside_lists(), "a new session")


def test_new_sessions_keep_the_model_and_only_a_default_level(app, opencode, tag):
    app.open(opencode)
    choose_option(app, "Priced Scripted Model")
    choose_option(app, UNASKED)
    app.send(f"[[say {tag}]]")
    wait_for_reply(app, tag)
    open_new_session(app)
    wait_for_label(app, "Priced Scripted Model · Build · Ask Before Acting")

    choose_option(app, UNASKED)
    toggle_default(app)
    app.quit()
    app.open(opencode)
    app.keys("ctrl+n")
    wait_for_label(app, f"Priced Scripted Model · Build · {UNASKED}")
    app.send(f"[[run touch {tag}]][[words 2]]")
    app.wait_for_conversation("w0 w1")
    assert (opencode.folder / tag).exists()

    toggle_default(app)
    open_new_session(app)
    wait_for_label(app, "Ask Before Acting")


@full_only
def test_a_project_keeps_its_agent_and_model(start_service, model, tmp_path, app, tag):
    claude = start_service(lambda: PIPED_AGENTS["claude"](model, tmp_path / "agent"))
    start(app, claude)
    app.send(f"[[say {tag}]]")
    wait_for_reply(app, tag)
    app.send("/model haiku")
    wait_for_label(app, "Haiku")

    # In the terminal, the key for the model is Enter.
    app.press("Terminal")
    app.find("Shell")
    app.type("touch typed")
    app.keys("ctrl+m")
    app.wait((claude.folder / "typed").exists, "the command to run")
    subprocess.run("git add -A && git -c user.name=A -c user.email=a@b commit -qm Start",
                   shell=True, cwd=claude.folder, check=True)
    app.quit()

    start(app, claude, "--worktree")
    app.wait(lambda: tag not in app.text_outside_lists(), "a new session")
    wait_for_label(app, "Haiku")
    app.quit()

    # The dialog opens at the session’s own agent, which is another.
    gemini = start_service(lambda: PIPED_AGENTS["gemini"](model, tmp_path / "other"))
    gemini.environment["PATH"] += f":{claude.program.parent}"
    gemini.environment["XDG_DATA_HOME"] = str(claude.home / ".local/share")
    start(app, gemini)
    app.keys("ctrl+shift+n")
    app.fill("Path of Another Folder", str(claude.folder))
    app.wait(lambda: app.find(claude.title, CHECK_BOXES + ("radio button",)).has_state("checked"),
             "the project’s agent")
    app.close_dialog()


@full_only
def test_commands_on_an_agent_with_none(app, stigmer, tag):
    app.open(stigmer)
    app.send(f"[[say {tag}]]")
    wait_for_reply(app, tag)
    assert_refused(app, "/compact", "cannot compact")
    app.send("/model larger")
    wait_for_label(app, "Larger Model")
