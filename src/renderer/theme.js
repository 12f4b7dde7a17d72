// SPDX-License-Identifier: GPL-3.0-or-later

// The library leaves its colours to CSS variables and color-mix(), neither of which librsvg has.

const GNOME_PALETTE = ["#e66100", "#2ec27e", "#9141ac", "#e5a50a", "#e01b24", "#986a44"];
const VARIABLE = /var\((--[\w-]+)\)/g;

const channelsOf = (hex) => [1, 3, 5].map((start) => parseInt(hex.slice(start, start + 2), 16));
const mix = (color, share, base) =>
  [0, 1, 2].map((channel) => Math.round(color[channel] * share + base[channel] * (1 - share)));

// A fill that the source chose is the same in light and dark, so the text on it must be too.
function keepReadable(node) {
  const fill = /<(?!text)\w+ [^>]*fill="([^"]*)"/.exec(node)?.[1] ?? "";
  const hex = parseColor(fill);
  const channels = hex ? channelsOf(hex) : /^rgb\((.*)\)/.exec(fill)?.[1].split(/[ ,]+/);

  if (!channels) return node;

  const isLight = channels[0] * 0.299 + channels[1] * 0.587 + channels[2] * 0.114 > 140;
  return node.replace(/(<text [^>]*fill=")var\(--_text\)/, `$1${isLight ? "#202020" : "#ffffff"}`);
}

exports.paint = (svg, { text, background, accent }) => {
  const ink = mix(text, text[3], background);
  const shade = (share) => mix(ink, share, background);
  const series = (index) =>
    index === 0 ? accent : channelsOf(GNOME_PALETTE[(index - 1) % GNOME_PALETTE.length]);
  const colors = {
    "--bg": background,
    "--_group-fill": background,
    "--_text-sec": shade(0.85),
    "--_text-muted": shade(0.8),
    "--_text-faint": shade(0.55),
    "--_line": shade(0.6),
    "--_arrow": shade(0.75),
    "--_node-fill": mix(accent, 0.08, background),
    "--_node-stroke": mix(accent, 0.35, shade(0.3)),
    "--_group-hdr": shade(0.07),
    "--_inner-stroke": shade(0.2),
    "--_key-badge": shade(0.13),
  };
  const resolve = (name) => {
    const [, role, index] = /^--xychart-(color|bar-fill)-(\d+)$/.exec(name) ?? [];

    return role
      ? mix(series(Number(index)), role === "color" ? 1 : 0.3, background)
      : (colors[name] ?? ink);
  };

  // Text is between tags, where it stays as it is.
  return svg
    .replace(/<g class="node"[^]*?<\/g>/g, keepReadable)
    .replace(/<style>[^]*?<\/style>|<[^>]*>/g, (markup) =>
      markup
        .replace(/@import .*|svg \{[^}]*\}/g, "")
        .replace(/'JetBrains Mono'[^;]*/, "monospace")
        .replace(VARIABLE, (_, name) => `rgb(${resolve(name).slice(0, 3)})`),
    );
};
