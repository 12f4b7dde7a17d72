// SPDX-License-Identifier: GPL-3.0-or-later

// What follows from the messages of an agent execution.

import { isTerminal, setPhase } from "./phases.js";

/** @import { Json } from "./schema.js" */

const UNSETTLED = ["TOOL_CALL_PENDING", "TOOL_CALL_WAITING_APPROVAL", "TOOL_CALL_RUNNING"];

/** The main agent and its sub-agents. @param {Json} execution @returns {Json[]} */
const agentsOf = ({ status }) => [status, ...status.subAgentExecutions ?? []];

/** @param {Json} agent @returns {Json[]} */
const callsOf = ({ messages }) => messages.flatMap((/** @type {Json} */ m) => m.toolCalls ?? []);

/** @param {Json} execution */
export const allCalls = (execution) => agentsOf(execution).flatMap(callsOf);

/** @param {Json} execution */
export function pendingApprovals(execution) {
  return agentsOf(execution).flatMap((agent) => callsOf(agent)
    .filter((call) => call.status === "TOOL_CALL_WAITING_APPROVAL" && !call.approvalAction)
    .map((call) => ({
      toolCallId: call.id, toolName: call.name, toolKind: call.toolKind,
      message: call.approvalMessage, argsPreview: call.argsPreview,
      requestedAt: call.approvalRequestedAt, fromSubAgent: agent !== execution.status,
      subAgentName: agent.name, subAgentSubject: agent.subject,
    })));
}

/**
 * Changes the phase. A terminal one leaves nothing streaming, running or waiting.
 * @param {Json} execution @param {string} phase @param {string} [error]
 */
export function enterPhase(execution, phase, error) {
  setPhase(execution, phase);
  if (!isTerminal(phase)) return execution;

  const { completedAt } = execution.status;
  execution.status.error = error;
  for (const agent of agentsOf(execution)) {
    for (const message of agent.messages) message.isStreaming = false;
    if (agent.status === "SUB_AGENT_IN_PROGRESS") {
      Object.assign(agent, { status: "SUB_AGENT_CANCELLED", completedAt });
    }
  }
  for (const call of allCalls(execution).filter(({ status }) => UNSETTLED.includes(status))) {
    Object.assign(call, { status: "TOOL_CALL_INTERRUPTED", isStreaming: false, completedAt });
  }
  return execution;
}
