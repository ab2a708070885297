// A hex zone, flat side up, with the places that the piece in hand could go to.

import { gainLines, outcomeText } from "./choosing.js";
import { capital, fill, html, svg } from "./dom.js";
import { about, pickable, tipped, withCarried } from "./pieces.js";

const SIZE = 46;
const HEIGHT = SIZE * Math.sqrt(3);
const MARGIN = 6;
const LINE = 12;
const LETTERS_IN_A_LINE = 10;
// The neighbour across each side, clockwise from the lower right.
const SIDES = [
  [1, 0],
  [0, 1],
  [-1, 1],
  [-1, 0],
  [0, -1],
  [1, -1],
];

const centre = ([q, r]) => [1.5 * SIZE * q, HEIGHT * (r + q / 2)];
const middle = (cells) => cells[Math.floor(cells.length / 2)];

function corner(cell, n) {
  const [x, y] = centre(cell);
  const angle = (n * Math.PI) / 3;
  return `${(x + SIZE * Math.cos(angle)).toFixed(1)} ${(y + SIZE * Math.sin(angle)).toFixed(1)}`;
}

// The area of some cells, and an outline without the sides that they share.
function shape(cells) {
  const inside = new Set(cells.map(String));
  const area = cells.map((cell) => `M${SIDES.map((_, n) => corner(cell, n)).join("L")}Z`);
  const outline = cells.flatMap((cell) =>
    SIDES.map(([dq, dr], n) =>
      inside.has(String([cell[0] + dq, cell[1] + dr]))
        ? ""
        : `M${corner(cell, n)}L${corner(cell, n + 1)}`,
    ),
  );
  return [
    svg("path", { class: "area", d: area.join("") }),
    svg("path", { class: "edge", d: outline.join("") }),
  ];
}

// `lines` are [text, class] pairs. One that is too long is squeezed to fit.
function writing(cell, lines) {
  const [x, y] = centre(cell);
  return lines.map(([text, kind], n) =>
    svg(
      "text",
      {
        x,
        y: y + LINE * (n - (lines.length - 1) / 2),
        class: kind,
        textLength: text.length > LETTERS_IN_A_LINE + (kind === "name" ? 1 : 3) && 1.55 * SIZE,
        lengthAdjust: "spacingAndGlyphs",
      },
      text,
    ),
  );
}

function wrapped(name) {
  const lines = [];
  for (const word of name.split(" ")) {
    const fits = lines.length && lines.at(-1).length + word.length < LETTERS_IN_A_LINE;
    lines.push(fits ? `${lines.pop()} ${word}` : word);
  }
  return [...lines.slice(0, 2), lines.slice(2).join(" ")]
    .filter(Boolean)
    .map((line) => (line.length > 20 ? `${line.slice(0, 19)}…` : line));
}

export function hexes(zone, ui) {
  const sites = [...ui.choosing.next.values()].filter(({ pick }) => pick.zone === zone.label);
  const shown = sites.filter(({ pick }) => pick.turns === ui.turns);
  const ghost = svg("g", { class: "ghost" });
  // The free cells count even when unlit, so that the map holds still as a piece is picked.
  const cells = [zone.slots, sites.map(({ pick }) => pick)].flat().flatMap((each) => each.cells);
  const points = [[0, 0], ...cells, ...zone.free].map(centre);
  const [left, width] = extent(
    points.map(([x]) => x),
    SIZE + MARGIN,
  );
  const [top, height] = extent(
    points.map(([, y]) => y),
    HEIGHT / 2 + MARGIN,
  );
  const free = zone.count ? zone.free : [[0, 0]];
  return svg(
    "svg",
    {
      class: "map",
      viewBox: [left, top, width, height].join(" "),
      style: { "--width": `${width}px`, "--height": `${height}px` },
    },
    svg("g", { class: "blocked" }, shape(zone.blocked)),
    free.map((cell) => freeCell(cell, zone, ui)),
    zone.slots.map((slot) => placed(slot, zone, ui)),
    !ui.sandbox && shown.map((each) => site(each, ghost, ui)),
    ghost,
  );
}

