// SPDX-License-Identifier: GPL-3.0-or-later

// Runs one agent execution on the model.

import { EventEmitter, once } from "node:events";

import { describe } from "./errors.js";
import { MODELS, complete, toChat } from "./model.js";
import { COMPLETED, FAILED, IN_PROGRESS, PAUSED, WAITING, isTerminal } from "./phases.js";
import { now } from "./resource.js";
import { TOOLS } from "./tools.js";
import { allCalls, enterPhase, pendingApprovals } from "./transcript.js";

/** @import { Json } from "./schema.js" */
/** @import { Store } from "./store.js" */

const SNAPSHOT_INTERVAL_MS = 40;
const MICROS_PER_INPUT_TOKEN = 3;
const MICROS_PER_OUTPUT_TOKEN = 15;
const APPROVE_ALL = "APPROVAL_ACTION_APPROVE_ALL";

export class Turn {
  #store;
  #modelUrl;
  #stopper = new AbortController();
  #saves = new EventEmitter();
  /** @type {NodeJS.Timeout | undefined} */
  #timer;

  signal = this.#stopper.signal;
  hasBegun = false;

  /** @param {Store} store @param {string} modelUrl @param {Json} execution */
  constructor(store, modelUrl, execution) {
    this.#store = store;
    this.#modelUrl = modelUrl;
    this.execution = execution;
  }

  /** The model goes on from the stored messages, so this also recovers a failed turn. */
  async run() {
    const { metadata, spec, status } = this.execution;
    const all = this.#store.list("AgentExecution", spec.sessionId).reverse();
    const history = all.slice(0, all.findIndex((other) => other.metadata.id === metadata.id))
      .flatMap((earlier) => toChat(earlier.spec.message, earlier.status.messages));

    this.hasBegun = true;
    try {
      await this.#whilePaused();
      this.enter(IN_PROGRESS);
      await this.#converse(status, history, spec.message);
      this.enter(COMPLETED);
    } catch (error) {
      this.enter(FAILED, describe(error));
    }
  }

  /** @param {string} phase @param {string} [error] */
  enter(phase, error) {
    if (this.signal.aborted) return;
    enterPhase(this.execution, phase, error);
    this.save();
    if (isTerminal(phase)) this.#stopper.abort();
  }

  save() {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    if (this.signal.aborted) return;
    this.execution.status.pendingApprovals = pendingApprovals(this.execution);
    this.#store.put(this.execution);
    this.#saves.emit("save");
  }

  /** Snapshots are whole, so one for each delta would be too much. */
  saveSoon() {
    this.#timer ??= setTimeout(() => this.save(), SNAPSHOT_INTERVAL_MS);
  }

  /** Runs a sub-agent, and returns its answer. @param {Json} call */
  async delegate({ id, args }) {
    /** @type {Json} */
    const agent = { id, name: args.subagent_type, subject: args.description, input: args.prompt,
      status: "SUB_AGENT_IN_PROGRESS", startedAt: now(), messages: [] };
    (this.execution.status.subAgentExecutions ??= []).push(agent);
    this.save();
    try {
      await this.#converse(agent, [], args.prompt);
      Object.assign(agent,
        { status: "SUB_AGENT_COMPLETED", output: agent.messages.at(-1)?.content ?? "" });
      return agent.output;
    } catch (error) {
      Object.assign(agent, { status: "SUB_AGENT_FAILED", error: describe(error) });
      throw error;
    } finally {
      agent.completedAt = now();
    }
  }

