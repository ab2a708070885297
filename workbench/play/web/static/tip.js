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

// A pointer takes it away as it moves on, but a finger would have to reach under it. So for a
// piece in hand it drops its picture, or stays away, rather than cover where the piece can go.
function showTip(element, contents) {
  fill(tip, contents).hidden = !tip.textContent;
  const mustKeepClear = isByFinger && element.matches(".picked");
  for (const isTerse of [false, true]) {
    tip.classList.toggle("terse", isTerse);
    if (placeBeside(element) || !mustKeepClear) return;
  }
  hideTip();
}

// Where it covers least. Says whether that is nothing that is wanted.
function placeBeside(element) {
  const own = element.getBoundingClientRect();
  const { offsetWidth: width, offsetHeight: height } = tip;
  const within = (n, most) => Math.max(MARGIN, Math.min(n, most - MARGIN));
  const spots = [
    [own.right + MARGIN, own.top],
    [own.left - width - MARGIN, own.top],
    [own.left, own.bottom + MARGIN],
    [own.left, own.top - height - MARGIN],
    [innerWidth, own.top],
    [0, own.top],
    [innerWidth, innerHeight],
    [0, innerHeight],
  ].map(([x, y]) => [within(x, innerWidth - width), within(y, innerHeight - height)]);
  const boxesOf = (what) =>
    [...document.querySelectorAll(what)].map((x) => x.getBoundingClientRect());
  const wanted = boxesOf(isByFinger ? ".lit, .ghost, #question" : ".ghost, #question");
  // What else could be picked, to be compared with this.
  const others = isByFinger ? boxesOf(".takable") : [];
  const covers = ([x, y], box) =>
    x < box.right && box.left < x + width && y < box.bottom && box.top < y + height;
  const hidden = (spot, boxes) => boxes.filter((box) => covers(spot, box)).length;
  const harm = (spot) =>
    covers(spot, own)
      ? Infinity
      : hidden(spot, wanted) + hidden(spot, others) / (others.length + 1);
  const best = spots.reduce((best, spot) => (harm(spot) < harm(best) ? spot : best));
  Object.assign(tip.style, { left: `${best[0]}px`, top: `${best[1]}px` });
  return harm(best) < 1;
}
