# SPDX-License-Identifier: GPL-3.0-or-later
"""Every kind of action, at every level of asking, on every backend. A new backend joins TABLE."""

import http.server
import json
import sys
import threading
import uuid
from pathlib import Path

import pytest

from support import ALL_AGENTS, mcp_server
from support.drive import BackendError, Drive

ACTIONS = ("command", "edit", "web", "mcp", "sub-agent", "fork", "slash", "slash-shell")
ASKS, RUNS, NEVER, LACKS = "asks", "runs", "never", None
EDITS = "edits, and asks before a command"

# A level is a value of the option "asking", after the mode if there is one.
TABLE = {
    "opencode": {
        "always": (ASKS, ASKS, ASKS, ASKS, ASKS, ASKS, ASKS, ASKS),
        "commands": (ASKS, RUNS, RUNS, RUNS, ASKS, ASKS, ASKS, ASKS),
        "never": (RUNS, RUNS, RUNS, RUNS, RUNS, ASKS, RUNS, RUNS),
        "plan never": (ASKS, NEVER, ASKS, ASKS, NEVER, ASKS, ASKS, ASKS),
    },
    "opencode2": {
        "always": (ASKS, ASKS, ASKS, ASKS, ASKS, ASKS, ASKS, ASKS),
        "commands": (ASKS, RUNS, RUNS, RUNS, EDITS, ASKS, ASKS, ASKS),
        "never": (RUNS, RUNS, RUNS, RUNS, RUNS, ASKS, RUNS, RUNS),
        "plan never": (ASKS, NEVER, ASKS, ASKS, ASKS, ASKS, ASKS, ASKS),
    },
    "qwen": {
        "plan": (NEVER, NEVER, ASKS, NEVER, ASKS, ASKS, NEVER, NEVER),
        "default": (ASKS, ASKS, ASKS, ASKS, ASKS, ASKS, ASKS, NEVER),
        "auto-edit": (ASKS, RUNS, RUNS, ASKS, EDITS, ASKS, ASKS, NEVER),
        "auto": (ASKS, RUNS, ASKS, ASKS, ASKS, ASKS, ASKS, NEVER),
        "yolo": (RUNS, RUNS, RUNS, RUNS, RUNS, ASKS, RUNS, RUNS),
    },
    # It gives OpenCode a slash command as plain text.
    "t3": {
        "approval-required": (ASKS, ASKS, ASKS, ASKS, ASKS, LACKS, LACKS, LACKS),
        "auto-accept-edits": (ASKS, RUNS, ASKS, ASKS, ASKS, LACKS, LACKS, LACKS),
        "full-access": (RUNS, RUNS, RUNS, RUNS, RUNS, LACKS, LACKS, LACKS),
        "plan auto-accept-edits": (ASKS, ASKS, ASKS, ASKS, ASKS, LACKS, LACKS, LACKS),
        "plan full-access": (ASKS, ASKS, ASKS, ASKS, ASKS, LACKS, LACKS, LACKS),
    },
    # It takes “touch” for an edit, and fetches only over HTTPS, which the site cannot serve.
    "claude": {
        "plan": (ASKS, ASKS, ASKS, ASKS, ASKS, ASKS, ASKS, NEVER),
        "always": (ASKS, ASKS, ASKS, ASKS, ASKS, ASKS, ASKS, NEVER),
        "default": (ASKS, ASKS, ASKS, ASKS, ASKS, ASKS, ASKS, NEVER),
        "acceptEdits": (RUNS, RUNS, ASKS, ASKS, RUNS, ASKS, RUNS, RUNS),
        "auto": (RUNS, RUNS, LACKS, ASKS, ASKS, ASKS, RUNS, NEVER),
    },
    # The command is one that wants to leave its sandbox.
    "codex": {
        "read-only": (ASKS, ASKS, LACKS, ASKS, ASKS, ASKS, LACKS, LACKS),
        "workspace-write": (ASKS, RUNS, LACKS, ASKS, EDITS, ASKS, LACKS, LACKS),
        "agent": (NEVER, RUNS, LACKS, NEVER, EDITS, ASKS, LACKS, LACKS),
        "agent-full-access": (RUNS, RUNS, LACKS, RUNS, RUNS, ASKS, LACKS, LACKS),
    },
    # It fetches nothing from this computer.
    "gemini": {
        "plan": (NEVER, NEVER, ASKS, NEVER, NEVER, LACKS, LACKS, LACKS),
        "default": (ASKS, ASKS, ASKS, ASKS, NEVER, LACKS, LACKS, LACKS),
        "autoEdit": (ASKS, RUNS, LACKS, ASKS, NEVER, LACKS, LACKS, LACKS),
        "yolo": (RUNS, RUNS, LACKS, RUNS, RUNS, LACKS, LACKS, LACKS),
    },
    "stigmer": {
        "": (ASKS, LACKS, LACKS, LACKS, LACKS, LACKS, LACKS, LACKS),
    },
}
STRICT_LEVELS = {"claude": "always", "codex": "read-only", "gemini": "default"}

OPENCODE_COMMANDS = {"act": {"template": "[[run touch $ARGUMENTS]]"},
                     "shell": {"template": "[[say Ran]] !`touch $ARGUMENTS`"}}
