"""What the tests of the browser table do to a page, and ask of it."""

_CUT_OFF = """() => {
  const page = document.documentElement;
  const parts = [page, ...document.querySelectorAll(".shared, .side, #question")];
  const scrolls = (x) => x.scrollHeight > x.clientHeight + 1 || x.scrollWidth > x.clientWidth + 1;
  const isOutside = (x) => {
    const [box, frame] = [x, x.closest(".map, .shared, .side, #question")].map((each) =>
      each.getBoundingClientRect());
    return box.left < frame.left - 2 || box.right > frame.right + 2 || box.top < frame.top - 2
      || box.bottom > Math.min(frame.bottom, innerHeight) + 2;
  };
  const things = document.querySelectorAll(".card, .deck, .badge, .number, g.hex > .area, .site");
  return [...parts.filter(scrolls), ...[...things].filter(isOutside)].map((x) =>
    x.closest("[aria-label]")?.ariaLabel ?? x.tagName);
}"""

_OVERLAPPING = """(things) => {
  const cross = (a, b) =>
    a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
  const boxes = things.map((x) => x.getBoundingClientRect());
  return things.filter((_, n) => boxes.slice(0, n).some((box) => cross(box, boxes[n])))
    .map((x) => x.ariaLabel ?? x.textContent);
}"""

_MIDDLE = """(selector) => {
  const box = [...document.querySelectorAll(selector)].at(-1)?.getBoundingClientRect();
  return box?.width > 0 && [box.x + box.width / 2, box.y + box.height / 2];
}"""


def settle(page):
    page.wait_for_selector("#table:not([aria-busy=true])")


def press(page, target):
    """Clicks, and waits for whatever the click asked of the server."""
    (page.locator(target) if isinstance(target, str) else target).first.click()
    settle(page)


def enter_afresh(page):
    """After another key, so that it is no double press however soon it comes."""
    page.keyboard.press("Shift")
    page.keyboard.press("Enter")


def named(page, name):
    return page.get_by_role("button", name=name)


def cut_off(page):
    """The parts of the table that scroll, and the things that lie over an edge."""
    return page.evaluate(_CUT_OFF)


def overlapping(page, selector):
    """Those that lie over an earlier one."""
    return page.locator(selector).evaluate_all(_OVERLAPPING)


def middle_of(page, selector):
    """Of the last that matches. It is found and measured in one step, since the page may draw it
    afresh between two."""
    return page.wait_for_function(_MIDDLE, arg=selector).json_value()
