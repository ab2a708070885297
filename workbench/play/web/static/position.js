// The position: the shared part of the table, and each player's side of it.

import { html, phrase } from "./dom.js";
import { sizeOf } from "./drawings.js";
import { loose, marker, number, sharedTracks } from "./figures.js";
import { drawnAs } from "./pieces.js";
import { drawZone, isHeaped, isOnShow } from "./zones.js";

const MOST_COLUMNS = 5;

export function position(game, given) {
  const { view } = game;
  const ui = { ...given, readings: view.readings, usualSize: usualSize(view) };
  const hasMaps = view.sides.some((side) => side.zones.some(({ shape }) => shape === "hex"));
  const isTall = view.shared.zones.some(({ shape }) => ["hex", "tableau"].includes(shape));
  // Two players face each other across a tall middle. Otherwise yours is the first side.
  const isFaceToFace = view.sides.length === 2 && isTall && !hasMaps;
  const isYours = (side) => side.player === view.viewer;
  const sides = isFaceToFace ? view.sides : view.sides.toSorted((a, b) => isYours(b) - isYours(a));
  return html(
    "div",
    {
      class: ["cloth", isFaceToFace && "face-to-face", isTall && "tall", hasMaps && "with-maps"],
      "data-sides": sides.length,
      style: { "--columns": Math.min(sides.length, MOST_COLUMNS) },
    },
    shared(view, ui),
    sides.map((each) => side(each, game, ui)),
  );
}

// For the places of a row that is still empty.
function usualSize({ shared, sides }) {
  const zones = [shared, ...sides].flatMap((side) => side.zones).filter((x) => x.shape !== "hex");
  const names = zones.flatMap((zone) => zone.slots.map((slot) => drawnAs(slot, zone)));
  return sizeOf(names.find(Boolean));
}

function shared(view, ui) {
  const zones = view.shared.zones.filter((zone) => isOnShow(zone, ui));
  const rank = (zone) => (isHeaped(zone, ui) ? 2 : zone.shape === "pile" ? 1 : 0);
  const [laidOut, open, heaped] = [0, 1, 2].map((n) =>
    zones.filter((zone) => rank(zone) === n).map((zone) => drawZone(zone, ui)),
  );
  return html(
    "section",
    { class: "shared", "aria-label": "Shared" },
    html("div", { class: "tracks" }, sharedTracks(view, ui), loose(0, ui)),
    laidOut,
    html("div", { class: "piles" }, open, html("div", { class: "decks" }, heaped)),
  );
}

function side({ player, name, tracks, zones }, game, ui) {
  const shown = zones.filter((zone) => isOnShow(zone, ui));
  const hasMap = shown.some(({ shape }) => shape === "hex");
  // Beside a map, which takes all the room that is left, the other zones go in the heading.
  const isInHeading = (zone) => hasMap && zone.shape === "pile";
  // What grows goes last, so that the rest holds still. Pieces of one height share a line.
  const inOrder = shown.toSorted((a, b) => grows(a) - grows(b) || heightOf(b) - heightOf(a));
  const draw = (some) => some.map((zone) => drawZone(zone, ui));
  return html(
    "section",
    {
      class: ["side", `seat-${player}`, player === game.player && "to-move"],
      "aria-label": `P${player}`,
    },
    html(
      "div",
      { class: "heading" },
      draw(inOrder.filter(isInHeading)),
      html("h2", {}, marker(player, ui), name, html("small", {}, sitter(player, game))),
      html(
        "span",
        { class: "numbers" },
        tracks.map((track) => number(track, player, ui)),
      ),
      loose(player, ui),
    ),
    html("div", { class: "zones" }, draw(inOrder.filter((zone) => !isInHeading(zone)))),
  );
}

const grows = (zone) => zone.in_play && zone.slots.some(({ face }) => face?.tags.length > 0);

const heightOf = (zone) => (zone.slots.length ? sizeOf(drawnAs(zone.slots[0], zone)).height : 0);

function sitter(player, { seats, view }) {
  const seat = seats[player - 1];
  if (seat === "person") return player === view.viewer && phrase("you");
  return seat !== "automatic" && phrase("{name} bot", { name: seat });
}
