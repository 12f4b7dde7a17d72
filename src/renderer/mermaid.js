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

const { readLabel } = require("./label.js");

let font;

const measure = (text, size, weight) =>
  Math.max(...text.split("\n").map((line) => measureText(line, font, weight))) * size;

const descendants = (node) => [node, ...(node.children ?? []).flatMap(descendants)];

const titleWidth = ({ labels }) => measure(labels?.[0].text ?? "", 12, 600) + 24;

// A group is as large as what it holds, whatever its title, so an empty one gets a size and a
// narrow one padding.
function layOutWithTitles(layOut, graph) {
  for (const group of descendants(graph).filter(({ children }) => children?.length === 0))
    Object.assign(group, { width: Math.ceil(titleWidth(group)), height: 52 });

  const first = layOut(JSON.parse(JSON.stringify(graph)));
  const widths = new Map(descendants(first).map(({ id, width }) => [id, width]));
  let isPadded = false;

  for (const group of descendants(graph).filter(({ children, labels }) => children && labels)) {
    const lack = titleWidth(group) - widths.get(group.id);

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
  // Compacting lays edges over each other and over nodes, and may throw where a node has a loop.
  delete graph.layoutOptions["elk.layered.compaction.postCompaction.strategy"];
  for (const { layoutOptions = {} } of descendants(graph)) {
    // So that a flow with a loop in it still reads from its start.
    layoutOptions["elk.layered.cycleBreaking.strategy"] = "DEPTH_FIRST";
    // Room for the marks at the ends of an edge from a node to itself.
    layoutOptions["elk.spacing.nodeSelfLoop"] = "32";
  }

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

// What is changed in the library's text. Each must be found there.
const PATCHES = [
  // It is a module of the standard kind, which JavaScriptCore's GLib API cannot load.
  [/^import .*|^export \{[^}]*\}/gm, ""],
  // Between classes, “--” and “..” are links with no head.
  ["|--)\\s+", "|--|\\.\\.)\\s+"],
  ['case "--":', '$& return { type: "association" }; case "..": return { type: "dependency" };'],
  ["if (!markerId)", "if (!markerId || !markerAt)"],
  // The marks at the ends of a relationship need a straight stretch of line.
  [/String\(ER\.layerSpacing\),/, '$& "elk.layered.spacing.edgeNodeBetweenLayers": "28",'],
  // Both counts of a class's link to itself go outside the loop.
  ["cardinalityOffset(p, prev);", "$& if (rel.from === rel.to) offset.y *= -1;"],
  // A relationship's label goes where ELK made room for it, not halfway along whatever is there.
  [
    /(sources: \[rel\.entity1\][^]*?text: rel\.label,)/,
    '$1 layoutOptions: { "elk.edgeLabels.inline": String(rel.entity1 !== rel.entity2) },',
  ],
  ["identifying: rel.identifying,", "$& place: elkEdge.labels?.[0],"],
  [
    "midpoint2(rel.points)",
    "{ x: rel.place.x + rel.place.width / 2, y: rel.place.y + rel.place.height / 2 }",
  ],
];

const script = PATCHES.reduce((text, [before, after]) => {
  const patched = text.replace(before, after);

  if (patched === text) throw new Error(`beautiful-mermaid has no ${before}`);
  return patched;
}, readScript("beautiful-mermaid/dist/index.js"));
const library = new Function(
  "ELKBundled",
  "measure",
  "mend",
  "readLabel",
  `${script}
  measureTextWidth = measure;
  elkLayoutSync = mend(elkLayoutSync);
  normalizeBrTags = readLabel;
  // These two move what ELK has placed, so that edges share a line or pass behind a node.
  bundleEdgePaths = alignLayerNodes = () => {};
  return { ${PARTS} };`,
)(
  // The largest of the scripts, which some kinds of diagram do without.
  function () {
    return new (require("./elkjs/lib/elk.bundled.js"))();
  },
  measure,
  mendLayout,
  readLabel,
);

module.exports = {
  ...library,
  measure,
  setFont: (family) => {
    font = family;
  },
};
