// SPDX-License-Identifier: GPL-3.0-or-later

// TeX to SVG, with MathJax.

const { invalid, unsupported } = require("./refusal.js");

require("./mathjax/es5/core.js");

const library = globalThis.MathJax._;

// The other parts refer to MathJax's loader, though nothing that we use calls it.
Object.assign(library.components, { loader: {}, package: {} });
for (const part of ["adaptors/liteDOM", "input/tex-full", "output/svg", "output/svg/fonts/tex"])
  require(`./mathjax/es5/${part}.js`);

// TeX's letters are smaller than those of a screen font of the same size.
const UNITS_PER_EM = 1000 / 1.13;
// Left out: those for links and styles, those that load others, and those that would draw an error.
const PACKAGES = [
  "base",
  "ams",
  "amscd",
  "bbox",
  "boldsymbol",
  "braket",
  "cancel",
  "cases",
  "centernot",
  "color",
  "colortbl",
  "configmacros",
  "empheq",
  "enclose",
  "extpfeil",
  "gensymb",
  "mathtools",
  "mhchem",
  "newcommand",
  "textcomp",
  "textmacros",
  "unicode",
  "upgreek",
  "verb",
];
// What models take for granted, from LaTeX's packages and from KaTeX.
const MACROS = {
  argmax: "\\operatorname*{arg\\,max}",
  argmin: "\\operatorname*{arg\\,min}",
  bm: "\\boldsymbol",
  mathbbm: "\\mathbb",
  mathds: "\\mathbb",
  llbracket: "\\mathopen{[\\![}",
  rrbracket: "\\mathclose{]\\!]}",
  ...Object.fromEntries([..."CNQRZ"].map((set) => [set, `\\mathbb{${set}}`])),
};
// On a web page, MathJax's style sheet has these.
const STYLE = `<style>[data-frame], [data-line] { stroke-width: 70px; fill: none }
  .mjx-dashed { stroke-dasharray: 140 } .mjx-dotted { stroke-linecap: round; stroke-dasharray: 0, 140 }
  </style>`;

const adaptor = library.adaptors.liteAdaptor.liteAdaptor();
library.handlers.html_ts.RegisterHTMLHandler(adaptor);

function removeEnvironments(tex) {
  const rest = tex.replace(/\\begin\{(?:(?!\\begin\{).)*?\\end\{/gs, "");

  return rest === tex ? tex : removeEnvironments(rest);
}

// To TeX the rest of the line is a comment, but a model mostly means percent, or a remainder.
function readPercents(line, _, lines) {
  // Words on a line of their own, or after a row's end, can only be a comment.
  const code = lines.length > 1 ? line.replace(/(?<=^\s*|\\\\\s*)%[^\\=]*$/, "") : line;

  return code.replace(/\\verb(\W).*?\1|\\.|%/g, (token, _mark, index) => {
    if (token !== "%") return token;

    const [before, after] = [code.slice(0, index), code.slice(index + 1)];
    const mayBeComment =
      /^\s*\p{L}{2}/u.test(after) || (lines.length > 1 && !(before.trim() && after.trim()));

    if (mayBeComment && !/\d(\\[,; ])?$/.test(before)) throw invalid(line.trim());
    return "\\%";
  });
}

// A picture has no page whose width a line could fill, and MathJax breaks lines only in tables.
function adapt(source, isDisplay) {
  const tex = source
    // Models write names such as max_size as text, which TeX would refuse.
    .replace(/\\text(?:tt|bf|it|rm|sf)?\{[^{}$]*\}/g, (text) =>
      text.replace(/(?<!\\)[_%&#]/g, "\\$&"),
    )
    .split("\n")
    .map(readPercents)
    .join("\n")
    .replace(
      /\\tag(\*?)\s*\{([^{}]*)\}/g,
      (_, star, tag) => `\\qquad\\text{${star ? tag : `(${tag})`}}`,
    )
    .replace(/(\\(?:begin|end))\{multline\*?\}/g, "$1{gathered}");
  const outside = removeEnvironments(tex).replace(/\\substack\{.*\}/s, "");

  if (!isDisplay || !outside.includes("\\\\")) return tex;

  const table = /(?<!\\)&/.test(outside) ? "aligned" : "gathered";
  return `\\begin{${table}}${tex}\n\\end{${table}}`;
}

function typeset(tex, font, isDisplay) {
  // Each is new, so that no formula's definitions reach another.
  const input = new library.input.tex_ts.TeX({
    packages: PACKAGES,
    macros: MACROS,
    maxBuffer: 64 * 1024,
    formatError: (_, error) => {
      throw invalid(error.message);
    },
  });
  const output = new library.output.svg_ts.SVG({
    font: new library.output.svg.fonts.tex_ts.TeXFont(),
    fontCache: "none",
    // TeX's fonts have few letters beyond those of English.
    mtextFont: /[^\P{L}a-z]/iu.test(tex) ? font : "",
  });

  output.measureTextNode = (node) => {
    const size = parseFloat(adaptor.getAttribute(node, "font-size")) / 1000;
    const weight = /bold/.test(adaptor.outerHTML(node).split(">")[0]) ? 700 : 400;

    adaptor.setAttribute(node, "font-family", font);
    return { w: measureText(adaptor.textContent(node), font, weight) * size, h: 0.75, d: 0.2 };
  };

  const document = library.mathjax.mathjax.document("", { InputJax: input, OutputJax: output });
  return adaptor.firstChild(document.convert(tex, { display: isDisplay }));
}

exports.layOut = (source, font, isDisplay) => {
  const root = typeset(adapt(source, isDisplay), font, isDisplay);
  const box = adaptor.getAttribute(root, "viewBox");

  if (!box) throw unsupported("");

  const [, top, width, height] = box.split(" ").map((number) => number / UNITS_PER_EM);
  const content = adaptor
    .childNodes(root)
    .map((node) => adaptor.serializeXML(node))
    .join("")
    .replaceAll('font-family="serif"', `font-family="${font}"`)
    .replaceAll("<text ", '<text xml:space="preserve" ');

  return {
    width,
    height,
    depth: height + top,
    paint: ({
      text,
    }) => `<svg xmlns="http://www.w3.org/2000/svg" viewBox="${box}" overflow="visible"
      color="rgb(${text.slice(0, 3)})"><g opacity="${text[3]}">${STYLE}${content}</g></svg>`,
  };
};
