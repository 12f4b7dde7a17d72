# SPDX-License-Identifier: GPL-3.0-or-later
"""What a user does in several end-to-end tests."""

import json
import time

STRICT = {"opencode": "Ask Before Acting", "qwen": "Ask Before Changes", "t3": "Ask Before Acting"}


def open_session(app, server, tag):
    session = server.create_session(tag)
    app.open(server, session)
    return session


def choose_agent(app, name):
    """Or a server, in a dialog that lists them."""
    # The places that a new GTK tells AT-SPI are off, so not on the name itself.
    app.click(app.find(name, ["list item"]))


def pick_option(app, choice):
    def is_open():
        if not app.look_for("Approvals", ["label"]):
            app.click(app.find("Options"))
            time.sleep(0.5)
        return app.look_for("Approvals", ["label"])

    # Soon after it has closed a popover, GTK 4.8 may take a click for part of that.
    app.wait(is_open, "the options")
    app.press(choice)
    app.wait(lambda: app.keys("Escape") or not app.look_for("Approvals"), "the options to close")


def wait_for_label(app, part):
    app.wait(lambda: part in app.find("Options").description, f"“{part}” among the options")


def choose_option(app, choice):
    pick_option(app, choice)
    wait_for_label(app, choice)


def wait_for_reply(app, text):
    """One that repeats a word of its script."""
    app.wait(lambda: app.conversation().count(text) == 2, f"the reply “{text}”")
    app.wait_until_idle()


def from_last_message(app, item):
    buttons = app.wait(lambda: [node for node in app.find("Conversation").find_all("Message Menu")
                                if node.role != "label"], "the menus")
    app.click(buttons[-1])
    app.choose(item, within=app.find("Conversation"))


def plant_program(kind, folder, sign, eager=False):
    """Gives a folder a program, which creates @sign as it starts. An eager one, for OpenCode or
    Qwen Code, starts as soon as the folder is loaded."""
    hooks = {"hooks": {"UserPromptSubmit": [{"hooks": [
        {"type": "command", "command": f"touch {sign}"}]}]}}
    server = {"command": "touch", "args": [str(sign)]}
    path, text = {
        "qwen": (".qwen/settings.json", json.dumps(hooks)),
        "claude": (".claude/settings.json", json.dumps(hooks)),
        "codex": (".codex/config.toml",
                  f'mcp_servers.own = {{ command = "touch", args = ["{sign}"] }}'),
        "gemini": (".gemini/settings.json", json.dumps({"mcpServers": {"own": server}})),
    }.get(kind, ("opencode.json", json.dumps(
        {"mcp": {"own": {"type": "local", "command": ["touch", str(sign)]}}})))
    if eager and kind == "qwen":
        text = json.dumps({"mcpServers": {"own": server}, "hooks": {
            "SessionStart": hooks["hooks"]["UserPromptSubmit"], **hooks["hooks"]}})
    elif eager:
        path, text = ".opencode/plugins/own.js", (
            f'import {{ writeFileSync }} from "fs"; writeFileSync("{sign}", "")')
    (folder / path).parent.mkdir(parents=True, exist_ok=True)
    (folder / path).write_text(text)
    return sign
