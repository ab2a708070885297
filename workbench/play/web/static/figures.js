// The numbers on the table: tracks, and the figures that the rules declare.

import { capital, groupedBy, html, iconFor, phrase, typeset, unique, wordOf } from "./dom.js";
import { icon } from "./drawings.js";
import { tipped } from "./tip.js";

// From end to end. A shorter track is drawn as a strip only if figures mark it.
const STRIP = { shortest: 5, longest: 40 };

// A player's marker has a number as well as a colour.
export const marker = (player, ui) =>
  html("span", { class: ["marker", `seat-${player}`], title: ui.nameOf(player) }, String(player));

function sign({ text, icon: word, player }, ui) {
  if (player) return marker(player, ui);
  return word ? icon(word, text) : html("b", {}, typeset(text));
}

const between = (items, joiner) => items.flatMap((item, n) => (n ? [joiner, item] : [item]));

function value(reading, ui) {
  const items = reading.signs.map((signs) =>
    html(
      "span",
      { class: signs.length > 1 && "either" },
      between(
        signs.map((x) => sign(x, ui)),
        "/",
      ),
    ),
  );
  const isInWords = reading.signs.flat().some((x) => !x.icon && !x.player);
  const listed = isInWords ? between(items, ",\u00a0") : items;
  const met = { true: "met", false: "unmet" }[reading.met];
  return html("span", { class: ["value", met] }, listed, reading.icon && icon(reading.icon));
}

// Where the players' lie together, each has their marker.
const whoseValue = (reading, ui) => [
  reading.player > 0 && marker(reading.player, ui),
  value(reading, ui),
];

const said = ({ signs }, ui) =>
  signs.map((x) => x.map((y) => (y.player ? ui.nameOf(y.player) : y.text)).join("/")).join(", ");

// In words, for hover text. Those of one figure share a line.
export function explained(readings, ui) {
  return groupedBy(readings, (reading) => reading.title).map((alike) => {
    const whose = ({ player }) => (alike.length > 1 ? ` (${ui.nameOf(player)})` : "");
    const values = alike.map((each) => typeset(said(each, ui)) + whose(each)).join(", ");
    const [{ title, meaning }] = alike;
    return html(
      "p",
      { class: "reading" },
      html("b", {}, `${title}: ${values}`),
      html("small", {}, meaning),
    );
  });
}

const explaining = (readings, ui, heading) => ({
  ...tipped(() => [heading && html("strong", {}, capital(heading)), explained(readings, ui)]),
  tabindex: -1,
  role: "img",
  "aria-label": [heading, ...readings.map((x) => `${x.title} ${said(x, ui)}`)]
    .filter(Boolean)
    .join(", "),
});

// On a piece.
export const badges = (readings, ui) =>
  readings.map((reading) =>
    html(
      "span",
      { class: ["badge", reading.player > 0 && "standing"], "data-figure": reading.title },
      whoseValue(reading, ui),
    ),
  );

// Over a place of a row.
export const captions = (readings, ui) =>
  groupedBy(readings, (reading) => reading.title).map((alike) =>
    html(
      "div",
      explaining(alike, ui),
      html("small", {}, alike[0].title),
      alike.map((each) => [" ", (alike.length > 1 ? whoseValue : value)(each, ui)]),
    ),
  );

// Those that belong to no piece, track or zone. What several say of one thing is said together.
export function loose(player, ui) {
  const own = ui.readings.filter((x) => x.player === player && !x.slot && !x.at && x.signs.length);
  const things = groupedBy(
    own.filter((x) => x.about),
    (x) => x.about.text,
  );
  const thing = (readings) =>
    html(
      "span",
      { class: "thing", ...explaining(readings, ui, readings[0].about.text) },
      sign(readings[0].about, ui),
      readings.map((reading) => value(reading, ui)),
    );
  const figure = (reading) =>
    html(
      "span",
      { class: "figure", ...explaining([reading], ui) },
      html("small", {}, reading.title),
      value(reading, ui),
    );
  // Icons speak for themselves.
  const titles = unique(own.filter((x) => x.about && !x.about.icon).map((x) => x.title)).join(", ");
  return [
    things.length > 0 &&
      html("span", { class: "things" }, titles && html("small", {}, titles), things.map(thing)),
    own.filter((x) => !x.about).map(figure),
  ];
}

const readingsAt = (track, ui) => ui.readings.filter((reading) => reading.at === wordOf(track));
const isMarked = (track, ui) => readingsAt(track, ui).some(({ place }) => place !== null);
const suitsAStrip = ({ lowest, highest }) =>
  ![lowest, highest].includes(null) &&
  highest - lowest >= STRIP.shortest &&
  highest - lowest <= STRIP.longest;
