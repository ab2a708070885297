// A piece on the table: how it looks, what its hover text says, and what a click on it does.

import { commonText, costText, known } from "./choosing.js";
import { byId, capital, fill, html, phrase, spoken, unique } from "./dom.js";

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

// `slots` are alike, and lie in one heap.
export function piece(slots, zone, ui, { small = false, style = {} } = {}) {
  const [slot] = slots;
  const { face } = slot;
  const { offers, ...picking } = pickable(
    slots.map((each) => each.id),
    ui,
  );
  const attributes = {
    ...picking,
    ...tipped(() => about(slot, zone, offers, ui)),
    class: [
      "piece",
      ...picking.class,
      small && "small",
      slot.covered && "covered",
      slot.carried.length > 0 && "laden",
      !face && (slot.filled ? "back" : "gap"),
    ],
    style: { ...style, "--colour": face?.colour },
    "aria-label":
      !face && `${slot.filled ? "face down" : "empty"}, place ${slot.place}${withCarried(slot)}`,
  };
  if (ui.sandbox) {
    attributes.onclick = () => ui.sandbox.put(zone, zone.shape === "pile" ? [] : [+slot.place]);
  }
  const copies = slots.length > 1 && ` ×${slots.length}`;
  return html(
    "button",
    attributes,
    face && [
      html("strong", {}, face.name, copies),
      html(
        "small",
        { class: "tags" },
        [!face.colour && spoken(face.kind), ...face.tags].filter(Boolean).join(" · ") ||
          spoken(face.kind),
      ),
      !small && html("span", { class: "words" }, summary(face)),
      slot.marks.map((mark) => html("small", { class: "mark" }, `◆ ${mark}`)),
    ],
    chips(slot.carried),
    slot.filled
      ? badge(offers)
      : offers.length > 0 && html("span", { class: "badge" }, commonText(offers)),
  );
}

// The pieces that lie on or under another, or on a place.
export const chips = (carried) =>
  carried.map(({ face, is_under: isUnder, text }) =>
    html("small", { class: ["chip", isUnder && "under"], style: { "--tint": face?.colour } }, text),
  );

export const withCarried = ({ carried }) => carried.map(({ text }) => `, with ${text}`).join("");

const summary = (face) => [face.facts.join(" · "), ...face.text].filter(Boolean).join("\n");

function badge(offers) {
  if (!offers.length) return null;
  const { action } = offers[0];
  const same = offers.filter((offer) => offer.action === action);
  const costs = unique(known(same).map(costText));
  if (action === "choose" && !costs[0]) return null;
  const text =
    costs.length > 1 ? phrase("cost varies") : costs[0] || commonText(same) || phrase("free");
  return html("span", { class: "badge" }, `${spoken(action, "actions")}: ${text}`);
}

export function about({ id, face, marks, place, carried = [] }, zone, offers, ui) {
  const where = zone && zone.shape !== "pile" && `${zone.name} ${place}`;
  const moves = unique(offers.map((offer) => offer.action)).map((action) => {
    const text = commonText(offers.filter((offer) => offer.action === action));
    const verb = capital(spoken(action, "actions"));
    return html("p", { class: "move" }, `${verb}: ${text || phrase("free")}`);
  });
  const borne = carried.map((each) =>
    html("p", {}, html("b", {}, `● ${each.text} `), !each.is_under && each.face?.text.join(" ")),
  );
  if (!face) return [html("small", {}, where), borne, moves];
  return [
    html("strong", {}, face.name),
    html(
      "small",
      {},
      [spoken(face.kind), ...face.tags, ...face.back, where].filter(Boolean).join(" · "),
    ),
    [...face.facts.map(capital), ...face.text].map((line) => html("p", {}, line)),
    marks.map((mark) => html("p", {}, `◆ ${capital(mark)}`)),
    borne,
    face.note && html("p", { class: "note" }, face.note),
    moves,
    ui.hindrances[id]?.map((text) => html("p", { class: "hindrance" }, `✕ ${text}`)),
  ];
}

// The attributes that give an element hover text, which the keyboard and a finger also bring up.
export function tipped(contents) {
  const show = ({ currentTarget }) => showTip(currentTarget, contents());
  const showUnlessClicked = (event) => {
    if (event.currentTarget.matches(":focus-visible") || matchMedia("(hover: none)").matches) {
      show(event);
    }
  };
  return {
    onmouseenter: show,
    onfocusin: showUnlessClicked,
    onmouseleave: hideTip,
    onfocusout: hideTip,
    "aria-describedby": "tip",
  };
}

export function hideTip() {
  byId("tip").hidden = true;
}

function showTip(element, contents) {
  const tip = fill(byId("tip"), contents);
  tip.hidden = !tip.textContent;
  const { left, right, top } = element.getBoundingClientRect();
  const { offsetWidth: width, offsetHeight: height } = tip;
  const margin = 8;
  const fitsRight = right + width + 2 * margin < innerWidth;
  tip.style.left = `${Math.max(margin, fitsRight ? right + margin : left - width - margin)}px`;
  tip.style.top = `${Math.max(margin, Math.min(top, innerHeight - height - margin))}px`;
}
