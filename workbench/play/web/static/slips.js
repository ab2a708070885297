// A double click, a double tap or a held key is one press. Its later halves would fall on whatever
// the first had brought up, so they are dropped before anything hears of them.

// A browser counts clicks, but not every browser counts taps.
const DOUBLE_TAP = { milliseconds: 400, pixels: 24 };
const MAY_BE_HELD = ["Tab", "Shift", "ArrowLeft", "ArrowRight", "ArrowUp", "ArrowDown"];
const GUARDED = "#table, #commands, #editor button, dialog button";

let lastTap = null;
let isByFinger = false;

export function guardAgainstSlips() {
  addEventListener("pointerdown", (event) => (isByFinger = event.pointerType === "touch"), true);
  addEventListener("click", (event) => isRepeated(event) && isGuarded(event) && drop(event), true);
  addEventListener("keydown", (event) => isHeld(event) && drop(event), true);
}

function isRepeated({ detail, timeStamp: time, clientX: x, clientY: y }) {
  // With no count, it came from the keyboard.
  if (!isByFinger || !detail) return detail > 1;
  const before = lastTap;
  lastTap = { time, x, y };
  const isSoon = before && time - before.time < DOUBLE_TAP.milliseconds;
  return isSoon && Math.hypot(x - before.x, y - before.y) < DOUBLE_TAP.pixels;
}

const isGuarded = ({ target }) => target.closest(GUARDED) && !target.closest("[data-repeats]");

// A key that is held as a dialog closes goes on at the button that opened it.
function isHeld({ repeat, key, target }) {
  const isTyping = target.matches("input, select, textarea") && key !== "Enter";
  return repeat && !MAY_BE_HELD.includes(key) && !isTyping && !target.closest("#text");
}

function drop(event) {
  event.preventDefault();
  event.stopImmediatePropagation();
}
