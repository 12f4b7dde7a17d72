// SPDX-License-Identifier: GPL-3.0-or-later

// A client for an OpenAI-compatible model.

import { once } from "node:events";
import http from "node:http";
import { text } from "node:stream/consumers";

/** @import { Json } from "./schema.js" */

export const MODELS = [
  { id: "scripted", displayName: "Scripted Model", costTier: "standard" },
  { id: "scripted-large", displayName: "Larger Model", costTier: "premium" },
].map((model) => ({ ...model, provider: "openai", harness: "native", featured: true }));

/**
 * Yields the chunks of one reply. It avoids fetch(), which gives up on a long silence.
 * @param {string} url @param {Json} body @param {AbortSignal} signal
 * @returns {AsyncGenerator<Json>}
 */
export async function* complete(url, body, signal) {
  const request = http.request(`${url}/v1/chat/completions`,
    { method: "POST", headers: { "Content-Type": "application/json" }, agent: false, signal });
  request.end(JSON.stringify({ ...body, stream: true }));
  const [response] = await once(request, "response");
  // From here on, a failure also ends the response, where it is reported.
  request.on("error", () => {});
  if (response.statusCode !== 200) {
    throw new Error(`The model answered ${response.statusCode}: ${await text(response)}`);
  }

  let rest = "";
  for await (const piece of response.setEncoding("utf8")) {
    const lines = (rest + piece).split("\n");
    rest = lines.pop() ?? "";
    for (const line of lines) {
      if (line === "data: [DONE]") return;
      if (line.startsWith("data: ")) yield JSON.parse(line.slice("data: ".length));
    }
  }
  throw new Error("The model’s reply was cut short");
}

/**
 * A prompt and the stored messages that answer it, as the model takes them.
 * @param {string} prompt @param {Json[]} messages
 */
export function toChat(prompt, messages) {
  /** @type {Json[]} */
  const chat = [{ role: "user", content: prompt }];
  for (const { type, content, toolCalls = [] } of messages) {
    if (type !== "MESSAGE_AI") continue;
    /** @type {Json[]} */
    const calls = toolCalls;
    chat.push({ role: "assistant", content, tool_calls: calls.map(({ id, name, args }) => (
      { id, type: "function", function: { name, arguments: JSON.stringify(args) } })) });
    chat.push(...calls.map(({ id, result, error }) => (
      { role: "tool", tool_call_id: id, content: error ?? result ?? "" })));
  }
  return chat;
}
