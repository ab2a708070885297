// The table's forms: a new game, a scenario, the sandbox, and a number with its causes.

import { call, notify, openDialog } from "./api.js";
import { capital, fill, html, labelled, named, select, spoken, unique } from "./dom.js";
import { causes } from "./news.js";

const SITTERS = { person: "a person", automatic: "played by the rules" };
const ANSWERS = new Map([["true", "yes"], ["false", "no"]]);
const SEED = "The same number gives the same shuffles.";
const sitter = (seat) => [seat, SITTERS[seat] ?? `${seat} bot`];
const answer = (option) => [option, ANSWERS.get(option) ?? named(option)];

// In each of these, `change(name, parameters)` changes the table and draws it again.

export async function askForNewGame(change) {
  const { players, seats, sitters, settings } = await call("choices");
  const seatPickers = Array.from({ length: players.at(-1) }, (_, n) => {
    const options = seats[n] === "automatic" ? [seats[n]] : sitters;
    return select(options.map(sitter), seats[n] ?? sitters[1]);
  });
  const seating = html("div", { class: "fields" });
  const seat = () =>
    fill(
      seating,
      seatPickers.slice(0, +count.value).map((each, n) => labelled(`Player ${n + 1}`, each)),
    );
  const count = select(players.map(String), String(seats.length), { onchange: seat });
  const seed = html("input", { inputmode: "numeric", placeholder: "any" });
  const fields = settings.map(({ name, meaning, options, value }) => [
    name,
    options.length
      ? select([["", "as the rules say"], ...options.map(answer)], value)
      : html("input", { value, placeholder: "as the rules say" }),
    meaning,
  ]);
  const setting = ([name, field, meaning]) => [
    labelled(capital(spoken(name)), field),
    html("small", {}, meaning),
  ];
  seat();
  const form = [
    html("div", { class: "fields" }, labelled("Players", count)),
    seating,
    html("div", { class: "settings" }, [["seed", seed, SEED], ...fields].map(setting)),
    html("p", {}, "The game on the table stays among the saved games."),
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
  openDialog(`${track.title}: ${track.value}`, contents, "Set", set);
}

let sandbox = null;

// Fills the sandbox's bar. Returns what a click on a place should call.
export async function openSandbox(bar, change) {
  const turns = select(["0", "1", "2", "3", "4", "5"], "0");
  const turning = labelled("Sixths of a turn", turns);
  const picked = () => sandbox.pieces[picker.value];
  const update = () => (turning.hidden = !picked()?.turns);
  const picker = html("select", { onchange: update });
  sandbox = { bar, picker, picked, update, pieces: [] };
  await refreshSandbox();
  const advice = "Click a place to put it there, or a number to set it. No rule fires.";
  fill(bar, labelled("Piece", picker), turning, html("p", {}, advice));
  picker.focus();
  return (zone, place) => {
    const piece = picked();
    const at = piece.turns && zone.shape === "hex" ? [...place, +turns.value] : place;
    return change("put", { name: piece.name, zone: zone.label, place: at });
  };
}

// Its list follows the rules, and keeps the piece that was picked.
export async function refreshSandbox() {
  if (!sandbox || sandbox.bar.hidden) return;
  const pieces = await call("pieces");
  if (JSON.stringify(pieces) === JSON.stringify(sandbox.pieces)) return;
  const before = sandbox.picked();
  const option = ({ kind, name }, value) =>
    html("option", { value, selected: kind === before?.kind && name === before.name }, named(name));
  const group = (kind) =>
    html(
      "optgroup",
      { label: spoken(kind) },
      pieces.map((piece, n) => piece.kind === kind && option(piece, n)),
    );
  sandbox.pieces = pieces;
  fill(sandbox.picker, unique(pieces.map((piece) => piece.kind)).map(group));
  sandbox.update();
}
