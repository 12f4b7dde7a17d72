// SPDX-License-Identifier: GPL-3.0-or-later

// Mermaid's labels may have HTML and Markdown in them, and more often have code that looks like
// either. What is not clearly markup is drawn as it is written.

const { decodeHTMLStrict } = require("./entities/dist/commonjs/decode.js");

// The tags that the library acts on, whether or not they are closed.
const STYLES = "b|strong|i|em|u|s|del";
const STYLE_TAG = new RegExp(`<(?=/?(?:${STYLES})\\s*>)`, "gi");
const ELEMENT = new RegExp(
  `<(${STYLES}|sub|sup|div|p|center|code|span|font|small|mark)(?:\\s[^<>]*)?>(.*?)</\\1\\s*>`,
  "gis",
);
const PLAIN = "0123456789+-";
const SCRIPTS = { sup: ["⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻", "^"], sub: ["₀₁₂₃₄₅₆₇₈₉₊₋", "_"] };
// Stands for the “<” of a tag that is meant as one.
const OPEN = "\0";

// A word joiner cannot be seen, and keeps the library from taking the “<U>” of “Vec<U>” for a tag.
const literal = (text) => text.replace(STYLE_TAG, "<\u2060");

function shift(text, [digits, sign]) {
  if ([...text].every((character) => PLAIN.includes(character)))
    return text.replace(/./g, (character) => digits[PLAIN.indexOf(character)]);
  return text.length === 1 ? sign + text : `${sign}(${text})`;
}

const readElements = (text) =>
  text.replace(ELEMENT, (element, name, inner, start) => {
    const tag = name.toLowerCase();
    const content = readElements(inner);
    const beginsLine = /^\s*$|\n\s*$/.test(text.slice(0, start));
    const endsLine = /^\s*(\n|$)/.test(text.slice(start + element.length));

    if (STYLES.split("|").includes(tag))
      return content.replace(/.+/g, (line) => `${OPEN}${tag}>${line}${OPEN}/${tag}>`);
    // On a line of its own it is only small print.
    if (tag in SCRIPTS && !(beginsLine && endsLine)) return shift(content, SCRIPTS[tag]);
    return /^(div|p)$/.test(tag) && !beginsLine ? `\n${content}` : content;
  });

// Only around whole words, which leaves out globs, products and powers.
const emphasize = (text, mark, tag) =>
  text.replace(
    new RegExp(
      `(?<![^\\s(>])${mark}(?![\\s*/.,])([^*]+?)(?<![\\s/(])${mark}(?![^\\s).,:;!?<])`,
      "g",
    ),
    `<${tag}>$1</${tag}>`,
  );

// Mermaid writes one with a hash in place of the ampersand. “#12;” is a number, not a form feed.
const readEntities = (text) =>
  text.replace(/(?:&#?|#)\w+;/g, (written) => {
    const entity = written.replace(/^#(?=\d)/, "&#").replace(/^#/, "&");
    const character = decodeHTMLStrict(entity);

    return character === entity || /(?!\n)\p{Cc}/u.test(character) ? written : character;
  });

exports.literal = literal;

exports.readLabel = (source) => {
  const [, markdown, quoted] = /^"(?:`(.*)`|(.*))"$/s.exec(source.trim()) ?? [];
  let text = (markdown ?? quoted ?? source.trim())
    .replace(/<br\s*\/?>/gi, "\n")
    .replace(/\bfa[bsr]?:fa-[\w-]+ ?/gi, "")
    // In a Windows path, “\n” begins a name.
    .replace(/\S+/g, (word) =>
      /\b[A-Z]:\\|\\[^n]/.test(word) ? word : word.replaceAll("\\n", "\n"),
    );

  text = emphasize(emphasize(text, "\\*\\*", "b"), "~~", "s");
  if (markdown) text = emphasize(text, "\\*", "i");

  return literal(readEntities(readElements(text)))
    .replaceAll(OPEN, "<")
    .split("\n")
    .map((line) => line.trim())
    .join("\n");
};
