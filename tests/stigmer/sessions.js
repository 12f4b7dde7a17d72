// SPDX-License-Identifier: GPL-3.0-or-later

// The session services.

import { failure } from "./errors.js";
import { checkEnvelope, makeResource, now } from "./resource.js";

/** @import { Agents } from "./agents.js" */
/** @import { Json } from "./schema.js" */
/** @import { Store } from "./store.js" */

const KIND = "Session";
const DEFAULT_INSTANCE = "ain_default";

export class Sessions {
  #store;
  #agents;

  /** @param {Store} store @param {Agents} agents */
  constructor(store, agents) {
    this.#store = store;
    this.#agents = agents;
  }

  /** @param {Json} request */
  get({ value }) {
    return this.#store.get(KIND, value);
  }

  /** @param {Json} request */
  list(request) {
    return this.#store.page(KIND, request,
      ({ metadata }) => !request.org || metadata.org === request.org);
  }

  /** @param {Json} request */
  create(request) {
    checkEnvelope(KIND, request);
    const session = makeResource(KIND, "ses", request);
    const { org, slug } = session.metadata;
    if (this.list({ org }).entries.some(({ metadata }) => metadata.slug === slug)) {
      throw failure("already_exists", `Session already exists: slug '${slug}'`);
    }
    session.spec.agentInstanceId ??= DEFAULT_INSTANCE;
    return this.#store.put(session);
  }

  /** Replaces the whole spec: what the client leaves out is lost. @param {Json} request */
  update(request) {
    checkEnvelope(KIND, request);
    const session = this.#store.get(KIND, request.metadata.id);
    const { id, org, slug } = session.metadata;
    return this.#save(
      { ...session, metadata: { ...request.metadata, id, org, slug }, spec: request.spec ?? {} });
  }

  /** @param {Json} request */
  updateSubject({ id, subject }) {
    const session = this.#store.get(KIND, id);
    session.spec.subject = subject;
    return this.#save(session);
  }

  /** @param {Json} request */
  delete({ value }) {
    const session = this.#store.get(KIND, value);
    this.#agents.terminateSession(value);
    this.#store.delete(value);
    return session;
  }

  /** @param {Json} session */
  #save(session) {
    session.status.audit.specAudit.updatedAt = now();
    return this.#store.put(session);
  }
}
