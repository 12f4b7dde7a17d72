// SPDX-License-Identifier: GPL-3.0-or-later

// What a workflow's events do to its status. Stigmer's runner writes both in one update.

import { randomUUID } from "node:crypto";

import {
  CANCELLED, COMPLETED, FAILED, IN_PROGRESS, PAUSED, TERMINATED, setPhase,
} from "./phases.js";
import { now } from "./resource.js";

/** @import { Json } from "./schema.js" */

const ENVELOPE = ["eventId", "eventType", "sequenceNumber", "occurredAt", "taskName"];

/** @type {Record<string, string>} */
const PHASES = {
  execution_started: IN_PROGRESS, execution_resumed: IN_PROGRESS, execution_paused: PAUSED,
  execution_completed: COMPLETED, execution_failed: FAILED, execution_cancelled: CANCELLED,
  execution_terminated: TERMINATED,
};

/** @type {Record<string, string>} */
const TASK_TYPES = {
  agent_call: "AGENT_INVOCATION", human_input: "APPROVAL", http_call: "API_CALL",
  grpc_call: "API_CALL", switch_case: "CONDITIONAL", fork: "PARALLEL", transform: "TRANSFORM",
};

/** @param {Json} event */
const payloadName = (event) => Object.keys(event).find((key) => !ENVELOPE.includes(key));

/** Fills in what an event leaves out, but for its number. @param {Json} event @returns {Json} */
export function completeEvent(event) {
  const eventType = event.eventType
    ?? payloadName(event)?.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);
  if (!eventType) throw new Error("an event needs a type or a payload");
  const name = String(eventType).replace(/_(.)/g, (_, letter) => letter.toUpperCase());
  return { eventId: randomUUID(), eventType, occurredAt: now(), [name]: {}, ...event };
}

/** @param {Json} execution @param {Json[]} events */
export function applyEvents(execution, events) {
  const { status } = execution;
  /** @type {Map<string, Json>} */
  const tasks = new Map(status.tasks.map((/** @type {Json} */ task) => [task.taskName, task]));

  for (const event of events) {
    const { eventType, taskName, occurredAt } = event;
    const payload = event[payloadName(event) ?? ""];
    if (PHASES[eventType]) {
      setPhase(execution, PHASES[eventType], occurredAt);
      Object.assign(status, { error: payload.error, output: payload.outputSummary });
    } else if (taskName) {
      const task = tasks.get(taskName) ?? { taskId: `task-${tasks.size + 1}`, taskName,
        taskType: `WORKFLOW_TASK_${TASK_TYPES[payload.taskKind] ?? "CUSTOM"}`,
        status: "WORKFLOW_TASK_PENDING" };
      tasks.set(taskName, Object.assign(task, changeTask(task, event, payload)));
    }
  }
  status.tasks = [...tasks.values()];
}

/** @param {Json} task @param {Json} event @param {Json} payload */
function changeTask(task, { eventType, occurredAt }, payload) {
  switch (eventType) {
    case "task_started":
      return { status: "WORKFLOW_TASK_IN_PROGRESS", startedAt: task.startedAt ?? occurredAt,
        completedAt: undefined, error: undefined, input: payload.inputSummary };
    case "task_completed":
      return { status: "WORKFLOW_TASK_COMPLETED", completedAt: occurredAt,
        output: payload.outputSummary };
    case "task_failed":
      return payload.willRetry ? {}
        : { status: "WORKFLOW_TASK_FAILED", completedAt: occurredAt, error: payload.error };
    case "task_skipped":
      return { status: "WORKFLOW_TASK_SKIPPED", completedAt: occurredAt };
    case "approval_requested":
      return payload.toolCallId ? { status: "WORKFLOW_TASK_WAITING_APPROVAL" }
        : { status: "WORKFLOW_TASK_IN_PROGRESS", taskType: "WORKFLOW_TASK_APPROVAL" };
    case "approval_resolved":
      return { status: "WORKFLOW_TASK_IN_PROGRESS" };
    default:
      return {};
  }
}

/** The requests for approval that nothing has answered. @param {Json[]} log */
export function openRequests(log) {
  /** @type {Map<string, Json>} */
  const requests = new Map();
  for (const event of log) {
    if (event.approvalRequested) requests.set(event.taskName, event);
    if (event.approvalResolved || event.taskCompleted || event.taskFailed) {
      requests.delete(event.taskName);
    }
  }
  return [...requests.values()];
}

/** Only child agents' tools are listed: human input shows in the log alone. @param {Json[]} log */
export function pendingApprovals(log) {
  return openRequests(log).filter((event) => event.approvalRequested.toolCallId)
    .map(({ occurredAt, approvalRequested: { toolCallId, prompt, childExecutionId } }) => ({
      approval: { toolCallId, message: prompt, requestedAt: occurredAt },
      childAgentExecutionId: childExecutionId,
    }));
}
