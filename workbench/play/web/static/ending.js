// How a finished game came out: the result, the score sheet, and the pieces that were contested.

import { button, html, phrase, signed, typeset } from "./dom.js";
import { marker } from "./figures.js";

export function ending({ result, remarks, players, winners, sheet, contests }, ui) {
  const won = (n) => ({ class: winners.includes(n + 1) && "won" });
  const column = (name, n) =>
    html("th", { scope: "col", "aria-label": name }, marker(n + 1, ui), html("span", {}, name));
  const head = (title) =>
    html("thead", {}, html("tr", {}, html("th", {}, title), players.map(column)));
  const fold = [
    html("span", { class: "when-open" }, phrase("Look at the table")),
    html("span", { class: "when-folded" }, phrase("Show the result")),
  ];
  return html(
    "details",
    { open: true },
    html("summary", {}, html("h2", {}, result), html("span", { class: "fold" }, fold)),
    remarks.map((text) => html("p", { class: "remark" }, typeset(text))),
    html(
      "div",
      { class: "tables" },
      sheet && scoreSheet(sheet, head(sheet.title), won),
      contests.length > 0 &&
        html("table", { class: "contests" }, head(""), html("tbody", {}, contests.map(contest))),
    ),
  );
}

function scoreSheet({ rows, totals }, head, won) {
  const total = (amount, n) => html("td", won(n), typeset(amount));
  const foot = html("tr", {}, html("th", { scope: "row" }, phrase("Total")), totals.map(total));
  return html(
    "table",
    { class: "sheet" },
    head,
    html("tbody", {}, rows.map(row)),
    html("tfoot", {}, foot),
  );
}

// A row that pieces have filled opens to list them.
function row({ heading, amounts, pieces }) {
  const toggle = ({ currentTarget: it }) => (it.ariaExpanded = String(it.ariaExpanded !== "true"));
  const canOpen = pieces.some((gifts) => gifts.length);
  const title = canOpen ? button(heading, toggle, { "aria-expanded": "false" }) : heading;
  const gift = ([name, amount]) => html("small", {}, `${name} ${signed(amount)}`);
  const cell = (amount, n) => html("td", {}, typeset(amount), pieces[n].map(gift));
  return html("tr", {}, html("th", { scope: "row" }, title), amounts.map(cell));
}

function contest({ name, place, text, figures, scored, remark }) {
  const score = (n) =>
    html("small", { class: "scored", title: phrase("scores {n}", { n }) }, signed(n));
  const cell = (figure, n) =>
    scored[n]
      ? html("td", { class: "won" }, typeset(figure), score(scored[n]))
      : html("td", {}, typeset(figure));
  const says = html("small", {}, text, remark && html("b", {}, ` ${remark}`));
  const about = [html("b", {}, name), html("i", {}, ` ${place}`), says];
  return html("tr", {}, html("th", { scope: "row" }, about), figures.map(cell));
}