  get #tools() {
    const mode = this.execution.spec.executionConfig?.interactionMode;
    return TOOLS.filter((tool) => !tool.ask || mode !== "INTERACTION_MODE_PLAN");
  }

  /** @param {() => unknown} condition */
  async #until(condition) {
    this.signal.throwIfAborted();
    while (!condition()) await once(this.#saves, "save", { signal: this.signal });
  }

  #whilePaused() {
    return this.#until(() => this.execution.status.phase !== PAUSED);
  }

  /** @param {Json} agent @param {Json[]} history @param {string} prompt */
  async #converse(agent, history, prompt) {
    const system = { role: "system", content: `Working directory: ${process.cwd()}` };
    for (;;) {
      await this.#whilePaused();
      const calls = await this.#step(agent,
        [system, ...history, ...toChat(prompt, agent.messages)]);
      await this.#whilePaused();
      if (calls.length === 0) return;
      for (const call of calls) await this.#use(call, agent);
    }
  }

  /** Streams one reply, and returns its tool calls. @param {Json} agent @param {Json[]} chat */
  async #step(agent, chat) {
    const model = this.execution.spec.executionConfig?.modelName ?? MODELS[0].id;
    const tools = this.#tools.map(({ alias }) => ({ type: "function", function: { name: alias } }));
    /** @type {Json[]} */
    const calls = [];
    /** @type {Json} */
    let message = {};

    /** @param {string} type */
    const open = (type) => {
      if (message.type !== type) {
        message.isStreaming = false;
        message = { type, content: "", timestamp: now(), isStreaming: true };
        agent.messages.push(message);
      }
      return message;
    };

    const chunks = complete(this.#modelUrl, { model, messages: chat, tools }, this.signal);
    for await (const { choices, usage } of chunks) {
      await this.#whilePaused();
      const delta = choices?.[0]?.delta ?? {};
      if (delta.reasoning_content) open("MESSAGE_THINKING").content += delta.reasoning_content;
      if (delta.content) open("MESSAGE_AI").content += delta.content;
      // The scripted model sends each call in one piece.
      for (const { id, function: { name, arguments: args } } of delta.tool_calls ?? []) {
        const tool = TOOLS.find(({ alias }) => alias === name);
        const call = { id, name: tool?.name ?? name, toolKind: tool?.kind, args: JSON.parse(args),
          argsPreview: args, status: "TOOL_CALL_PENDING", startedAt: now() };
        (open("MESSAGE_AI").toolCalls ??= []).push(call);
        calls.push(call);
      }
      if (usage) this.#count(model, usage);
      this.saveSoon();
    }
    message.isStreaming = false;
    return calls;
  }

  /** @param {string} model @param {Json} usage */
  #count(model, usage) {
    const { status } = this.execution;
    const before = status.streamingUsage ?? { inputTokens: 0, outputTokens: 0, turnCount: 0 };
    const inputTokens = before.inputTokens + usage.prompt_tokens;
    const outputTokens = before.outputTokens + usage.completion_tokens;
    const micros = inputTokens * MICROS_PER_INPUT_TOKEN + outputTokens * MICROS_PER_OUTPUT_TOKEN;
    status.streamingUsage = { inputTokens, outputTokens, totalTokens: inputTokens + outputTokens,
      turnCount: before.turnCount + 1, estimatedCostUsd: micros / 1e6, model, observedAt: now() };
  }

  /** @param {Json} call @param {Json} agent */
  async #use(call, agent) {
    const tool = this.#tools.find(({ name }) => name === call.name);
    try {
      if (!tool) throw new Error(`No such tool: ${call.name}`);
      if (tool.ask && !await this.#isAllowed(call, tool.ask(call.args))) {
        // A rejection refuses this call only, and the turn goes on.
        call.status = "TOOL_CALL_SKIPPED";
        call.result = `The user did not allow ${call.name}.`;
      } else {
        this.signal.throwIfAborted();
        call.status = "TOOL_CALL_RUNNING";
        this.save();
        call.result = await tool.run(call, this, agent);
        call.status = "TOOL_CALL_COMPLETED";
      }
    } catch (error) {
      Object.assign(call, { status: "TOOL_CALL_FAILED", error: describe(error) });
    }
    Object.assign(call, { isStreaming: false, completedAt: now() });
    this.save();
  }

  /** @param {Json} call @param {string} approvalMessage */
  async #isAllowed(call, approvalMessage) {
    if (this.execution.spec.autoApproveAll || allCalls(this.execution).some(
      (other) => other.approvalAction === APPROVE_ALL && other.toolKind === call.toolKind)) {
      return true;
    }
    Object.assign(call, { status: "TOOL_CALL_WAITING_APPROVAL", requiresApproval: true,
      approvalMessage, approvalRequestedAt: now() });
    this.enter(WAITING);
    await this.#until(() => call.approvalAction);
    this.enter(IN_PROGRESS);
    return ["APPROVAL_ACTION_APPROVE", APPROVE_ALL].includes(call.approvalAction);
  }
}
