// Draws the pieces of each part of the table as large as that part has room for. Every size in
// pieces.css is a multiple of `--mm`, the pixels to a millimetre of the printed piece.

import { byId } from "./dom.js";

// Values of `--mm`. A tall zone may have to be small, but what lies beside it need not be.
const SMALLEST = 0.7;
const ROOMY = { piles: 2.1, side: 1.6 };
// In millimetres, the least height of the table and width of a side. Maps need their share.
const LEAST_HEIGHT = { usual: 290, withMaps: 395 };
const LEAST_WIDTH = 154;
// In pixels.
const SMALLEST_SITE = 38;
const WIDE_SIDE = 480;
const HALVINGS = 6;
// Sides take another row only if their pieces are then this much larger.
const WORTH_A_ROW = 1.15;

export function fit() {
  const cloth = byId("position").firstElementChild;
  if (!cloth?.clientHeight) return;
  const [shared, ...sides] = cloth.children;
  const hasMaps = cloth.matches(".with-maps");
  const piles = cloth.querySelector(".tall .piles");
  piles?.style.removeProperty("--mm");
  const mm = fitted(shared, cloth.clientHeight / LEAST_HEIGHT[hasMaps ? "withMaps" : "usual"]);
  if (piles) fitted(shared, Math.max(mm, ROOMY.piles), piles, mm);
  if (hasMaps) for (const side of sides) fitWithAMap(side, mm);
  else fitInRows(cloth, sides, mm);
  // A map whose lit cells would be too small to read, or to tap, takes over the table.
  const site = cloth.querySelector(".site");
  if (site?.getBoundingClientRect().height < SMALLEST_SITE) {
    site.closest(".ground").classList.add("enlarged");
  }
}

function fitWithAMap(side, mm) {
  side.classList.toggle("abreast", side.offsetWidth > Math.max(side.offsetHeight, WIDE_SIDE));
  fitted(side, mm);
}

function fitInRows(cloth, sides, mm) {
  const largest = (side) => Math.max(Math.min(mm, side.offsetWidth / LEAST_WIDTH), ROOMY.side);
  const smallestIn = (rows) => {
    cloth.style.setProperty("--columns", Math.ceil(sides.length / rows));
    return Math.min(...sides.map((side) => fitted(side, largest(side))));
  };
  const mayWrap = cloth.matches(":not(.face-to-face):has(.zone)");
  const sizes = (mayWrap ? [1, 2, 3] : []).map((rows) => smallestIn(rows) / WORTH_A_ROW ** rows);
  smallestIn(Math.max(0, sizes.indexOf(Math.max(...sizes))) + 1);
}

export const overflows = (part) =>
  part.scrollHeight > part.clientHeight || part.scrollWidth > part.clientWidth;

// Scales a part, or something in it. What does not fit at the smallest scrolls.
function fitted(part, largest, scaled = part, smallest = SMALLEST) {
  const fitsAt = (mm) => {
    scaled.style.setProperty("--mm", `${mm}px`);
    if (part.matches(":not(.tall) > .shared")) shelve(part);
    return !overflows(part);
  };
  let [fits, isTooLarge] = [smallest, largest];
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
