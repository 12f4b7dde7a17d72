// SPDX-License-Identifier: GPL-3.0-or-later

// What tests can do beyond Stigmer's API: each command is a POST to /test/<name>.

import { failure } from "./errors.js";
import { completeEvent } from "./events.js";
import { play } from "./player.js";
import { normalize } from "./schema.js";
import { seedSession, seedWorkflow } from "./seeds.js";

/** @import { Faults } from "./faults.js" */
/** @import { Services } from "./rpc.js" */
/** @import { Json } from "./schema.js" */
/** @import { Store } from "./store.js" */

/**
 * @param {Services} services @param {Faults} faults @param {Store} store
 * @returns {Record<string, (body: Json) => unknown>}
 */
export function makeCommands(services, faults, store) {
  const { agentexecution: agents, workflowexecution: workflows } = services;

  /** @param {string} phase */
  const checkPhase = (phase) => (
    normalize("workflowexecution.v1.WorkflowExecutionStatus", { phase }).phase);

  return {
    calls: ({ method }) => faults.of(method).calls,
    countStreams: ({ method }) => faults.of(method).streams.size,

    failNext({ method, code, afterStoring }) {
      faults.of(method).failures.push({ error: failure(code, "a planned failure"), afterStoring });
    },
    setUnimplemented({ method, isOn }) {
      faults.of(method).isUnimplemented = isOn;
    },
    stopStreams({ method, isClean }) {
      const streams = [...faults.of(method).streams];
      for (const stream of streams) stream[isClean ? "end" : "cut"]();
      return streams.length;
    },
    pretendGeneration({ generation }) {
      if (!["B", "C", "D"].includes(generation)) throw new Error(`no generation ${generation}`);
      faults.generation = generation;
    },
    hideFromLists: ({ isOn }) => agents.hideFromLists(isOn),
    holdExecutions: ({ isOn }) => agents.hold(isOn),

    // A test's own questions come this way, so that they meet no fault and are not logged.
    call({ method, request }) {
      faults.of(method);
      const [resource, name] = method.split(".");
      return services[resource][name](request);
    },
    executions: ({ session }) => store.list("AgentExecution", session).reverse(),
    seedSession: ({ session, turns }) => seedSession(store, session, turns),

    createWorkflow({ name, phase }) {
      checkPhase(phase);
      return workflows.setPhase(workflows.add(name, "wf_test"), phase).metadata.id;
    },
    emit: ({ id, events }) => workflows.append(id, events.map((/** @type {Json} */ event) => (
      normalize("workflowexecution.v1.WorkflowExecutionEvent", completeEvent(event))))),
    setPhase: ({ id, phase }) => workflows.setPhase(id, checkPhase(phase)),
    playWorkflow: (options) => play(services, options),
    seedWorkflow: (options) => seedWorkflow(workflows, options),
  };
}
