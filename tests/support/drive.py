# SPDX-License-Identifier: GPL-3.0-or-later
"""Our own backends, called through tests/backends/drive.c."""

import base64
import functools
import itertools
import json
import os
import re
import select
import subprocess

from . import programs
from .service import TIMEOUT, wait_for


@functools.cache
def get_names(header, prefix):
    """The members of a C enumeration, in lower case and without their prefix."""
    text = next((programs.SOURCE / "src").rglob(header)).read_text()
    body = re.search(rf"{{([^{{}}]*\n  {prefix}[^{{}}]*)}}", text)[1]
    return [name.lower() for name in re.findall(rf"^  {prefix}(\w+)", body, re.M)]


def _name(prefix, number):
    return get_names("ags-records.h", prefix)[number]


class BackendError(Exception):
    """An AgsError. Its code reads "auth", "gone" and so on."""

    def __init__(self, code, message, doubtful, transient):
        self.code = get_names("ags-error.h", "AGS_ERROR_")[code] if code >= 0 else "other"
        self.message, self.doubtful, self.transient = message, doubtful, transient
        super().__init__(f"{self.code}: {message}")


def call(process, command, **arguments):
    """Has one of the tests’ C programs run a command."""
    print(json.dumps({"do": command, **arguments}), file=process.stdin, flush=True)
    if not select.select([process.stdout], [], [], TIMEOUT)[0]:
        raise TimeoutError(f"Waited {TIMEOUT} s for {command}")
    line = process.stdout.readline()
    assert line, f"It crashed in {command}"
    reply = json.loads(line)
    if "error" in reply:
        raise BackendError(**reply["error"])
    return reply.get("result")


class Record(dict):
    """Its members are also attributes, and None when absent."""

    __getattr__ = dict.get


class Part(Record):
    def find_choice(self, kind):
        """The id of an approval's "allow_once" or "reject"."""
        return next(each[0] for each in self.details if _name("AGS_CHOICE_", each[3]) == kind)


class Execution(Record):
    """`phases` lists every phase that it was seen in."""

    def __init__(self, fields):
        super().__init__(fields)
        self["phase"] = _name("AGS_PHASE_", self.phase)
        self["phases"] = [_name("AGS_PHASE_", phase) for phase in self.phases]
        parts = [Part(part, kind=_name("AGS_PART_", part["kind"]),
                      state=_name("AGS_PART_STATE_", part["state"]),
                      tool=_name("AGS_TOOL_", part["tool"]))
                 for part in self.parts]
        # Steps have a time, and no place among the rest.
        self["parts"] = [part for part in parts if part.kind != "step"]

    def of(self, kind):
        return [part for part in self.parts if part.kind == kind]

    @property
    def prompt(self):
        return "".join(part.text for part in self.of("prompt"))

    @property
    def reply(self):
        return "".join(part.text for part in self.of("text"))

    @property
    def requests(self):
        """The open ones."""
        return [part for part in self.parts
                if part.kind in ("approval", "question") and part.state == "active"]

    @property
    def is_over(self):
        return self.phase in ("completed", "failed", "cancelled", "interrupted", "not_run",
                              "cut_off", "ended")


