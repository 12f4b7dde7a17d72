// SPDX-License-Identifier: GPL-3.0-or-later

// Reads a sequence diagram for the library's layout, and makes room there for its text.

const { readLabel } = require("./label.js");
const { SEQ, layoutSequenceDiagram, measure } = require("./mermaid.js");
const { invalid } = require("./refusal.js");

const MESSAGE = /^([^:<>]+?)\s*(<<)?(--?)(>>|>|x|\))\s*([+-]?)\s*([^:<>]+?)\s*(?::(.*))?$/;
const TINTS = ["rect", "box"];
const LABEL_SIZE = 11;
const INSET = 5;
const NARROWEST_GAP = 130;

// The layout gives each message and note one line.
const readLine = (text) => readLabel(text).replaceAll("\n", " ");

function read(lines) {
  const actors = new Map();
  const [messages, notes, blocks, open] = [[], [], [], []];
  let number = null;

  const meet = (id) => {
    if (!actors.has(id)) actors.set(id, { id, label: id, type: "participant" });
    return id;
  };

  // The layout hangs all else from messages. This one, to nobody, is taken out again.
  const addSpacer = (from = messages.at(-1)?.from) =>
    messages.push({ from, to: "", label: "", isSpacer: true });
  const hasJustBegun = () =>
    open.some((block) => !TINTS.includes(block.type) && block.resumes === messages.length);
  const hasJustEnded = () => blocks.at(-1)?.endIndex === messages.length - 1;

  for (const line of lines.slice(1).map((text) => text.replace(/(?<![#&]\w+);$/, ""))) {
    let match;

    if ((match = /^(?:create\s+)?(participant|actor)\s+(.+?)(?:\s+as\s+(.+))?$/.exec(line))) {
      const [, type, id, label = id] = match;

      actors.set(id, { id, type, label: readLabel(label) });
    } else if ((match = /^note\s+(left|right|over)(?:\s+of)?\s+([^:]+):(.*)$/i.exec(line))) {
      const actorIds = match[2].split(",").map((id) => meet(id.trim()));

      if (messages.length === 0 || hasJustBegun() || hasJustEnded()) addSpacer(actorIds[0]);
      for (const text of readLabel(match[3]).split("\n"))
        notes.push({
          actorIds,
          text,
          position: match[1].toLowerCase(),
          afterIndex: messages.length - 1,
        });
    } else if ((match = /^(loop|alt|opt|par|critical|break|rect|box)(?:\s+(.*))?$/.exec(line))) {
      const [, type, label = ""] = match;

      if (hasJustBegun() && !TINTS.includes(type)) addSpacer();
      open.push({
        type,
        label: readLine(label),
        startIndex: messages.length,
        resumes: messages.length,
        dividers: [],
      });
    } else if ((match = /^(?:else|and|option)(?:\s+(.*))?$/.exec(line)) && open.length > 0) {
      if (hasJustBegun()) addSpacer();
      open.at(-1).dividers.push({ index: messages.length, label: readLine(match[1] ?? "") });
      open.at(-1).resumes = messages.length;
    } else if (line === "end" && open.length > 0) {
      const isTint = TINTS.includes(open.at(-1).type);

      if (!isTint && (hasJustBegun() || notes.at(-1)?.afterIndex === messages.length - 1))
        addSpacer();

      const block = open.pop();
      if (!isTint) blocks.push({ ...block, endIndex: messages.length - 1 });
    } else if ((match = /^(activate|deactivate)\s+(.+)$/.exec(line))) {
      const end = match[1] === "activate" ? "to" : "from";
      const message = messages.findLast(
        (candidate) => !candidate.isSpacer && candidate[end] === match[2],
      );

      if (message) message[match[1]] = true;
    } else if ((match = /^autonumber(?:\s+(\d+))?$/.exec(line))) {
      number = Number(match[1] ?? 1);
    } else if ((match = MESSAGE.exec(line))) {
      const [, from, back, dashes, head, activation, to, text = ""] = match;
      const marks = [number !== null && `${number++}.`, back && "↔", head === "x" && "✕"];

      messages.push({
        from: meet(from),
        to: meet(to),
        label: [...marks, readLine(text)].filter(Boolean).join(" "),
        lineStyle: dashes === "--" ? "dashed" : "solid",
        arrowHead: head === ">>" || head === "x" ? "filled" : "open",
        activate: activation === "+",
        deactivate: activation === "-",
      });
    } else if (!/^(destroy|links?)\s/.test(line)) {
      throw invalid(line);
    }
  }
  if (open.length > 0) throw invalid(`${open[0].type} ${open[0].label}`);

  return { actors: [...actors.values()], messages, notes, blocks };
}

exports.layOut = (lines) => {
  const diagram = read(lines);
  const column = (id) => diagram.actors.findIndex((actor) => actor.id === id);
  const widthOf = (text, weight = 400) => measure(text, LABEL_SIZE, weight);

  SEQ.actorGap = Math.max(
    NARROWEST_GAP,
    ...diagram.messages.map(({ from, to, label }) =>
      from === to || !label ? 0 : (widthOf(label) + 24) / Math.abs(column(from) - column(to)),
    ),
  );

  const layout = layoutSequenceDiagram(diagram);

  // An inner block comes before those around it.
  for (const [index, block] of layout.blocks.entries()) {
    const titles = [
      `${block.type} [${block.label}]`,
      ...block.dividers.map(({ label }) => `[${label}]`),
    ];
    const loops = layout.messages.filter(
      ({ isSelf, y }) => isSelf && y > block.y && y < block.y + block.height,
    );

    block.width = Math.max(
      block.width,
      ...titles.map((title) => widthOf(title, 600) + 24),
      ...loops.map(({ x1, label }) => x1 + widthOf(label) + 48 - block.x),
    );
    block.height = Math.max(block.height, ...loops.map(({ y }) => y + 32 - block.y));
    for (const inner of layout.blocks.slice(0, index).filter(({ y }) => y > block.y)) {
      const right = Math.max(block.x + block.width, inner.x + inner.width + INSET);

      block.x = Math.min(block.x, inner.x - INSET);
      block.width = right - block.x;
      block.height = Math.max(block.height, inner.y + inner.height + INSET - block.y);
    }
    layout.width = Math.max(layout.width, block.x + block.width + SEQ.padding);
  }
  layout.messages = layout.messages.filter((_, index) => !diagram.messages[index].isSpacer);
  return layout;
};
