// The list of the game's words that fit at the cursor.

import { askAt } from "./asking.js";
import { byId, fill, html } from "./dom.js";
import { floatAt, offsetOf, positionOf, replace, text } from "./sheet.js";

// After a space, a longer list would be in the way more often than it helped.
const FEW = 12;
const LETTERS = /^[\p{L}\p{M}\p{N}_]+$/u;
const box = byId("completions");

// The word that is being typed: its `start`, and once the server has said, the `words` that fit.
let word = null;
let listed = [];
let chosen = -1;
let isInserting = false;

export const isCompleting = () => !box.hidden;

async function begin(isAsked) {
  const caret = text.selectionEnd;
  const begun = (word = { start: caret, isAsked });
  const found = await askAt("complete", positionOf(caret));
  if (word !== begun || !found) return;
  const [start, end] = found.range.map(offsetOf);
  const tail = Math.max(0, end - caret);
  Object.assign(word, { start, tail, words: found.words, isQuoted: found.is_quoted });
  // Whoever asks about a word that is right already wants to see the others.
  narrow(isAsked && found.words.some(({ name }) => name === text.value.slice(start, end)));
}

function close() {
  word = null;
  hide();
}

function hide() {
  box.hidden = true;
  text.removeAttribute("aria-activedescendant");
}

function narrow(showsAll = false) {
  const { start, words, isAsked, isQuoted } = word;
  if (!words) return;
  const typed = text.value.slice(start, text.selectionEnd);
  listed = showsAll ? words : matching(words, typed);
  const before = text.value[start - 1];
  const isWanted = isAsked || typed || isQuoted || ".|".includes(before) || listed.length <= FEW;
  const isDone = listed.length === 1 && listed[0].text === typed && !isAsked;
  if (!isWanted || isDone || !(listed.length || isAsked)) return hide();
  const options = listed.map(({ name, sort, usage }, n) =>
    html(
      "li",
      { id: `completion-${n}`, role: "option", onclick: () => insert(n) },
      html("span", {}, name),
      html("small", {}, sort === "component" ? usage : sort),
    ),
  );
  const list = html(
    "ul",
    { id: "completion-list", role: "listbox", "aria-label": "Words" },
    options,
  );
  floatAt(box, positionOf(start), list, html("p", {}));
  // Enter must not take a word that nobody has begun to type.
  choose(listed.length && (typed || isAsked) ? Math.max(0, listed.findIndex(isWritten)) : -1);
}

// The same, then those that start so, then those with a part that does. The order is else kept.
function matching(words, typed) {
  const plain = (letters) => letters.normalize().toLowerCase();
  const start = plain(typed);
  const rank = ({ name }) => {
    const ways = [name === typed, plain(name).startsWith(start)];
    const parts = plain(name).split(/[_ .]/);
    return [...ways, start.length > 1 && parts.some((x) => x.startsWith(start))].indexOf(true);
  };
  return words.filter((each) => rank(each) >= 0).sort((a, b) => rank(a) - rank(b));
}

function choose(n) {
  byId(`completion-${chosen}`)?.removeAttribute("aria-selected");
  chosen = n;
  const [option, { name, sort, usage, meaning } = {}] = [byId(`completion-${n}`), listed[n]];
  const form = usage !== name && sort !== "component" && usage && html("code", {}, usage);
  const advice = listed.length ? "↓ picks a word, and Enter takes it." : "No word fits here.";
  fill(box.lastChild, option ? [form, meaning] : advice);
  text.setAttribute("aria-activedescendant", option?.id ?? "");
  option?.setAttribute("aria-selected", true);
  option?.scrollIntoView({ block: "nearest" });
}

function insert(n) {
  const range = [word.start, text.selectionEnd + word.tail];
  close();
  isInserting = true;
  replace(range, listed[n].text);
  isInserting = false;
}

function typed(letters) {
  const continues = word && LETTERS.test(letters);
  if (continues) return narrow();
  close();
  if (LETTERS.test(letters) || /^[ ."|/]$/.test(letters)) begin(false);
}

text.addEventListener("input", ({ inputType, data, isComposing }) => {
  if (isInserting || isComposing) close();
  else if (inputType === "insertText" && data) typed(data);
  else if (inputType === "deleteContentBackward" && word?.words && text.selectionEnd > word.start) {
    narrow();
  } else close();
});
text.addEventListener("compositionend", ({ data }) => data && typed(data));

text.addEventListener("keydown", (event) => {
  const { key, isComposing, shiftKey } = event;
  if (isComposing) return;
  const step = { ArrowDown: 1, ArrowUp: -1 }[key];
  const isOpen = isCompleting() && listed.length > 0 && !shiftKey;
  const takes = isOpen && chosen >= 0 && ["Enter", "Tab"].includes(key);
  if (key === " " && event.ctrlKey) begin(true);
  else if (isOpen && step)
    choose((Math.max(chosen, step < 0 ? 0 : -1) + step + listed.length) % listed.length);
  else if (takes && !isWritten(listed[chosen])) insert(chosen);
  else return /^(Arrow|Page|Home|End|Escape)/.test(key) && close();
  event.preventDefault();
});

const isWritten = (each) =>
  each.text === text.value.slice(word.start, text.selectionEnd + word.tail);

for (const event of ["blur", "pointerdown", "wheel"]) {
  text.addEventListener(event, close, { passive: true });
}
byId("editor").addEventListener("scroll", close);
// So that the text keeps the focus, and a tablet its keyboard.
for (const id of ["completions", "suggest"]) {
  byId(id).addEventListener("mousedown", (event) => event.preventDefault());
}
byId("suggest").addEventListener("click", () => {
  text.focus();
  begin(true);
});
