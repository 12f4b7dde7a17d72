# SPDX-License-Identifier: GPL-3.0-or-later
"""The app with no window, through tests/faults/engine.c, with a home folder of its own.

What it holds is put in the window's words, so that one test can read either.
"""

import contextlib
import subprocess
from pathlib import Path

from . import programs
from .app import COMPLAINT
from .drive import Execution, Record, call, get_names
from .scene import GAP_MARK, Scene
from .service import TIMEOUT, wait_for

NOTICES = {"reconnecting": "Reconnecting", "slow": "taking longer than usual",
           "not_started": "hasn’t started", "buffered": "with a delay",
           "gave_up": "Could not connect", "sign_in": "Sign in again",
           "gone": "no longer has this session", "cannot_resume": "cannot resume",
           "machine_sign_in": "Sign in to the machine"}
OUTGOING = {"waiting": "Waiting for the connection", "unconfirmed": "may have been sent",
            "failed": "Not sent"}
ENDINGS = {"cancelled": "Stopped", "interrupted": "Interrupted"}
MARKS = {"working": "Working", "needs_you": "Needs you", "failed": "Failed"}


class Engine:
    def __init__(self, home):
        self._program = programs.engine()
        self.home = Path(home).resolve()
        self.home.mkdir(parents=True)
        self._log = self.home / "stderr.log"
        self._log.touch()
        self.environment = {"HOME": str(self.home), "LANG": "C.UTF-8", "GIO_USE_VFS": "local",
                            "GSETTINGS_BACKEND": "memory"}
        self.options = []
        self.process = None

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        try:
            if self.process is not None:
                self.quit()
        finally:
            self.kill()
        assert not COMPLAINT.findall(self.output), self.output

    @property
    def output(self):
        return self._log.read_text(errors="replace")

    def launch(self):
        assert self.process is None
        with self._log.open("a") as log:
            self.process = subprocess.Popen(
                [self._program, self.home / "data", *self.options], env=self.environment,
                stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=log, encoding="utf-8")

    def open(self, server, session, url):
        self.launch()
        self.call("connect", address=url, secret=server.secret)
        self.call("open", session=session)

    def quit(self):
        self.process.communicate(timeout=TIMEOUT)
        status, self.process = self.process.returncode, None
        assert status == 0, f"The engine ended with status {status}:\n{self.output}"

    def kill(self):
        if self.process is not None:
            self.process.kill()
            self.process.communicate()
            self.process = None

    def call(self, command, **arguments):
        return call(self.process, command, **arguments)

    def wait(self, probe, what):
        try:
            return wait_for(probe, what)
        except TimeoutError as error:
            raise AssertionError(f"{error}. The engine holds:\n{self.notice()}\n"
                                 f"{str(self.conversation())[-4000:]}") from None

    def sessions(self):
        """As (title, mark)."""
        statuses = get_names("ags-records.h", "AGS_STATUS_")
        return [(session["title"], MARKS.get(statuses[session["status"]], ""))
                for session in self.call("get_sessions")]

    def notice(self):
        notice = Record(self.call("get_notice"))
        return Record(notice, kind=get_names("ags-notice.h", "AGS_NOTICE_")[notice.kind])

    def conversation(self):
        state = Record(self.call("get_conversation"))
        states = get_names("ags-outgoing.h", "AGS_OUTGOING_")
        return Record(
            state, executions=[Execution({**turn, "phases": []}) for turn in state.executions],
            outbox=[Record(prompt, state=states[prompt["state"]]) for prompt in state.outbox])


class EngineScene(Scene):
    def open(self, url=None):
        self.app.open(self.server, self.session, url or self.proxy.url)
        return self

    def switch_to(self, session, title):
        self.app.call("open", session=session)

    def send(self, script, is_tagged=True):
        self.app.call("send", text=f"{self.tag} {script}" if is_tagged else script)

    def press(self, name):
        self.wait(lambda: self.try_to_press(name), f"a chance of “{name}”")

    def try_to_press(self, name):
        state = self.app.conversation()
        if name == "Stop":
            choices = [("stop", {})] * state.is_live
        elif name == "Retry":
            choices = [("resend", {"prompt": prompt.id}) for prompt in state.outbox
                       if prompt.state in ("failed", "unconfirmed")]
        else:
            kind = name.lower().replace(" ", "_")
            choices = [("approve", {"execution": turn.id, "request": request.id,
                                    "choice": request.find_choice(kind)})
                       for turn in state.executions for request in turn.requests]
        for command, arguments in choices[:1]:
            self.app.call(command, **arguments)
        return bool(choices)

    def retry_connection(self):
        self.app.call("retry")

    @contextlib.contextmanager
    def hurried(self):
        self.app.call("hurry", on=True)
        self.speed = 10
        yield
        self.speed = 1
        self.app.call("hurry", on=False)

    def allow_hurrying(self):
        self.app.options = ["--hurried"]

    def text(self):
        state = self.app.conversation()
        lines = []
        for turn in state.executions:
            lines += [_describe_part(part, state.is_current) for part in turn.parts]
            lines.append(ENDINGS.get(turn.phase))
        for prompt in state.outbox:
            lines += [prompt.text, OUTGOING.get(prompt.state, prompt.state.capitalize())]
        return "\n".join(filter(None, lines)) + "\n"

    def banner(self):
        notice = self.app.notice()
        if notice.kind == "none":
            return None
        attempt = notice.kind == "reconnecting" and f"Attempt {max(notice.attempt, 1)}"
        return " · ".join(filter(None, [NOTICES[notice.kind], attempt, notice.cause]))

    def is_busy(self):
        return self.app.conversation().is_live

    def count_cards(self):
        return sum(len(turn.requests) for turn in self.app.conversation().executions)

    def _wait_until_described(self):
        self.app.wait(lambda: self.app.conversation().is_current, "the session to be current")


def _describe_part(part, is_current):
    is_active = part.state == "active"
    if part.kind == "tool":
        return f"{part.title}{' Running' * (is_active and is_current)}"
    if part.kind == "approval":
        return is_active and f"{part.input}\nAllow Once"
    text, edges = part.text.encode(), [0, *part.gaps, None]
    return f"\n{GAP_MARK}\n".join(text[start:end].decode() for start, end in zip(edges, edges[1:]))
