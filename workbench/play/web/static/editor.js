// The text of the open file, with its mistakes and their fixes, and the face as it will print.

import { guarded } from "./api.js";
import { afterQuiet, ask, askAbout, coalesced, shownName } from "./asking.js";
import { button, byId, fill, html, refill } from "./dom.js";
import { asImage } from "./drawings.js";
import { explainCursor } from "./meanings.js";
import { diagnostic } from "./news.js";
import * as sheet from "./sheet.js";

const MILLISECONDS_OF_QUIET = 300;
// Setting a game up takes longer than checking it, so that waits for a longer pause.
const MILLISECONDS_OF_PAUSE = 700;
const MILLISECONDS_AT_REST = 120;
const { text } = sheet;

// The text as it was last checked, with what was found.
let checked = { source: null, mistakes: [], isSound: false };
// `edited()` is told of each change made by hand; `open(place)` goes to a place in any file.
let owner = null;

export const connect = (given) => (owner = given);

export const typedText = () => text.value;

// Shows a file's text, or with a null name none. In the same file, the cursor keeps its place.
export async function showText(name, wanted) {
  const isSameFile = name === shownName();
  askAbout(name);
  if (!isSameFile) {
    checked = { source: null, mistakes: [], isSound: false };
    for (const id of ["diagnostics", "meaning", "face"]) fill(byId(id));
  }
  sheet.setText(wanted, isSameFile);
  await check();
}

// Lines and columns count letters from 1, as a diagnostic does.
export function goTo({ line, column }) {
  const letters = sheet.lineAt(line - 1);
  const character = [...letters].slice(0, column - 1).join("").length;
  const start = sheet.offsetOf([line - 1, character]);
  sheet.select([start, start + letters.slice(character).search(/[^\p{L}\p{M}\p{N}_]|$/u)]);
}

export const check = coalesced(async () => {
  const source = text.value;
  const refused = (why) => fill(byId("diagnostics"), html("p", { class: "problem" }, why));
  const found = await ask("check", { text: source }, refused);
  if (!found) return;
  showMistakes(source, found);
  sheet.forgetColours();
  followCursor();
  rehearseSoon();
});

const rehearseSoon = afterQuiet(MILLISECONDS_OF_PAUSE, async () => {
  const before = checked;
  const found = isUpToDate() && before.isSound && (await ask("rehearse", { text: before.source }));
  if (checked === before && found?.length > before.mistakes.length) {
    showMistakes(before.source, found);
  }
});

const isUpToDate = () => checked.source === text.value;

function showMistakes(source, found) {
  const offset = sheet.rulerOf(source);
  const placed = (each) => each && { ...each, range: each.range?.map(offset) };
  const mistakes = found.map((each) => ({ ...placed(each), fix: placed(each.fix) }));
  checked = { source, mistakes, isSound: found.every(({ severity }) => severity !== "error") };
  sheet.underline(
    source,
    mistakes.filter(({ range }) => range),
  );
  const fine = html("p", { class: "fine" }, "✓ No mistakes.");
  refill(byId("diagnostics"), mistakes.length ? mistakes.map(entry) : fine);
  // While the text is broken, the last good face stays, dimmed.
  byId("face").classList.toggle("stale", !checked.isSound);
}

// It may outlast the check that found it, so a press goes by the latest.
function entry(found, n) {
  const visit = guarded(async () => {
    const mistake = checked.mistakes[n];
    const now = mistake.range && sheet.follower(checked.source)(mistake.range);
    if (now) sheet.select(now);
    else if (mistake.range) goTo(mistake);
    else await owner.open(mistake);
  });
  // A second click would fall on the next mistake's fix, which takes this one's place.
  const onclick = ({ detail }) => detail < 2 && mend(checked.mistakes[n]);
  const fix = found.fix && button(found.fix.title, onclick, { class: "fix" });
  return html("div", { class: "mistake" }, diagnostic(found, visit), fix);
}

// Nothing is done if the words that it was for have been edited since.
function mend(mistake) {
  const now = mistake?.fix && sheet.follower(checked.source)(mistake.fix.range);
  if (!now) return;
  sheet.select(now);
  sheet.replace(now, mistake.fix.text);
  mistake.fix = null;
  check();
}

// The one on the cursor's line that is nearest to it.
async function mendAtCursor() {
  if (!isUpToDate()) await check();
  const at = text.selectionStart;
  const [line] = sheet.positionOf(at);
  const distance = ({ now: [start, end] }) => Math.max(start - at, at - end, 0);
  const near = sheet
    .marksNow()
    .filter(({ fix, now }) => fix && sheet.positionOf(now[0])[0] === line);
  mend(near.sort((a, b) => distance(a) - distance(b))[0]);
}

// Only in a text that has been checked, or each key would set off a check.
const followCursor = coalesced(async () => {
  if (isUpToDate()) await Promise.all([explainCursor(), checked.isSound && drawFace()]);
});

async function drawFace() {
  const [line] = sheet.positionOf(text.selectionStart);
  const face = await ask("face", { text: text.value, line });
  const src = face && asImage(face.svg);
  if (src === byId("face").querySelector("img")?.getAttribute("src")) return;
  const shown = face && [html("h2", {}, "As it will print"), html("img", { src, alt: face.name })];
  fill(byId("face"), shown);
}

sheet.colourBy(
  coalesced(async () => {
    const [lines, before] = [sheet.uncoloured(), checked];
    const found = lines.length > 0 && (await ask("colours", { lines }));
    // After a check, the words may be others, and it asks again itself.
    if (found && before.source === checked.source) sheet.colour(lines, found);
  }),
);

text.addEventListener("input", () => owner.edited());
text.addEventListener("input", afterQuiet(MILLISECONDS_OF_QUIET, check));
const followSoon = afterQuiet(MILLISECONDS_AT_REST, followCursor);
for (const event of ["click", "keyup", "select"]) text.addEventListener(event, followSoon);
text.addEventListener("keydown", (event) => {
  if (!sheet.isShortcut(event, ".", "Period")) return;
  event.preventDefault();
  if (!event.repeat) mendAtCursor();
});
// A file that this one uses may have been saved in another program.
addEventListener("focus", check);
