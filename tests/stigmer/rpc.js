// SPDX-License-Identifier: GPL-3.0-or-later

// Serves the schema with Stigmer's own RPC library. Services see and return plain JSON.

import { failure } from "./errors.js";
import { MethodFaults } from "./faults.js";
import { connect, connectNode, protobuf } from "./libraries.js";
import { registry } from "./schema.js";

/** @import { DescMethod } from "@bufbuild/protobuf" */
/** @import { HandlerContext } from "@connectrpc/connect" */
/** @import { Faults } from "./faults.js" */

/**
 * By the resource in each package's name. The schema says which of their methods are served.
 * @typedef {{
 *   session: import("./sessions.js").Sessions,
 *   agentexecution: import("./agents.js").Agents,
 *   workflowexecution: import("./workflows.js").Workflows,
 * } & Record<string, any>} Services
 */

const MAX_BYTES = 10 * 1024 * 1024;
const CUT = connect.createContextKey(() => {});

/** @param {Services} services @param {Faults} faults @param {string} token */
export function makeRpcHandler(services, faults, token) {
  return connectNode.connectNodeAdapter({
    readMaxBytes: MAX_BYTES,
    writeMaxBytes: MAX_BYTES,
    // Stricter than Stigmer, which drops unknown names: a client's typo must not pass.
    jsonOptions: { ignoreUnknownFields: false },
    contextValues: (request) => connect.createContextValues().set(CUT, () => request.socket.end()),
    routes(router) {
      for (const type of registry) {
        if (type.kind !== "service") continue;
        const resource = type.typeName.split(".").at(-3) ?? "";
        for (const method of type.methods) {
          const endpoint = new Endpoint(method, services[resource],
            resource === "health" ? null : token);
          faults.methods.set(`${resource}.${method.name}`, endpoint.faults);
          const serve = method.methodKind === "unary" ? endpoint.answer : endpoint.stream;
          router.rpc(/** @type {any} */ (method), serve.bind(endpoint));
        }
      }
    },
  });
}

class Endpoint {
  #method;
  #handle;
  #token;

  faults = new MethodFaults();

  /** @param {DescMethod} method @param {any} service @param {string | null} token */
  constructor(method, service, token) {
    this.#method = method;
    this.#handle = service[method.name].bind(service);
    this.#token = token;
  }

  /** @param {any} message @param {HandlerContext} context */
  answer(message, context) {
    const { request, lateError } = this.#admit(message, context);
    const reply = this.#handle(request);
    if (lateError) throw lateError;
    return this.#encode(reply);
  }

  /** @param {any} message @param {HandlerContext} context */
  async *stream(message, context) {
    const { request, lateError } = this.#admit(message, context);
    const ender = new AbortController();
    const stream = { end: () => ender.abort(), cut: context.values.get(CUT) };
    const signal = AbortSignal.any([context.signal, ender.signal]);
    this.faults.streams.add(stream);
    try {
      for await (const reply of this.#handle(request, signal)) {
        yield this.#encode(reply);
        if (lateError) throw lateError;
      }
    } catch (error) {
      if (!ender.signal.aborted) throw error;
    } finally {
      this.faults.streams.delete(stream);
    }
  }

  /** @param {any} message @param {HandlerContext} context */
  #admit(message, { requestHeader }) {
    const request = /** @type {{}} */ (protobuf.toJson(this.#method.input, message));
    this.faults.calls.push(structuredClone(request));
    if (this.#token && requestHeader.get("Authorization") !== `Bearer ${this.#token}`) {
      throw failure("unauthenticated", "a valid token is required");
    }
    if (this.faults.isUnimplemented) {
      throw failure("unimplemented", `${this.#method.name} is unimplemented`);
    }
    const planned = this.faults.failures.shift();
    if (planned && !planned.afterStoring) throw planned.error;
    return { request, lateError: planned?.error };
  }

  /** Checks every name in the reply. The round trip drops what is undefined. @param {{}} reply */
  #encode(reply) {
    try {
      return protobuf.fromJsonString(this.#method.output, JSON.stringify(reply));
    } catch (error) {
      // Connect would tell the client only "internal error".
      console.error(error);
      throw error;
    }
  }
}
