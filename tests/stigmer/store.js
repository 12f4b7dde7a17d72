// SPDX-License-Identifier: GPL-3.0-or-later

// Everything is on disk before a client hears of it, so a killed server takes nothing back.

import { EventEmitter, on } from "node:events";
import { DatabaseSync } from "node:sqlite";

import { failure, requireFields } from "./errors.js";

/** @import { Json } from "./schema.js" */

export class Store {
  #database;
  #changes = new EventEmitter().setMaxListeners(0);

  /** @param {string} file */
  constructor(file) {
    this.#database = new DatabaseSync(file);
    // Only the process is ever killed, not the machine, so nothing needs syncing.
    this.#database.exec(`
      PRAGMA journal_mode = WAL;
      PRAGMA synchronous = OFF;
      CREATE TABLE IF NOT EXISTS resources (
        position INTEGER PRIMARY KEY AUTOINCREMENT, id TEXT UNIQUE, kind, session, json);
      CREATE INDEX IF NOT EXISTS by_kind ON resources (kind, session);
      CREATE TABLE IF NOT EXISTS events (
        execution, sequence INTEGER, json, PRIMARY KEY (execution, sequence));`);
  }

  /** @param {() => void} change */
  atomically(change) {
    this.#database.exec("BEGIN");
    try {
      change();
    } catch (error) {
      this.#database.exec("ROLLBACK");
      throw error;
    }
    this.#database.exec("COMMIT");
  }

  /** @param {string} kind @param {string} id @returns {Json} */
  get(kind, id) {
    requireFields({ id }, "id");
    const [resource] = this.#select("resources WHERE kind = ? AND id = ?", kind, id);
    if (!resource) throw failure("not_found", `${kind} not found: ${id}`);
    return resource;
  }

  /** Newest first. @param {string} kind @param {string} [session] */
  list(kind, session) {
    return session
      ? this.#select("resources WHERE kind = ? AND session = ? ORDER BY position DESC",
        kind, session)
      : this.#select("resources WHERE kind = ? ORDER BY position DESC", kind);
  }

  /**
   * Newest first. As the filter comes after the cut, an empty page can carry a token.
   * @param {string} kind
   * @param {Json} request
   * @param {(resource: Json) => boolean} filter
   */
  page(kind, { pageSize = 0, pageToken = "" }, filter) {
    if (pageSize < 0 || !/^\d*$/.test(pageToken)) {
      throw failure("invalid_argument", "invalid page_size or page_token");
    }
    const size = Math.min(pageSize, 100) || -1;
    const rows = this.#database.prepare(`SELECT position, json FROM resources
      WHERE kind = ? AND position < ? ORDER BY position DESC LIMIT ?`)
      .all(kind, Number(pageToken) || Number.MAX_SAFE_INTEGER, size);
    const nextPageToken = rows.length === size ? String(rows[size - 1].position) : "";
    return { entries: rows.map(parseRow).filter(filter), nextPageToken,
      totalPages: nextPageToken ? 0 : 1 };
  }

  /** @param {Json} resource */
  put(resource) {
    const json = JSON.stringify(resource);
    this.#database.prepare(`INSERT INTO resources (id, kind, session, json) VALUES (?, ?, ?, ?)
      ON CONFLICT (id) DO UPDATE SET json = excluded.json`)
      .run(resource.metadata.id, resource.kind, resource.spec?.sessionId ?? null, json);
    this.#changes.emit(resource.metadata.id, json);
    return resource;
  }

  /** A session takes its executions with it. @param {string} id */
  delete(id) {
    this.#database.prepare("DELETE FROM resources WHERE id = ? OR session = ?").run(id, id);
  }

  /**
   * The resource as it is, and then after each change.
   * @param {string} kind @param {string} id @param {AbortSignal} signal
   * @returns {AsyncGenerator<Json>}
   */
  async *watch(kind, id, signal) {
    const first = this.get(kind, id);
    const changes = on(this.#changes, id, { signal });
    let last = JSON.stringify(first);
    try {
      yield first;
      for await (const [json] of changes) {
        if (json !== last) yield JSON.parse(json);
        last = json;
      }
    } finally {
      await changes.return?.();
    }
  }

  /** Numbers the events as it stores them. @param {string} execution @param {Json[]} events */
  appendEvents(execution, events) {
    const insert = this.#database.prepare("INSERT INTO events VALUES (?, ?, ?)");
    const [last] = this.#select("events WHERE execution = ? ORDER BY sequence DESC LIMIT 1",
      execution);
    let sequence = Number(last?.sequenceNumber ?? 0);
    for (const event of events) {
      event.sequenceNumber = String(++sequence);
      insert.run(execution, sequence, JSON.stringify(event));
    }
  }

  /** @param {string} execution @param {number} after @param {number} limit -1 for none */
  events(execution, after, limit) {
    return this.#select("events WHERE execution = ? AND sequence > ? ORDER BY sequence LIMIT ?",
      execution, after, limit);
  }

  /** @param {string} execution */
  clearEvents(execution) {
    this.#database.prepare("DELETE FROM events WHERE execution = ?").run(execution);
  }

  /** @param {string} source @param {(string | number)[]} values */
  #select(source, ...values) {
    return this.#database.prepare(`SELECT json FROM ${source}`).all(...values).map(parseRow);
  }
}

/** @param {Json} row @returns {Json} */
function parseRow(row) {
  return JSON.parse(row.json);
}
