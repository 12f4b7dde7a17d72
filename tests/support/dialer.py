# SPDX-License-Identifier: GPL-3.0-or-later
"""AgsSshDialer, through tests/host/dial.c, for a user with a home folder of their own."""

import json
import select
import subprocess
from pathlib import Path

from . import programs
from .drive import Record, get_names
from .service import TIMEOUT


def _name(prefix, number, header="ags-ssh-dialer.h"):
    return get_names(header, prefix)[number]


class Dialer:
    def __init__(self, home):
        self.home = Path(home).resolve()
        self.runtime = self.home / "runtime"
        self.runtime.mkdir(parents=True, mode=0o700)
        self.environment = {"HOME": str(self.home), "LANG": "C.UTF-8", "GIO_USE_VFS": "local",
                            "XDG_RUNTIME_DIR": str(self.runtime)}
        self.wrapper = []
        self.process = None

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        self.quit()

    def start(self, destination="workstation", may_copy=True):
        self.quit()
        self.process = subprocess.Popen(
            [*self.wrapper, programs.BUILD / "tests/dial", destination], env=self.environment,
            bufsize=0, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        if may_copy:
            self.tell("consent")
        return self

    def quit(self):
        if process := self.process:
            self.process = None
            try:
                process.communicate(timeout=TIMEOUT)
            finally:
                process.kill()
            assert process.returncode == 0
            assert not list(self.runtime.glob("*ssh*"))

    def kill(self):
        self.process.kill()
        self.process.communicate()
        self.process = None

    def configure(self, text):
        """Outranks what is in its SSH configuration."""
        path = self.home / ".ssh/config"
        path.write_text(f"{text}\nHost *\n{path.read_text()}")

    def tell(self, command, **arguments):
        self.process.stdin.write(json.dumps({"do": command, **arguments}).encode() + b"\n")

    def next(self):
        """A "question", that it has "lapsed", or an "outcome", whose `failure` is (step, code)."""
        assert select.select([self.process.stdout], [], [], TIMEOUT)[0], "Nothing happened"
        event = Record(json.loads(self.process.stdout.readline()))
        if event.event == "question":
            event["kind"] = _name("AGS_SSH_ASK_", event.kind)
        elif event.message:
            code = "cancelled" if event.is_cancelled else _name("AGS_ERROR_", event.code,
                                                                "ags-error.h")
            event["failure"] = _name("AGS_SSH_STEP_", event.step), code
        return event

    def dial(self, *answers):
        """With somebody to ask, who expects to give just these. None is no."""
        self.tell("dial", asks=True)
        questions = []
        for answer in answers:
            questions.append(self.next())
            assert questions[-1].event == "question", questions
            self.tell("answer", text=answer)
        return self._get_outcome(questions)

    def redial(self):
        """With nobody to ask."""
        self.tell("dial", asks=False)
        return self._get_outcome([])

    def _get_outcome(self, questions):
        outcome = self.next()
        assert outcome.event == "outcome", (questions, outcome)
        return Record(outcome, questions=questions, is_up=outcome.first_byte is not None)
