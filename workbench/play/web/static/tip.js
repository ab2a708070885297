// Hover text, which the keyboard and a finger also bring up. A press on it only puts it away.

import { byId, fill } from "./dom.js";

const MARGIN = 8;
const tip = byId("tip");

// The attributes that give it to an element.
export function tipped(contents) {
  const show = ({ currentTarget }) => showTip(currentTarget, contents());
  return {
    // Not when a redrawn table comes up under a pointer that has just clicked.
    onpointerenter: (event) => event.pointerType !== "touch" && hasMoved(event) && show(event),
    onpointerleave: (event) => event.pointerType !== "touch" && hideTip(),
    onfocusin: (event) =>
      (isByFinger || event.currentTarget.matches(":focus-visible")) && show(event),
    onfocusout: hideTip,
    // A finger brings it up as it is lifted, so that it never appears under one.
    onmouseup: (event) => isByFinger && show(event),
    "aria-describedby": "tip",
  };
}

export function hideTip() {
  tip.hidden = true;
}

let isByFinger = false;
let pressed = null;
const hasMoved = ({ x, y }) => x !== pressed?.x || y !== pressed?.y;
addEventListener("keydown", () => (isByFinger = false), true);
addEventListener(
  "pointerdown",
  (event) => {
    isByFinger = event.pointerType === "touch";
    pressed = event;
    if (!tip.contains(event.target)) hideTip();
  },
  true,
);
// If the focus moved, the tip would be gone before the press ended, on whatever lay beneath.
tip.addEventListener("mousedown", (event) => event.preventDefault());
tip.addEventListener("click", hideTip);

function showTip(element, contents) {
  fill(tip, contents).hidden = !tip.textContent;
  const { left, right, top, bottom } = element.getBoundingClientRect();
  const { offsetWidth: width, offsetHeight: height } = tip;
  const within = (n, most) => Math.max(MARGIN, Math.min(n, most - MARGIN));
  const spots = [
    [right + MARGIN, top],
    [left - width - MARGIN, top],
    [left, bottom + MARGIN],
    [left, top - height - MARGIN],
    [innerWidth, top],
    [0, top],
    [innerWidth, innerHeight],
  ].map(([x, y]) => [within(x, innerWidth - width), within(y, innerHeight - height)]);
  // It keeps off its own element above all. A pointer moves it away, but a finger has to reach past it.
  const wanted = [...document.querySelectorAll(isByFinger ? ".lit, #question" : "#question")];
  const boxes = [...wanted, ...Array(100).fill(element)].map((each) =>
    each.getBoundingClientRect(),
  );
  const harm = ([x, y]) =>
    boxes.filter((b) => x < b.right && b.left < x + width && y < b.bottom && b.top < y + height)
      .length;
  const [x, y] = spots.reduce((best, spot) => (harm(spot) < harm(best) ? spot : best));
  Object.assign(tip.style, { left: `${x}px`, top: `${y}px` });
}
