// SPDX-License-Identifier: GPL-3.0-or-later

// Reads a flowchart into the library's graph. Its own parser misreads as much as “A-->B”.

const { readLabel } = require("./label.js");
const { parseStyleProps } = require("./mermaid.js");
const { invalid } = require("./refusal.js");

const ID = /^[\p{L}\p{N}\p{M}_]+(?:[-./][\p{L}\p{N}\p{M}_]+)*/u;
const DIRECTION = "(TD|TB|BT|LR|RL)";
// Where one begins like another, the longer is first.
const SHAPES = [
  ["(((", ")))", "doublecircle"],
  ["([", "])", "stadium"],
  ["((", "))", "circle"],
  ["[[", "]]", "subroutine"],
  ["[(", ")]", "cylinder"],
  ["[/", "\\]", "trapezoid"],
  ["[\\", "/]", "trapezoid-alt"],
  ["[/", "/]", "rectangle"],
  ["[\\", "\\]", "rectangle"],
  ["{{", "}}", "hexagon"],
  [">", "]", "asymmetric"],
  ["[", "]", "rectangle"],
  ["(", ")", "rounded"],
  ["{", "}", "diamond"],
].map(([open, close, shape]) => {
  const [start, end] = [open, close].map((text) => text.replace(/./g, "\\$&"));

  return [new RegExp(`^ ?${start}(\\s*"[^"]*"\\s*|[^\\${close.at(-1)}]*?)${end}`), shape];
});
const HEAD = "(?:>|[ox](?=[\\s|]))";
const LINK = new RegExp(
  `^([<ox]?(?:-{2,}${HEAD}|-{3,}|={2,}${HEAD}|={3,}|-\\.+-${HEAD}?))` +
    '(?:\\s*\\|("[^"]*"|[^|]*)\\|)?',
);
const LINK_AROUND_LABEL = new RegExp(
  `^(<?(?:--|==|-\\.))\\s*("[^"]*"|.+?)\\s*(-{2,}${HEAD}|-{3,}|={2,}${HEAD}|={3,}|\\.+-${HEAD}?)`,
);

class Reader {
  graph = {
    direction: "TD",
    nodes: new Map(),
    edges: [],
    subgraphs: [],
    classDefs: new Map(),
    classAssignments: new Map(),
    nodeStyles: new Map(),
    linkStyles: new Map(),
  };
  // Those that have not ended, the innermost first.
  open = [];
  subgraphIds = new Set();
  placed = new Set();

  take(pattern) {
    const match = pattern.exec(this.rest);

    if (match) this.rest = this.rest.slice(match[0].length);
    return match;
  }

  expect(pattern) {
    const match = this.take(pattern);

    if (!match) throw invalid(this.line);
    return match;
  }

  readNode() {
    const { nodes, classAssignments } = this.graph;

    this.take(/^\s*/);
    const [id] = this.expect(ID);
    const [pattern, shape] = SHAPES.find(([candidate]) => candidate.test(this.rest)) ?? [];

    if (shape) {
      nodes.set(id, { id, shape, label: readLabel(this.take(pattern)[1]) });
    } else if (!nodes.has(id)) {
      nodes.set(id, { id, shape: "rectangle", label: id });
    }

    const className = this.take(/^:::(\w+(?:-\w+)*)/)?.[1];
    if (className) classAssignments.set(id, className);
    this.open[0]?.nodeIds.push(id);
    this.take(/^\s*/);
    return id;
  }

  readNodes() {
    const ids = [this.readNode()];

    while (this.take(/^&/)) ids.push(this.readNode());
    return ids;
  }

  // Null for one that only asks for a place in the layout.
  readLink() {
    if (this.take(/^~{3,}/)) return null;

    const [, start, label = "", end = ""] = this.take(LINK) ?? this.expect(LINK_AROUND_LABEL);
    const arrow = start + end;
    // The library has only one kind of head.
    const mark = /^x|x$/.test(arrow) ? "✕ " : "";

    return {
      label: (mark + readLabel(label)).trim() || undefined,
      style: arrow.includes(".") ? "dotted" : arrow.includes("=") ? "thick" : "solid",
      hasArrowStart: /^[<ox]/.test(arrow),
      hasArrowEnd: /[>ox]$/.test(arrow),
    };
  }

  readChain() {
    for (let sources = this.readNodes(); !/^(;|%%|$)/.test(this.rest);) {
      const link = this.readLink();
      const targets = this.readNodes();

      for (const source of link ? sources : [])
        for (const target of targets) this.graph.edges.push({ source, target, ...link });
      sources = targets;
    }
  }

  beginSubgraph(title) {
    const [, id = title, label = title] = /^([^\s"[]+)\s*\[(.*)\]$/s.exec(title) ?? [];
    const subgraph = {
      id,
      label: readLabel(label).replaceAll("\n", " "),
      nodeIds: [],
      children: [],
    };

    (this.open[0]?.children ?? this.graph.subgraphs).push(subgraph);
    this.open.unshift(subgraph);
    this.subgraphIds.add(id);
  }

  // A node is in the first subgraph to end that names it.
  endSubgraph() {
    const subgraph = this.open.shift();

    if (!subgraph) throw invalid(this.line);
    subgraph.nodeIds = [...new Set(subgraph.nodeIds)].filter((id) => !this.placed.has(id));
    for (const id of [subgraph.id, ...subgraph.nodeIds]) this.placed.add(id);
  }

  readStatement() {
    const { graph } = this;
    const setEach = (map, keys, value) =>
      keys.split(",").forEach((key) => map.set(key.trim(), value));
    let match;

    if ((match = this.take(new RegExp(`^direction\\s+${DIRECTION}`)))) {
      (this.open[0] ?? graph).direction = match[1];
    } else if ((match = this.take(/^subgraph\s+((?:"[^"]*"|[^;])+)/))) {
      this.beginSubgraph(match[1].trim());
    } else if (this.take(/^end\s*(?=;|%%|$)/)) {
      this.endSubgraph();
    } else if ((match = this.take(/^(classDef|style)\s+(\S+)\s+([^;]+)/))) {
      setEach(
        match[1] === "style" ? graph.nodeStyles : graph.classDefs,
        match[2],
        parseStyleProps(match[3]),
      );
    } else if ((match = this.take(/^class\s+([^;]+)\s+([\w-]+)/))) {
      setEach(graph.classAssignments, match[1], match[2]);
    } else if ((match = this.take(/^linkStyle\s+(default|[\d,\s]+)\s+([^;]+)/))) {
      for (const key of match[1].split(","))
        graph.linkStyles.set(key === "default" ? key : Number(key), parseStyleProps(match[2]));
    } else if (!this.take(/^click\s.*/)) {
      this.readChain();
    }
  }

  read(lines) {
    for (this.line of lines) {
      this.rest = this.line;
      if (this.line === lines[0]) {
        const header = this.expect(
          new RegExp(`^(?:graph|flowchart)(?:-elk)?(?:\\s+${DIRECTION})?`, "i"),
        );

        this.graph.direction = header[1]?.toUpperCase() ?? "TD";
      }
      while (this.take(/^[\s;]*(%%.*)?/) && this.rest !== "") this.readStatement();
    }
    if (this.open.length > 0) throw invalid(`subgraph ${this.open[0].id}`);

    // An edge may lead to a subgraph.
    for (const id of this.subgraphIds) this.graph.nodes.delete(id);
    return this.graph;
  }
}

// Text in quotes may go on over several lines.
exports.read = (lines) => new Reader().read(lines.join("\n").match(/(?:"[^"]*"|[^\n])+/g));
