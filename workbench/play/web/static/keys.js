// The keyboard. Tab visits what is lit; the arrows visit everything on the table.

import { byId } from "./dom.js";
import { overflows } from "./fitting.js";

const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

export function listenForKeys(shortcuts) {
  document.addEventListener("keydown", (event) => {
    const { key, target } = event;
    const isElsewhere = byId("table").hidden || target.closest("input, select, textarea, dialog");
    if (isElsewhere || event.ctrlKey || event.metaKey || event.altKey) return;
    if (key in ARROWS && target.matches("#position [data-key]")) {
      nearest(target, ARROWS[key])?.focus();
    } else if (["Enter", " "].includes(key) && target instanceof SVGElement) {
      target.dispatchEvent(new MouseEvent("click"));
    } else if (Object.hasOwn(shortcuts, key.toLowerCase())) {
      shortcuts[key.toLowerCase()]();
    } else return;
    event.preventDefault();
  });
}

function nearest(from, [dx, dy]) {
  const [x, y] = middle(from);
  const ahead = [...document.querySelectorAll("#position [data-key]")].flatMap((element) => {
    const [toX, toY] = middle(element);
    const forwards = (toX - x) * dx + (toY - y) * dy;
    const sideways = Math.abs((toX - x) * dy + (toY - y) * dx);
    return toX && forwards > 4 ? [[forwards + 2 * sideways, element]] : [];
  });
  return ahead.sort(([a], [b]) => a - b)[0]?.[1];
}

function middle(element) {
  const { left, top, width, height } = element.getBoundingClientRect();
  return [left + width / 2, top + height / 2];
}

// Redraws, and gives the focus back: to what is lit if `advance`, else to what had it.
export function keepingFocus(redraw, advance) {
  const before = document.activeElement;
  const isByKeyboard = before.matches(":focus-visible");
  redraw();
  if (byId("table").hidden || byId("dialog").open) return;
  const same = [...document.querySelectorAll("[data-key]")].find(
    (each) => each.dataset.key === before.dataset.key,
  );
  const lit = document.querySelector("#question .lit") ?? document.querySelector("#position .lit");
  const hinted = document.querySelector(".lit.hinted");
  const next =
    advance && isByKeyboard
      ? (hinted ?? lit)
      : !before.isConnected && (same ?? (isByKeyboard && lit));
  if (next) next.focus({ preventScroll: !isByKeyboard });
}

// A part of the table scrolls only if it holds too much to be drawn at all legibly.
export function bringLitIntoSight() {
  for (const part of document.querySelectorAll(".shared, .side")) {
    if (overflows(part)) {
      part.querySelector(".picked, .lit")?.scrollIntoView({ block: "nearest", inline: "nearest" });
    }
  }
}
