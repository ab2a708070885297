// The text itself. A plain text area does the editing, so undo, input methods and touch are the
// browser's own. Its letters are unseen: those in view are painted beneath it, in colour.
// Offsets count UTF-16 units, and a position is a [line, character] pair, both from 0.

import { byId, fill, html } from "./dom.js";

const LINES_BEYOND_SIGHT = 40;
const LONGEST_SEARCHED = 2000;
export const text = byId("text");

let lines = [""];
let starts = [0];
// The mistakes to underline, and the text that their offsets are of.
let marked = { source: "", marks: [] };
// Each line's [start, end, role] triples, by its text.
let colours = new Map();
let painted = new Map();
let lookUp = () => {};

export const lineAt = (number) => lines[number] ?? "";
export const offsetOf = ([line, character]) => (starts[line] ?? text.value.length) + character;

export function positionOf(offset) {
  const line = starts.findLastIndex((start) => start <= offset);
  return [line, offset - starts[line]];
}

// Turns positions in an older text into offsets in it.
export function rulerOf(source) {
  const older = startsOf(source.split("\n"));
  return ([line, character]) => older[line] + character;
}

function startsOf(some) {
  let next = 0;
  return some.map(({ length }) => (next += length + 1) - length - 1);
}

// What an edit left alone: how much at the start, where the rest began, and how far that has moved.
function editBetween(before, after) {
  const most = Math.min(before.length, after.length);
  let [head, tail] = [before === after ? most : 0, 0];
  while (head < most && before[head] === after[head]) head++;
  while (tail < most - head && before.at(-1 - tail) === after.at(-1 - tail)) tail++;
  return { head, rest: before.length - tail, shift: after.length - before.length };
}

// Finds ranges of an older text in the present one; null for one that has been edited since.
export function follower(source) {
  const { head, rest, shift } = editBetween(source, text.value);
  return ([start, end]) =>
    end <= head ? [start, end] : start >= rest ? [start + shift, end + shift] : null;
}

export function setText(wanted, isSameFile) {
  const { selectionStart, scrollTop, scrollLeft } = text;
  if (!isSameFile) [marked, colours, painted] = [{ source: "", marks: [] }, new Map(), new Map()];
  if (text.value !== wanted || !isSameFile) {
    text.value = wanted;
    const at = isSameFile ? selectionStart : 0;
    text.setSelectionRange(at, at);
    text.scrollTo(isSameFile ? scrollLeft : 0, isSameFile ? scrollTop : 0);
  }
  reread();
}

// As if it were typed. No newer way of doing that can be undone.
export function replace([start, end], wanted) {
  text.focus();
  text.setSelectionRange(start, end);
  if (!wanted && start === end) return;
  if (!document.execCommand(wanted ? "insertText" : "delete", false, wanted)) {
    text.setRangeText(wanted, start, end, "end");
    text.dispatchEvent(new Event("input"));
  }
  reveal(text.selectionEnd, 0);
}

export function select([start, end]) {
  text.focus();
  text.setSelectionRange(start, end);
  reveal(start, text.clientHeight / 3);
}

// If it is out of sight, scrolls until it is that far inside.
function reveal(offset, margin) {
  const position = positionOf(offset);
  const top = position[0] * pitch();
  const least = top + pitch() - text.clientHeight;
  if (text.scrollTop > top) text.scrollTop = top - margin;
  else if (text.scrollTop < least) text.scrollTop = least + margin;
  paint();
  const across = boxAt(position).left - text.getBoundingClientRect().left;
  if (across < 0 || across > 0.95 * text.clientWidth) {
    text.scrollLeft += across - text.clientWidth / 2;
    paint();
  }
}

// Each mark has a `range` of offsets in `source`, and a `severity`.
export function underline(source, marks) {
  marked = { source, marks };
  paint();
}

export function marksNow() {
  const follow = marked.marks.length > 0 && follower(marked.source);
  return marked.marks.map((mark) => ({ ...mark, now: follow(mark.range) })).filter((x) => x.now);
}

// `find()` is called when lines in sight lack colours, and should ask for those of `uncoloured()`.
export const colourBy = (find) => (lookUp = find);

export function uncoloured() {
  return [...new Set([...painted.values()].map(({ line }) => line))].filter((x) => !colours.has(x));
}

export function colour(some, found) {
  some.forEach((line, n) => colours.set(line, found[n]));
  paint();
}

// The game's words may have changed. What is painted stays until the new colours come.
export function forgetColours() {
  colours = new Map();
  paint();
}

function reread() {
  lines = text.value.split("\n");
  starts = startsOf(lines);
  byId("sheet").style.setProperty("--digits", Math.max(2, String(lines.length).length));
  paint();
}

// Measured where it can be: on a zoomed page it is rounded, which adds up over a long file.
function pitch() {
  const overflows = text.scrollHeight > text.clientHeight;
  return overflows
    ? text.scrollHeight / lines.length
    : parseFloat(getComputedStyle(text).lineHeight);
}

function paint() {
  const height = pitch();
  const first = Math.max(0, Math.floor(text.scrollTop / height) - LINES_BEYOND_SIGHT);
  const count = Math.ceil(text.clientHeight / height) + 2 * LINES_BEYOND_SIGHT;
  const marks = marksNow();
  painted = new Map(
    lines.slice(first, first + count).map((line, n) => [first + n, rowOf(first + n, line, marks)]),
  );
  const top = first * height - text.scrollTop;
  const rows = [...painted.values()];
  show(
    "paint",
    rows.map(({ row }) => row),
  ).translate = `${-text.scrollLeft}px ${top}px`;
  show(
    "gutter",
    rows.map(({ label }) => label),
  ).translate = `0 ${top}px`;
  if (uncoloured().length) lookUp();
}

