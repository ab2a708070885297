// The file that is open: opens it, saves it, and keeps it in step with the disk.

import { Refusal, call, drawAway, guarded, notify, whileAway } from "./api.js";
import { askWhichVersion } from "./conflict.js";
import { button, byId, fill, html } from "./dom.js";
import { draftNames, draftOf, dropDraft, keepDraft, moveDraft, recallDrafts } from "./drafts.js";
import { check, connect, goTo, showText, typedText } from "./editor.js";
import { drawFiles } from "./filelist.js";
import { isShortcut } from "./sheet.js";
import { askToRemove, askToRename } from "./tidying.js";

const MILLISECONDS_BETWEEN_LOOKS = 800;
const GONE = { text: null, edition: null };
// A spreadsheet has the tools, but no text.
const SHEET = { text: "", edition: "", isSheet: true };

// As it is on disk: its `name`, `text`, `edition` and `stamp`.
let file = null;
let listing = { files: [], kinds: [], removed: [] };
let lastInTurn = Promise.resolve();

// Whatever reads or writes `file` waits its turn, so that a second Save finds nothing left to save.
const inTurn =
  (deed) =>
  (...given) =>
    (lastInTurn = lastInTurn.catch(() => {}).then(() => deed(...given)));

export const openName = () => file?.name;

const draft = () => file && draftOf(file.name);
const isGone = () => file?.edition === null;
const isInConflict = () => Boolean(draft()) && !isGone() && draft().edition !== file.edition;
const onDisk = (name) => listing.files.find((each) => each.name === name && each.stamp);

// `place` is a diagnostic to go to, if any.
export const openEditor = inTurn(async (place) => {
  await look();
  // It may have been renamed and then changed meanwhile, and a tool would write the old one again.
  if (isGone() && !draft()) close();
  // A kept scenario holds every player's secrets, so none is opened unasked.
  const rules = listing.files.filter(({ name, stamp }) => stamp && !/\.scenario$/i.test(name));
  const usual = draftNames()[0] ?? (rules.find((each) => each.in_game) ?? rules[0])?.name;
  const wanted = onDisk(place?.file)?.name ?? file?.name ?? usual;
  if (wanted) await show(wanted);
  if (wanted && wanted === place?.file && !file.isSheet) goTo(place);
});

const openFile = inTurn(async (name) => {
  await list();
  await show(name);
});

async function show(name, afresh = true) {
  const { stamp, is_sheet: isSheet } = onDisk(name) ?? {};
  const read = isSheet ? SHEET : !stamp && draftOf(name) ? GONE : await call("read_file", { name });
  if (name !== file?.name) fill(byId("results"));
  else if (read.text !== file.text) byId("results").classList.add("stale");
  file = { name, stamp, ...read };
  if (draft()?.text === file.text) dropDraft(name);
  const text = draft()?.text ?? file.text;
  // Its mistakes are asked for now, but nothing need wait for them.
  if (afresh || text !== typedText()) guarded(showText)(isSheet ? null : name, text);
  draw();
}

function close() {
  dropDraft(file.name);
  file = null;
  showText(null, "");
  draw();
}

async function list() {
  const [sent, removed] = await Promise.all([call("files"), call("removed")]);
  recallDrafts(sent.folder);
  // What is wrong with the open file depends on the other files of the game.
  if (sent.version !== listing.version) check();
  listing = { ...sent, removed };
}

// Follows whatever another program has done in the folder.
async function look() {
  await list();
  const same = file && onDisk(file.name);
  const renamed = file?.stamp && listing.files.find(({ stamp }) => stamp === file.stamp);
  if (same && (isGone() || same.stamp !== file.stamp)) await show(file.name, false);
  else if (!same && renamed) await followTo(renamed.name);
  else if (!same && file?.isSheet) close();
  // It keeps its stamp: a listing that is made during a rename has neither name.
  else if (!same && file) file = { ...file, ...GONE };
  draw();
}

function followTo(name) {
  moveDraft(file.name, name);
  return show(name);
}

async function write(edition) {
  const saved = { name: file.name, text: typedText() };
  file = { ...file, ...saved, edition: await call("save_file", { ...saved, edition }) };
  // What was typed meanwhile goes on from the new edition.
  dropDraft(file.name);
  edited();
  notify(`Saved ${file.name}.`);
}

