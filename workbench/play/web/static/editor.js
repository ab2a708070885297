// The text of the open file, with its mistakes, and the face as it will print.

import { call, guarded } from "./api.js";
import { byId, fill, html } from "./dom.js";
import { diagnostic } from "./news.js";

const MILLISECONDS_OF_QUIET = 300;
const text = byId("text");

let name = null;
let mistakes = [];
let timer = 0;
let checks = 0;
// `edited()` is told of each change made by hand; `open(place)` goes to a place in any file.
let owner = null;

export const connect = (given) => (owner = given);

export const typedText = () => text.value;

// Shows a file's text, or with a null name none. In the same file, the cursor keeps its place.
export async function showText(shown, wanted) {
  const at = shown === name ? text.selectionStart : 0;
  name = shown;
  if (text.value !== wanted) {
    text.value = wanted;
    text.setSelectionRange(at, at);
  }
  drawGutter();
  if (name) return check();
  checks++;
  fill(byId("face"));
}

async function check() {
  const number = ++checks;
  const line = text.value.slice(0, text.selectionStart).split("\n").length;
  const checked = await call("check", { name, text: text.value, line });
  if (number !== checks) return;
  const { diagnostics, face, is_sound: isSound } = checked;
  mistakes = diagnostics.filter((found) => found.file === name);
  const entries = diagnostics.map((found) =>
    diagnostic(
      found,
      guarded(() => owner.open(found)),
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
  if (name) timer = setTimeout(guarded(check), MILLISECONDS_OF_QUIET);
}

function drawGutter() {
  const wrong = new Set(mistakes.map(({ line }) => line));
  const number = (_, n) =>
    html("div", { class: wrong.has(n + 1) && "wrong" }, wrong.has(n + 1) && "✕ ", n + 1);
  fill(byId("gutter"), text.value.split("\n").map(number)).scrollTop = text.scrollTop;
}

export function goTo({ line, column }) {
  const lines = text.value.split("\n");
  const above = lines.slice(0, line - 1).reduce((sum, each) => sum + each.length + 1, 0);
  const start = above + [...(lines[line - 1] ?? "")].slice(0, column - 1).join("").length;
  text.focus();
  text.setSelectionRange(start, start + text.value.slice(start).search(/[^\p{L}\p{N}_]|$/u));
  text.scrollTop = Math.max(0, line - 5) * parseFloat(getComputedStyle(text).lineHeight);
}

text.addEventListener("input", drawGutter);
text.addEventListener("input", () => owner.edited());
for (const event of ["input", "click", "keyup"]) text.addEventListener(event, checkSoon);
text.addEventListener("scroll", () => (byId("gutter").scrollTop = text.scrollTop));
