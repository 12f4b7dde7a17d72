// SPDX-License-Identifier: GPL-3.0-or-later

// Why a source is not drawn. The detail is the part of it that is at fault, or the library's words.

const refusal = (reason) => (detail) => Object.assign(new Error(detail), { refusal: reason });

exports.invalid = refusal("invalid");
exports.unsupported = refusal("unsupported");
