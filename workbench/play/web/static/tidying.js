// Renaming, removing and restoring, for the designer's files and for saved games alike.

import { call, guarded, notify, openDialog } from "./api.js";
import { button, html, labelled } from "./dom.js";

export const isSave = (name) => name.endsWith(".json");

// In each of these, `done` is called once it has happened.

export function askToRename(name, done) {
  const [, stem, suffix] = name.match(/([^\\/]*?)((?:\.save)?\.[^.\\/]*)?$/);
  const field = html("input", { value: stem, required: true, size: 30, "aria-label": "New name" });
  const contents = labelled("New name", html("div", {}, field, " ", suffix));
  openDialog(`Rename ${name}`, contents, "Rename", async () => {
    const renamed = await call("rename", { name, stem: field.value });
    await done(renamed.name);
    notify(renamed.said);
  });
  field.select();
}

export function askToRemove(name, done) {
  const contents = html("p", {}, "You can restore it later, from Removed at the end of the list.");
  openDialog(`Remove ${name}?`, contents, "Remove", async () => {
    await call("remove", { name });
    await done();
  });
}

export function removedList(names, done) {
  const entry = (name) => {
    const onclick = guarded(async ({ target }) => {
      target.disabled = true;
      await call("restore", { name })
        .then(done)
        .finally(() => (target.disabled = false));
    });
    const attributes = { "aria-label": `Restore ${name}` };
    return html("li", {}, html("span", {}, name), button("Restore", onclick, attributes));
  };
  const summary = html("summary", {}, `Removed (${names.length})`);
  const list = html("ul", {}, names.map(entry));
  return names.length > 0 && html("details", { class: "removed" }, summary, list);
}
