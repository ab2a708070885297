// The designer's own files: a list, the text with its mistakes, and the face as it will print.

import { call, guarded, notify, openDialog } from "./api.js";
import { button, byId, fill, html, labelled, select, spoken } from "./dom.js";
import { diagnostic } from "./news.js";
import { makePdf, runScenarios, simulate } from "./tools.js";

const MILLISECONDS_OF_QUIET = 300;
const text = byId("text");

// The open file, with its text and edition as they are on disk.
let file = null;
let mistakes = [];
let timer = 0;
let checks = 0;

// A kept scenario holds every player's secrets, so none is opened unasked.
const isRules = ({ name }) => name.endsWith(".rules");
const isChanged = () => file !== null && text.value !== file.text;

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
  if (text.value !== read.text) {
    text.value = read.text;
    text.setSelectionRange(0, 0);
  }
  file = { name, ...read };
  drawBar();
  await Promise.all([check(), listFiles()]);
}

async function save() {
  if (!isChanged()) return;
  const saved = { name: file.name, text: text.value, edition: file.edition };
  file = { ...saved, edition: await call("save_file", saved) };
  notify(`Saved ${file.name}.`);
  drawBar();
}

async function check() {
  const number = ++checks;
  const line = text.value.slice(0, text.selectionStart).split("\n").length;
  const checked = await call("check", { name: file.name, text: text.value, line });
  if (number !== checks) return;
  const { diagnostics, face, is_sound: isSound } = checked;
  mistakes = diagnostics.filter((found) => found.file === file.name);
  const entries = diagnostics.map((found) =>
    diagnostic(
      found,
      guarded(() => openEditor(found)),
    ),
  );
  fill(
    byId("diagnostics"),
    entries.length ? entries : html("p", { class: "fine" }, "✓ No mistakes."),
  );
  drawGutter();
  // While the text is broken, the last good face stays, dimmed.
  byId("face").classList.toggle("stale", !isSound);
  if (!isSound) return;
  // As an image, an SVG can neither run a script nor fetch anything.
  const source = face && `data:image/svg+xml,${encodeURIComponent(face.svg)}`;
  fill(
    byId("face"),
    face && [html("h2", {}, "As it will print"), html("img", { src: source, alt: face.name })],
  );
}

function checkSoon() {
  clearTimeout(timer);
  if (file) timer = setTimeout(guarded(check), MILLISECONDS_OF_QUIET);
}

function drawBar() {
  byId("writing").hidden = !file;
  fill(byId("file-name"), file?.name, isChanged() && html("small", {}, " not saved"));
  drawGutter();
}

function drawGutter() {
  const wrong = new Set(mistakes.map(({ line }) => line));
  const number = (_, n) =>
    html("div", { class: wrong.has(n + 1) && "wrong" }, wrong.has(n + 1) && "✕ ", n + 1);
  fill(byId("gutter"), text.value.split("\n").map(number)).scrollTop = text.scrollTop;
}

function goTo({ line, column }) {
  const lines = text.value.split("\n");
  const above = lines.slice(0, line - 1).reduce((sum, each) => sum + each.length + 1, 0);
  const start = above + [...(lines[line - 1] ?? "")].slice(0, column - 1).join("").length;
  text.focus();
  text.setSelectionRange(start, start + text.value.slice(start).search(/[^\p{L}\p{N}_]|$/u));
  text.scrollTop = Math.max(0, line - 5) * parseFloat(getComputedStyle(text).lineHeight);
}

// A tool works on the file on disk, so it is saved first.
const withTool = (tool) =>
  guarded(async ({ currentTarget: pressed }) => {
    pressed.disabled = true;
    try {
      await save();
      fill(byId("results"), html("p", {}, "Working…")).classList.remove("stale");
      fill(byId("results"), await tool(file.name, { goTo: guarded(openEditor), run: withTool }));
    } catch (error) {
      fill(byId("results"));
      throw error;
    } finally {
      pressed.disabled = false;
    }
  });

text.addEventListener("input", drawBar);
text.addEventListener("input", () => byId("results").classList.add("stale"));
for (const event of ["input", "click", "keyup"]) text.addEventListener(event, checkSoon);
text.addEventListener("scroll", () => (byId("gutter").scrollTop = text.scrollTop));
byId("save").addEventListener("click", guarded(save));
byId("run-scenarios").addEventListener("click", withTool(runScenarios));
byId("simulate").addEventListener("click", withTool(simulate));
byId("make-pdf").addEventListener("click", withTool(makePdf));
byId("editor").addEventListener("keydown", (event) => {
  if (event.key !== "s" || !(event.ctrlKey || event.metaKey)) return;
  event.preventDefault();
  guarded(save)();
});
addEventListener("beforeunload", (event) => isChanged() && event.preventDefault());