class View:
    """A transcript of one session, or the list of sessions, with at most one stream."""

    _numbers = itertools.count()

    def __init__(self, drive, session, folder):
        self.session = session
        self.call = functools.partial(
            drive.call, view=str(next(self._numbers)), session=session, folder=folder)

    @property
    def state(self):
        """executions, sessions, cursor, older; the stream's batches, snapshots, synced, ended
        and error."""
        state = Record(self.call("state"))
        state["executions"] = [Execution(execution) for execution in state.executions]
        state["sessions"] = {
            key: Record(session, status=_name("AGS_STATUS_", session.get("status", 0)),
                        shelf=_name("AGS_SHELF_", session.get("shelf", 0)))
            for key, session in state.sessions.items()}
        state["error"] = state.error and BackendError(**state.error)
        return state

    @property
    def executions(self):
        return self.state.executions

    def fetch(self, older=None):
        self.call("fetch", older=older)
        return self

    def follow(self, resume=True):
        """Opens a stream in place of any other, and waits until it is synced."""
        self.call("open_stream", cursor=self.state.cursor if resume else None)
        self.wait(lambda state: state.synced, "the stream to be synced")
        return self

    def close(self):
        self.call("close_stream")

    def is_behind(self):
        return self.call("check")

    def wait(self, probe, what):
        """Returns the first true result of probe(state). Raises if the stream fails first."""
        def look():
            state = self.state
            result = probe(state)
            if not result and state.error:
                raise state.error
            return result

        try:
            return wait_for(look, what)
        except TimeoutError as error:
            raise TimeoutError(f"{error}: {str(self.state)[-4000:]}") from None

    def wait_for_turn(self, probe, what, index=-1):
        """Returns the execution at that index, once probe(execution) holds."""
        def look(state):
            found = state.executions[index:][:1]
            return found and probe(found[0]) and found[0]

        return self.wait(look, what)

    def wait_until_over(self, index=-1):
        return self.wait_for_turn(lambda turn: turn.is_over, "the turn to end", index)

    def wait_for_reply(self, text, index=-1):
        return self.wait_for_turn(lambda turn: text in turn.reply, repr(text), index)

    def wait_for_request(self):
        return self.wait_for_turn(lambda turn: turn.requests, "a request").requests[0]

    def wait_through_resyncs(self, probe, what):
        """Like wait(), but opens the stream again when it asks for that, as the app does."""
        while True:
            try:
                return self.wait(probe, what)
            except BackendError as error:
                if error.code != "resync":
                    raise
                self.follow()

    def new_prompt(self, text, options=None, attachments=None, steers=False):
        """Options are a dict, and each attachment is (name, media type, bytes)."""
        executions = self.executions
        return Record(id=self.call("new_prompt_id"), text=text, options=options, steers=steers,
                      after=executions[-1].id if executions else None,
                      attachments=attachments and [(name, kind, base64.b64encode(data).decode())
                                                   for name, kind, data in attachments])

    def options(self):
        """For each key: its title, present value, and choices as a dict of value to label."""
        return {key: Record(title=title, value=value, choices=dict(choices))
                for key, title, value, choices in self.call("describe").get("options", [])}

    def commands(self):
        """The description of each slash command."""
        return dict(self.call("describe").get("commands", []))

    def measure(self):
        """context_used, context_size and cost."""
        return Record(self.call("measure"))

    def send(self, prompt):
        """Takes a text or a new_prompt(), and returns the prompt with its receipt."""
        prompt = self.new_prompt(prompt) if isinstance(prompt, str) else prompt
        prompt["receipt"] = self.call("send", **prompt)
        return prompt

    def start(self, prompt):
        """Sends, and waits until that turn is the last."""
        prompt = self.send(prompt)
        self.wait_for_turn(lambda turn: turn.id == prompt.receipt, "the turn to start")
        return prompt

    def allow(self, request):
        self.choose(request, "allow_once")
        self.wait_for_turn(
            lambda turn: request.id not in [other.id for other in turn.requests], "its answer")

    def allow_until_over(self):
        while True:
            turn = self.wait_for_turn(lambda t: t.requests or t.is_over, "a request or the end")
            if turn.is_over:
                return turn
            self.allow(turn.requests[0])

    def play(self, prompt):
        """Plays a whole turn, allowing whatever it asks."""
        self.start(prompt)
        return self.allow_until_over()

    def find_prompt(self, prompt):
        """Returns "yes", "no" or "unknown"."""
        return get_names("ags-backend.h", "AGS_ARRIVAL_")[self.call("find_prompt", **prompt)]

    def stop(self, execution):
        self.call("stop", execution=execution)

    def choose(self, request, kind):
        """Answers an approval with "allow_once" or "reject"."""
        execution = next((turn.id for turn in reversed(self.executions)), None)
        choice = request.find_choice(kind)
        self.call("answer", execution=execution, request=request.id, choice=choice)

    def answer(self, request, answers):
        """Answers a question with a list of labels for each; or declines it with None."""
        self.call("answer", request=request.id, answers=answers)


class Drive:
    """One run of the app, as a server sees it. A critical or a leak fails it as it closes."""

    def __init__(self, kind, url, secret=None, folder=None, environment=None):
        self.folder = folder and str(folder)
        protocol, generation = ("opencode", "2") if kind == "opencode2" else (kind, "1")
        self._process = subprocess.Popen(
            [programs.drive(), protocol, generation, url], stdin=subprocess.PIPE,
            stdout=subprocess.PIPE, encoding="utf-8", env=environment)
        self.call("set_secret", secret=secret)

    @classmethod
    def on(cls, server, url=None):
        """Signed in to a server, directly or through the proxy at that address."""
        sanitizers = {name: value for name, value in os.environ.items() if "SAN_" in name}
        return cls(server.kind, url or server.url, server.secret, server.folder,
                   {**sanitizers, **server.environment} if server.uses_pipes else None)

    def __enter__(self):
        return self

    def __exit__(self, kind, *exception):
        if kind:
            self._process.kill()
        self._process.communicate(timeout=TIMEOUT)
        assert kind or self._process.returncode == 0

    def kill(self):
        self._process.kill()
        self._process.communicate()

    def call(self, command, **arguments):
        """Runs one of drive.c's commands. Returns its result, or raises BackendError."""
        return call(self._process, command, **arguments)

    @property
    def capabilities(self):
        """A set of "archive", "find_files" and so on."""
        bits = self.call("get_capabilities")
        return {name for bit, name in enumerate(get_names("ags-backend.h", "AGS_CAN_"))
                if bits >> bit & 1}

    def view(self, session, knows_folder=True):
        return View(self, session, self.folder if knows_folder else None)

    def session_list(self):
        return View(self, None, None)

    def new_session(self):
        """Creates a session, and returns a view that follows it."""
        return self.create_session().follow()

    def create_session(self, options=None):
        """An agent may give it an id of its own."""
        self.view(None).call("prepare", options=options)
        return self.view(self.view(self.call("new_session_id")).call("create_session"))
