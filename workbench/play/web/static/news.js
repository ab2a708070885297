// What has happened, newest first; the causes of one number; and a mistake in the rules.

import { button, capital, html, signed } from "./dom.js";

const LINES_SHOWN_UNASKED = 14;

export function news(paragraphs) {
  return [html("h2", {}, "What happened"), paragraphs.toReversed().map(paragraph)];
}

function paragraph({ player, heading, why, lines }, later) {
  const who = player > 0 && html("b", { class: "who" }, `P${player}`);
  const line = ({ text, by }) =>
    html("li", {}, text.replace(" -> ", " → "), " ", html("small", {}, `· ${by}`));
  const isOpen = later < 6 && (player > 0 || later === 0 || lines.length < LINES_SHOWN_UNASKED);
  return html(
    "details",
    { open: isOpen, class: !lines.length && !why && "bare" },
    html("summary", {}, who, heading),
    why && html("p", {}, why),
    html("ul", {}, lines.map(line)),
  );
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
      html("td", {}, `${before} → ${after}`),
      html("td", {}, html("ul", {}, reasons.map(reason))),
    );
  return [
    html("table", { class: "causes" }, changes.toReversed().map(change)),
    html("p", {}, `It started at ${changes[0]?.before ?? track.value}.`),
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
