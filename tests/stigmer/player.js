// SPDX-License-Identifier: GPL-3.0-or-later

// A workflow that runs by itself, with one of everything that a timeline has to show.

import { setTimeout as sleep } from "node:timers/promises";

import { describe } from "./errors.js";
import { PAUSED, TERMINATED, isTerminal } from "./phases.js";
import { API_VERSION } from "./resource.js";

/** @import { Services } from "./rpc.js" */
/** @import { Json } from "./schema.js" */

const WORKFLOW = "wf_release";
const BUDGET_MICROS = 500_000;
const BACKOFF_MS = 600;
const POLL_MS = 50;
const PROMPT = "Write the release notes. [[think The source says what this is.]]"
  + "[[read timer.py]][[pace 60]][[say The tea timer is ready for its next release.]]";

/** Takes over after a Recover, and ends what a restart cut short. @param {Services} services */
export function attachPlayer(services) {
  const workflows = services.workflowexecution;
  for (const { metadata, spec, status } of workflows.list({}).entries) {
    if (spec.workflowId === WORKFLOW && !isTerminal(status.phase)) {
      workflows.setPhase(metadata.id, TERMINATED);
    }
  }
  workflows.on("recover", ({ metadata, spec, status }) => {
    if (spec.workflowId !== WORKFLOW) return;
    void new Player(services, metadata.id, { earlierTasks: status.tasks }).run();
  });
}

/** @param {Services} services @param {Json} options name, fails and answerAfterMs */
export function play(services, options) {
  const id = services.workflowexecution.add(options.name, WORKFLOW);
  void new Player(services, id, options).run();
  return id;
}

class Player {
  #services;
  #workflows;
  #id;
  #options;
  #start = Date.now();
  #cost = 0;
  #tokens = 0;

  /** @param {Services} services @param {string} id @param {Json} options */
  constructor(services, id, options) {
    this.#services = services;
    this.#workflows = services.workflowexecution;
    this.#id = id;
    this.#options = options;
  }

