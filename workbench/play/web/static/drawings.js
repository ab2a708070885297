// The faces, backs and icons that the server draws. Each is fetched once, when it is first wanted.

import { call } from "./api.js";
import { html } from "./dom.js";

const MOST_AT_ONCE = 500;

let printing = "";
let kept = new Map();
let lacking = new Set();

// The server's `printing` changes with the rules and the language.
export function keepTo(current) {
  if (current !== printing) [printing, kept] = [current, new Map()];
}

// Undefined until it has been fetched.
export function drawing(name) {
  if (!kept.has(name)) lacking.add(name);
  return kept.get(name);
}

// Fetches what `build` turns out to want, so that it can then be built whole.
export async function fetchFor(build) {
  lacking = new Set();
  build();
  const [names, store] = [[...lacking], kept];
  while (names.length) {
    const sent = await call("drawings", { names: names.splice(0, MOST_AT_ONCE) });
    for (const [name, drawn] of Object.entries(sent)) store.set(name, drawn && measured(drawn));
  }
}

// As an image, a drawing can run no script and reach nothing.
export const asImage = (svg) => `data:image/svg+xml,${encodeURIComponent(svg)}`;

function measured({ svg, zoom, is_banded: isBanded, lie }) {
  const [left, top, width, height] = svg
    .match(/viewBox="(.*?)"/)[1]
    .split(" ")
    .map(Number);
  return { source: asImage(svg), left, top, width, height, zoom, isBanded, lie };
}

// The room that it takes on the table, in millimetres.
export function sizeOf(name) {
  const { width, height, zoom } = (name && drawing(name)) || { width: 40, height: 56, zoom: 1 };
  return { width: zoom * width, height: zoom * height };
}

export const sized = ({ width, height }) => ({ "--width": width, "--height": height });

export const picture = (name, alt = "", attributes = {}) =>
  html("img", { src: drawing(name)?.source, alt, draggable: "false", ...attributes });

export const icon = (word, alt = "") => picture(`icon ${word}`, alt, { class: "icon" });
