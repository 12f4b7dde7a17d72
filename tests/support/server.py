# SPDX-License-Identifier: GPL-3.0-or-later
"""What tests can do with any real agent server, through its own API."""

import abc
import secrets
import shutil
import struct
import subprocess
import zlib
from pathlib import Path

from . import programs
from .service import Service, wait_for

GREEN = b"\x2e\xc2\x7e"


def seeded_turns(n_messages):
    """The prompts and replies of a seeded session."""
    return [(f"Question {turn}", f"Answer {turn}") for turn in range(n_messages // 2)]


def picture(width=32, height=32, is_noisy=False):
    """A green PNG, or one that takes three bytes a pixel."""
    def chunk(body):
        return struct.pack(">I", len(body) - 4) + body + struct.pack(">I", zlib.crc32(body))

    rows = b"".join(b"\0" + (secrets.token_bytes(3 * width) if is_noisy else GREEN * width)
                    for _ in range(height))
    return b"\x89PNG\r\n\x1a\n" + b"".join(map(chunk, [
        b"IHDR" + struct.pack(">IIBBBBB", width, height, 8, 2, 0, 0, 0),
        b"IDAT" + zlib.compress(rows), b"IEND"]))


class Agent:
    """Asks before commands and edits. Its folder holds the demo's project, under Git."""

    kind = None
    uses_pipes = False
    rejection_ends_turn = True
    # Whether that end is a Stop.
    rejection_stops_turn = False
    # Whether it passes on reasoning, tokens, model steps, a tool's diff and the bytes of images.
    tells_details = True
    asks_before_sub_agent = False

    def __init__(self, model, root):
        self.model = model
        self.home = Path(root).resolve() / "home"
        self.folder = Path(root).resolve() / "tea-timer"
        self.environment = {
            "HOME": str(self.home),
            "LANG": "C.UTF-8",
            "PATH": "/usr/local/bin:/usr/bin:/bin",
        }
        self.home.mkdir(parents=True, exist_ok=True)
        if not self.folder.exists():
            shutil.copytree(programs.SOURCE / "src/demo/tea-timer", self.folder)
            self.run("git", "init", "--quiet")

    @property
    def protocol(self):
        """The app's name for it, which is the same for all its generations."""
        return self.kind

    def run(self, *command):
        """Runs a command in the agent's folder and environment."""
        subprocess.run(command, cwd=self.folder, env=self.environment, check=True,
                       stdin=subprocess.DEVNULL, capture_output=True)


class AgentServer(Agent, Service, abc.ABC):
    streams_idle_sessions = True

    def __init__(self, model, root, secret=None):
        Service.__init__(self)
        Agent.__init__(self, model, root)
        self.secret = secret or secrets.token_hex(16)

    def resolve(self, session):
        """The server's id for what the app calls a session."""
        return session

    def count_attached(self, content, texts):
        """How often an attached text is among those that the model was given."""
        return "".join(texts).count(content)

    def wait_for_checkpoint(self, session):
        """Waits until it has noted what the last turn did to the folder."""

    def wait_until_idle(self, session):
        wait_for(lambda: self.is_idle(session), f"session {session} to be idle")

    def wait_for_ask(self, session):
        return wait_for(lambda: self.asks(session), f"session {session} to ask")[0]

    def converse(self, session, text):
        """Plays one turn that asks nothing, and returns the transcript."""
        self.prompt(session, text)
        self.wait_until_idle(session)
        return self.transcript(session)

    def transcript(self, session):
        """The stored text as (role, text) pairs: each prompt, and all the text that answers it."""
        pairs = []
        for role, text in self._stored_texts(session):
            if role == "assistant" and pairs and pairs[-1][0] == role:
                pairs[-1] = (role, pairs[-1][1] + text)
            elif text:
                pairs.append((role, text))
        return pairs

    @abc.abstractmethod
    def create_session(self, title=None):
        """Returns the new session's id."""

    @abc.abstractmethod
    def seed_session(self, n_messages=10_000):
        """Returns the id of a new stored session that holds seeded_turns(n_messages)."""

    @abc.abstractmethod
    def sessions(self):
        """The ids of the sessions, without those of sub-agents."""

    @abc.abstractmethod
    def prompt(self, session, text):
        """Starts a turn as another client would, and returns without waiting for its end."""

    @abc.abstractmethod
    def abort(self, session):
        """Stops the running turn."""

    @abc.abstractmethod
    def is_idle(self, session):
        """Whether no turn is running, or about to."""

    @abc.abstractmethod
    def asks(self, session):
        """The open approvals and questions, sub-agents' too, as the server describes them."""

    @abc.abstractmethod
    def approve(self, session, ask, allow=True):
        """Allows once, or rejects."""

    @abc.abstractmethod
    def answer(self, session, ask, answers):
        """Answers with a list of labels for each question."""

    @abc.abstractmethod
    def _stored_texts(self, session):
        """Yields (role, text) for each stored piece of text, oldest first."""
