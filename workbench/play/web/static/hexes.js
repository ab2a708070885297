// A hex zone, flat side up, with the places that the piece in hand could go to.

import { outcomeText } from "./choosing.js";
import { button, capital, fill, html, iconFor, ownerOf, phrase, signed, svg } from "./dom.js";
import { drawing } from "./drawings.js";
import { pickable, spokenPiece, tippedPiece } from "./pieces.js";
import { tipped } from "./tip.js";

const HEIGHT = 50;
const SIZE = HEIGHT / Math.sqrt(3);
const MARGIN = 2;
// However few pieces a map has, it is this many cells high.
const FEWEST_CELLS = 4.5;
const MOST_GAINS = 4;
const LONGEST_WORD = 10;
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

// A line that is too long for the cell is squeezed to fit.
function writing(text, x, y, size, kind) {
  const isLong = 0.6 * size * text.length > 1.6 * SIZE;
  const squeezed = isLong && { textLength: 1.6 * SIZE, lengthAdjust: "spacingAndGlyphs" };
  return svg("text", { x, y, class: kind, "font-size": size, ...squeezed }, text);
}

function stamp(name, x, y, width, height = width) {
  return svg("image", {
    href: drawing(name)?.source,
    x: x - width / 2,
    y: y - height / 2,
    width,
    height,
  });
}

export function hexes(zone, ui) {
  const sites = [...ui.choosing.next.values()].filter(({ pick }) => pick.zone === zone.label);
  const shown = sites.filter(({ pick }) => pick.turns === ui.turns);
  const ghost = svg("g", { class: "ghost" });
  // The free cells count even when unlit, so that the map holds still as a piece is picked.
  const mayBeBuiltOn = ui.sandbox || [0, ui.viewer].includes(ownerOf(zone));
  const free = !mayBeBuiltOn ? [] : zone.count ? zone.free : [[0, 0]];
  const cells = [zone.slots, sites.map(({ pick }) => pick)].flat().flatMap((each) => each.cells);
  const points = [[0, 0], ...cells, ...free].map(centre);
  const [left, width] = extent(
    points.map(([x]) => x),
    SIZE + MARGIN,
    0,
  );
  const [top, height] = extent(
    points.map(([, y]) => y),
    HEIGHT / 2 + MARGIN,
    FEWEST_CELLS * HEIGHT,
  );
  const taken = new Set(zone.slots.flatMap((slot) => (slot.filled ? slot.cells : [])).map(String));
  const notches = zone.slots.flatMap((slot) => slot.notches).filter((x) => !taken.has(String(x)));
  const enlarge = ({ currentTarget }) => currentTarget.parentElement.classList.toggle("enlarged");
  return html(
    "div",
    { class: "ground" },
    svg(
      "svg",
      { class: "map", viewBox: [left, top, width, height].join(" ") },
      svg("g", { class: "blocked" }, shape(zone.blocked)),
      free.map((cell) => freeCell(cell, zone, ui)),
      notches.map(notch),
      zone.slots.map((slot) => placed(slot, zone, ui)),
      !ui.sandbox && shown.map((each) => site(each, ghost, ui)),
      ghost,
    ),
    button("⤢", enlarge, {
      class: "enlarge",
      tabindex: -1,
      "data-key": zone.label,
      "aria-label": `⤢ ${zone.name}`,
    }),
  );
}

function extent(numbers, margin, shortest) {
  const least = Math.min(...numbers) - margin;
  const length = Math.max(...numbers) + margin - least;
  const spare = Math.max(0, shortest - length);
  return [least - spare / 2, length + spare];
}

const notch = (cell) => svg("g", { class: "notch" }, shape([cell]));

function freeCell(cell, zone, ui) {
  if (!ui.sandbox) return svg("g", { class: "free" }, shape([cell]));
  const text = `(${cell.join(", ")})`;
  const onclick = () => ui.sandbox.put(zone, cell);
  const attributes = { class: "free takable", role: "button", tabindex: -1, onclick };
  return svg(
    "g",
    { ...attributes, "data-key": `${zone.label}/${text}` },
    shape([cell]),
    writing(text, ...centre(cell), 9),
  );
}

function placed(slot, zone, ui) {
  const { face, cells } = slot;
  const { offers, ...picking } = pickable([slot.id], ui);
  const attributes = {
    ...picking,
    ...tippedPiece(slot, zone, offers, ui),
    class: [
      "hex",
      ...picking.class,
      !face && (slot.filled ? "back" : "bare"),
      cells.length > 1 && "large",
    ],
    style: { "--colour": face?.colour },
    role: "button",
    "aria-label": spokenPiece(slot, zone),
  };
  if (ui.sandbox) attributes.onclick = () => ui.sandbox.put(zone, middle(cells));
  const [area, edge] = shape(cells);
  return svg("g", attributes, area, face && laid(slot), edge, labels(slot, ui));
}

