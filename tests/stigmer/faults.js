// SPDX-License-Identifier: GPL-3.0-or-later

// What tests have asked to go wrong, and what they want to know afterwards. A restart forgets it.

/** @import { Json } from "./schema.js" */

/** @typedef {{ end: () => void, cut: () => void }} Stream */

export class MethodFaults {
  /** @type {Json[]} */
  calls = [];
  /** @type {{ error: Error, afterStoring: boolean }[]} */
  failures = [];
  /** @type {Set<Stream>} */
  streams = new Set();
  isUnimplemented = false;
}

export class Faults {
  generation = "C";
  /** By names such as "session.update". @type {Map<string, MethodFaults>} */
  methods = new Map();

  /** @param {string} name its resource may be left out, if no other has such a method */
  of(name) {
    const found = [...this.methods].filter(([key]) => key === name || key.endsWith(`.${name}`));
    if (found.length !== 1) throw new Error(`${found.length} methods are called ${name}`);
    return found[0][1];
  }

  /** Whether the generation it plays knows the call. @param {string} path @param {string} type */
  serves(path, type) {
    if (this.generation === "B") return type.startsWith("application/grpc");
    const missing = this.generation === "D" ? /\.(agent|workflow)execution\.v1\./ : /\.run\.v1\./;
    return !missing.test(path);
  }
}
