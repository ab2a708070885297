// The table's forms: a new game, a scenario, the sandbox, and a number with its causes.

import { call, notify, openDialog } from "./api.js";
import { capital, fill, html, labelled, named, select, spoken, unique } from "./dom.js";
import { causes } from "./news.js";

// In each of these, `change(name, parameters)` changes the table and draws it again.

export async function askForNewGame(seats, change) {
  const { players, sitters, settings } = await call("choices");
  const seatPickers = Array.from({ length: players.at(-1) }, (_, n) => {
    const options = seats[n] === "automatic" ? [seats[n]] : sitters;
    return select(options, seats[n] ?? sitters[1]);
  });
  const seating = html("div", { class: "fields" });
  const seat = () =>
    fill(
      seating,
      seatPickers.slice(0, +count.value).map((each, n) => labelled(`P${n + 1}`, each)),
    );
  const count = select(players.map(String), String(seats.length), { onchange: seat });
  const seed = html("input", { inputmode: "numeric", placeholder: "any" });
  const fields = settings.map(({ name, options, value }) => [
    name,
    options.length
      ? select([["", "as the rules say"], ...options], value)
      : html("input", { value, placeholder: "as the rules say" }),
  ]);
  seat();
  const form = [
    html("div", { class: "fields" }, labelled("Players", count), labelled("Seed", seed)),
    seating,
    html(
      "div",
      { class: "fields" },
      fields.map(([name, field]) => labelled(capital(spoken(name)), field)),
    ),
    html("p", {}, "The game on the table stays in its file."),
  ];
  openDialog("New game", form, "Start", () =>
    change("new_game", {
      seats: seatPickers.slice(0, +count.value).map((each) => each.value),
      seed: seed.value,
      settings: Object.fromEntries(
        fields.map(([name, field]) => [name, field.value]).filter(([, value]) => value),
      ),
    }),
  );
}

export function askToKeep() {
  const name = html("input", { placeholder: "The game so far", size: 40 });
  const form = [
    html("p", {}, "The game so far is written to a new scenario file."),
    labelled("Name", name),
  ];
  openDialog("Keep as a scenario", form, "Keep", async () =>
    notify(await call("keep", { name: name.value })),
  );
}

export async function explain(track, change) {
  const changes = await call("causes", { track: track.label });
  const value = html("input", { value: track.value, size: 8, onfocus: () => value.select() });
  const contents = [
    html("p", {}, track.meaning),
    change && labelled("Set it to", value),
    causes(track, changes),
  ];
  const set = change && (() => change("set_track", { track: track.label, value: value.value }));
  openDialog(`${track.label} is ${track.value}`, contents, "Set", set);
}

// Fills the sandbox's bar. Returns what a click on a place should call.
export async function openSandbox(bar, change) {
  const pieces = await call("pieces");
  const group = (kind) =>
    html(
      "optgroup",
      { label: spoken(kind) },
      pieces.map((piece, n) => piece.kind === kind && html("option", { value: n }, named(piece.name))),
    );
  const turns = select(["0", "1", "2", "3", "4", "5"], "0");
  const turning = labelled("Sixths of a turn", turns);
  const update = () => (turning.hidden = !pieces[picker.value]?.turns);
  const picker = html(
    "select",
    { onchange: update },
    unique(pieces.map((piece) => piece.kind)).map(group),
  );
  const advice = "Click a place to put it there, or a number to set it. No rule fires.";
  fill(bar, labelled("Piece", picker), turning, html("p", {}, advice));
  update();
  picker.focus();
  return (zone, place) => {
    const piece = pieces[picker.value];
    const at = piece.turns && zone.shape === "hex" ? [...place, +turns.value] : place;
    return change("put", { name: piece.name, zone: zone.label, place: at });
  };
}