function extent(numbers, margin) {
  const least = Math.min(...numbers) - margin;
  return [least, Math.max(...numbers) + margin - least];
}

function freeCell(cell, zone, ui) {
  if (!ui.sandbox) return svg("g", { class: "free" }, shape([cell]));
  const text = `(${cell.join(", ")})`;
  const onclick = () => ui.sandbox.put(zone, cell);
  const attributes = { class: "free takable", role: "button", tabindex: -1, onclick };
  return svg(
    "g",
    { ...attributes, "data-key": `${zone.label}/${text}` },
    shape([cell]),
    writing(cell, [[text]]),
  );
}

function placed(slot, zone, ui) {
  const { face, cells, marks } = slot;
  const { offers, ...picking } = pickable([slot.id], ui);
  const attributes = {
    ...picking,
    ...tipped(() => about(slot, zone, offers, ui)),
    class: ["hex", ...picking.class, !face && (slot.filled ? "back" : "bare")],
    style: { "--colour": face?.colour },
    role: "button",
    "aria-label": `${face?.name ?? (slot.filled ? "face down" : "empty")} at ${slot.place}${withCarried(slot)}`,
  };
  if (ui.sandbox) attributes.onclick = () => ui.sandbox.put(zone, middle(cells));
  const lines = face
    ? [
        ...wrapped(face.name).map((line) => [line, "name"]),
        ...(face.colour && face.tags.length ? face.tags : [face.kind])
          .slice(0, marks.length ? 1 : 2)
          .map((tag) => [tag, "tags"]),
        ...marks.slice(0, 1).map((mark) => [`◆ ${mark}`, "mark"]),
      ]
    : [];
  return svg("g", attributes, shape(cells), writing(middle(cells), lines), chip(slot));
}

// One label at the top of the cell stands for all that is carried there.
function chip({ cells, carried }) {
  if (!carried.length) return null;
  const [x, y] = centre(middle(cells));
  const [{ face }, ...others] = carried;
  const name = (face?.name ?? "face down") + (others.length ? ` ×${carried.length}` : "");
  const areAlike = others.every((other) => other.face?.name === face?.name);
  const text = areAlike ? name : `${carried.length} pieces`;
  const [width, top] = [1.15 * SIZE, y - HEIGHT / 2 + 2];
  const squeezed = { textLength: text.length > 9 && width - 6, lengthAdjust: "spacingAndGlyphs" };
  return svg(
    "g",
    { class: "chip", style: { "--tint": face?.colour } },
    svg("rect", { x: x - width / 2, y: top, width, height: LINE + 1, rx: 6 }),
    svg("text", { x, y: top + (LINE + 1) / 2, ...squeezed }, text),
  );
}

// The places of a large piece overlap, so each is lit by one cell, and shown whole on approach.
function site({ pick }, ghost, ui) {
  const { offers, ...picking } = pickable([pick.id], ui);
  const { outcome } = offers[0];
  const gains = outcome ? gainLines(outcome) : ["…"];
  const lines = gains.length > 4 ? [...gains.slice(0, 3), "…"] : gains;
  const said = outcomeText(outcome) || "no change";
  const isLarge = pick.cells.length > 1;
  const outline = () => isLarge && fill(ghost, shape(pick.cells));
  let isShown = !isLarge;
  const attributes = {
    ...picking,
    ...(!isLarge && tipped(() => [html("small", {}, pick.text), html("p", {}, capital(said))])),
    class: ["site", ...picking.class],
    role: "button",
    "aria-label": `${pick.text}: ${said}`,
    onpointerenter: outline,
    onfocus: outline,
    onpointerleave: (event) => event.pointerType !== "touch" && fill(ghost),
    onblur: () => fill(ghost),
    // A finger cannot hover, so its first tap only shows where the piece would lie.
    onclick: (event) => {
      if (isShown || event.pointerType !== "touch") picking.onclick();
      else isShown = outline();
    },
  };
  const text = lines.length ? lines.map((line) => [line, "gain"]) : [["no gain", "tags"]];
  return svg("g", attributes, shape([middle(pick.cells)]), writing(middle(pick.cells), text));
}
