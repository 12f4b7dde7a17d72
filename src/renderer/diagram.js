// SPDX-License-Identifier: GPL-3.0-or-later

// Mermaid to SVG.

const dialects = require("./dialects.js");
const flowchart = require("./flowchart.js");
const { readLabel } = require("./label.js");
const mermaid = require("./mermaid.js");
const { invalid, unsupported } = require("./refusal.js");
const sequence = require("./sequence.js");
const theme = require("./theme.js");

// The library sets a node's label at 13, and an edge's at 11.
const UNITS_PER_EM = 13.5;
const TITLE_SIZE = 15;
const TITLE_HEIGHT = 30;
const PADDING = 16;

for (const spacing of [mermaid.CLS, mermaid.ER]) spacing.padding = PADDING;

const flatten = (groups) => groups.flatMap((group) => [group, ...flatten(group.children)]);

// As in Mermaid, groups have directions of their own only while no edge leads into them.
function layOutGraph(graph) {
  const groups = flatten(graph.subgraphs);
  const groupOf = (id) => groups.find((group) => group.nodeIds.includes(id));
  const areApart =
    groups.length === graph.subgraphs.length &&
    groups.some((group) => group.direction) &&
    graph.edges.every(({ source, target }) => groupOf(source) === groupOf(target));

  for (const group of groups)
    group.direction = areApart ? (group.direction ?? graph.direction) : undefined;

  const layout = mermaid.layoutGraphSync(graph, { padding: PADDING });
  const labels = layout.edges
    .filter((edge) => edge.labelPosition)
    .map(({ label, labelPosition }) => ({
      ...labelPosition,
      width: mermaid.measure(label, 11, 400) / 2 + 8,
      height: label.split("\n").length * 8 + 8,
    }));
  const boxes = [
    ...layout.nodes,
    ...layout.groups,
    ...labels,
    ...layout.edges.flatMap((edge) => edge.points),
  ];
  const reach = (axis, side) =>
    boxes.reduce((most, box) => Math.max(most, box[axis] + (box[side] ?? 0)), 0);

  // Its own guess leaves more room after the drawing than before it.
  return {
    ...layout,
    width: reach("x", "width") + PADDING,
    height: reach("y", "height") + PADDING,
  };
}

// What the library draws where something else then covers it.
function uncover(svg) {
  const frames = svg.match(/<g class="block"[^]*?<\/g>/g) ?? [];

  return frames
    .reduce((rest, frame) => rest.replace(frame, ""), svg)
    .replace(/<g class="message"|$/, (first) => frames.join("") + first)
    .replace(/(<marker id="arrowhead-start[^>]*orient="auto)-start-reverse/g, "$1")
    .replace(
      /(<marker id="cls-(?:composition|aggregation)"[^>]*refX=")0/g,
      (_, start) => `${start}12`,
    );
}

const KINDS = [
  [/^(graph|flowchart)\b/i, (lines) => layOutGraph(flowchart.read(lines)), mermaid.renderSvg],
  [/^stateDiagram\b/, (lines) => layOutGraph(dialects.readStates(lines)), mermaid.renderSvg],
  [/^sequenceDiagram\b/, sequence.layOut, mermaid.renderSequenceSvg],
  [
    /^classDiagram\b/,
    (lines) => mermaid.layoutClassDiagramSync(dialects.readClasses(lines)),
    mermaid.renderClassSvg,
  ],
  [
    /^erDiagram\b/,
    (lines) => mermaid.layoutErDiagramSync(dialects.readEntities(lines)),
    mermaid.renderErSvg,
  ],
  [
    /^xychart\b/,
    (lines) => mermaid.layoutXYChart(dialects.readChart(lines)),
    mermaid.renderXYChartSvg,
  ],
];

// The statements, less front matter, directives and comments; and the title.
function split(source) {
  const [, frontMatter = "", body] = /^\s*(---\n[^]*?\n---\s*\n)?([^]*)/.exec(source);
  const lines = body
    .replace(/%%\{[^]*?\}%%|^\s*accDescr\s*\{[^}]*\}/gm, "")
    .split("\n")
    .map((line) => line.trim())
    .filter((line) => !/^($|%%|acc(Title|Descr)\s*:)/.test(line));
  const index = /^sequenceDiagram/.test(lines[0])
    ? lines.findIndex((line) => /^title[\s:]/.test(line))
    : -1;
  const title = /^title:?(.*)/m.exec(index >= 0 ? lines.splice(index, 1)[0] : frontMatter)?.[1];

  return [lines, readLabel(title ?? "")];
}

exports.layOut = (source, font) => {
  const [lines, title] = split(source);
  const [, layOut, render] = KINDS.find(([header]) => header.test(lines[0] ?? "")) ?? [];

  if (!layOut) throw lines.length > 0 ? unsupported(lines[0].split(/\s/)[0]) : invalid("");

  mermaid.setFont(font);
  const layout = layOut(lines);
  const content = uncover(
    render(layout, { bg: "#ffffff", fg: "#000000" }, font, true)
      .replace(/^<svg[^>]*>|<\/svg>$/g, "")
      .replaceAll(">(no attributes)<", "><"),
  );

  if (!content.includes("<text")) throw invalid("");
  if (/="[^"]*\bNaN\b/.test(content.replace(/ data-[\w-]+="[^"]*"/g, ""))) throw invalid("");

  const top = title ? TITLE_HEIGHT : 0;
  const width = Math.max(layout.width, mermaid.measure(title, TITLE_SIZE, 700) + 2 * PADDING);
  const height = layout.height + top;
  const svg = `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 ${width} ${height}" xml:space="preserve">
    <text x="${width / 2}" y="${top - 4}" text-anchor="middle" font-size="${TITLE_SIZE}" font-weight="700"
      fill="var(--_text)">${title.replace(/[<&]/g, (sign) => `&#${sign.charCodeAt(0)};`)}</text>
    <g transform="translate(${(width - layout.width) / 2} ${top})">${content}</g></svg>`;

  return {
    width: width / UNITS_PER_EM,
    height: height / UNITS_PER_EM,
    depth: 0,
    paint: (colors) => theme.paint(svg, colors),
  };
};
