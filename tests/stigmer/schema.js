// SPDX-License-Identifier: GPL-3.0-or-later

// Compiles proto/ at every start, so that no generated code can fall out of step with it.

import { execFileSync } from "node:child_process";
import path from "node:path";

import { bufScript, protobuf, wellKnown } from "./libraries.js";

/**
 * A message as JSON on the wire. The schema checks it on its way in and out.
 * @typedef {Record<string, any>} Json
 */

const image = execFileSync(process.execPath,
  [bufScript, "build", path.join(import.meta.dirname, "proto"), "--output", "-"]);

export const registry = protobuf.createFileRegistry(
  protobuf.fromBinary(wellKnown.FileDescriptorSetSchema, image));

/**
 * Throws if a field or an enum name is not in the schema.
 * @param {string} type a name below ai.stigmer.agentic
 * @param {Json} json
 * @returns {Json} the message as the server would send it
 */
export function normalize(type, json) {
  const schema = registry.getMessage(`ai.stigmer.agentic.${type}`);
  if (!schema) throw new Error(`no message ${type}`);
  return /** @type {Json} */ (protobuf.toJson(schema, protobuf.fromJson(schema, json)));
}
