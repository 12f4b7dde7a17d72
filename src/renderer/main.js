// SPDX-License-Identifier: GPL-3.0-or-later

// What the program calls. The other scripts, and the libraries, are loaded when first needed.

const MAX_LAYOUTS = 64;
const BASE64 = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

const modules = new Map();
// A drawing is measured and then painted, and painted again when its colours or size change.
const layouts = new Map();

// What the libraries expect of their surroundings.
globalThis.global = globalThis;
globalThis.setTimeout = () => {};
globalThis.console = new Proxy({}, { get: () => () => {} });
globalThis.atob = (text) =>
  [...text.replace(/=+$/, "")]
    .map((digit) => BASE64.indexOf(digit).toString(2).padStart(6, "0"))
    .join("")
    .match(/.{8}/g)
    .map((bits) => String.fromCharCode(parseInt(bits, 2)))
    .join("");

function load(path) {
  if (!modules.has(path)) {
    const module = { exports: {} };
    const folder = path.slice(0, path.lastIndexOf("/") + 1);
    const require = (name) => load((folder + name).replace(/[^/]+\/\.\.\/|(?<![^/])\.\//g, ""));

    new Function("module", "exports", "require", readScript(path))(module, module.exports, require);
    modules.set(path, module.exports);
  }
  return modules.get(path);
}

function layOut(kind, source, font) {
  const key = [kind, font, source].join("\n");

  if (!layouts.has(key)) {
    layouts.set(
      key,
      kind === "diagram"
        ? load("diagram.js").layOut(source, font)
        : load("formula.js").layOut(source, font, kind === "formula"),
    );
    if (layouts.size > MAX_LAYOUTS) layouts.delete(layouts.keys().next().value);
  }
  return layouts.get(key);
}

globalThis.draw = (kind, source, font, ...colors) => {
  try {
    const { paint, ...size } = layOut(kind, source, font.replace(/[^\p{L}\p{N} ,._-]/gu, ""));
    const [text, background, accent] = colors.map((color) => [
      color >>> 24,
      (color >>> 16) & 0xff,
      (color >>> 8) & 0xff,
      (color & 0xff) / 0xff,
    ]);

    return { ...size, svg: paint({ text, background, accent }) };
  } catch (error) {
    return { refusal: error.refusal ?? "failed", detail: String(error.message) };
  }
};
