// SPDX-License-Identifier: GPL-3.0-or-later

// The envelope that sessions and executions share.

import { randomBytes } from "node:crypto";

import { failure } from "./errors.js";

/** @import { Json } from "./schema.js" */

export const API_VERSION = "agentic.stigmer.ai/v1";
export const ORG = "stigmer";

export const now = () => new Date().toISOString();

/** @param {string} kind @param {Json} request */
export function checkEnvelope(kind, { apiVersion, kind: given, metadata }) {
  if (apiVersion !== API_VERSION || given !== kind) {
    throw failure("invalid_argument", `api_version must be ${API_VERSION}, and kind ${kind}`);
  }
  if (!metadata?.name && !metadata?.slug) {
    throw failure("invalid_argument", "metadata: a name or a slug is required");
  }
  if (metadata.slug && !/^[a-z][a-z0-9-]*[a-z0-9]$/.test(metadata.slug)) {
    throw failure("invalid_argument", "metadata.slug: value does not match the pattern");
  }
}

/**
 * An id that the client chose is replaced, so it cannot make a create safe to repeat.
 * @param {string} kind @param {string} prefix @param {Json} request
 * @returns {Json}
 */
export function makeResource(kind, prefix, { metadata, spec = {} }, time = now()) {
  const id = `${prefix}_${randomBytes(13).toString("hex")}`;
  const slug = metadata.slug
    ?? `s-${metadata.name}`.toLowerCase().replace(/[^a-z0-9]+/g, "-")
      .replace(/^s-(?=[a-z].)|-$/g, "");
  const times = { createdAt: time, updatedAt: time };
  return {
    apiVersion: API_VERSION, kind, metadata: { org: ORG, ...metadata, id, slug }, spec,
    status: { audit: { specAudit: { ...times }, statusAudit: { ...times } } },
  };
}
