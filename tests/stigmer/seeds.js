// SPDX-License-Identifier: GPL-3.0-or-later

// Long histories, made without running anything.

import { COMPLETED } from "./phases.js";
import { makeResource } from "./resource.js";

/** @import { Json } from "./schema.js" */
/** @import { Store } from "./store.js" */
/** @import { Workflows } from "./workflows.js" */

const TASK_INTERVAL_MS = 500;

/** @param {number} time */
const format = (time) => new Date(time).toISOString();

/** @param {Store} store @param {string} sessionId @param {[string, string][]} turns */
export function seedSession(store, sessionId, turns) {
  const start = Date.now() - turns.length;
  store.atomically(() => turns.forEach(([message, content], index) => {
    const time = format(start + index);
    const execution = makeResource("AgentExecution", "aex",
      { metadata: { name: `turn-${index}` }, spec: { sessionId, message } }, time);
    Object.assign(execution.status, { phase: COMPLETED, startedAt: time, completedAt: time,
      messages: [{ type: "MESSAGE_AI", content, timestamp: time }] });
    store.put(execution);
  }));
}

/**
 * Overlapping tasks, with exactly nEvents events. An unfinished one lacks only its last event.
 * @param {Workflows} workflows @param {Json} options
 */
export function seedWorkflow(workflows, { name, nEvents, nTasks, isFinished }) {
  const nSpare = nEvents - 2 * nTasks - (isFinished ? 2 : 1);
  if (nTasks < 1 || nSpare < 0) throw new Error("too few events for that many tasks");

  const durationMs = (nTasks + 10) * TASK_INTERVAL_MS;
  const start = Date.now() - durationMs;
  /** @type {[number, Json][]} */
  const timed = [[0, { executionStarted: { totalTasks: nTasks } }]];
  for (let index = 0; index < nTasks; index++) {
    const share = Math.floor(nSpare / nTasks) + (index < nSpare % nTasks ? 1 : 0);
    const length = 1000 + index * 37 % 3000;
    const events = makeTask(share, length, index % 10 === 3);
    events.forEach((event, step) => timed.push([
      index * TASK_INTERVAL_MS + Math.round(length * step / (events.length - 1)),
      { taskName: `task_${index + 1}`, ...event }]));
  }
  if (isFinished) {
    timed.push([durationMs, { executionCompleted:
      { durationMs, totalCostMicros: 1500 * nTasks, totalTokens: 200 * nTasks } }]);
  }

  const id = workflows.add(name, "wf_seeded", format(start));
  workflows.append(id, timed.sort(([a], [b]) => a - b)
    .map(([offset, event]) => ({ ...event, occurredAt: format(start + offset) })));
  return id;
}

/** @param {number} nBetween @param {number} durationMs @param {boolean} isRetried */
function makeTask(nBetween, durationMs, isRetried) {
  const taskKind = "agent_call";
  /** @type {Json[]} */
  const between = Array.from({ length: nBetween }, (_, step) => (
    { agentCallProgress: { currentToolName: "read_file", messagesCount: step + 1 } }));
  if (isRetried && nBetween >= 3) {
    const delayMs = Math.round(durationMs / (nBetween + 1));
    between.splice(Math.floor((nBetween - 3) / 2), 3,
      { taskFailed: { taskKind, error: "Timed out", attemptNumber: 1, willRetry: true } },
      { taskRetrying: { failedAttempt: 1, nextAttempt: 2, delayMs } },
      { taskStarted: { taskKind, attemptNumber: 2 } });
  }
  return [{ taskStarted: { taskKind, attemptNumber: 1 } }, ...between,
    { taskCompleted: { taskKind, durationMs, costMicros: 1500, tokensUsed: 200 } }];
}
