// The position: the shared zones and tracks, then each player's. Drawn from their shapes alone.

import { button, capital, html } from "./dom.js";
import { hexes } from "./hexes.js";
import { chips, piece, tipped } from "./pieces.js";

const LONGEST_STRIP = 40;
// A pile with more different pieces than this shows only their names.
const MOST_IN_FULL = 5;

export function position({ view, seats, player }, ui) {
  const sides = view.sides.toSorted(
    (a, b) => (b.player === view.viewer) - (a.player === view.viewer),
  );
  const seat = (side) => {
    const isToMove = side.player === player;
    const name = html(
      "h2",
      {},
      `P${side.player} `,
      html("small", {}, sitter(side.player, seats, view)),
    );
    return html(
      "section",
      { class: ["side", isToMove && "to-move"], "aria-label": `P${side.player}` },
      html(
        "div",
        { class: "tracks" },
        name,
        side.tracks.map((track) => number(track, ui)),
      ),
      zones(side.zones, ui),
    );
  };
  const shared = view.shared.tracks.map((track) => (isStrip(track) ? strip : number)(track, ui));
  return [
    html(
      "section",
      { class: "shared", "aria-label": "Shared" },
      shared.length > 0 && html("div", { class: "tracks" }, shared),
      zones(view.shared.zones, ui),
    ),
    html("div", { class: "sides" }, sides.map(seat)),
  ];
}

function sitter(player, seats, view) {
  const seat = seats[player - 1];
  if (seat === "person") return player === view.viewer ? "you" : "person";
  return seat === "automatic" ? seat : `${seat} bot`;
}

const isStrip = ({ lowest, highest }) =>
  lowest !== null && highest !== null && highest - lowest <= LONGEST_STRIP;

const explaining = (track, ui) => ({
  ...tipped(() => [html("p", {}, track.meaning), html("small", {}, "Click for its causes")]),
  "aria-label": `${track.label} ${track.value}`,
  "data-key": track.label,
  onclick: () => ui.explain(track),
});

function number(track, ui) {
  const contents = [html("b", {}, String(track.value)), html("small", {}, track.name)];
  return html("button", { class: "number", ...explaining(track, ui) }, contents);
}

function strip(track, ui) {
  const spaces = Array.from(
    { length: track.highest - track.lowest + 1 },
    (_, n) => track.lowest + n,
  );
  const space = (n) =>
    html("span", { class: n === track.value && "here" }, String(n).replace("-", "−"));
  return html(
    "button",
    { class: "strip", ...explaining(track, ui) },
    html("small", {}, html("b", {}, capital(track.name)), spaces.length > 9 && ` ${track.meaning}`),
    html("span", { class: "spaces" }, spaces.map(space)),
  );
}

function zones(all, ui) {
  const shown = all.filter((zone) => zone.count || zone.shape !== "pile" || ui.sandbox);
  const piles = shown.filter((zone) => zone.shape === "pile");
  const decks = piles.filter((zone) => !zone.slots.length);
  const laidOut = shown.filter((zone) => zone.shape !== "pile");
  const others = [...piles.filter((zone) => zone.slots.length), ...decks];
  const draw = (zone) =>
    html(
      "section",
      {
        class: ["zone", zone.shape],
        "aria-label": zone.label,
        style: { "--across": across(zone) },
      },
      html(
        "h3",
        tipped(() => zone.meaning),
        capital(zone.name),
      ),
      { pile, hex: hexes, row: places, tableau: places }[zone.shape](zone, ui),
    );
  const heaped = others.length > 0 && html("div", { class: "piles" }, others.map(draw));
  return html("div", { class: "zones" }, laidOut.map(draw), heaped);
}

// A zone's width, in half pieces.
const across = ({ slots }) => Math.max(0, ...slots.map((slot) => slot.column)) + 2;

function places(zone, ui) {
  const isInUse = (slot) => slot.filled || slot.carried.length || !zone.count || ui.choosing.next.has(slot.id);
  const lastRow = Math.max(...zone.slots.filter(isInUse).map((slot) => slot.row));
  const slots = zone.slots.filter((slot) => slot.row <= lastRow || ui.sandbox);
  return html(
    "div",
    { class: ["places", ui.sandbox && "by-hand"] },
    slots.map((slot) => {
      const style = { "grid-row": slot.row, "grid-column": `${slot.column + 1} / span 2` };
      return piece([slot], zone, ui, { style });
    }),
  );
}

// What you hold back, what all play by, and what you are asked to choose from.
function isWorthReading({ label, in_play: inPlay, slots }, { viewer, choosing }) {
  const isOffered =
    choosing.offers[0]?.action === "choose" && slots.some(({ id }) => choosing.firsts.has(id));
  return isOffered || (inPlay ? !label.includes(".") : label.startsWith(`P${viewer}.`));
}

function stacked({ label, slots }) {
  const names = () => html("p", {}, slots.map((slot) => slot.face.name).join(", "));
  const attributes = { class: "deck face-up", tabindex: -1, "data-key": label, ...tipped(names) };
  return html("button", attributes, html("b", {}, slots.length));
}

function pile(zone, ui) {
  const alike = (slot) => JSON.stringify([slot.face.tags, slot.face.name, slot.marks, slot.carried]);
  const heaps = new Map();
  for (const slot of zone.slots) heaps.set(alike(slot), [...(heaps.get(alike(slot)) ?? []), slot]);
  const small = !isWorthReading(zone, ui) || heaps.size > MOST_IN_FULL;
  const order = heaps.size > MOST_IN_FULL ? [...heaps.keys()].sort() : [...heaps.keys()];
  const isAtHand =
    zone.in_play ||
    zone.label.includes(".") ||
    zone.slots.some(({ id }) => ui.choosing.firsts.has(id) || ui.choosing.next.has(id));
  const isLaden = zone.slots.some(({ carried }) => carried.length);
  const isPutAway = heaps.size > MOST_IN_FULL && !isAtHand && !isLaden;
  const unseen = zone.count - zone.slots.length;
  const add = () => ui.sandbox.put(zone, []);
  return html(
    "div",
    { class: "heaps" },
    isPutAway ? stacked(zone) : order.map((key) => piece(heaps.get(key), zone, ui, { small })),
    unseen > 0 &&
      html(
        "div",
        { class: "deck", role: "img", "aria-label": `${unseen} face down` },
        html("b", {}, unseen),
      ),
    chips(zone.carried),
    ui.sandbox && button("+", add, { class: "add", "aria-label": `Put it in ${zone.label}` }),
  );
}
