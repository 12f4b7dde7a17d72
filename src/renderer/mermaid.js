// SPDX-License-Identifier: GPL-3.0-or-later

// beautiful-mermaid, by its parts. Its parsers pass over whatever they do not know, which would make
// a drawing say less than its source, so we stand between them and its layouts.

const PARTS = [
  "CLS",
  "ER",
  "SEQ",
  "layoutClassDiagramSync",
  "layoutErDiagramSync",
  "layoutGraphSync",
  "layoutSequenceDiagram",
  "layoutXYChart",
  "normalizeBrTags",
  "parseClassDiagram",
  "parseErDiagram",
  "parseStateDiagram",
  "parseStyleProps",
  "parseXYChart",
  "renderClassSvg",
  "renderErSvg",
  "renderSequenceSvg",
  "renderSvg",
  "renderXYChartSvg",
];

const { decodeHTMLStrict } = require("./entities/dist/commonjs/decode.js");

let font;

const measure = (text, size, weight) =>
  Math.max(...text.split("\n").map((line) => measureText(line, font, weight))) * size;

const descendants = (node) => [node, ...(node.children ?? []).flatMap(descendants)];

// A group is as wide as what it holds, whatever its title, so a narrow one gets padding.
function layOutWithTitles(layOut, graph) {
  const first = layOut(JSON.parse(JSON.stringify(graph)));
  const widths = new Map(descendants(first).map(({ id, width }) => [id, width]));
  let isPadded = false;

  for (const group of descendants(graph).filter(({ children, labels }) => children && labels)) {
    const lack = measure(group.labels[0].text, 12, 600) + 24 - widths.get(group.id);

    if (lack > 0) {
      const side = Math.ceil(16 + lack / 2);

      group.layoutOptions["elk.padding"] = `[top=44,left=${side},bottom=16,right=${side}]`;
      isPadded = true;
    }
  }
  return isPadded ? layOut(graph) : first;
}

const mendLayout = (layOut) => (graph) => {
  // It is “root”, which a node may be called too.
  graph.id = "\n";
  // So that a flow with a loop in it still reads from its start.
  for (const { layoutOptions = {} } of descendants(graph))
    layoutOptions["elk.layered.cycleBreaking.strategy"] = "DEPTH_FIRST";

  const result = layOutWithTitles(layOut, graph);
  const groups = new Map(descendants(result).map((node) => [node.id, node]));

  // An edge's points are relative to the group around both its ends, wherever it was declared.
  result.edges = result.edges?.filter((edge) => {
    const group = groups.get(edge.container) ?? result;

    if (group !== result) group.edges.push(edge);
    return group === result;
  });
  return result;
};

// It is a module of the standard kind, which JavaScriptCore's GLib API cannot load.
const script = readScript("beautiful-mermaid/dist/index.js").replace(
  /^import .*|^export \{[^}]*\}/gm,
  "",
);
const library = new Function(
  "ELKBundled",
  "measure",
  "mend",
  `${script}
  measureTextWidth = measure;
  elkLayoutSync = mend(elkLayoutSync);
  return { ${PARTS} };`,
)(
  // The largest of the scripts, which some kinds of diagram do without.
  function () {
    return new (require("./elkjs/lib/elk.bundled.js"))();
  },
  measure,
  mendLayout,
);

module.exports = {
  ...library,
  measure,
  setFont: (family) => {
    font = family;
  },

  // Mermaid writes an entity with a hash in place of the ampersand.
  readLabel: (text) =>
    decodeHTMLStrict(
      library
        .normalizeBrTags(text.trim().replace(/^"`(.*)`"$/s, "$1"))
        .replace(/<\/?(?:code|span|div|p|center|font)\b[^>]*>|\bfa[bsr]?:fa-[\w-]+ ?/gi, "")
        .replace(/(?<!&)#(\w+);/g, (_, name) => (/^\d+$/.test(name) ? `&#${name};` : `&${name};`)),
    )
      .split("\n")
      .map((line) => line.trim())
      .join("\n"),
};
