# SPDX-License-Identifier: GPL-3.0-or-later
"""`opencode serve`, version 2."""

import json
import secrets
import time
from http import HTTPStatus
from urllib.error import HTTPError

from . import programs
from .opencode import AnyOpenCode
from .server import seeded_turns
from .service import wait_for


class OpenCode2(AnyOpenCode):
    kind = "opencode2"
    protocol = "opencode"
    rejection_stops_turn = True

    def __init__(self, model, root, secret=None):
        super().__init__(programs.opencode2(), model, root, secret, "opencode")

    def api(self, method, path, body=None, **query):
        """The answer of a route under /api, without its wrapping."""
        answer = self.request(method, f"/api{path}", body, **query)
        return answer.get("data", answer) if isinstance(answer, dict) else answer

    def is_ready(self):
        # The first request loads the folder, which on a busy computer can take many seconds.
        try:
            return self.api("GET", "/model")
        # It listens before it can serve.
        except HTTPError as error:
            if error.code != HTTPStatus.SERVICE_UNAVAILABLE:
                raise
            return False

    def create_session(self, title=None):
        return self.api("POST", "/session", {"title": title} if title else {})["id"]

    def seed_session(self, n_messages=10_000):
        blank = self.api("POST", "/session", {"title": f"{n_messages} messages"})
        self.delete_session(blank["id"])
        start = int(time.time() * 1000) - 2 * n_messages
        messages = []

        def add(kind, **fields):
            created = start + len(messages)
            times = {"created": created, **dict.fromkeys(fields.pop("times", ()), created)}
            messages.append({"id": f"msg_{created * 4096 % 2**48:012x}{secrets.token_hex(7)}",
                             "type": kind, "time": times, **fields})

        for question, answer in seeded_turns(n_messages):
            add("user", text=question)
            add("assistant", agent="build", model={"providerID": "demo", "id": "scripted"},
                content=[{"type": "text", "text": answer}], finish="stop", cost=0,
                tokens={**blank["tokens"], "input": 1, "output": 1},
                times=("streamed", "completed"))
            add("idle", outcome="succeeded")

        info = {**blank, "id": blank["id"][:-8] + secrets.token_hex(4)}
        self.api("POST", "/experimental/session/import",
                 {"info": info, "messages": messages, "location": info["location"]})
        return info["id"]

    def sessions(self):
        return self.children("null")

    def prompt(self, session, text):
        sent = self.api("POST", f"/session/{session}/prompt", {"text": text})["id"]
        wait_for(lambda: not self.is_idle(session) or sent not in self.inbox(session),
                 "the turn to begin")

    def inbox(self, session):
        """The ids of what it has stored and not yet taken up."""
        return [item["id"] for item in self.api("GET", f"/session/{session}/inbox")]

    def delete_session(self, session):
        self.api("DELETE", f"/session/{session}")

    def archive(self, session):
        self.api("PATCH", f"/session/{session}", {"archived": True})

    def forbid_command(self, session, pattern):
        """As a rule of the session."""
        rules = self.api("GET", f"/session/{session}").get("permissions", [])
        self.api("PATCH", f"/session/{session}", {
            "permissions": [*rules, {"action": "shell", "resource": pattern, "effect": "deny"}]})

    def revert(self, session, message):
        self.api("POST", f"/session/{session}/revert/stage", {"messageID": message})

    def undo_revert(self, session):
        self.api("DELETE", f"/session/{session}/revert")

    def costs(self, session):
        return [message.get("cost", 0) for message in self.messages(session)]

    def is_archived(self, session):
        return bool(self.api("GET", f"/session/{session}")["time"].get("archived"))

    def abort(self, session):
        self.api("POST", f"/session/{session}/interrupt")

    def is_idle(self, session):
        return session not in self.api("GET", "/session/active")

    def asks(self, session):
        family = self.family(session)
        pending = self.api("GET", "/permission/request") + self.api("GET", "/form")
        return [ask for ask in pending if ask["sessionID"] in family]

    def approve(self, session, ask, allow=True):
        self.reply(ask, "once" if allow else "reject")

    def reply(self, ask, decision):
        self.api("POST", f"/session/{ask['sessionID']}/permission/{ask['id']}/reply",
                 {"decision": decision})

    def answer(self, session, ask, answers):
        answer = {field["key"]: labels if field["type"] == "multiselect" else labels[0]
                  for field, labels in zip(ask["fields"], answers)}
        self.api("POST", f"/session/{ask['sessionID']}/form/{ask['id']}/reply", {"answer": answer})

    def messages(self, session):
        """All of them, oldest first."""
        query = {"order": "asc"}
        while (page := self.request("GET", f"/api/session/{session}/message", limit=200,
                                    **query))["data"]:
            yield from page["data"]
            query = {"cursor": page["cursor"]["next"]}

    def children(self, parent):
        return [info["id"] for info in self.api("GET", "/session", parentID=parent, limit=10**6)]

    def _stored_texts(self, session):
        for message in self.messages(session):
            if message["type"] == "user":
                yield "user", message["text"]
            for item in message["content"] if message["type"] == "assistant" else ():
                if item["type"] == "text":
                    yield "assistant", item["text"]
        for item in self.api("GET", f"/session/{session}/inbox"):
            if item["type"] == "user":
                yield "user", item["payload"]["text"]


class BackgroundService(OpenCode2):
    """What its terminal client starts. It chooses its password, and writes that down."""

    def __init__(self, model, root, home):
        super().__init__(model, root)
        self.environment["HOME"] = str(home)
        self.registration = home / ".local/state/opencode/service.json"

    def command(self):
        return [*super().command(), "--service"]

    def find_port(self):
        written = json.loads(self.registration.read_text()) if self.registration.exists() else {}
        if written.get("pid") != self.process.pid:
            return None

        self.sign_in(written["password"])
        return self.port
