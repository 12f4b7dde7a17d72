// SPDX-License-Identifier: GPL-3.0-or-later

module.exports = [
  require("@eslint/js").configs.recommended,
  { languageOptions: { globals: require("globals").node } },
];