// Its place is (q, r), and for a large piece its sixths of a turn too.
function laid({ face, place, outline }) {
  const drawn = drawing(`hex${outline === null ? "" : `:${outline}`} ${face.drawing}`);
  if (!drawn) return null;
  const [q, r, turns = 0] = place.match(/-?\d+/g).map(Number);
  const {
    source: href,
    left,
    top,
    width,
    height,
    lie: [x, y, angle, size],
  } = drawn;
  const turn = outline === null ? 0 : 60 * turns + angle;
  const transform = `translate(${centre([q, r]).join(" ")}) rotate(${turn}) scale(${HEIGHT / size})`;
  return svg("image", { href, x: left - x, y: top - y, width, height, transform });
}

// Counters, figures and carried pieces, at the foot of the cell. Its hover text has them all in full.
function labels({ id, cells, marks, carried }, ui) {
  const [x, y] = centre(middle(cells));
  const figures = ui.readings.filter((reading) => reading.slot === id);
  const [first, ...others] = [
    ...carried.map(({ face }) => face?.name ?? phrase("face down")),
    ...marks.filter((mark) => !iconFor(mark)),
    ...figures.map(({ signs }) =>
      signs
        .flat()
        .map((sign) => sign.text)
        .join(" "),
    ),
  ];
  const pins = marks.filter(iconFor).map((mark, n) => {
    const at = [x + 0.76 * SIZE - 12 * n, y];
    const disc = svg("circle", { class: "pin", cx: at[0], cy: at[1], r: 6 });
    return [disc, stamp(`icon ${iconFor(mark)}`, ...at, 10)];
  });
  if (!first) return pins;
  const more = others.every((other) => other === first)
    ? ` ×${others.length + 1}`
    : ` +${others.length}`;
  const plate = svg("rect", { x: x - 0.85 * SIZE, y: y + 9, width: 1.7 * SIZE, height: 11, rx: 5 });
  const text = writing(first + (others.length ? more : ""), x, y + 14.5, 8);
  return [
    pins,
    svg("g", { class: "chip", style: { "--tint": carried[0]?.face?.colour } }, plate, text),
  ];
}

// What a piece would gain there: a line for each amount, with its icon if it has one.
function gains(outcome, cell) {
  const [x, y] = centre(cell);
  const all = outcome?.gains ?? [];
  const brief = all.filter(([track]) => iconFor(track) || track.length <= LONGEST_WORD);
  const lines = brief.slice(0, MOST_GAINS).map(([track, n]) => [signed(n), track, n < 0]);
  // The rest is in its hover text.
  if (!outcome || outcome.remark || lines.length < all.length) lines.push(["…"]);
  const step = Math.min(15, 40 / lines.length);
  // Where the amounts end and their icons begin, so that the longest line is centred.
  const edge = step * (0.3 * Math.max(...lines.map(([amount]) => amount.length)) - 0.5);
  return lines.map(([amount, track, isLoss], n) => {
    const [at, word, kind] = [
      y + step * (n - (lines.length - 1) / 2),
      iconFor(track),
      isLoss && "loss",
    ];
    if (!word)
      return writing([amount, track].join(" "), x, at, track ? Math.min(9, step) : step, kind);
    return [
      writing(amount, x + edge, at, 0.85 * step, ["amount", kind]),
      stamp(`icon ${word}`, x + edge + 0.55 * step, at, 0.92 * step),
    ];
  });
}

// The places of a large piece overlap, so each is lit by one cell, and shown whole on approach.
function site({ pick }, ghost, ui) {
  const { offers, ...picking } = pickable([pick.id], ui);
  const { outcome } = offers[0];
  const said = outcomeText(outcome) || phrase("no change");
  const isLarge = pick.cells.length > 1;
  const outline = () => isLarge && fill(ghost, shape(pick.cells), pick.notches.map(notch));
  const attributes = {
    ...picking,
    ...tipped(() => html("p", {}, capital(said))),
    class: ["site", ...picking.class],
    role: "button",
    "aria-label": `${pick.text}: ${said}`,
    onpointerover: outline,
    onfocus: outline,
    onpointerout: (event) => event.pointerType !== "touch" && fill(ghost),
    onblur: () => fill(ghost),
    // A finger cannot hover, so its first tap only shows where the piece would lie.
    onclick: (event) => {
      if (!isLarge || event.pointerType !== "touch" || ghost.dataset.tapped === pick.id)
        picking.onclick();
      else outline().dataset.tapped = pick.id;
    },
  };
  return svg("g", attributes, shape([middle(pick.cells)]), gains(outcome, middle(pick.cells)));
}
