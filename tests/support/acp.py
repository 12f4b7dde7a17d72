# SPDX-License-Identifier: GPL-3.0-or-later
"""The agents that speak over pipes. Whoever uses one starts it, in its environment."""

import contextlib
import json
import os
import signal
import sqlite3
from pathlib import Path

from . import programs
from .server import Agent

GREET = "[[say Hello, {}!]]"


class PipedAgent(Agent):
    uses_pipes = True
    # Its program's name, and the app's name for it.
    name = title = None
    secret = None
    # The command, for one that the user adds.
    url = ""
    is_running = True

    def __init__(self, model, root):
        node = programs.node()
        self.program = programs.adapter(self.kind, self.name)
        super().__init__(model, root)
        self.environment["PATH"] = f"{self.program.parent}:{node.parent}:/usr/bin:/bin"

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        self.stop()

    def write(self, path, text):
        """A file in its home."""
        (self.home / path).parent.mkdir(parents=True, exist_ok=True)
        (self.home / path).write_text(text)

    def update(self, path, **settings):
        old = json.loads((self.home / path).read_text()) if (self.home / path).exists() else {}
        self.write(path, json.dumps({**old, **settings}))

    def processes(self):
        """The command line of each process that has its home, by id: its helpers too."""
        found = {}
        for process in Path("/proc").glob("[0-9]*"):
            with contextlib.suppress(OSError):
                if f"HOME={self.home}".encode() in (process / "environ").read_bytes().split(b"\0"):
                    command = (process / "cmdline").read_bytes().replace(b"\0", b" ")
                    found[int(process.name)] = command.decode(errors="replace")
        ours = (str(programs.BUILD), os.environ.get("AGS_PREFIX", str(programs.BUILD)))
        return {pid: command for pid, command in found.items()
                if command and ("guard" in command.split()[0] or not command.startswith(ours))}

    def adapters(self):
        """The ids of those that hold the pipes."""
        return [pid for pid, command in self.processes().items()
                if self.name in command and "guard" not in command.split()[0]]

    def kill(self, number=signal.SIGKILL):
        for pid in self.adapters():
            with contextlib.suppress(ProcessLookupError):
                os.kill(pid, number)

    def stop(self):
        """It runs only while its client does."""


class Claude(PipedAgent):
    kind, name, title = "claude", "claude-agent-acp", "Claude Code"

    def __init__(self, model, root):
        super().__init__(model, root)
        self.environment.update(
            ANTHROPIC_API_KEY="made-up", ANTHROPIC_BASE_URL=model.url,
            CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC="1", CLAUDE_CODE_ENABLE_TASKS="0",
            CLAUDE_CODE_ENABLE_TODO_TOOLS="1", DISABLE_AUTOUPDATER="1", DISABLE_TELEMETRY="1",
            ENABLE_TOOL_SEARCH="false")
        self.update(".claude/settings.json", skipWebFetchPreflight=True)
        self.add_command("greet", GREET.format("$ARGUMENTS"))

    def add_command(self, name, text):
        self.write(f".claude/commands/{name}.md", text)

    def add_mcp_server(self, command):
        self.update(".claude.json",
                    mcpServers={"files": {"command": command[0], "args": command[1:]}})

    def converse_in_terminal(self, text, session=None):
        [program] = self.program.parents[1].glob("@anthropic-ai/claude-agent-sdk-*[4]/claude")
        self.run(program, "--print", text, *(["--resume", session] if session else []))


class Codex(PipedAgent):
    kind, name, title = "codex", "codex-acp", "Codex"

    def __init__(self, model, root):
        super().__init__(model, root)
        self.environment.update(NO_BROWSER="1")
        self.write(".codex/config.toml", f"""
model = "scripted"
model_provider = "mock"
model_providers.mock = {{ name = "Mock", base_url = "{model.url}/v1", wire_api = "responses" }}
check_for_update_on_startup = false
analytics.enabled = false
feedback.enabled = false
tools.update_plan.enabled = true
features = {{ plugins = false, apps = false, default_mode_request_user_input = true }}
""")

    def add_mcp_server(self, command):
        with (self.home / ".codex/config.toml").open("a") as settings:
            settings.write(f"mcp_servers.files.command = {json.dumps(command[0])}\n"
                           f"mcp_servers.files.args = {json.dumps(command[1:])}\n")

    def converse_in_terminal(self, text, session=None):
        self.run("codex", "exec", *(["resume", session] if session else []), text)
        # It lists only what was typed in its interactive program.
        [path] = self.home.glob(".codex/state*.sqlite")
        with contextlib.closing(sqlite3.connect(path)) as database:
            database.executescript("UPDATE threads SET source = 'cli'")


class Gemini(PipedAgent):
    kind, name, title = "gemini", "gemini", "Gemini CLI"

    def __init__(self, model, root):
        super().__init__(model, root)
        self.environment.update(GEMINI_API_KEY="made-up", GOOGLE_GEMINI_BASE_URL=model.url)
        self.update(
            ".gemini/settings.json", model={"name": "gemini-2.5-pro"},
            general={"enableAutoUpdate": False, "enableAutoUpdateNotification": False},
            privacy={"usageStatisticsEnabled": False}, telemetry={"enabled": False},
            security={"auth": {"selectedType": "gemini-api-key"}})

    def add_mcp_server(self, command):
        self.update(".gemini/settings.json",
                    mcpServers={"files": {"command": command[0], "args": command[1:]}})
