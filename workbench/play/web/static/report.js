// A play-test's report: each answer with its chart, the errors that came up, and then the tables.

import { button, capital, html } from "./dom.js";
import { diagnostic } from "./news.js";

// `goTo` opens the place of an error, and `again` plays the games that an answer asks for.
export function report(found, goTo, again) {
  const { answers, troubled, troubles, tables } = found;
  const answer = (each) =>
    html(
      "article",
      {},
      html("p", { class: "answer" }, sentence(each)),
      each.games_needed &&
        button(`Play ${each.games_needed.toLocaleString("en")} games`, () => again(each)),
      html(
        "ul",
        {},
        each.why.map((line) => html("li", {}, withCode(line))),
      ),
      each.chart && folded(each.chart.title, () => table(each.chart), answers.length <= 2),
    );
  const wrong = `${troubled === 1 ? "1 game" : `${troubled} games`} went wrong`;
  return [
    found.bots_note && html("p", { class: "doubt" }, "⚠ ", found.bots_note),
    answers.length ? answers.map(answer) : html("p", {}, "These files add no component to judge."),
    troubled > 0 && [
      html("h3", { class: "problem" }, `${wrong}, which the figures leave out`),
      troubles.map((each) => diagnostic(each, () => goTo(each))),
    ],
    folded(
      "All the figures",
      () => tables.map((each) => [html("h3", {}, each.title), table(each)]).flat(2),
      !answers.length,
    ),
    html("small", {}, `${found.title}. ${found.summary}`),
    html("small", {}, found.caution),
  ];
}

// The verdict stands out from the figures that follow it.
function sentence({ sentence: text, name }) {
  const from = text.indexOf(name) + name.length;
  const end = from + text.slice(from).search(/[:.](\s|$)|$/);
  return [html("b", {}, text.slice(0, end)), text.slice(end)];
}

const withCode = (text) =>
  text.split("`").map((part, n) => (n % 2 ? html("code", {}, part) : part));

// Drawn when it is first opened, since a whole game's components make thousands of rows.
function folded(title, draw, open) {
  const details = html("details", { open }, html("summary", {}, title), open && draw());
  if (!open) details.addEventListener("toggle", () => details.append(...draw()), { once: true });
  return details;
}

function table({ headings, are_figures: areFigures, axis, rows, note }) {
  const line = (tag, cells, drawing, isOwn) =>
    html(
      "tr",
      { class: isOwn && "own" },
      cells.map((cell, n) => html(tag, { class: areFigures[n] && "numeric" }, cell)),
      html(tag, { class: "drawn" }, drawing && drawn(drawing)),
    );
  const body = rows.map((row) => line("td", row.cells, row.drawing, row.is_stressed));
  const chart = html("table", {}, line("th", headings.map(capital), axis), body);
  return [html("div", { class: "chart" }, chart), html("small", {}, note)];
}

// The server's own marks and numbers, with no text of anybody's in them.
const drawn = (markup) => new DOMParser().parseFromString(markup, "text/html").body.firstChild;
