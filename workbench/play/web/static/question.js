// The bar that says what is being asked, with a button for whatever is not on the table.

import { commonText, noCost, outcomeText } from "./choosing.js";
import { button, capital, html, phrase, spoken, unique } from "./dom.js";
import { picture } from "./drawings.js";
import { marker } from "./figures.js";
import { tippedPiece } from "./pieces.js";
import { tipped } from "./tip.js";

export function question(game, ui) {
  const { view, awaited, player } = game;
  const named = { player: ui.nameOf(player) };
  if (view.result) {
    return html("h2", { class: "result" }, `${phrase("The game is over.")} ${view.result}`);
  }
  if (awaited) return html("h2", {}, phrase("Pass the screen to {player}.", named));
  if (!game.question) {
    return html(
      "h2",
      {},
      player ? phrase("{player} cannot move.", named) : phrase("The game has stopped."),
    );
  }
  const { choosing } = ui;
  const zones = [view.shared, ...view.sides].flatMap((side) => side.zones);
  const slots = new Set(zones.flatMap((zone) => zone.slots.map((slot) => slot.id)));
  const onTheTable = ({ pick }) => pick.zone || slots.has(pick.id);
  const fitting = choosing.ready[0] ?? choosing.unfinished[0];
  const picked = fitting?.picks.slice(0, choosing.picked.length) ?? [];
  const asked = picked.map((pick) => pick.name || pick.text).join(", ") || game.question.prompt;
  return [
    html(
      "div",
      { class: "asked" },
      marker(player, ui),
      html("h2", {}, asked),
      html("p", {}, advice(onTheTable, ui) || (picked.length > 0 && game.question.prompt)),
    ),
    html(
      "div",
      { class: "options" },
      actions(game.question.actions, ui),
      offTheTable(onTheTable, ui),
      turning(ui),
      game.question.unlisted > 0 && inWords(game.question.unlisted, ui),
      picked.length > 0 && button(phrase("Cancel"), ui.cancel, { "aria-keyshortcuts": "Escape" }),
    ),
  ];
}

// It lies far from the bar's buttons and is never given the focus, so no second press reaches it.
export function curtain({ awaited }, ui) {
  const text = phrase("I am {player}", { player: ui.nameOf(awaited) });
  return awaited && button([marker(awaited, ui), text], ui.takeScreen, { class: "main" });
}

// Why something cannot be done with the piece in hand, and then what can.
function advice(onTheTable, { choosing, hinted, hindrances }) {
  if (hinted) return `★ ${phrase("Hint: {move}", { move: hinted.words })}`;
  const { picked, ready, next } = choosing;
  const lit = [...next.values()].find(onTheTable);
  const isReady = picked.length > 0 && ready.length > 0;
  const todo = lit?.pick.zone
    ? "Pick a lit place."
    : lit && (isReady ? "Say what to do with it." : "Pick what is lit.");
  const barred = (picked.length === 1 && hindrances[picked[0]]) || [];
  return [...barred, todo && phrase(todo)].filter(Boolean).join(" ");
}

const option = (text, detail, onclick, attributes) =>
  button([html("b", {}, text), detail && html("small", {}, detail)], onclick, attributes);

function actions(meanings, ui) {
  const { choosing } = ui;
  return Object.entries(meanings).map(([action, meaning]) => {
    const name = capital(spoken(action, "actions"));
    const tip = tipped(() => meaning);
    const ready = choosing.ready
      .filter((offer) => offer.action === action)
      .map((offer) => {
        const attributes = { ...tip, class: ["main lit", offer === ui.hinted && "hinted"] };
        return option(
          name,
          outcomeText(offer.outcome) || noCost(action),
          () => ui.play(offer),
          attributes,
        );
      });
    const offers = choosing.unfinished.filter((offer) => offer.action === action);
    const isAChoice = choosing.picked.length > 0 || choosing.actions.length > 1;
    if (!offers.length || !isAChoice) return ready;
    const isOn = choosing.action === action;
    const attributes = { ...tip, "aria-pressed": String(isOn), "data-key": `action ${action}` };
    const detail = choosing.picked.length > 0 && (commonText(offers) || noCost(action));
    return option(
      `${name}…`,
      detail,
      () => ui.choose(choosing.doing(isOn ? null : action)),
      attributes,
    );
  });
}

// Among several actions, a button that said only "3" would not say which of them it took.
function offTheTable(onTheTable, ui) {
  const { action, actions, ready, next } = ui.choosing;
  const rest = action || actions.length < 2 ? [...next.values()].filter((x) => !onTheTable(x)) : [];
  const needsVerb = !action && ready.some((offer) => offer.action !== actions[0]);
  return rest.map(({ pick, offers }) => {
    const isWhole = offers.length === 1 && offers[0].picks.at(-1) === pick;
    const onclick = () => (isWhole ? ui.play(offers[0]) : ui.pick(pick.id));
    const tip = pick.face && tippedPiece({ face: pick.face }, null, offers, ui);
    const attributes = { ...tip, class: ["main lit", offers.includes(ui.hinted) && "hinted"] };
    const name = capital(pick.name || pick.text);
    const text = needsVerb ? `${capital(offers[0].verb)}: ${name}` : name;
    const face = pick.face && picture(`short ${pick.face.drawing}`);
    return option([face, text], commonText(offers), onclick, attributes);
  });
}

function inWords(unlisted, ui) {
  const line = html("input", { type: "text" });
  const onsubmit = (event) => {
    event.preventDefault();
    ui.playInWords(line.value);
  };
  const label = phrase("Moves not shown: {n}. Type any move:", {
    n: unlisted.toLocaleString("en"),
  });
  return html("form", { onsubmit }, html("label", {}, label, line));
}

// The ways round that a large piece can lie.
export const turnsOf = (choosing) =>
  unique(
    [...choosing.next.values()].filter(({ pick }) => pick.zone).map(({ pick }) => pick.turns),
  ).sort();

function turning(ui) {
  const turns = turnsOf(ui.choosing);
  const detail = `${turns.indexOf(ui.turns) + 1} / ${turns.length}`;
  const attributes = { "aria-keyshortcuts": "R", "data-key": "turn", "data-repeats": true };
  return turns.length > 1 && option(`↻ ${phrase("Rotate")}`, detail, ui.rotate, attributes);
}
