// A piece on the table: how it looks, what its hover text says, and what a click on it does.

import { commonText, costText, known, noCost } from "./choosing.js";
import { capital, html, iconFor, ownerOf, phrase, spoken, typeset, unique } from "./dom.js";
import { drawing, icon, picture, sized, sizeOf } from "./drawings.js";
import { badges, explained } from "./figures.js";
import { tipped } from "./tip.js";

// The attributes that make an element stand for one of these ids in the choosing of a move.
export function pickable(ids, ui) {
  const { choosing } = ui;
  const id =
    ids.find((each) => choosing.next.has(each) || choosing.picked.includes(each)) ??
    ids.find((each) => choosing.firsts.has(each));
  const isLit = choosing.next.has(id);
  const isPicked = choosing.picked.includes(id);
  const isHinted = ui.hinted?.picks.some((pick) => pick.id === id);
  return {
    class: [isLit && "lit", isPicked && "picked", isHinted && "hinted", id && "takable"],
    tabindex: isLit || isPicked ? 0 : -1,
    "aria-pressed": id && String(isPicked),
    "data-key": ids[0],
    onclick: () => id && ui.pick(id),
    offers: isLit
      ? choosing.next.get(id).offers
      : choosing.offers.filter((offer) => id && offer.picks[0]?.id === id),
  };
}

// The name of its drawing. A piece that has been played needs less of its face.
export function drawnAs({ face, back }, zone) {
  if (!face) return back === null ? null : `back ${back}`;
  const isPlayed = zone.in_play && ownerOf(zone) > 0;
  return `${isPlayed ? (zone.shape === "tableau" ? "placed" : "band") : "short"} ${face.drawing}`;
}

// `slots` are alike, and lie in one heap. An empty place takes the `size` given.
export function piece(slots, zone, ui, { size, style = {} } = {}) {
  const [slot] = slots;
  const { offers, ...picking } = pickable(
    slots.map((each) => each.id),
    ui,
  );
  const name = drawnAs(slot, zone);
  const { width, height } = name ? sizeOf(name) : size;
  const readings = ui.readings.filter((reading) => reading.slot === slot.id);
  const attributes = {
    ...picking,
    ...tippedPiece(slot, zone, offers, ui),
    class: [
      "piece",
      ...picking.class,
      name && drawing(name)?.isBanded && "banded",
      width > height && "wide",
      slot.covered && "covered",
      slot.carried.length > 0 && "laden",
      !slot.face && (slot.filled ? "back" : "gap"),
    ],
    style: { ...style, ...sized({ width, height }) },
    "aria-label": spokenPiece(slot, zone),
  };
  if (ui.sandbox) {
    attributes.onclick = () => ui.sandbox.put(zone, zone.shape === "pile" ? [] : [+slot.place]);
  }
  const [prices, standings] = [false, true].map((isOwn) =>
    badges(
      readings.filter(({ player }) => player > 0 === isOwn),
      ui,
    ),
  );
  return html(
    "button",
    attributes,
    html(
      "span",
      { class: "card" },
      name && picture(name),
      slots.length > 1 && html("span", { class: "count" }, `×${slots.length}`),
      html("span", { class: "badges" }, prices.length ? prices : priceOfMove(slot, offers)),
      html("span", { class: "chips" }, slot.marks.map(counter), chips(slot.carried)),
    ),
    standings.length > 0 && html("span", { class: "standings" }, standings),
  );
}

export function spokenPiece({ face, filled, place, carried, marks }, zone) {
  const what = face?.name ?? phrase(filled ? "face down" : "empty");
  const where = (!face || zone.shape === "hex") && place;
  return [what, where, ...marks, ...carried.map(({ text }) => text)].filter(Boolean).join(", ");
}

const counter = (mark) =>
  iconFor(mark) ? icon(iconFor(mark), mark) : html("small", { class: "chip" }, mark);

// The pieces that lie on or under another, or on a place.
export const chips = (carried) =>
  carried.map(({ face, is_under: isUnder, text }) =>
    html("small", { class: ["chip", isUnder && "under"], style: { "--tint": face?.colour } }, text),
  );

// Where the rules declare no figure for a piece, it shows what its first move would cost.
function priceOfMove(slot, offers) {
  const same = offers.filter((offer) => offer.action === offers[0].action);
  const costs = unique(known(same).map(costText));
  if (!offers.length || !(costs[0] || !slot.filled)) return null;
  const text = !slot.filled
    ? commonText(offers)
    : costs.length > 1
      ? phrase("cost varies")
      : costs[0];
  return text && html("span", { class: "badge worded" }, text);
}

export function tippedPiece(slot, zone, offers, ui) {
  // Asked for now, so that it is at hand by the time that it is pointed at.
  if (slot.face) drawing(`face ${slot.face.drawing}`);
  return tipped(() => about(slot, zone, offers, ui));
}

function about({ id, face, marks = [], place, carried = [] }, zone, offers, ui) {
  const where = zone && zone.shape !== "pile" && `${capital(zone.name)} ${typeset(place)}`;
  const moves = unique(offers.map((offer) => offer.action)).map((action) => {
    const text = commonText(offers.filter((offer) => offer.action === action));
    const said = text || noCost(action);
    return said && html("p", { class: "move" }, `${capital(spoken(action, "actions"))}: ${said}`);
  });
  const borne = carried.map((each) =>
    html("p", {}, html("b", {}, `● ${each.text} `), !each.is_under && each.face?.text.join(" ")),
  );
  if (!face) return [html("small", {}, where), borne, moves];
  const name = `face ${face.drawing}`;
  const size = sizeOf(name);
  return [
    picture(name, "", {
      class: ["close-up", size.width > 3 * size.height && "long"],
      style: sized(size),
    }),
    html("strong", {}, face.name),
    html("small", {}, [spoken(face.kind), ...face.tags, ...face.back].join(" · ")),
    [face.facts.map(capital).join(" · "), ...face.text].map((line) => line && html("p", {}, line)),
    marks.map((mark) => html("p", {}, `◆ ${capital(mark)}`)),
    borne,
    face.note && html("p", { class: "note" }, face.note),
    explained(
      ui.readings.filter((reading) => id && reading.slot === id),
      ui,
    ),
    moves,
    ui.hindrances[id]?.map((text) => html("p", { class: "hindrance" }, `✕ ${text}`)),
  ];
}
