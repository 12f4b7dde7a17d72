# SPDX-License-Identifier: GPL-3.0-or-later
"""`qwen serve`."""

import contextlib
import datetime
import json
import re
import urllib.parse
import uuid
from urllib.error import HTTPError

from . import programs
from .server import AgentServer, seeded_turns
from .service import wait_for

MODEL = "scripted"
GREET = "---\ndescription: Say hello to someone\n---\n[[say Hello, {{args}}!]]\n"


def _settings(model_url):
    return {
        "general": {"enableAutoUpdate": False},
        "privacy": {"usageStatisticsEnabled": False},
        "telemetry": {"enabled": False},
        "ui": {"enableFollowupSuggestions": False},
        "tools": {"approvalMode": "default", "todoWrite": {"enabled": True}},
        "memory": {"enableManagedAutoMemory": False, "enableManagedAutoDream": False,
                   "enableAutoSkill": False},
        "security": {"auth": {"selectedType": "openai"}},
        "model": {"name": MODEL},
        "modelProviders": {"openai": [{
            "id": model, "name": name, "envKey": "AGS_MODEL_KEY",
            "baseUrl": f"{model_url}/v1",
            "generationConfig": {"contextWindowSize": 100_000_000, "modalities": {"image": True}},
        } for model, name in ((MODEL, "Scripted Model"), ("other", "Other Model"))]},
    }


class Qwen(AgentServer):
    kind = "qwen"
    asks_before_sub_agent = True

    def __init__(self, model, root, secret=None):
        node = programs.node()
        self._program = programs.qwen()
        super().__init__(model, root, secret)
        self.headers = {"Authorization": f"Bearer {self.secret}"}
        self.environment.update(
            AGS_MODEL_KEY="none",
            PATH=f"{node.parent}:{self.environment['PATH']}",
            QWEN_CODE_DISABLE_PRECONNECT="1",
            QWEN_DISABLE_AUTO_TITLE="1",
            QWEN_SERVER_TOKEN=self.secret,
            QWEN_TELEMETRY_ENABLED="false",
            QWEN_USAGE_STATISTICS_ENABLED="false")
        # More options for `qwen serve`, from its next start.
        self.options = ["--max-sessions", "1000"]
        (self.home / ".qwen/commands").mkdir(parents=True, exist_ok=True)
        (self.home / ".qwen/commands/greet.md").write_text(GREET)
        (self.home / ".qwen/settings.json").write_text(json.dumps(_settings(model.url)))

    def configure(self, **settings):
        """From its next start."""
        path = self.home / ".qwen/settings.json"
        path.write_text(json.dumps({**json.loads(path.read_text()), **settings}))

    def add_mcp_server(self, command):
        self.configure(mcpServers={"files": {"command": command[0], "args": command[1:]}})

    def command(self):
        return [self._program, "serve", "--hostname", "127.0.0.1", "--port", str(self.port),
                "--workspace", self.folder, "--initialize-timeout-ms", "60000", *self.options]

    def is_ready(self):
        # With several workspaces, it answers 503 while they start.
        return "workspaces" in self._get_unless(503, "/capabilities")

    def create_session(self, title=None):
        session = self.request("POST", "/session", {"sessionScope": "thread"})["sessionId"]
        if title:
            self.request("PATCH", f"/session/{session}/metadata", {"displayName": title})
        return session

    def seed_session(self, n_messages=10_000):
        # There is no import, so this writes the file in which the server keeps a session.
        session = str(uuid.uuid4())
        now = datetime.datetime.now(datetime.timezone.utc)
        common = {"sessionId": session, "cwd": str(self.folder),
                  "version": self.request("GET", "/capabilities")["qwenCodeVersion"]}
        records = []

        def add(kind, role, text, **fields):
            time = now - datetime.timedelta(milliseconds=n_messages - len(records))
            records.append({
                **common, **fields, "type": kind, "uuid": str(uuid.uuid4()),
                "parentUuid": records[-1]["uuid"] if records else None,
                "timestamp": time.isoformat(timespec="milliseconds").replace("+00:00", "Z"),
                "message": {"role": role, "parts": [{"text": text}]}})

        for question, answer in seeded_turns(n_messages):
            add("user", "user", question, provenance="real_user", daemonPromptId=str(uuid.uuid4()))
            add("assistant", "model", answer, provenance="assistant_output", model=MODEL)

        chats = self.home / ".qwen/projects" / re.sub("[^a-zA-Z0-9]", "-", str(self.folder))
        (chats / "chats").mkdir(parents=True, exist_ok=True)
        (chats / f"chats/{session}.jsonl").write_text(
            "".join(json.dumps(record) + "\n" for record in records))
        return session

    def unload(self, session):
        """It refuses while a client reads the session, as ours does after each turn."""
        def is_unloaded():
            try:
                self.request("DELETE", f"/session/{session}")
            except HTTPError as error:
                with contextlib.closing(error):
                    if error.code != 409:
                        raise
                return False
            return True

        wait_for(is_unloaded, "the session to be unloaded")

    def delete_session(self, session):
        assert self.request("POST", "/sessions/delete", {"sessionIds": [session]})["removed"]

    def has_stored_turn(self, session):
        return bool(self._get_unless(404, f"/session/{session}/transcript").get("events"))

    def is_archived(self, session):
        return session in self._list(archiveState="archived")

    def sessions(self):
        return self._list()

    def _list(self, **query):
        path = f"/workspace/{urllib.parse.quote(str(self.folder), safe='')}/sessions"
        return [info["sessionId"] for info in self._read_pages(path, "sessions", size=100, **query)]

    def prompt(self, session, text):
        if not self._status(session):
            self.request("POST", f"/session/{session}/resume", {})
        self.request("POST", f"/session/{session}/prompt",
                     {"prompt": [{"type": "text", "text": text}]})

    def abort(self, session):
        self.request("POST", f"/session/{session}/cancel", {})

    def is_idle(self, session):
        if not self._status(session):
            return True
        return not self.request("GET", f"/session/{session}/pending-prompts")["pendingPrompts"]

    def asks(self, session):
        return self._status(session).get("pendingInteractions", [])

    def approve(self, session, ask, allow=True):
        self._resolve(session, ask, "proceed_once" if allow else "cancel")

    def answer(self, session, ask, answers):
        self._resolve(session, ask, "proceed_once",
                      answers={index: ", ".join(labels) for index, labels in enumerate(answers)})

    def _resolve(self, session, ask, option, **fields):
        self.request("POST", f"/session/{session}/permission/{ask['requestId']}",
                     {"outcome": {"outcome": "selected", "optionId": option}, **fields})

    def _status(self, session):
        """Empty for a session that is not loaded."""
        return self._get_unless(404, f"/session/{session}/status")

    def _get_unless(self, status, path):
        try:
            return self.request("GET", path)
        except HTTPError as error:
            with contextlib.closing(error):
                if error.code != status:
                    raise
        return {}

    def _read_pages(self, path, key, **query):
        while True:
            page = self.request("GET", path, **query)
            yield from page[key]
            if not page.get("nextCursor"):
                return
            query["cursor"] = page["nextCursor"]

    def _stored_texts(self, session):
        roles = {"user_message_chunk": "user", "agent_message_chunk": "assistant"}
        for event in self._read_pages(f"/session/{session}/transcript", "events", limit=500):
            update = event["data"].get("update", event["data"])
            if role := roles.get(update.get("sessionUpdate")):
                yield role, update["content"].get("text", "")
