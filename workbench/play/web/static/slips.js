// A double click, tap or Enter, or a held key, is one press. Its later halves would fall on whatever
// the first had brought up, so they are dropped before anything hears of them.

// A browser counts clicks, but not every browser counts taps.
const DOUBLE_TAP = { milliseconds: 400, pixels: 24 };
const DOUBLE_KEY = { milliseconds: 250, keys: ["Enter", " "] };
const MAY_BE_HELD = ["Tab", "Shift", "ArrowLeft", "ArrowRight", "ArrowUp", "ArrowDown"];
const GUARDED = "#table, #commands, #editor button, dialog button";
const PRESSED = ":is(button, summary, [type=checkbox], [role=button], [role=option]):active";
const MILLISECONDS_BETWEEN_FEELS = 20;

let lastTap = null;
let lastKey = null;
let isByFinger = false;

export function guardAgainstSlips() {
  addEventListener("pointerdown", notePointer, true);
  addEventListener("click", (event) => isRepeated(event) && isGuarded(event) && drop(event), true);
  addEventListener("keydown", (event) => isHeld(event) && drop(event), true);
  addEventListener("keydown", (event) => isDouble(event) && isGuarded(event) && drop(event), true);
}

// A press is lost if its button is drawn afresh or moved before it ends, so answers wait for that.
export async function untilReleased() {
  while (document.querySelector(PRESSED)) {
    await new Promise((resume) => setTimeout(resume, MILLISECONDS_BETWEEN_FEELS));
  }
}

function notePointer({ pointerType }) {
  isByFinger = pointerType === "touch";
  lastKey = null;
}

function isRepeated({ detail, timeStamp: time, clientX: x, clientY: y }) {
  // With no count, it came from the keyboard.
  if (!isByFinger || !detail) return detail > 1;
  const before = lastTap;
  lastTap = { time, x, y };
  const isSoon = before && time - before.time < DOUBLE_TAP.milliseconds;
  return isSoon && Math.hypot(x - before.x, y - before.y) < DOUBLE_TAP.pixels;
}

function isDouble({ key, timeStamp: time }) {
  const before = lastKey;
  lastKey = { key, time };
  const isAgain = DOUBLE_KEY.keys.includes(key) && key === before?.key;
  return isAgain && time - before.time < DOUBLE_KEY.milliseconds;
}

const isGuarded = ({ target }) =>
  target.closest(GUARDED) && !target.closest("[data-repeats], input");

// A key that is held as a dialog closes goes on at the button that opened it.
function isHeld({ repeat, key, target }) {
  const isTyping = target.matches(key === "Enter" ? "textarea" : "input, select, textarea");
  return repeat && !MAY_BE_HELD.includes(key) && !isTyping;
}

function drop(event) {
  event.preventDefault();
  event.stopImmediatePropagation();
}
