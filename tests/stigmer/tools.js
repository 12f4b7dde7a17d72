// SPDX-License-Identifier: GPL-3.0-or-later

// The agent's tools. The model calls each by a name that it knows; clients see Stigmer's name.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdir, readFile, writeFile } from "node:fs/promises";
import path from "node:path";

import { now } from "./resource.js";

/** @import { Json } from "./schema.js" */
/** @import { Turn } from "./turn.js" */

/**
 * @typedef {object} Tool
 * @property {string} alias
 * @property {string} name
 * @property {string} kind
 * @property {(args: Json) => string} [ask] the text of its approval, if it needs one
 * @property {(call: Json, turn: Turn, agent: Json) => Promise<string>} run
 */

/** @type {Tool["run"]} */
async function execute(call, turn) {
  // In a group of its own, so that stopping the turn ends all that the command started.
  const child = spawn("sh", ["-c", call.args.command],
    { detached: true, stdio: ["ignore", "pipe", "pipe"] });
  const kill = () => {
    try {
      if (child.pid) process.kill(-child.pid, "SIGKILL");
    } catch {
      // It has just ended by itself.
    }
  };
  turn.signal.addEventListener("abort", kill);

  call.result = "";
  for (const stream of [child.stdout, child.stderr]) {
    stream.setEncoding("utf8").on("data", (output) => {
      if (turn.signal.aborted) return;
      call.result += output;
      call.isStreaming = true;
      turn.saveSoon();
    });
  }
  const [status] = await once(child, "close");
  turn.signal.removeEventListener("abort", kill);
  if (status !== 0) throw new Error(`${call.result}Exit status ${status}`);
  return call.result;
}

/** @type {Tool["run"]} */
async function write({ args }) {
  await mkdir(path.dirname(args.file_path), { recursive: true });
  await writeFile(args.file_path, args.content);
  return `Wrote ${args.file_path}`;
}

/** @type {Tool["run"]} */
async function edit({ args }) {
  const text = await readFile(args.file_path, "utf8");
  if (!text.includes(args.old_string)) throw new Error("The text to replace is not in the file");
  await writeFile(args.file_path, text.replace(args.old_string, () => args.new_string));
  return `Edited ${args.file_path}`;
}

/** @type {Tool["run"]} */
async function writeTodos({ args }, _turn, agent) {
  /** @type {Json} */
  const todos = {};
  for (const { id, content, status } of args.todos) {
    if (!["pending", "in_progress", "completed", "cancelled"].includes(status)) {
      throw new Error(`No such status: ${status}`);
    }
    todos[id] = { id, content, status: `TODO_${status.toUpperCase()}`,
      createdAt: agent.todos?.[id]?.createdAt ?? now(), updatedAt: now() };
  }
  agent.todos = todos;
  return "Updated the list";
}

/** @type {Tool[]} */
export const TOOLS = [
  { alias: "run_shell_command", name: "execute", kind: "TOOL_KIND_SHELL", run: execute,
    ask: (args) => `Execute command: ${args.command}` },
  { alias: "read_file", name: "read_file", kind: "TOOL_KIND_FILE_READ",
    run: ({ args }) => readFile(args.file_path, "utf8") },
  { alias: "write_file", name: "write_file", kind: "TOOL_KIND_FILE_WRITE", run: write,
    ask: (args) => `Write file: ${args.file_path}` },
  { alias: "edit", name: "edit_file", kind: "TOOL_KIND_FILE_EDIT", run: edit,
    ask: (args) => `Edit file: ${args.file_path}` },
  { alias: "todo_write", name: "write_todos", kind: "TOOL_KIND_TODO", run: writeTodos },
  { alias: "agent", name: "task", kind: "TOOL_KIND_SUBAGENT",
    run: (call, turn) => turn.delegate(call) },
];
