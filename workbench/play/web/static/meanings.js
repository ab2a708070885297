// What a word means: beside it as it is pointed at, and beneath the text for the one at the cursor.

import { afterQuiet, askAt } from "./asking.js";
import { isCompleting } from "./completion.js";
import { byId, capital, fill, html } from "./dom.js";
import { floatAt, marksNow, offsetOf, positionAt, positionOf, text } from "./sheet.js";

const MILLISECONDS_OF_REST = 350;
const tip = byId("word-tip");
let pointings = 0;

const passage = ({ title, sort, lines }) =>
  html(
    "p",
    {},
    title && [html("b", {}, title), " ", html("small", {}, sort), " "],
    lines.map((line) => html("span", {}, line)),
  );

export async function explainCursor() {
  const passages = await askAt("meaning", positionOf(text.selectionStart));
  fill(byId("meaning"), passages?.map(passage));
}

const explainPoint = afterQuiet(MILLISECONDS_OF_REST, async (x, y, pointing) => {
  const position = pointing === pointings && positionAt(x, y);
  if (!position) return;
  const at = offsetOf(position);
  const mistakes = marksNow()
    .filter(({ now: [start, end] }) => start <= at && at < Math.max(end, start + 1))
    .map(({ message, help }) =>
      html(
        "p",
        {},
        html("b", { class: "problem" }, capital(message)),
        help && html("span", {}, capital(help)),
      ),
    );
  const said = [...mistakes, ...((await askAt("meaning", position)) ?? []).map(passage)];
  if (pointing === pointings && said.length && !isCompleting()) floatAt(tip, position, said);
});

function hideTip() {
  pointings++;
  tip.hidden = true;
}

text.addEventListener("pointermove", ({ clientX, clientY, buttons, pointerType }) => {
  hideTip();
  if (!buttons && pointerType !== "touch") explainPoint(clientX, clientY, pointings);
});
for (const event of ["pointerleave", "pointerdown", "keydown", "scroll"]) {
  text.addEventListener(event, hideTip);
}