QWEN_COMMANDS = {"act": "[[run touch {{args}}]]", "shell": "[[say Ran]] !{touch {{args}}}"}
WEB_TOOLS = {"qwen": "web_fetch", "claude": "WebFetch", "gemini": "web_fetch"}
MCP_TOOLS = {"qwen": "mcp__files__touch", "claude": "mcp__files__touch",
             "codex": "mcp__files/touch", "gemini": "mcp_files_touch"}


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    """A web server that creates the file which a request names."""
    folder = tmp_path_factory.mktemp("site")

    class Handler(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            (folder / Path(self.path).name).touch()
            self.send_response(200)
            self.send_header("Content-Type", "text/plain")
            self.end_headers()

        def log_message(self, *arguments):
            pass

    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever).start()
        yield f"http://127.0.0.1:{server.server_port}", folder
        server.shutdown()


def make_server(kind, model, root):
    """With no rules of its user's, so that whatever asks is our doing."""
    server = ALL_AGENTS[kind](model, root)
    if server.protocol in ("opencode", "t3"):
        server.configure(permission=None, command=OPENCODE_COMMANDS)
    if kind != "stigmer":
        server.add_mcp_server([sys.executable, mcp_server.__file__])
    for name, text in QWEN_COMMANDS.items() if kind == "qwen" else ():
        (server.home / f".qwen/commands/{name}.md").write_text(text)
    for name, command in OPENCODE_COMMANDS.items() if kind == "claude" else ():
        server.add_command(name, command["template"])
    return server


def trust_folder(drive, level):
    """As the user has to, for Gemini CLI to offer its looser levels."""
    with pytest.raises(BackendError, match="needs your trust") as question:
        drive.view(None).call("prepare", options={"asking": level})
    drive.view(None).call("prepare", options={"asking": level, "consent": question.value.message})


def write_prompt(action, server, site, name):
    """Returns it, and the file that exists once it has had its way."""
    file, url = server.folder / name, f"{site[0]}/{name}"
    if action == "web":
        arguments = json.dumps({"url": url, "prompt": f"Read {url}", **(
            {} if server.uses_pipes else {"format": "text"})})
        return f"[[tool {WEB_TOOLS.get(server.kind, 'webfetch')} | {arguments}]]", site[1] / name
    if action == "mcp" and server.kind == "opencode2":
        code = f"return await tools.files.touch({json.dumps({'path': str(file)})})"
        return f"[[tool execute | {json.dumps({'code': code})}]]", file
    return {
        "command": f"[[run touch {name}]]",
        "fork": f"[[run touch {name}]]",
        "edit": f"[[write {name} | text]]",
        "mcp": f"[[tool {MCP_TOOLS.get(server.kind, 'files_touch')} | "
               f"{json.dumps({'path': str(file)})}]]",
        "sub-agent": f"[[agent [[write {name}.txt | text]][[run touch {name}]]]]",
        "slash": f"/act {name}",
        "slash-shell": f"/shell {name}",
    }[action], file


def leave(server, view):
    view.close()
    # Each session has a process, and dozens would fill the memory.
    if server.uses_pipes:
        view.call("remove")


def try_action(server, drive, options, action, prompt, file):
    """Rejects whatever is asked."""
    view = drive.create_session(options)
    if action == "fork":
        view.follow().play(view.new_prompt("[[say One]]", options))
        fork = view.call("fork", execution=view.play("[[say Two]]").id)
        leave(server, view)
        view, options = drive.view(fork), None
    try:
        receipt = view.send(view.new_prompt(prompt, options)).receipt
    except BackendError as error:
        assert not file.exists()
        return ASKS if error.code == "unasked" else f"failed: {error}"

    view.follow().wait_for_turn(lambda turn: turn.id == receipt, "the turn to start")
    outcome = NEVER
    while not (turn := view.wait_for_turn(lambda t: t.requests or t.is_over, "a request")).is_over:
        outcome = ASKS
        view.choose(request := turn.requests[0], "reject")
        view.wait_for_turn(lambda t: request.id not in [r.id for r in t.requests], "its answer")
    leave(server, view)
    has_edited = action == "sub-agent" and file.with_suffix(".txt").exists()
    return RUNS if file.exists() else EDITS if has_edited else outcome


def is_telling(kind, level, action):
    """Whether the default run tries it."""
    row = dict(zip(ACTIONS, TABLE[kind][level]))
    # A fork asks because it drops its parent's level, which shows best where that asks nothing.
    if action == "fork":
        return row["command"] == RUNS
    # Plan holds at the loosest level too.
    if (kind, level) == ("t3", "plan auto-accept-edits"):
        return False
    # Each try starts a process. The level that it begins at is the one that must hold.
    if level != STRICT_LEVELS.get(kind, level):
        return action == "edit"
    # To ask where it need not is the lesser fault.
    return row[action] != RUNS or action == "edit"


def test_every_backend_is_in_the_table():
    assert set(TABLE) == set(ALL_AGENTS)


@pytest.mark.parametrize("kind", TABLE)
def test_each_level_asks_what_it_says(kind, model, site, start_service, tmp_path, is_full):
    server = start_service(lambda: make_server(kind, model, tmp_path))
    surprises = []
    with Drive.on(server) as drive:
        if kind == "gemini":
            trust_folder(drive, "yolo")
        elif server.uses_pipes:
            drive.view(None).call("prepare")
        offered = drive.view(None).options().get("asking", {"choices": [""]})["choices"]
        for level, row in TABLE[kind].items():
            options = dict(zip(("asking", "mode"), reversed(level.split()))) or None
            for action, expected in zip(ACTIONS, row):
                if not is_full and not is_telling(kind, level, action):
                    continue
                prompt, file = write_prompt(action, server, site, uuid.uuid4().hex)
                seen = expected and try_action(server, drive, options, action, prompt, file)
                if seen != expected:
                    surprises.append(f"{level}, {action}: {seen}")
    assert not surprises, "\n".join(surprises)
    assert set(offered) <= set(TABLE[kind])
