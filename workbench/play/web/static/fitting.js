// Draws the pieces of each part of the table as large as that part has room for. Every size in
// table.css is a multiple of `--mm`, the pixels to a millimetre of the printed piece.

import { byId } from "./dom.js";

const SMALLEST = 0.7;
// The table is at least this many millimetres high. Maps need their share of it.
const LEAST_HEIGHT = { usual: 290, withMaps: 395 };
const HALVINGS = 6;
const COVERS = [0.55, 0.7, 0.85, 1];
// In pixels.
const SMALLEST_SITE = 38;

export function fit() {
  const position = byId("position");
  const shared = position.querySelector(".shared");
  if (!shared || !position.clientHeight) return;
  shared.style.removeProperty("--cover");
  const height = LEAST_HEIGHT[shared.closest(".with-maps") ? "withMaps" : "usual"];
  const mm = fitted(shared, position.clientHeight / height);
  // Cards that overlap are drawn apart a little, if there is room for that too.
  for (const cover of COVERS) {
    shared.style.setProperty("--cover", cover);
    if (!overflows(shared)) break;
  }
  for (const side of position.querySelectorAll(".side")) fitted(side, mm);
  // A map whose lit cells would be too small to read, or to tap, takes over the table.
  const site = position.querySelector(".site");
  if (site?.getBoundingClientRect().height < SMALLEST_SITE) {
    site.closest(".ground").classList.add("enlarged");
  }
}

export const overflows = (part) =>
  part.scrollHeight > part.clientHeight || part.scrollWidth > part.clientWidth;

// What does not fit at the smallest scrolls.
function fitted(part, largest) {
  const fitsAt = (mm) => {
    part.style.setProperty("--mm", `${mm}px`);
    if (part.matches(":not(.tall) > .shared")) shelve(part);
    return !overflows(part);
  };
  let [fits, isTooLarge] = [SMALLEST, largest];
  if (fitsAt(largest)) return largest;
  for (let n = 0; n < HALVINGS; n++) {
    const middle = (fits + isTooLarge) / 2;
    if (fitsAt(middle)) fits = middle;
    else isTooLarge = middle;
  }
  fitsAt(fits);
  return fits;
}

// The tallest go first, each on the first shelf that has room for it.
function shelve(part) {
  const { columnGap, paddingLeft } = getComputedStyle(part);
  const gap = parseFloat(columnGap);
  const room = part.clientWidth - 2 * parseFloat(paddingLeft) + gap;
  const things = [...part.querySelectorAll(":scope > :not(.piles), .piles > *")]
    .map((element) => [element, element.getBoundingClientRect()])
    .sort(([, a], [, b]) => b.height - a.height);
  const taken = [];
  for (const [element, { width }] of things) {
    const first = taken.findIndex((sum) => sum + width + gap <= room);
    const shelf = first < 0 ? taken.push(0) - 1 : first;
    taken[shelf] += width + gap;
    element.style.order = shelf;
  }
}

new ResizeObserver(fit).observe(byId("position"));
