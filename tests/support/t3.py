# SPDX-License-Identifier: GPL-3.0-or-later
"""`t3 serve`, driving OpenCode."""

import contextlib
import datetime
import json
import re
import socket
import sqlite3
import subprocess
import uuid

from . import programs
from .opencode import OpenCode, opencode_environment
from .server import AgentServer, seeded_turns
from .service import wait_for

MODEL = {"instanceId": "opencode", "model": "demo/scripted"}
OTHER_PROVIDERS = ("codex", "claudeAgent", "cursor", "grok", "antigravity")
AT_WORK = ("starting", "running")


class T3(AgentServer):
    kind = "t3"
    tells_details = False
    asks_before_sub_agent = True

    def __init__(self, model, root, as_installed=False):
        """As installed, it starts an OpenCode for each thread, which takes a long time and hundreds
        of megabytes, and sends a paragraph at a time. Otherwise one serves all, word by word."""
        self._program = programs.t3()
        self._agent = None if as_installed else OpenCode(model, root)
        settings = {
            "enableProviderUpdateChecks": False,
            "enableAgentBrowserAccess": False,
            "textGenerationModelSelection": MODEL,
            "providers": {**{name: {"enabled": False} for name in OTHER_PROVIDERS},
                          "opencode": {"enabled": True, "binaryPath": str(programs.opencode())}},
        }
        if self._agent:
            settings["responseStreamingMode"] = "token"
            settings["providers"]["opencode"].update(
                serverUrl=f"http://127.0.0.1:{self._agent.port}", serverPassword=self._agent.secret)
        super().__init__(model, root)
        with socket.create_server(("127.0.0.1", 0)) as unused:
            self.port = unused.getsockname()[1]
        self.environment.update(opencode_environment(model), SHELL="/bin/sh",
                                T3CODE_TELEMETRY_ENABLED="false")
        self._base = self.home / "t3"
        (self._base / "userdata").mkdir(parents=True)
        (self._base / "userdata/settings.json").write_text(json.dumps(settings))
        self.secret = self.issue_token()
        self.headers = {"Authorization": f"Bearer {self.secret}"}

    def configure(self, **settings):
        self._agent.configure(**settings)

    def add_mcp_server(self, command):
        self._agent.add_mcp_server(command)

    def command(self):
        return [self._program, "serve", "--host", "127.0.0.1", "--port", str(self.port),
                "--base-dir", self._base]

    def start(self):
        if self._agent and not self._agent.is_running:
            self._agent.start()
        super().start()

    def stop(self):
        super().stop()
        if self._agent:
            self._agent.stop()

    def kill(self):
        super().kill()
        if self._agent:
            self._agent.kill()

    def find_port(self):
        return "server is ready" in self.output and self.port

    def administer(self, *arguments):
        """Runs the t3 command on this server's data, and returns what it prints."""
        return subprocess.check_output(
            [self._program, *arguments, "--base-dir", self._base], cwd=self.folder, text=True,
            env=self.environment, stdin=subprocess.DEVNULL, stderr=subprocess.DEVNULL)

    def issue_token(self):
        return self.administer("auth", "session", "issue", "--token-only").strip()

    def pairing_code(self):
        return re.search(r"/pair#token=(\w+)", self.administer("pair"))[1]

    def revoke_pairings(self):
        """Those of the app."""
        for pairing in json.loads(self.administer("auth", "session", "list", "--json")):
            if pairing["client"].get("userAgent", "").startswith("AgentShell/"):
                self.administer("auth", "session", "revoke", pairing["sessionId"])

    def dispatch(self, kind, **members):
        return self.request("POST", "/api/orchestration/dispatch", {
            "type": kind, "commandId": _new_id(), "createdAt": _now(), **members})

    def shell(self):
        return self.request("GET", "/api/orchestration/shell")

    def thread(self, session):
        return self.request("GET", f"/api/orchestration/threads/{session}")["thread"]

    def create_session(self, title=None):
        session = _new_id()
        self.dispatch("thread.create", threadId=session, projectId=self._project(),
                      title=title or "New thread", modelSelection=MODEL, branch=None,
                      runtimeMode="approval-required", worktreePath=None)
        return session

    def seed_session(self, n_messages=10_000):
        """Through the database: the server imports no history from a client."""
        session = self.create_session(f"{n_messages} messages")
        path = self._base / "userdata/state.sqlite"
        with contextlib.closing(sqlite3.connect(path, 60)) as db, db:
            for index, (question, answer) in enumerate(seeded_turns(n_messages)):
                turn, asked = _new_id(), _now(2 * index - n_messages)
                answered = _now(2 * index + 1 - n_messages)
                db.executemany(
                    "INSERT INTO projection_thread_messages (message_id, thread_id, turn_id, role,"
                    " text, is_streaming, created_at, updated_at)"
                    " VALUES (?1, ?2, ?3, ?4, ?5, 0, ?6, ?6)",
                    [(f"q{turn}", session, None, "user", question, asked),
                     (f"a{turn}", session, turn, "assistant", answer, answered)])
                db.execute(
                    "INSERT INTO projection_turns (thread_id, turn_id, pending_message_id, state,"
                    " requested_at, started_at, completed_at, checkpoint_files_json)"
                    " VALUES (?1, ?2, ?3, 'completed', ?4, ?4, ?5, '[]')",
                    (session, turn, f"q{turn}", asked, answered))
        return session

    def sessions(self):
        return [thread["id"] for thread in self.shell()["threads"]]

    def prompt(self, session, text):
        def has_begun():
            state = self._row(session)["session"]
            return state and state["updatedAt"] > before and state["status"] != "starting" and (
                state["status"] != "ready" or self._row(session)["latestTurn"] != turn)

        before, turn = _now(), self._row(session)["latestTurn"]
        self.store_prompt(session, text)
        wait_for(has_begun, "the turn to begin")

    def store_prompt(self, session, text, attachments=()):
        self.dispatch("thread.turn.start", threadId=session, runtimeMode="approval-required",
                      interactionMode="default", message={
                          "messageId": _new_id(), "role": "user", "text": text,
                          "attachments": list(attachments)})

    def count_attached(self, content, texts):
        """The agent reads it from a file, and numbers the lines."""
        return super().count_attached(
            "\n".join(f"{n}: {line}" for n, line in enumerate(content.splitlines(), 1)), texts)

    def wait_for_checkpoint(self, session):
        def is_taken():
            thread = self.thread(session)
            return thread["messages"][-1]["turnId"] in [c["turnId"] for c in thread["checkpoints"]]

        wait_for(is_taken, "a checkpoint")

    def delete_session(self, session):
        self.dispatch("thread.delete", threadId=session)

    def is_archived(self, session):
        return session not in self.sessions()

    def abort(self, session):
        self.dispatch("thread.turn.interrupt", threadId=session)

    def is_idle(self, session):
        state = (self._row(session) or {}).get("session")
        return not state or state["status"] not in AT_WORK

    def asks(self, session):
        pending = {}
        for activity in self.thread(session)["activities"]:
            kind, payload = activity["kind"], activity["payload"]
            if kind.endswith(".requested"):
                pending.setdefault(payload["requestId"], payload)
            elif kind.endswith(".resolved"):
                pending[payload["requestId"]] = None
        return [ask for ask in pending.values() if ask]

    def approve(self, session, ask, allow=True):
        self.dispatch("thread.approval.respond", threadId=session, requestId=ask["requestId"],
                      decision="accept" if allow else "decline")

    def answer(self, session, ask, answers):
        self.dispatch("thread.user-input.respond", threadId=session, requestId=ask["requestId"],
                      answers={q["id"]: labels for q, labels in zip(ask["questions"], answers)})

    def _row(self, session):
        return next((row for row in self.shell()["threads"] if row["id"] == session), None)

    def _project(self):
        for project in self.shell()["projects"]:
            if project["workspaceRoot"] == str(self.folder):
                return project["id"]
        project = _new_id()
        self.dispatch("project.create", projectId=project, title=self.folder.name,
                      workspaceRoot=str(self.folder))
        return project

    def _stored_texts(self, session):
        for message in self.thread(session)["messages"]:
            yield message["role"], message["text"]


def _new_id():
    return str(uuid.uuid4())


def _now(milliseconds_later=0):
    time = datetime.datetime.now(datetime.timezone.utc)
    time += datetime.timedelta(milliseconds=milliseconds_later)
    return time.isoformat(timespec="milliseconds").replace("+00:00", "Z")
