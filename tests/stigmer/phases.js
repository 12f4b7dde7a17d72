// SPDX-License-Identifier: GPL-3.0-or-later

// The life cycle of agent and workflow executions.

import { failure } from "./errors.js";
import { now } from "./resource.js";

/** @import { Json } from "./schema.js" */

export const PENDING = "EXECUTION_PENDING";
export const IN_PROGRESS = "EXECUTION_IN_PROGRESS";
export const WAITING = "EXECUTION_WAITING_FOR_APPROVAL";
export const PAUSED = "EXECUTION_PAUSED";
export const COMPLETED = "EXECUTION_COMPLETED";
export const FAILED = "EXECUTION_FAILED";
export const CANCELLED = "EXECUTION_CANCELLED";
export const TERMINATED = "EXECUTION_TERMINATED";

/** Stigmer forgets TERMINATED when it decides whether to close a stream. @param {string} phase */
export const closesStreams = (phase) => [COMPLETED, FAILED, CANCELLED].includes(phase);

/** @param {string} phase */
export const isTerminal = (phase) => closesStreams(phase) || phase === TERMINATED;

/**
 * Whether a command has anything to do. Throws if the phase forbids it.
 * @param {Json} execution @param {string[]} from @param {string} to
 */
export function mustMove({ status: { phase } }, from, to) {
  if (phase !== to && !from.includes(phase)) {
    throw failure("failed_precondition", `cannot go from phase ${phase} to ${to}`);
  }
  return phase !== to;
}

/** @param {Json} execution @param {string} phase */
export function setPhase({ status }, phase, time = now()) {
  status.phase = phase;
  status.audit.statusAudit.updatedAt = time;
  if (phase === IN_PROGRESS) status.startedAt ??= time;
  if (isTerminal(phase)) {
    status.completedAt = time;
    status.pendingApprovals = [];
  } else {
    delete status.completedAt;
    delete status.error;
  }
}

/**
 * The first snapshot never closes the stream, whatever its phase.
 * @param {AsyncIterable<Json>} snapshots
 */
export async function* untilClosed(snapshots) {
  let isFirst = true;
  for await (const snapshot of snapshots) {
    yield snapshot;
    if (!isFirst && closesStreams(snapshot.status.phase)) return;
    isFirst = false;
  }
}
