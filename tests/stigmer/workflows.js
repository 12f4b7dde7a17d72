// SPDX-License-Identifier: GPL-3.0-or-later

// The workflow execution services.

import { EventEmitter } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";

import { describe, failure, requireFields } from "./errors.js";
import { applyEvents, completeEvent, openRequests, pendingApprovals } from "./events.js";
import {
  CANCELLED, FAILED, IN_PROGRESS, PAUSED, PENDING, TERMINATED,
  closesStreams, isTerminal, mustMove, setPhase, untilClosed,
} from "./phases.js";
import { makeResource, now } from "./resource.js";

/** @import { Agents } from "./agents.js" */
/** @import { Json } from "./schema.js" */
/** @import { Store } from "./store.js" */

const KIND = "WorkflowExecution";
const POLL_MS = 500;
const DEFAULT_PAGE = 100;
const LARGEST_PAGE = 500;

/** Emits "recover" with the execution as it was when it failed. */
export class Workflows extends EventEmitter {
  #store;
  #agents;

  /** @param {Store} store @param {Agents} agents */
  constructor(store, agents) {
    super();
    this.#store = store;
    this.#agents = agents;
  }

  /** @param {Json} request */
  get({ value }) {
    return this.#store.get(KIND, value);
  }

  /** @param {Json} request */
  list(request) {
    return this.#store.page(KIND, request,
      ({ status }) => !request.phase || status.phase === request.phase);
  }

  /** @param {Json} request @param {AbortSignal} signal */
  subscribe({ executionId }, signal) {
    return untilClosed(this.#store.watch(KIND, executionId, signal));
  }

  /** An unknown execution has an empty log. @param {Json} request */
  getEventLog(request) {
    requireFields(request, "executionId");
    const { executionId, afterSequence = 0, eventTypes, taskName, pageSize } = request;
    const size = pageSize > 0 ? Math.min(pageSize, LARGEST_PAGE) : DEFAULT_PAGE;
    const found = this.#store
      .events(executionId, Number(afterSequence), eventTypes || taskName ? -1 : size + 1)
      .filter((event) => (!eventTypes || eventTypes.includes(event.eventType))
        && (!taskName || event.taskName === taskName));
    const events = found.slice(0, size);
    // The latest of this page, not of the log: an empty page has none.
    return { events, hasMore: found.length > size, latestSequence: events.at(-1)?.sequenceNumber };
  }

  /**
   * Sends nothing, not even headers, until it has an event.
   * @param {Json} request @param {AbortSignal} signal
   */
  async *subscribeEvents({ executionId, afterSequence, eventTypes }, signal) {
    const nextPage = () => {
      const page = this.getEventLog({ executionId, afterSequence, eventTypes });
      afterSequence = page.latestSequence ?? afterSequence;
      return page;
    };

    for (;;) {
      const { events, hasMore } = nextPage();
      yield* events;
      if (closesStreams(this.get({ value: executionId }).status.phase)) {
        // Like Stigmer, it ends cleanly after one more page, however much is left.
        yield* nextPage().events;
        return;
      }
      await sleep(hasMore ? 0 : POLL_MS, undefined, { signal });
    }
  }

  /** @param {Json} request */
  pause({ id }) {
    return this.#move(id, [PENDING, IN_PROGRESS], PAUSED);
  }

  /** @param {Json} request */
  resume({ id }) {
    return this.#move(id, [PAUSED], IN_PROGRESS);
  }

  /** @param {Json} request */
  cancel({ id }) {
    return this.#move(id, [PENDING, IN_PROGRESS, PAUSED], CANCELLED);
  }

  /** @param {Json} request */
  terminate({ id }) {
    return this.#move(id, [PENDING, IN_PROGRESS, PAUSED], TERMINATED);
  }

  /** The log starts afresh, so a cursor into the old one skips events. @param {Json} request */
  recover({ id }) {
    const failed = this.get({ value: id });
    if (!mustMove(failed, [FAILED], IN_PROGRESS)) return failed;

    const execution = structuredClone(failed);
    execution.status.tasks = [];
    setPhase(execution, IN_PROGRESS);
    this.#store.atomically(() => {
      this.#store.clearEvents(id);
      this.#store.put(execution);
    });
    this.emit("recover", failed);
    return execution;
  }

  /** A repeat succeeds, and does nothing. @param {Json} request */
  submitWorkflowTaskApproval(request) {
    requireFields(request, "executionId", "taskName", "outcome");
    const { executionId, taskName, outcome, comment } = request;
    const before = this.#getActive(executionId);
    if (!before.status.tasks.some((/** @type {Json} */ task) => (
      task.taskName === taskName && task.taskType === "WORKFLOW_TASK_APPROVAL"))) {
      throw failure("invalid_argument", `no human_input task ${taskName}`);
    }

    const asked = this.openRequests(executionId).find((event) => event.taskName === taskName);
    if (asked) {
      /** @type {Json[]} */
      const outcomes = asked.approvalRequested.outcomes ?? [{ name: "approve" }, { name: "deny" }];
      if (!outcomes.some(({ name }) => name === outcome)) {
        throw failure("invalid_argument", `no outcome ${outcome}`);
      }
      this.resolve(executionId, asked, { outcome, comment, resolvedBy: "operator" });
    }
    return before;
  }

  /** @param {Json} request */
  submitApproval(request) {
    requireFields(request, "executionId", "toolCallId", "action");
    const { executionId, toolCallId, action, comment } = request;
    const before = this.#getActive(executionId);
    const asked = this.openRequests(executionId)
      .find((event) => event.approvalRequested.toolCallId === toolCallId);
    if (!asked) throw failure("failed_precondition", `no approval for tool call ${toolCallId}`);

    // A test may leave the child out.
    const agentExecutionId = asked.approvalRequested.childExecutionId;
    try {
      if (agentExecutionId) this.#agents.submitApproval({ agentExecutionId, toolCallId, action });
    } catch (error) {
      throw failure("unavailable", `failed to forward the approval: ${describe(error)}`);
    }
    this.resolve(executionId, asked, { action, comment, resolvedBy: "operator" });
    return before;
  }

  // The rest is for whatever plays the runner: a test, or the player.

  /** @param {string} name @param {string} workflowId @returns {string} */
  add(name, workflowId, time = now()) {
    const execution = makeResource(KIND, "wex", { metadata: { name }, spec: { workflowId } }, time);
    Object.assign(execution.status, { phase: PENDING, tasks: [] });
    return this.#store.put(execution).metadata.id;
  }

  /** @param {string} id @param {Json[]} partialEvents */
  append(id, partialEvents) {
    const execution = this.get({ value: id });
    const events = partialEvents.map(completeEvent);
    applyEvents(execution, events);
    this.#store.atomically(() => {
      this.#store.appendEvents(id, events);
      if (!isTerminal(execution.status.phase) && (execution.status.pendingApprovals?.length
        || events.some((event) => event.approvalRequested?.toolCallId))) {
        execution.status.pendingApprovals = pendingApprovals(this.#store.events(id, 0, -1));
      }
      this.#store.put(execution);
    });
    return events;
  }

  /** Logs no event, and so neither do the commands. @param {string} id @param {string} phase */
  setPhase(id, phase) {
    const execution = this.get({ value: id });
    setPhase(execution, phase);
    return this.#store.put(execution);
  }

  /** @param {string} id */
  openRequests(id) {
    return openRequests(this.#store.events(id, 0, -1));
  }

  /** @param {string} id @param {Json} asked the event that asked @param {Json} decision */
  resolve(id, { taskName, occurredAt }, decision) {
    const waitDurationMs = Math.max(0, Date.now() - Date.parse(occurredAt));
    this.append(id, [{ taskName, approvalResolved: { ...decision, waitDurationMs } }]);
  }

  /** @param {string} id */
  #getActive(id) {
    const execution = this.get({ value: id });
    if (isTerminal(execution.status.phase)) {
      throw failure("failed_precondition", `the execution is in phase ${execution.status.phase}`);
    }
    return execution;
  }

  /** @param {string} id @param {string[]} from @param {string} to */
  #move(id, from, to) {
    const execution = this.get({ value: id });
    return mustMove(execution, from, to) ? this.setPhase(id, to) : execution;
  }
}