// Leaves in place the rows that are there already, which spares laying them out again.
function show(id, rows) {
  const [layer, wanted] = [byId(id), new Set(rows)];
  for (const old of [...layer.children]) if (!wanted.has(old)) old.remove();
  rows.forEach((row, n) => layer.children[n] === row || layer.insertBefore(row, layer.children[n]));
  return layer.style;
}

function rowOf(number, line, marks) {
  const [old, start] = [painted.get(number), starts[number]];
  const words = colours.get(line) ?? (old ? stretched(old, line) : []);
  // Of a mistake that spans lines, the first is enough.
  const wrong = marks
    .filter(({ now }) => start <= now[0] && now[0] <= start + line.length)
    .map(({ now: [from, to], severity }) => {
      const least =
        from - start + ([...line.slice(from - start, from - start + 2)][0]?.length ?? 1);
      return [from - start, Math.max(least, Math.min(to - start, line.length)), severity];
    });
  const key = JSON.stringify([line, words, wrong]);
  if (old?.key === key) return old;
  const worst = ["error", "warning"].find((each) => wrong.some((mark) => mark[2] === each));
  const label = html("div", { class: worst }, { error: "✕ ", warning: "⚠ " }[worst], number + 1);
  return { key, line, words, label, row: html("div", {}, spans(`${line} `, [...words, ...wrong])) };
}

// Until its own colours come, a line that is being typed keeps those that it had.
function stretched({ line: before, words }, line) {
  const { head, rest, shift } = editBetween(before, line);
  const moved = (at) => (at >= rest ? at + shift : Math.min(at, head));
  return words.map(([start, end, role]) => [moved(start), moved(end), role]);
}

function spans(line, parts) {
  const ends = parts.flatMap(([start, end]) => [start, end]);
  const cuts = [...new Set([0, ...ends, line.length])].sort((a, b) => a - b);
  return cuts.slice(1).map((end, n) => {
    const names = parts.filter(([from, to]) => from <= cuts[n] && end <= to).map((part) => part[2]);
    const letters = line.slice(cuts[n], end);
    return names.length ? html("span", { class: names.map((x) => `as-${x}`) }, letters) : letters;
  });
}

// Where on the screen a letter is.
function boxAt([line, character]) {
  const row = painted.get(line)?.row;
  const nodes = row && document.createTreeWalker(row, NodeFilter.SHOW_TEXT);
  for (let node; (node = nodes?.nextNode()); character -= node.length) {
    if (character >= node.length) continue;
    const range = new Range();
    range.setStart(node, character);
    range.setEnd(node, character + 1);
    return range.getBoundingClientRect();
  }
  return text.getBoundingClientRect();
}

// Of the letter at a point of the screen, if there is one.
export function positionAt(x, y) {
  const line = Math.floor((y - text.getBoundingClientRect().top + text.scrollTop) / pitch());
  const length = painted.has(line) ? Math.min(lineAt(line).length, LONGEST_SEARCHED) : 0;
  for (let character = 0; character < length; character++) {
    const { left, right } = boxAt([line, character]);
    if (left <= x && x < right) return [line, character];
  }
  return null;
}

// Shows something beneath a letter, or above it where there is no room.
export function floatAt(element, position, ...contents) {
  const { left, top, bottom } = boxAt(position);
  fill(element, contents).hidden = false;
  element.style.left = element.style.top = 0;
  const { offsetWidth: width, offsetHeight: height } = element;
  // A tablet's keyboard takes from this, and not from the window.
  const floor = visualViewport.offsetTop + visualViewport.height;
  const isBeneath = bottom + height < floor || height > top;
  element.style.left = `${Math.max(4, Math.min(left, innerWidth - width - 20))}px`;
  element.style.top = `${isBeneath ? bottom + 2 : top - height - 2}px`;
}

// Ctrl with that key, or with the key in its place on a keyboard that has no Latin letters.
// Windows reports AltGr as Ctrl and Alt, and it types letters.
export function isShortcut({ key, code, ctrlKey, metaKey, altKey }, wanted, place) {
  const isThatKey = /^[ -~]$/.test(key) ? key.toLowerCase() === wanted : code === place;
  return isThatKey && (ctrlKey || metaKey) && !altKey;
}

// A new line starts as far in as the last, and a closing brace steps back out.
function indent(event) {
  const { selectionStart: start, selectionEnd: end } = text;
  const [line, character] = positionOf(start);
  const before = lineAt(line).slice(0, character);
  const [margin] = before.match(/^[ \t]*/);
  if (event.inputType === "insertLineBreak") {
    event.preventDefault();
    replace([start, end], `\n${margin}${/\{\s*$/.test(before) ? "  " : ""}`);
  } else if (event.inputType === "insertText" && event.data === "}" && /^ {2,}$/.test(before)) {
    event.preventDefault();
    replace([start - 2, end], "}");
  }
}

text.addEventListener("beforeinput", indent);
text.addEventListener("input", reread);
text.addEventListener("scroll", paint);
new ResizeObserver(paint).observe(text);
// An input method underlines what is not yet settled, and that shows only in the real letters.
text.addEventListener("compositionstart", () => byId("sheet").classList.add("composing"));
text.addEventListener("compositionend", () => byId("sheet").classList.remove("composing"));
