// Shows unsaved text beside the version that another program has saved, and asks which to keep.

import { call, openDialog } from "./api.js";
import { html } from "./dom.js";

const LINES_AROUND = 2;

// `keep` has a function for each answer: `mine`, `theirs` and `both`.
export async function askWhichVersion(name, text, keep) {
  const stretches = await call("compare", { name, text });
  const heads = ["Yours, not saved", "Theirs, in the file"].map((each) => html("th", {}, each));
  const contents = [
    html("p", {}, `Another program saved ${name} while you were changing it here.`),
    html("table", { class: "versions" }, html("tr", {}, heads), stretches.map(row)),
    html("p", {}, "Keep both puts yours in a new file beside theirs."),
  ];
  const others = { "Keep mine": keep.mine, "Keep theirs": keep.theirs };
  openDialog("Two versions", contents, "Keep both", keep.both, others);
}

function row({ is_same: isSame, mine, theirs }) {
  const cell = (lines) =>
    html(
      "td",
      {},
      (isSame ? abridged(lines) : lines).map((line) => html(isSame ? "div" : "mark", {}, line || " ")),
    );
  return html("tr", {}, cell(mine), cell(theirs));
}

const abridged = (lines) =>
  lines.length > 2 * LINES_AROUND + 1
    ? [...lines.slice(0, LINES_AROUND), "⋮", ...lines.slice(-LINES_AROUND)]
    : lines;
