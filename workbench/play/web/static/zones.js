// A zone, drawn from its shape alone.

import { openDialog } from "./api.js";
import { button, capital, groupedBy, html, ownerOf, phrase, wordOf } from "./dom.js";
import { picture, sized, sizeOf } from "./drawings.js";
import { captions } from "./figures.js";
import { hexes } from "./hexes.js";
import { chips, drawnAs, piece } from "./pieces.js";
import { tipped } from "./tip.js";

const isOffered = ({ slots }, { choosing }) =>
  slots.some(({ id }) => choosing.firsts.has(id) || choosing.next.has(id));

// An empty zone is left out, unless a player is to fill it.
export function isOnShow(zone, ui) {
  const isUsed = zone.count > 0 || zone.slots.some(({ carried }) => carried.length);
  const isToFill = zone.shape === "hex" || (zone.shape === "row" && ownerOf(zone) > 0);
  return isUsed || isToFill || ui.sandbox || isOffered(zone, ui);
}

// All that shows of it is the top of a pile.
export const isHeaped = (zone, ui) =>
  zone.shape === "pile" && (!zone.slots.length || (zone.is_stacked && !isOffered(zone, ui)));

export function drawZone(zone, ui) {
  const contents = { pile, hex: hexes, row: places, tableau: places }[zone.shape](zone, ui);
  return html(
    "section",
    { class: ["zone", zone.shape, isHeaped(zone, ui) && "heaped"], "aria-label": zone.label },
    html(
      "h3",
      tipped(() => zone.meaning),
      capital(zone.name),
    ),
    contents,
  );
}

function places(zone, ui) {
  const names = zone.slots.map((slot) => drawnAs(slot, zone)).filter(Boolean);
  const largest = (side) => Math.max(...names.map((name) => sizeOf(name)[side]));
  const size = names.length ? { width: largest("width"), height: largest("height") } : ui.usualSize;
  const isItsOwners = ({ player }) => !player || [0, player].includes(ownerOf(zone));
  const over = ui.readings.filter((x) => x.at === wordOf(zone) && isItsOwners(x));
  const slots = inUse(zone, ui);
  const columns = slots.map((slot) => slot.column);
  const first = Math.min(...columns);
  const at = ({ column }, row) => ({
    "grid-area": `${row} / ${column - first + 1} / auto / span 2`,
  });
  const caption = (slot) => {
    const here = over.filter(({ place }) => place === +slot.place);
    const attributes = { class: "caption", style: at(slot, 2 * slot.row - 1) };
    return here.length > 0 && html("div", attributes, captions(here, ui));
  };
  const style = { ...sized(size), "--across": Math.max(0, Math.max(...columns) - first) + 2 };
  return html(
    "div",
    { class: ["places", ui.sandbox && "by-hand"], style },
    slots.map((slot) => [
      caption(slot),
      piece([slot], zone, ui, { size, style: at(slot, 2 * slot.row) }),
    ]),
  );
}

// As a tableau is taken apart from below, it leaves its room to the rest.
function inUse({ slots }, ui) {
  const isOpen = ({ id }) => ui.choosing.offers.some(({ picks }) => picks.some((x) => x.id === id));
  const last = slots.findLast((slot) => slot.filled || slot.carried.length || isOpen(slot));
  return ui.sandbox || !last ? slots : slots.filter(({ row }) => row <= last.row);
}

function pile(zone, ui) {
  const unseen = zone.count - zone.slots.length;
  const add = () => ui.sandbox.put(zone, []);
  const isStacked = zone.slots.length > 0 && isHeaped(zone, ui);
  const laid = isStacked ? [] : heaps(zone, ui);
  return html(
    "div",
    { class: "heaps" },
    isStacked ? stack(zone) : laid,
    unseen > 0 &&
      deck(`back ${zone.back}`, unseen, {
        role: "img",
        "aria-label": `${unseen} ${phrase("face down")}`,
      }),
    chips([...zone.carried, ...(isStacked ? zone.slots.flatMap((slot) => slot.carried) : [])]),
    ui.sandbox && button("+", add, { class: "add", "aria-label": `Put it in ${zone.label}` }),
  );
}

// Pieces that are alike lie on one another. What has been played is sorted by colour.
function heaps(zone, ui) {
  const figures = ({ id }) => ui.readings.filter(({ slot }) => slot === id).map((x) => x.signs);
  const alike = (slot) =>
    JSON.stringify([slot.face.drawing, slot.marks, slot.carried, figures(slot)]);
  const byTags = (a, b) => (a.face.tags[0] ?? "").localeCompare(b.face.tags[0] ?? "");
  const slots = zone.in_play ? zone.slots.toSorted(byTags) : zone.slots;
  return groupedBy(slots, alike).map((heap) => piece(heap, zone, ui));
}

function deck(name, count, attributes) {
  return html(
    attributes.onclick ? "button" : "div",
    { class: "deck", style: sized(sizeOf(name)), ...attributes },
    picture(name),
    html("span", { class: "count" }, count),
  );
}

function stack(zone) {
  const faces = zone.slots.map(({ face }) => [`face ${face.drawing}`, face.name]);
  const spread = faces.map(([name, alt]) => picture(name, alt, { style: sized(sizeOf(name)) }));
  return deck(drawnAs(zone.slots.at(-1), zone), faces.length, {
    ...tipped(() => [
      html("p", {}, faces.map(([, name]) => name).join(", ")),
      html("small", {}, phrase("Click to look through them")),
    ]),
    tabindex: -1,
    "data-key": zone.label,
    "aria-label": `${zone.name} ${faces.length}`,
    onclick: () => openDialog(capital(zone.name), html("div", { class: "spread" }, spread)),
  });
}
