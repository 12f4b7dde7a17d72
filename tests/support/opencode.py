# SPDX-License-Identifier: GPL-3.0-or-later
"""`opencode serve`, set up as the demo sets it up."""

import base64
import json
import secrets
import socket
import time
from urllib.error import HTTPError

from . import programs
from .server import AgentServer, seeded_turns
from .service import wait_for

SETTINGS = programs.SOURCE / "src/demo"
CLIENT_HUNG_UP = 499


def opencode_environment(model):
    lines = (SETTINGS / "opencode.env").read_text().splitlines()
    return dict((line.split("=", 1) for line in lines if not line.startswith("#")),
                AGS_MODEL_URL=model.url,
                OPENCODE_CONFIG_CONTENT=(SETTINGS / "opencode.json").read_text())


class AnyOpenCode(AgentServer):
    def __init__(self, program, model, root, secret, user):
        self._program = program
        super().__init__(model, root, secret)
        # Left to itself it takes 4096, which any other OpenCode would take while it restarts.
        with socket.create_server(("127.0.0.1", 0)) as unused:
            self.port = unused.getsockname()[1]
        self.sign_in(self.secret, user)
        self.environment.update(opencode_environment(model), OPENCODE_SERVER_PASSWORD=self.secret)
        if user != "opencode":
            self.environment["OPENCODE_SERVER_USERNAME"] = user

    def sign_in(self, secret, user="opencode"):
        credentials = base64.b64encode(f"{user}:{secret}".encode()).decode()
        self.secret, self.headers = secret, {"Authorization": f"Basic {credentials}"}

    def configure(self, **settings):
        """From its next start. None removes a setting."""
        merged = {**json.loads(self.environment["OPENCODE_CONFIG_CONTENT"]), **settings}
        self.environment["OPENCODE_CONFIG_CONTENT"] = json.dumps(
            {key: value for key, value in merged.items() if value is not None})

    def family(self, session):
        """It, and its sub-agents at any depth."""
        members = [session]
        for member in members:
            members += self.children(member)
        return members

    def add_mcp_server(self, command):
        self.configure(mcp={"files": {"type": "local", "command": command}})

    def command(self):
        return [self._program, "serve", "--hostname", "127.0.0.1", "--port", str(self.port)]