  async run() {
    try {
      this.#log({ executionStarted: { totalTasks: 8, workflowId: WORKFLOW } });
      await this.#task("fetch_changes", "http_call", () => sleep(300));
      await Promise.all([
        this.#task("run_tests", "activity_call", () => sleep(900)),
        this.#task("classify_changes", "llm_call",
          () => sleep(500, { costMicros: 12_500, tokensUsed: 1800 })),
      ]);
      await this.#task("upload_build", "http_call", () => this.#upload("upload_build"));
      await this.#task("write_notes", "agent_call", () => this.#callAgent("write_notes"));
      await this.#task("sign_off", "human_input", () => this.#ask("sign_off"));
      this.#log({ taskName: "roll_back",
        taskSkipped: { taskKind: "http_call", reason: "condition evaluated to false" } });
      await this.#task("announce", "http_call", () => sleep(200));
      await this.#whilePaused();
      this.#log({ executionCompleted: { durationMs: Date.now() - this.#start,
        totalCostMicros: this.#cost, totalTokens: this.#tokens } });
    } catch (error) {
      if (isTerminal(this.#status.phase)) return;
      const failed = this.#status.tasks.find((/** @type {Json} */ task) => task.error);
      this.#log({ executionFailed: { error: describe(error), failedTaskName: failed?.taskName,
        durationMs: Date.now() - this.#start } });
    }
  }

  get #status() {
    return this.#workflows.get({ value: this.#id }).status;
  }

  /** Every step logs something, so this is where a cancelled run stops. @param {Json} event */
  #log(event) {
    if (isTerminal(this.#status.phase)) throw new Error("The execution has ended");
    return this.#workflows.append(this.#id, [event])[0];
  }

  async #whilePaused() {
    while (this.#status.phase === PAUSED) await sleep(POLL_MS);
  }

  /** @param {string} taskName @param {string} taskKind @param {() => Promise<Json | void>} work */
  async #task(taskName, taskKind, work) {
    await this.#whilePaused();
    if (this.#options.earlierTasks?.some((/** @type {Json} */ task) => (
      task.taskName === taskName && task.status === "WORKFLOW_TASK_COMPLETED"))) {
      this.#log({ taskName, taskSkipped: { taskKind, reason: "completed in prior run" } });
      return;
    }

    const start = Date.now();
    this.#log({ taskName, taskStarted: { taskKind, attemptNumber: 1 } });
    const result = await work() ?? {};
    this.#log({ taskName, taskCompleted: { taskKind, durationMs: Date.now() - start, ...result } });
    if (result.costMicros) {
      this.#cost += result.costMicros;
      this.#tokens += result.tokensUsed;
      this.#log({ budgetCheckpoint: { costConsumedMicros: this.#cost, tokensConsumed: this.#tokens,
        costRemainingMicros: BUDGET_MICROS - this.#cost, tokensRemaining: -1 } });
    }
  }

  /** @param {string} taskName */
  async #upload(taskName) {
    const attempt = { taskKind: "http_call", error: "503 Service Unavailable", maxAttempts: 2,
      durationMs: 300 };
    await sleep(attempt.durationMs);
    this.#log({ taskName, taskFailed: { ...attempt, attemptNumber: 1, willRetry: true } });
    this.#log({ taskName,
      taskRetrying: { failedAttempt: 1, nextAttempt: 2, delayMs: BACKOFF_MS } });
    await sleep(BACKOFF_MS);
    this.#log({ taskName, taskStarted: { taskKind: attempt.taskKind, attemptNumber: 2 } });
    await sleep(attempt.durationMs);
    if (this.#options.fails) {
      this.#log({ taskName, taskFailed: { ...attempt, attemptNumber: 2 } });
      throw new Error(attempt.error);
    }
    return { durationMs: attempt.durationMs };
  }

  /** The child is a real execution, in a session of its own. @param {string} taskName */
  async #callAgent(taskName) {
    const { session: sessions, agentexecution: agents } = this.#services;
    const start = Date.now();
    const common = { apiVersion: API_VERSION, metadata: { name: `${this.#id}-${start}` } };
    const session = sessions.create(
      { ...common, kind: "Session", spec: { subject: "Release notes" } });
    const childExecutionId = agents.create({ ...common, kind: "AgentExecution",
      spec: { sessionId: session.metadata.id, message: PROMPT } }).metadata.id;
    this.#log({ taskName, agentCallStarted:
      { childExecutionId, agentSlug: "writer", messageSummary: "Write the release notes." } });

    for (;;) {
      await sleep(300);
      const { phase, error, messages, streamingUsage: usage } =
        agents.get({ value: childExecutionId }).status;
      const progress = { childExecutionId, agentPhase: phase,
        tokensConsumed: usage?.totalTokens ?? 0 };
      if (isTerminal(phase)) {
        const costMicros = Math.round((usage?.estimatedCostUsd ?? 0) * 1e6);
        this.#log({ taskName,
          agentCallCompleted: { ...progress, costMicros, error, durationMs: Date.now() - start } });
        return { costMicros, tokensUsed: progress.tokensConsumed };
      }
      this.#log({ taskName, agentCallProgress: { ...progress, messagesCount: messages.length } });
    }
  }

  /** @param {string} taskName */
  async #ask(taskName) {
    const patience = this.#options.answerAfterMs ?? Infinity;
    const asked = this.#log({ taskName, approvalRequested: { prompt: "Publish this release?",
      outcomes: [{ name: "approve", label: "Publish" }, { name: "deny", label: "Hold Back" }] } });
    while (this.#workflows.openRequests(this.#id).length > 0 && !isTerminal(this.#status.phase)) {
      if (Date.now() - Date.parse(asked.occurredAt) >= patience) {
        this.#workflows.resolve(this.#id, asked, { outcome: "approve", autoResolved: true });
      }
      await sleep(POLL_MS);
    }
  }
}
