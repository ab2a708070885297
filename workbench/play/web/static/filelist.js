// Draws the list of the designer's files, and asks what a new one is to be.

import { call, guarded, openDialog } from "./api.js";
import { openCookbook } from "./cookbook.js";
import { button, byId, fill, html, labelled, select, spoken } from "./dom.js";
import { isSave, removedList } from "./tidying.js";

let drawn = "";

// `actions` has `open(name)`, `list()`, `rename()` and `remove()`; the last two are for `current`.
export function drawFiles(listing, actions) {
  const { files, kinds, removed, current, unsaved } = listing;
  // The folder is looked at often, and a list that is drawn again would swallow a click.
  const picture = JSON.stringify(listing, (key, value) => (key === "stamp" ? !!value : value));
  if (picture === drawn) return;
  drawn = picture;
  const entry = ({ name, stamp, in_game: inGame, is_optional: isOptional, is_gone: isGone }) => {
    const onchange = guarded(async ({ target }) => {
      try {
        await call("include", { name, wanted: target.checked });
      } finally {
        drawn = "";
        await actions.list();
      }
    });
    const box = html("input", {
      type: "checkbox",
      checked: inGame,
      disabled: !isOptional,
      onchange,
      "aria-label": `${name} is in the game`,
    });
    const isUnsaved = unsaved.includes(name);
    const opener = button(name, guarded(() => actions.open(name)), {
      "aria-current": name === current && "true",
      disabled: !stamp && !isUnsaved,
    });
    const state = [isGone && "gone", isUnsaved && "not saved"].filter(Boolean).join(", ");
    return html("li", {}, box, opener, state && html("small", {}, state));
  };
  const advice = files.length
    ? "A ticked file is in the game on the table."
    : "There are none in this folder yet.";
  const canTidy = files.some(({ name, stamp }) => name === current && stamp);
  const focused = byId("files").querySelector(":focus");
  fill(
    byId("files"),
    html("h2", {}, "Your files"),
    html("p", {}, advice),
    html("ul", {}, files.map(entry)),
    html(
      "div",
      { class: "buttons" },
      kinds.length > 0 &&
        button("New component", () => askForComponent(kinds, actions.open), {
          class: ["wide", !files.length && "main"],
        }),
      button("Cookbook", guarded(() => openCookbook(actions.open)), { class: "wide" }),
      canTidy && [button("Rename", actions.rename), button("Remove", actions.remove)],
    ),
    removedList(removed.filter((name) => !isSave(name)), actions.open),
  );
  const called = (control) => control.getAttribute("aria-label") ?? control.textContent;
  const controls = [...byId("files").querySelectorAll("button, input")];
  if (focused) controls.find((each) => called(each) === called(focused))?.focus();
}

function askForComponent(kinds, open) {
  const kind = select(kinds.map((each) => [each, spoken(each)]));
  const name = html("input", { required: true });
  const form = html("div", { class: "fields" }, labelled("Kind", kind), labelled("Name", name));
  openDialog("New component", form, "Create", async () => {
    await open(await call("new_file", { kind: kind.value, name: name.value }));
  });
}
