// SPDX-License-Identifier: GPL-3.0-or-later

// Connect errors, by the names that their codes have on the wire.

import { connect } from "./libraries.js";

/** @param {string} code such as "not_found" @param {string} message */
export function failure(code, message) {
  const name = code.replace(/(?:^|_)(.)/g, (_, letter) => letter.toUpperCase());
  const number = connect.Code[/** @type {keyof typeof connect.Code} */ (name)];
  if (!number) throw new Error(`no Connect code ${code}`);
  return new connect.ConnectError(message, number);
}

/** @param {import("./schema.js").Json | undefined} message @param {string[]} fields */
export function requireFields(message, ...fields) {
  for (const field of fields) {
    if (!message?.[field]) throw failure("invalid_argument", `${field}: value is required`);
  }
}

/** @param {unknown} error */
export const describe = (error) => (error instanceof Error ? error.message : String(error));
