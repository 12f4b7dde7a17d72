# SPDX-License-Identifier: GPL-3.0-or-later
"""The stand-in for a Stigmer server, in tests/stigmer.

A method is named by its resource, as in "session.update" or "agentexecution.create". Where only
one resource has it, as with "subscribeEvents", its own name will do. What a test does through
this class is not among the calls, and meets no fault. A restart ends all faults and forgets the
calls.
"""

import json
import uuid
from urllib.error import HTTPError

from . import programs
from .server import AgentServer, seeded_turns

TERMINAL = {f"EXECUTION_{name}" for name in ("COMPLETED", "FAILED", "CANCELLED", "TERMINATED")}


def _resource(kind, **spec):
    return {"apiVersion": "agentic.stigmer.ai/v1", "kind": kind,
            "metadata": {"name": f"test-{uuid.uuid4().hex}"}, "spec": spec}


def _phase(name):
    return "EXECUTION_" + name.upper().removeprefix("EXECUTION_")


class Stigmer(AgentServer):
    kind = "stigmer"
    streams_idle_sessions = False
    rejection_ends_turn = False

    def __init__(self, model, root, secret=None):
        self._node = programs.node()
        libraries = programs.stigmer()
        super().__init__(model, root, secret)
        self.headers = {"Authorization": f"Bearer {self.secret}"}
        self.environment.update(NODE_PATH=str(libraries), STIGMER_TOKEN=self.secret)

    def command(self):
        return [self._node, "--disable-warning=ExperimentalWarning",
                programs.SOURCE / "tests/stigmer/main.js", "--port", str(self.port),
                "--model", self.model.url, "--database", self.home / "stigmer.db"]

    def call(self, method, **request):
        """Calls a unary method, by its full name. The answer is as stored, not as on the wire."""
        return self._control("call", method=method, request=request)

    # Sessions

    def create_session(self, title=None):
        session = self.call("session.create", **_resource("Session", subject=title or ""))
        return session["metadata"]["id"]

    def seed_session(self, n_messages=10_000):
        session = self.create_session()
        self._control("seedSession", session=session, turns=seeded_turns(n_messages))
        return session

    def sessions(self):
        return [session["metadata"]["id"] for session in self.call("session.list")["entries"]]

    def resolve(self, session):
        slugs = {entry["metadata"]["slug"]: entry["metadata"]["id"]
                 for entry in self.call("session.list")["entries"]}
        return slugs.get(session, session)

    def executions(self, session):
        """Oldest first, with those that are hidden from lists."""
        return self._control("executions", session=session)

    def prompt(self, session, text):
        """Returns the execution's id."""
        request = _resource("AgentExecution", sessionId=session, message=text)
        return self.call("agentexecution.create", **request)["metadata"]["id"]

    def abort(self, session):
        """Like any client, it cannot cancel a turn that is paused or waits for approval."""
        for execution in self._unfinished(session)[:1]:
            self.call("agentexecution.cancel", id=execution["metadata"]["id"])

    def is_idle(self, session):
        return not self._unfinished(session)

    def asks(self, session):
        return [{**ask, "agentExecutionId": execution["metadata"]["id"]}
                for execution in self._unfinished(session)
                for ask in execution["status"].get("pendingApprovals", [])]

    def approve(self, session, ask, allow=True):
        self.call("agentexecution.submitApproval", agentExecutionId=ask["agentExecutionId"],
                  toolCallId=ask["toolCallId"],
                  action="APPROVAL_ACTION_APPROVE" if allow else "APPROVAL_ACTION_REJECT")

    def answer(self, session, ask, answers):
        raise NotImplementedError("Stigmer’s agents ask no questions")

    # Faults

    def calls(self, method):
        """The bodies of the requests that parsed: no zeros, and 64-bit integers as strings."""
        return self._control("calls", method=method)

    def n_streams(self, method):
        """How many are open."""
        return self._control("countStreams", method=method)

    def fail_next(self, method, code, after_storing=False):
        """With after_storing, the call takes effect first, or the stream sends one message."""
        self._control("failNext", method=method, code=code, afterStoring=after_storing)

    def set_unimplemented(self, method, on=True):
        self._control("setUnimplemented", method=method, isOn=on)

    def hide_from_lists(self, on=True):
        """listBySession omits the executions that are created, until this is turned off."""
        self._control("hideFromLists", isOn=on)

    def hold_executions(self, on=True):
        """New executions stay pending and their streams silent, until this is turned off."""
        self._control("holdExecutions", isOn=on)

    def pretend_generation(self, generation):
        """"B" speaks only gRPC-Web. "D" has runs in place of executions. "C" is the usual one."""
        self._control("pretendGeneration", generation=generation)

    def drop_streams(self, method):
        """Closes the open streams' connections with no end frame. Returns how many there were."""
        return self._control("stopStreams", method=method, isClean=False)

    def drop_event_streams(self):
        return self.drop_streams("subscribeEvents")

    def end_streams(self, method):
        """Ends the open streams cleanly, whatever the phase. Returns how many there were."""
        return self._control("stopStreams", method=method, isClean=True)

    # Workflows

    def create_workflow(self, name, phase="in_progress"):
        """Returns the id of an execution with an empty log, to which only emit() adds."""
        return self._control("createWorkflow", name=name, phase=_phase(phase))

    def emit(self, workflow, events):
        """Appends events such as {"taskName": "a", "taskStarted": {}}, and returns them whole.

        The tasks, the pending approvals and, for execution_* events, the phase follow suit.
        """
        return self._control("emit", id=workflow, events=events)

    def set_phase(self, workflow, phase):
        """Takes "paused" or "EXECUTION_PAUSED", and logs no event."""
        self._control("setPhase", id=workflow, phase=_phase(phase))

    def workflow(self, workflow):
        return self.call("workflowexecution.get", value=workflow)

    def play_workflow(self, name, fails=False, answer_after=None):
        """Starts one that runs for about four seconds, and returns its id.

        Its task "sign_off" then waits for an answer, or for answer_after seconds. One that fails
        does so before that, and gets further after Recover.
        """
        return self._control("playWorkflow", name=name, fails=fails,
                             answerAfterMs=None if answer_after is None else answer_after * 1000)

    def seed_workflow(self, n_events, n_tasks, finished=True, name="Seeded workflow"):
        return self._control("seedWorkflow", name=name, nEvents=n_events, nTasks=n_tasks,
                             isFinished=finished)

    def _control(self, command, **body):
        try:
            return self.request("POST", f"/test/{command}", body)
        except HTTPError as error:
            with error:
                error.msg = json.load(error)["message"]
            raise

    def _unfinished(self, session):
        return [execution for execution in self.executions(session)
                if execution["status"]["phase"] not in TERMINAL]

    def _stored_texts(self, session):
        for execution in self.executions(session):
            yield "user", execution["spec"]["message"]
            for message in execution["status"]["messages"]:
                if message["type"] == "MESSAGE_AI":
                    yield "assistant", message["content"]
