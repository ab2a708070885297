// What has happened, newest first; the causes of one number; and a mistake in the rules.

import { button, byId, capital, fill, html, phrase, signed, typeset } from "./dom.js";
import { marker } from "./figures.js";

const MOST_ANNOUNCED = 3;

export function news(paragraphs, ui) {
  const title = html("h2", {}, phrase("What happened"));
  return [title, paragraphs.toReversed().map((each) => paragraph(each, ui))];
}

function paragraph({ player, heading, why, at, lines }, ui) {
  return html(
    "article",
    {},
    heading && sentence({ text: heading, at }, "headline", player > 0 && marker(player, ui)),
    why && html("p", {}, why),
    lines.map((line) => sentence(line)),
  );
}

// A click on it shows the rule behind it.
function sentence({ text, by, rule, at }, sort, badge) {
  const words = [badge, html("span", {}, typeset(text), by && html("small", {}, ` (${by})`))];
  const classes = { class: ["sentence", sort, isAnnounced(text) && "announced"] };
  if (!at) return html("div", classes, html("div", {}, words));
  const source = html("p", {}, rule && html("code", {}, rule), html("small", {}, at));
  return html("details", classes, html("summary", {}, words), source);
}

const isAnnounced = (text) => /[!！]$/.test(text);

// The number of the latest moment that has been told of. What a page finds as it opens is not new.
let told = Infinity;

export function announce(paragraphs) {
  const fresh = paragraphs.filter(({ number }) => number > told);
  const latest = paragraphs.at(-1)?.number ?? -1;
  if (latest === told) return;
  told = latest;
  const texts = fresh.flatMap(({ heading, lines }) => [heading, ...lines.map(({ text }) => text)]);
  const banner = (text) => html("p", { onanimationend: (event) => event.target.remove() }, text);
  fill(byId("announcements"), texts.filter(isAnnounced).slice(-MOST_ANNOUNCED).map(banner));
}

export function causes(track, changes) {
  const reason = ({ text, rule, at }, depth) =>
    html(
      "li",
      {},
      depth ? `← ${text}` : html("b", {}, text),
      rule && html("code", {}, rule),
      at && html("small", {}, at),
    );
  const change = ({ before, after, reasons }) =>
    html(
      "tr",
      {},
      html("th", {}, Number.isInteger(after - before) ? signed(after - before) : ""),
      html("td", {}, typeset(`${before} → ${after}`)),
      html("td", {}, html("ul", {}, reasons.map(reason))),
    );
  return [
    html("table", { class: "causes" }, changes.toReversed().map(change)),
    html("p", {}, phrase("It started at {value}.", { value: changes[0]?.before ?? track.value })),
  ];
}

export function diagnostic(found, onclick) {
  const place = found.file && `${found.file}, line ${found.line}`;
  return button(
    [
      html("b", {}, found.severity === "error" ? "✕ " : "⚠ ", capital(found.message)),
      html("small", {}, place),
      found.help && html("span", {}, capital(found.help)),
    ],
    onclick,
    { class: ["diagnostic", found.severity] },
  );
}
