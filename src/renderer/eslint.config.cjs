// SPDX-License-Identifier: GPL-3.0-or-later

const provided = { measureText: "readonly", parseColor: "readonly", readScript: "readonly" };

module.exports = [
  require("@eslint/js").configs.recommended,
  { languageOptions: { sourceType: "commonjs", globals: provided } },
];