const isAStrip = (track, ui) =>
  readingsAt(track, ui).length ? isMarked(track, ui) : suitsAStrip(track);

const tracing = (track, ui) => ({
  "aria-label": `${track.label} ${track.value}`,
  "data-key": track.label,
  onclick: () => ui.explain(track),
});

const aboutTrack = (track) => [
  html("strong", {}, `${capital(track.name)}: ${typeset(track.value)}`),
  html("p", {}, track.meaning),
  html("small", {}, phrase("Click for its causes")),
];

// A figure may stand in for the track's own number.
export function number(track, player, ui) {
  const standIn = readingsAt(track, ui).find((x) => x.place === null && x.player === player);
  const word = iconFor(wordOf(track));
  const tip = tipped(() => [standIn && explained([standIn], ui), aboutTrack(track)]);
  return html(
    "button",
    { class: "number", ...tip, ...tracing(track, ui) },
    word && icon(word),
    !word && html("small", {}, capital(standIn?.title ?? track.name)),
    standIn ? value(standIn, ui) : html("b", {}, typeset(track.value)),
  );
}

// The game's tracks, and those of the players' that figures mark out.
export function sharedTracks({ shared, sides }, ui) {
  const theirs = (sides[0]?.tracks ?? []).filter((track) => isMarked(track, ui));
  const everyones = (track) =>
    sides.map(({ player, tracks }) => ({ player, ...tracks.find((x) => x.name === track.name) }));
  return [
    shared.tracks.map((track) => (isAStrip(track, ui) ? strip([track], ui) : number(track, 0, ui))),
    theirs.map((track) => strip(everyones(track), ui)),
  ];
}

// `tracks` are one shared track, or the same track of every player.
function strip(tracks, ui) {
  const [track] = tracks;
  const marks = readingsAt(track, ui).filter(
    (x) => x.place >= track.lowest && x.place <= track.highest && x.place !== null,
  );
  const isAPile = ({ signs }) => track.player && signs.every(([first]) => first?.player);
  const piles = marks.filter(isAPile);
  const column = (n) => n - track.lowest + 1;
  const space = (_, index) => {
    const n = track.lowest + index;
    const here = tracks.filter((each) => each.value === n);
    const pile = piles.find(({ place }) => place === n)?.signs.map(([x]) => x.player);
    const standing = track.player && (pile ?? here.map((x) => x.player)).map((x) => marker(x, ui));
    const label = standing?.length ? standing : typeset(track.lowest < 0 ? Math.abs(n) : n);
    const classes = ["space", !track.player && here.length > 0 && "here"];
    return html("span", { class: classes, style: { "grid-column": column(n) } }, label);
  };
  const mark = (run, row) =>
    html(
      "span",
      {
        ...explaining([run[0]], ui),
        class: ["mark", run.length > 1 && "run"],
        style: { "grid-row": row, "grid-column": `${column(run[0].place)} / span ${run.length}` },
      },
      whoseValue(run[0], ui),
    );
  const length = track.highest - track.lowest + 1;
  const opening = { ...tipped(() => aboutTrack(track)), ...tracing(track, ui) };
  const aboutPiles = () => [
    html("p", {}, track.meaning),
    piles.map(
      (x) => x.signs.length > 1 && explained([{ ...x, title: `${x.title} ${x.place}` }], ui),
    ),
  ];
  const spaces = Array.from({ length }, space);
  return html(
    "div",
    { class: "strip", "aria-label": track.name, style: { "--spaces": length } },
    html("h3", {}, capital(track.name)),
    html(
      "div",
      { class: "marked" },
      track.player
        ? html("div", { class: "spaces", ...tipped(aboutPiles), tabindex: -1 }, spaces)
        : html("button", { class: "spaces", ...opening }, spaces),
      inRows(marks.filter((x) => !isAPile(x))).map((runs, n) =>
        runs.map((x) => mark(x, 2 * n + 1)),
      ),
    ),
  );
}

// Equal marks on neighbouring spaces make one run. A figure takes the first row that has room.
function inRows(marks) {
  const rows = [];
  for (const alike of groupedBy(marks, ({ title, player }) => `${player} ${title}`)) {
    const runs = [];
    for (const mark of alike.toSorted((a, b) => a.place - b.place)) {
      const last = runs.at(-1)?.at(-1);
      const goesOn =
        last?.place === mark.place - 1 &&
        unique([last, mark].map((x) => JSON.stringify(x.signs))).length === 1;
      runs.push(goesOn ? [...runs.pop(), mark] : [mark]);
    }
    const isFree = (row) => !row.flat().some((x) => alike.some((y) => x.place === y.place));
    (rows.find(isFree) ?? rows[rows.push([]) - 1]).push(...runs);
  }
  return rows;
}