class OpenCode(AnyOpenCode):
    """Version 1."""

    kind = "opencode"

    def __init__(self, model, root, secret=None, user="opencode"):
        super().__init__(programs.opencode(), model, root, secret, user)

    def is_ready(self):
        # These load on first use, which on a busy computer can outlast the app's patience.
        try:
            return all(self.request("GET", path, timeout=20)
                       for path in ("/agent", "/config/providers"))
        # A request that comes while it starts can go unanswered.
        except TimeoutError:
            return False
        # It stays so if a client hung up on the load, until the app has it load again.
        except HTTPError as error:
            if error.code != CLIENT_HUNG_UP:
                raise
            return True

    def create_session(self, title=None):
        return self.request("POST", "/session", {"title": title} if title else {})["id"]

    def seed_session(self, n_messages=10_000):
        info = self.request("POST", "/session", {"title": f"{n_messages} messages"})
        start = int(time.time() * 1000) - n_messages
        messages = []

        def add(text, **fields):
            created = start + len(messages)
            suffix = f"{created * 4096 % 2**48:012x}{secrets.token_hex(7)}"
            ids = {"id": f"msg_{suffix}", "sessionID": info["id"]}
            times = {"created": created, "completed": created}
            part = {**ids, "id": f"prt_{suffix}", "messageID": ids["id"], "type": "text",
                    "text": text, "time": {"start": created, "end": created}}
            messages.append({"info": {**ids, "time": times, "agent": "build", **fields},
                             "parts": [part]})
            return ids["id"]

        model = {"providerID": "demo", "modelID": "scripted"}
        tokens = {"input": 1, "output": 1, "reasoning": 0, "cache": {"read": 0, "write": 0}}
        for question, answer in seeded_turns(n_messages):
            parent = add(question, role="user", model=model)
            add(answer, role="assistant", parentID=parent, mode="build", finish="stop", cost=0,
                tokens=tokens, path={"cwd": str(self.folder), "root": str(self.folder)}, **model)

        export = self.home / "seed.json"
        export.write_text(json.dumps({"info": info, "messages": messages}))
        self.run(self._program, "import", export)
        return info["id"]

    def sessions(self):
        return [info["id"] for info in self.request("GET", "/session", roots="true", limit=10**6)]

    def prompt(self, session, text):
        # The answer comes before the turn has begun, when the session still looks idle.
        def has_begun():
            newest = self._newest_message(session)
            return not self.is_idle(session) or (newest != before and newest[1] == "assistant")

        before = self._newest_message(session)
        self.request("POST", f"/session/{session}/prompt_async",
                     {"parts": [{"type": "text", "text": text}]})
        wait_for(has_begun, "the turn to begin")

    def rewrite_last_part(self, session, kind, **fields):
        """Changes the newest part of that kind, which the server sends whole, as one event."""
        messages = self.request("GET", f"/session/{session}/message")
        part = [part for message in messages for part in message["parts"]
                if part["type"] == kind][-1]
        for name, value in fields.items():
            part[name] = {**part.get(name, {}), **value} if isinstance(value, dict) else value
        self.request("PATCH", f"/session/{session}/message/{part['messageID']}/part/{part['id']}",
                     part)

    def wait_for_checkpoint(self, session):
        def is_summed_up():
            messages = self.request("GET", f"/session/{session}/message")
            changing = {message["info"]["parentID"] for message in messages
                        if any(part["type"] == "patch" for part in message["parts"])}
            return all(message["info"].get("summary", {}).get("diffs") for message in messages
                       if message["info"]["id"] in changing)

        wait_for(is_summed_up, "the diffs of its turns")

    def delete_session(self, session):
        self.request("DELETE", f"/session/{session}")

    def archive(self, session):
        self.request("PATCH", f"/session/{session}", {"time": {"archived": 1}})

    def forbid_command(self, session, pattern):
        """As a rule of the session."""
        self.request("PATCH", f"/session/{session}", {
            "permission": [{"permission": "bash", "pattern": pattern, "action": "deny"}]})

    def revert(self, session, message):
        self.request("POST", f"/session/{session}/revert", {"messageID": message})

    def undo_revert(self, session):
        self.request("POST", f"/session/{session}/unrevert", {})

    def children(self, session):
        return [child["id"] for child in self.request("GET", f"/session/{session}/children")]

    def costs(self, session):
        return [message["info"].get("cost", 0)
                for message in self.request("GET", f"/session/{session}/message")]

    def is_archived(self, session):
        return bool(self.request("GET", f"/session/{session}")["time"].get("archived"))

    def abort(self, session):
        self.request("POST", f"/session/{session}/abort", {})

    def is_idle(self, session):
        return session not in self.request("GET", "/session/status")

    def asks(self, session):
        family = self.family(session)
        pending = self.request("GET", "/permission") + self.request("GET", "/question")
        return [ask for ask in pending if ask["sessionID"] in family]

    def approve(self, session, ask, allow=True):
        self.request("POST", f"/permission/{ask['id']}/reply",
                     {"reply": "once" if allow else "reject"})

    def answer(self, session, ask, answers):
        self.request("POST", f"/question/{ask['id']}/reply", {"answers": answers})

    def _newest_message(self, session):
        page = self.request("GET", f"/session/{session}/message", limit=1)
        return (page[0]["info"]["id"], page[0]["info"]["role"]) if page else None

    def _stored_texts(self, session):
        for message in self.request("GET", f"/session/{session}/message"):
            for part in message["parts"]:
                if part["type"] == "text" and not part.get("synthetic"):
                    yield message["info"]["role"], part["text"]
