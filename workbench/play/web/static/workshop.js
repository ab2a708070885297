// The designer's own files: their list, and the one that is open.

import { call, guarded, notify, openDialog } from "./api.js";
import { openCookbook } from "./cookbook.js";
import { button, byId, fill, html, labelled, select, spoken } from "./dom.js";
import { connect, goTo, showText, typedText } from "./editor.js";

// The open file, with its text and edition as they are on disk.
let file = null;

export const openName = () => file?.name;

// A kept scenario holds every player's secrets, so none is opened unasked.
const isRules = ({ name }) => name.endsWith(".rules");
const isChanged = () => file !== null && typedText() !== file.text;

// `place` is a diagnostic to go to, if any.
export async function openEditor(place) {
  const files = await listFiles();
  const named = files.find(({ name }) => name === place?.file);
  const open = files.find(({ name }) => name === file?.name);
  const wanted = named ?? open ?? files.find((each) => each.in_game) ?? files.find(isRules);
  if (wanted && !(wanted === open && isChanged())) await openFile(wanted.name);
  if (named && file.name === named.name) goTo(place);
  drawBar();
}

async function listFiles() {
  const { files, kinds } = await call("files");
  const entry = ({ name, in_game: inGame, is_optional: isOptional }) => {
    const onchange = guarded(async ({ target }) => {
      await call("include", { name, wanted: target.checked });
      await listFiles();
    });
    const box = html("input", {
      type: "checkbox",
      checked: inGame,
      disabled: !isOptional,
      onchange,
      "aria-label": `${name} is in the game`,
    });
    const open = guarded(() => openFile(name));
    return html(
      "li",
      {},
      box,
      button(name, open, { "aria-current": name === file?.name && "true" }),
    );
  };
  fill(
    byId("files"),
    html("h2", {}, "Your files"),
    html(
      "p",
      {},
      files.length
        ? "A ticked file is in the game on the table."
        : "There are none in this folder yet.",
    ),
    html("ul", {}, files.map(entry)),
    kinds.length > 0 &&
      button("New component", () => askForComponent(kinds), { class: !files.length && "main" }),
    button("Cookbook", guarded(() => openCookbook(openFile))),
  );
  return files;
}

function askForComponent(kinds) {
  const kind = select(kinds.map((each) => [each, spoken(each)]));
  const name = html("input", { required: true });
  const form = html("div", { class: "fields" }, labelled("Kind", kind), labelled("Name", name));
  openDialog("New component", form, "Create", async () => {
    await openFile(await call("new_file", { kind: kind.value, name: name.value }));
  });
}

async function openFile(name) {
  if (isChanged() && !confirm(`Leave ${file.name} without saving your changes?`)) return;
  const read = await call("read_file", { name });
  if (name !== file?.name) fill(byId("results"));
  file = { name, ...read };
  const shown = showText(name, read.text);
  drawBar();
  await Promise.all([shown, listFiles()]);
}

export async function save() {
  if (!isChanged()) return;
  const saved = { name: file.name, text: typedText(), edition: file.edition };
  file = { ...saved, edition: await call("save_file", saved) };
  notify(`Saved ${file.name}.`);
  drawBar();
}

function drawBar() {
  byId("writing").hidden = !file;
  fill(byId("file-name"), file?.name, isChanged() && html("small", {}, " not saved"));
}

function edited() {
  drawBar();
  byId("results").classList.add("stale");
}

connect({ edited, open: openEditor });
byId("save").addEventListener("click", guarded(save));
byId("editor").addEventListener("keydown", (event) => {
  if (event.key !== "s" || !(event.ctrlKey || event.metaKey)) return;
  event.preventDefault();
  guarded(save)();
});
addEventListener("beforeunload", (event) => isChanged() && event.preventDefault());
