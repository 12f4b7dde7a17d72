// SPDX-License-Identifier: GPL-3.0-or-later

// A stand-in for a Stigmer server that speaks Connect and has agent and workflow executions.
// It follows Stigmer's schemas and source, and has never been compared with a running server.
//
// STIGMER_TOKEN=… NODE_PATH=… node main.js --port PORT --model URL --database FILE
// Agents work in the current folder.

import http from "node:http";
import { json } from "node:stream/consumers";
import { parseArgs } from "node:util";

import { Agents } from "./agents.js";
import { makeCommands } from "./control.js";
import { describe, failure } from "./errors.js";
import { Faults } from "./faults.js";
import { MODELS } from "./model.js";
import { attachPlayer } from "./player.js";
import { ORG } from "./resource.js";
import { makeRpcHandler } from "./rpc.js";
import { Sessions } from "./sessions.js";
import { Store } from "./store.js";
import { Workflows } from "./workflows.js";

const { port, model, database } = parseArgs({ options: {
  port: { type: "string" }, model: { type: "string" }, database: { type: "string" },
} }).values;
const token = process.env.STIGMER_TOKEN;
if (!token || !port || !model || !database) {
  throw new Error("STIGMER_TOKEN, --port, --model and --database are all required");
}

const store = new Store(database);
const agents = new Agents(store, model);
const services = {
  session: new Sessions(store, agents),
  agentexecution: agents,
  workflowexecution: new Workflows(store, agents),
  health: { Check: () => ({ status: "SERVING" }) },
  organization: {
    findMyOrganizations: () => ({ entries: [{ apiVersion: "tenancy.stigmer.ai/v1",
      kind: "Organization", metadata: { id: ORG, slug: ORG, org: ORG, name: "Stigmer" } }] }),
  },
  run: {
    get() {
      throw failure("not_found", "Run not found");
    },
  },
};
attachPlayer(services);

const faults = new Faults();
const serveRpc = makeRpcHandler(services, faults, token);
const commands = makeCommands(services, faults, store);

/** @param {http.ServerResponse} response @param {number} status @param {unknown} body */
function sendJson(response, status, body = null) {
  response.writeHead(status, { "Content-Type": "application/json" }).end(JSON.stringify(body));
}

/** @param {http.IncomingMessage} request @param {http.ServerResponse} response */
async function serveCommand(request, response) {
  const name = request.url?.slice("/test/".length) ?? "";
  try {
    if (request.headers.authorization !== `Bearer ${token}`) throw new Error("wrong token");
    if (!Object.hasOwn(commands, name)) throw new Error(`no command ${name}`);
    sendJson(response, 200, commands[name](/** @type {{}} */ (await json(request))));
  } catch (error) {
    sendJson(response, 400, { message: describe(error) });
  }
}

// Closing idle connections would race with a client that reuses one.
const server = http.createServer({ keepAliveTimeout: 0 }, (request, response) => {
  const path = request.url ?? "";
  const type = request.headers["content-type"] ?? "";
  if (path.startsWith("/test/")) void serveCommand(request, response);
  else if (path === "/v1/proxy/model-registry") sendJson(response, 200, { models: MODELS });
  else if (faults.serves(path, type)) serveRpc(request, response);
  else response.writeHead(404).end();
});

server.listen(Number(port), "127.0.0.1", () => {
  const address = /** @type {import("node:net").AddressInfo} */ (server.address());
  console.log(`listening on http://127.0.0.1:${address.port}`);
});
