// SPDX-License-Identifier: GPL-3.0-or-later

// The kinds that the library's own parsers read. Each line is respelled as they expect it, and one
// that would still be passed over is refused.

const { literal, readLabel } = require("./label.js");
const mermaid = require("./mermaid.js");
const { invalid } = require("./refusal.js");

// Nothing that a diagram says is lost without these.
const DECORATION = /^(classDef|style|cssClass|click|link|callback)\s/;
const CLASS_LINK =
  /^([^\s"]+?)\s*("[^"]*")?\s*((?:<\||[<*]|(?<=[\s"])o)?(?:--|\.\.)(?:\|>|[>*]|o(?=[\s"]))?)\s*("[^"]*")?\s*([^\s":]+)\s*(:.*)?$/;
const ATTRIBUTE = /^([^"{}]+?)((?:[\s,]+[PFU]K)*)\s*(?:"([^"]*)")?$/;
const NUMBER = "[-+]?(?:\\d+\\.?\\d*|\\.\\d+)(?:[eE][-+]?\\d+)?";

// @respell gives null for a line to leave out. The lines of a body in braces are taken on trust.
function vet(lines, parse, respell, hasBodies) {
  const nothing = describe(parse([lines[0]]));
  const kept = [lines[0]];
  let isInBody = false;

  for (const original of lines.slice(1)) {
    const line = !isInBody && DECORATION.test(original) ? null : respell(original, isInBody);

    if (line === null) continue;
    if (!isInBody && line !== "}" && describe(parse([lines[0], line, "}"])) === nothing)
      throw invalid(original);

    kept.push(line);
    isInBody = hasBodies && (isInBody ? line !== "}" : /^(?!namespace\s).*\{$/.test(line));
  }
  if (isInBody) throw invalid(kept.findLast((line) => line.endsWith("{")));

  return parse(kept);
}

const describe = (parsed) =>
  JSON.stringify(parsed, (_, value) => (value instanceof Map ? [...value] : value));
const withoutClass = (line) => line.replace(/:::[\w-]+/g, "");

exports.readStates = (lines) => {
  const [notes, descriptions, kinds] = [[], [], []];
  const remove =
    (list) =>
    (_, ...groups) => {
      list.push(groups);
      return "";
    };
  const rest = lines
    .join("\n")
    .replace(/^note (?:left|right) of ([^\s:]+)(?: *:(.*)|\n([^]*?)\nend note)$/gm, remove(notes))
    .replace(/^state (\S+) +<<(choice|fork|join)>>$/gm, remove(kinds))
    .split("\n")
    .filter(Boolean);
  const graph = vet(rest, mermaid.parseStateDiagram, (original) => {
    const line = withoutClass(original)
      .replace(/;$/, "")
      .replace(/\s*-->\s*/, " --> ");
    const described =
      /^([\p{L}\w-]+)\s*:(.+)/u.exec(line) ?? /^state "(.*)" as (\S+)$/.exec(line)?.reverse();

    if (described) descriptions.push(line.startsWith("state ") ? described : described.slice(1));
    if (/^(class\s|direction T[BD]$|--$|hide empty)/.test(line)) return null;
    return line.replace(/^(?:state )?([\p{L}\w]+)$/u, "$1 : $1");
  });
  const described = new Set();

  // It keeps only the first that is said of a state.
  for (const [id, text] of descriptions) {
    const node = graph.nodes.get(id);

    if (node) node.label = (described.has(id) ? `${node.label}\n` : "") + readLabel(text);
    described.add(id);
  }
  for (const [id, kind] of kinds)
    graph.nodes.set(id, { id, label: "", shape: kind === "choice" ? "diamond" : "rectangle" });
  notes.forEach(([state, line, block], index) => {
    const id = `note ${index}`;

    graph.nodes.set(id, { id, label: readLabel(line ?? block), shape: "rectangle" });
    graph.edges.push({ source: state, target: id, style: "dotted" });
  });
  return graph;
};

exports.readClasses = (lines) => {
  const angled = (text) => text.replace(/(?<=\w)~(?=\w)/g, "<").replace(/(?<=<.*)~/g, ">");
  const withoutType = (name) => name.replace(/~.+~/, "");
  const notes = [];
  const labels = new Map();
  const diagram = vet(
    lines,
    mermaid.parseClassDiagram,
    (original, isInBody) => {
      const line = withoutClass(original).replace(/^class (\w+)(~.*~|\[".*"\])/, (_, id, more) => {
        labels.set(
          id,
          more.startsWith("~") ? literal(angled(id + more)) : readLabel(more.slice(1, -1)),
        );
        return `class ${id}`;
      });
      const link = !isInBody && CLASS_LINK.exec(line);
      const note = /^note\s+(?:for\s+(\S+)\s+)?(".*")$/.exec(line);

      if (isInBody) return line;
      if (note) notes.push(note);
      if (note || line.startsWith("direction ")) return null;
      if (link) {
        const [, from, fromCount, arrow, toCount, to, label] = link;

        return [withoutType(from), fromCount, arrow, toCount, withoutType(to), label]
          .filter(Boolean)
          .join(" ");
      }
      return line.replace(/^(<<\w+>>)\s*(\S+)$/, "class $2 { $1 }").replace(/\s*\{\s*\}$/, "");
    },
    true,
  );

  // It takes a member's first word for its type, so “name: String” would come out reversed.
  for (const box of diagram.classes) {
    box.label = labels.get(box.id) ?? box.label;
    for (const member of box.attributes)
      Object.assign(member, {
        name: angled(`${member.type ?? ""} ${member.name}`.trim()),
        type: "",
      });
    for (const member of box.methods) {
      member.params = angled(member.params ?? "");
      member.type = angled(member.type ?? "").replace(/^[$*:\s]+|\$$/g, "");
    }
  }
  // It has no notes, so each is a box that is marked as one.
  for (const [id, subject, text] of notes) {
    const label = readLabel(text).replaceAll("\n", " ");

    diagram.classes.push({ id, label, annotation: "note", attributes: [], methods: [] });
    if (subject) diagram.relationships.push({ from: id, to: subject, type: "dependency" });
  }
  return diagram;
};

// The library takes two words and drops the rest, and would leave a comment to a tooltip.
function readAttribute(line) {
  const [, text, keys, comment] = ATTRIBUTE.exec(line) ?? [];

  if (!text) throw invalid(line);

  // Among more words than two, there is no telling where the type ends.
  const [, type = "", name = text] = /^((?:, |\S)+)\s+(\S+)$/.exec(text) ?? [];

  return {
    type,
    name: comment ? `${name} (${readLabel(comment).replaceAll("\n", " ")})` : name,
    keys: keys.match(/\w+/g) ?? [],
  };
}

exports.readEntities = (lines) => {
  const attributes = [];
  const diagram = vet(
    lines,
    mermaid.parseErDiagram,
    (line, isInBody) => {
      if (isInBody && line !== "}") return `attribute ${attributes.push(readAttribute(line)) - 1}`;
      if (line.startsWith("direction ")) return null;
      return line.replace(/\s*([|}][|o](?:--|\.\.)[|o][|{])\s*/, " $1 ").replace(" }o", " o{");
    },
    true,
  );

  for (const entity of diagram.entities)
    entity.attributes = entity.attributes.map(({ name: index }) => attributes[index]);
  return diagram;
};

// The library would split a list at commas within quotes, and read “2M” as 2.
function readList(line, item) {
  const list = /^(?:"[^"]*"|[^"[])*\[(.*)\];?$/.exec(line)?.[1] ?? "";
  const items = [...`${list},`.matchAll(new RegExp(`\\s*(${item})\\s*,`, "gy"))];

  if (items.map(([whole]) => whole).join("") !== `${list},`) throw invalid(line);
  return items.map(([, text]) => text.trim().replaceAll('"', ""));
}

exports.readChart = (lines) => {
  const series = [];
  let categories;
  const chart = vet(lines, mermaid.parseXYChart, (original) => {
    const line = original
      .replace(/^(title|[xy]-axis)\s+([^"[\d-][^"[]*?)(?=\s*(?:\[|-?[\d.]+\s*-->|$))/, '$1 "$2"')
      .replace(/^(bar|line)\s*(?:"[^"]*"\s*)?\[/, "$1 [");
    const axis = /^x-axis\s+(?:"[^"]*"\s*)?\[/.exec(line);

    if (/^(bar|line) /.test(line)) series.push([original, readList(original, NUMBER)]);
    if (axis) categories = readList(original, '"[^"]*"|[^",]+');
    return axis ? `${axis[0]}categories]` : line;
  });
  const { min, max } = chart.yAxis.range;
  const count = (categories ?? series[0]?.[1])?.length;

  // These would be drawn outside the chart, or not at all.
  for (const [line, values] of series)
    if (values.length > count || values.some((value) => value < min || value > max))
      throw invalid(line);

  chart.xAxis.categories = categories;
  return chart;
};
