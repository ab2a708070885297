// The list of saved games.

import { call, inDialog, openDialog } from "./api.js";
import { button, capital, html } from "./dom.js";
import { askToRemove, askToRename, isSave, removedList } from "./tidying.js";

const WHEN = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

// `change(name, parameters)` changes the table and draws it again.
export async function showGames(change) {
  const [games, removed] = await Promise.all([call("games"), call("removed")]);
  const again = () => showGames(change);
  const entry = (game) => {
    const { name, is_current: isCurrent, problem } = game;
    const act = (verb, deed, attributes) =>
      button(verb, deed, { "aria-label": `${verb} ${name}`, ...attributes });
    const open = inDialog(() => change("open_game", { name }));
    return html(
      "li",
      { "aria-current": isCurrent && "true" },
      html("div", {}, html("b", {}, name.replace(/\.save\.json$/, "")), about(game)),
      isCurrent ? html("em", {}, "On the table") : !problem && act("Open", open, { class: "main" }),
      act("Rename", () => askToRename(name, again)),
      act("Remove", () => askToRemove(name, again), { disabled: isCurrent }),
    );
  };
  openDialog("Saved games", [
    html("p", {}, games.length ? "Every game is saved after every move." : "There are none yet."),
    html("ul", { class: "games" }, games.map(entry)),
    removedList(removed.filter(isSave), again),
  ]);
}

function about({ time, problem, moves, over, seats, rules }) {
  if (problem) return html("small", {}, `${WHEN.format(time)} · ${capital(problem)}`);
  const counted = (number, word) => `${number} ${word}${number === 1 ? "" : "s"}`;
  const facts = [WHEN.format(time), counted(seats.length, "player"), counted(moves, "move")];
  const lines = [[...facts, over ? "finished" : "unfinished"].join(" · "), rules.join(" + ")];
  return lines.map((line) => html("small", {}, line));
}