async function writeCopy() {
  const name = await call("save_copy", { name: file.name, text: typedText() });
  dropDraft(file.name);
  await list();
  await show(name);
  notify(`Saved ${name}.`);
}

export const save = inTurn(async () => {
  if (!file) return;
  await look();
  if (isGone()) await writeCopy();
  else if (isInConflict()) {
    await resolve();
    throw new Refusal("");
  } else if (draft()) await write(file.edition);
});

function resolve() {
  // Only the version that was shown is replaced, and not one that is saved while the dialog is open.
  const { name, edition } = file;
  return askWhichVersion(name, typedText(), {
    mine: inTurn(() => write(edition)),
    theirs: inTurn(() => {
      dropDraft(name);
      return show(name);
    }),
    both: inTurn(writeCopy),
  });
}

function edited() {
  const text = typedText();
  if (text === file.text) dropDraft(file.name);
  else keepDraft(file.name, { text, edition: draft() ? draft().edition : file.edition });
  draw();
  drawAway();
}

const followRename = inTurn(async (name) => {
  await list();
  await followTo(name);
});

// A draft stays open, so that removing a file loses no text.
const followRemoval = inTurn(() => {
  if (!draft()) close();
  return look();
});

const actions = {
  open: openFile,
  list: inTurn(look),
  rename: () => askToRename(file.name, followRename),
  remove: () => askToRemove(file.name, followRemoval),
};

function draw() {
  byId("writing").hidden = !file;
  fill(byId("file-name"), file?.name, draft() && html("small", {}, " not saved"));
  for (const id of ["save", "desk"]) byId(id).hidden = Boolean(file?.isSheet);
  drawWarning(file?.isSheet ? "sheet" : isGone() ? "gone" : isInConflict() ? "conflict" : "");
  const unsaved = draftNames();
  const orphans = unsaved.filter((name) => !listing.files.some((each) => each.name === name));
  const files = [...listing.files, ...orphans.map((name) => ({ name, is_gone: true }))];
  const { kinds, removed } = listing;
  drawFiles({ files, kinds, removed, unsaved, current: file?.name }, actions);
}

function drawWarning(sort) {
  if (warning.dataset.sort === sort) return;
  warning.dataset.sort = sort;
  const contents = {
    sheet: html("p", {}, "Change this in your spreadsheet program. The game follows each save."),
    gone: [
      html("p", {}, "This file is no longer in the folder. Save writes it again."),
      button("Close it", guarded(inTurn(close))),
    ],
    conflict: [
      html("p", {}, "Another program has saved this file since you began to change it."),
      button("See both versions", guarded(resolve)),
    ],
  };
  fill(warning, contents[sort]);
}

async function keepLooking() {
  const start = performance.now();
  // The table's own look says so if the server does not answer.
  if (!byId("editor").hidden) await actions.list().catch(() => {});
  // A large folder takes a while to list, and is listed less often.
  setTimeout(keepLooking, MILLISECONDS_BETWEEN_LOOKS + 3 * (performance.now() - start));
}

function downloads() {
  return draftNames().map((name) => {
    const href = URL.createObjectURL(new Blob([draftOf(name).text], { type: "text/plain" }));
    const download = name.split(/[\\/]/).at(-1);
    const kept = `Your unsaved ${name} will be under Rules, if the address has the same port. `;
    return html("p", {}, kept, html("a", { href, download }, "Download it"), " to be sure.");
  });
}

const warning = html("div", { id: "file-warning", role: "alert" });
byId("file-bar").after(warning);
whileAway(downloads);
connect({
  edited() {
    edited();
    byId("results").classList.add("stale");
  },
  open: openEditor,
});
byId("save").addEventListener("click", guarded(save));
addEventListener("keydown", (event) => {
  if (byId("editor").hidden || !isShortcut(event, "s", "KeyS")) return;
  event.preventDefault();
  if (!event.repeat && !byId("dialog").open) guarded(save)();
});
addEventListener("beforeunload", (event) => draftNames().length && event.preventDefault());
keepLooking();
