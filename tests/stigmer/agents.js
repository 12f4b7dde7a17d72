// SPDX-License-Identifier: GPL-3.0-or-later

// The agent execution services.

import { failure, requireFields } from "./errors.js";
import {
  CANCELLED, FAILED, IN_PROGRESS, PAUSED, PENDING, TERMINATED, isTerminal, mustMove, untilClosed,
} from "./phases.js";
import { checkEnvelope, makeResource, now } from "./resource.js";
import { allCalls, enterPhase } from "./transcript.js";
import { Turn } from "./turn.js";

/** @import { Json } from "./schema.js" */
/** @import { Store } from "./store.js" */

const KIND = "AgentExecution";

export class Agents {
  #store;
  #modelUrl;
  /** The unfinished executions, oldest first. @type {Map<string, Turn>} */
  #turns = new Map();
  /** @type {Set<string> | null} */
  #hidden = null;
  /** @type {Set<string> | null} */
  #held = null;

  /** @param {Store} store @param {string} modelUrl */
  constructor(store, modelUrl) {
    this.#store = store;
    this.#modelUrl = modelUrl;
    // The stand-in's choice. Stigmer runs turns in Temporal, where they may outlive its server.
    for (const execution of store.list(KIND)) {
      if (!isTerminal(execution.status.phase)) {
        store.put(enterPhase(execution, TERMINATED, "The server was restarted"));
      }
    }
  }

  /** @param {Json} request */
  get({ value }) {
    return this.#store.get(KIND, value);
  }

  /** Only the unfinished ones, which is all that a client polls for. @param {Json} request */
  list({ phase }) {
    const entries = [...this.#turns.keys()].filter((id) => !this.#hidden?.has(id))
      .map((value) => this.get({ value })).filter(({ status }) => status.phase === phase);
    return { entries: entries.reverse(), totalPages: 1 };
  }

  /** Newest first, and unpaged whatever the request says. @param {Json} request */
  listBySession(request) {
    requireFields(request, "sessionId");
    const entries = this.#store.list(KIND, request.sessionId)
      .filter(({ metadata }) => !this.#hidden?.has(metadata.id));
    return { entries, totalPages: 1 };
  }

  /** @param {Json} request @param {AbortSignal} signal */
  async *subscribe({ value }, signal) {
    for await (const snapshot of untilClosed(this.#store.watch(KIND, value, signal))) {
      if (snapshot.status.phase !== PENDING || !this.#held?.has(value)) yield snapshot;
    }
  }

  /** Nothing detects a repeat: the same request makes another execution. @param {Json} request */
  create(request) {
    checkEnvelope(KIND, request);
    requireFields(request.spec, "sessionId", "message");
    this.#store.get("Session", request.spec.sessionId);

    const execution = makeResource(KIND, "aex", request);
    Object.assign(execution.status, { phase: PENDING, messages: [] });
    this.#hidden?.add(execution.metadata.id);
    this.#held?.add(execution.metadata.id);
    return this.#enqueue(execution);
  }

  /** @param {Json} request */
  submitApproval(request) {
    requireFields(request, "agentExecutionId", "toolCallId", "action");
    const { agentExecutionId: value, toolCallId, action } = request;
    const { phase } = this.get({ value }).status;
    const turn = this.#turns.get(value);
    // So a client that lost the answer to a decision that worked can get this for its repeat.
    if (!turn) throw failure("failed_precondition", `the execution is in phase ${phase}`);

    const call = allCalls(turn.execution).find(({ id }) => id === toolCallId);
    if (!call?.requiresApproval) {
      throw failure("invalid_argument", `no approval for tool call ${toolCallId}`);
    }
    if (!call.approvalAction) {
      Object.assign(call, { approvalAction: action, approvalDecidedAt: now() });
      turn.save();
    } else if (call.approvalAction !== action) {
      throw failure("failed_precondition", `already decided: ${call.approvalAction}`);
    }
    return this.get({ value });
  }

  /** Refused while the agent waits for approval or is paused. @param {Json} request */
  cancel({ id }) {
    return this.#move(id, [PENDING, IN_PROGRESS], CANCELLED);
  }

  /** @param {Json} request */
  terminate({ id, reason }) {
    return this.#move(id, [PENDING, IN_PROGRESS], TERMINATED, reason ?? "Terminated by the user");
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
  recover({ id }) {
    const execution = this.get({ value: id });
    if (!mustMove(execution, [FAILED], IN_PROGRESS)) return execution;
    return this.#enqueue(enterPhase(execution, IN_PROGRESS));
  }

  /** @param {string} session */
  terminateSession(session) {
    for (const turn of this.#turns.values()) {
      if (turn.execution.spec.sessionId === session) {
        turn.enter(TERMINATED, "The session was deleted");
      }
    }
  }

  /** @param {boolean} isOn */
  hideFromLists(isOn) {
    this.#hidden = isOn ? this.#hidden ?? new Set() : null;
  }

  /** @param {boolean} isOn */
  hold(isOn) {
    this.#held = isOn ? this.#held ?? new Set() : null;
    this.#dispatch();
  }

  /** @param {string} id @param {string[]} from @param {string} to @param {string} [error] */
  #move(id, from, to, error) {
    if (mustMove(this.get({ value: id }), from, to)) this.#turns.get(id)?.enter(to, error);
    return this.get({ value: id });
  }

  /** @param {Json} execution */
  #enqueue(execution) {
    const { id } = this.#store.put(execution).metadata;
    const turn = new Turn(this.#store, this.#modelUrl, structuredClone(execution));
    this.#turns.set(id, turn);
    turn.signal.addEventListener("abort", () => {
      this.#turns.delete(id);
      setImmediate(() => this.#dispatch());
    });
    setImmediate(() => this.#dispatch());
    return execution;
  }

  /** The stand-in's choice: a session runs one execution at a time, and the others wait. */
  #dispatch() {
    const busy = new Set();
    for (const [id, turn] of this.#turns) {
      const { sessionId } = turn.execution.spec;
      if (!turn.hasBegun && !busy.has(sessionId) && !this.#held?.has(id)) void turn.run();
      busy.add(sessionId);
    }
  }
}
