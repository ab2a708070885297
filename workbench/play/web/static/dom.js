// Builds the page. Strings only ever become text nodes, so users' text cannot become markup.

export const byId = (id) => document.getElementById(id);

export const html = (tag, ...rest) => furnish(document.createElement(tag), ...rest);

export const svg = (tag, ...rest) =>
  furnish(document.createElementNS("http://www.w3.org/2000/svg", tag), ...rest);

function furnish(element, attributes = {}, ...children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (value === undefined || value === null || value === false) continue;
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (name === "style") setStyle(element, value);
    else if (name === "class") element.setAttribute(name, [value].flat().filter(Boolean).join(" "));
    else element.setAttribute(name, value === true ? "" : value);
  }
  return fill(element, children);
}

// The Content-Security-Policy forbids style attributes, but not this.
function setStyle(element, properties) {
  for (const [name, value] of Object.entries(properties)) {
    if (value) element.style.setProperty(name, value);
  }
}

export function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter((child) => child || child === 0));
  return element;
}

// Leaves what is there if it looks the same, so that a button keeps the focus.
export function refill(element, ...children) {
  const fresh = fill(element.cloneNode(), children);
  if (!fresh.isEqualNode(element)) fill(element, [...fresh.childNodes]);
}

export const button = (text, onclick, attributes = {}) =>
  html("button", { type: "button", onclick, ...attributes }, text);

export const labelled = (text, control) => html("label", {}, html("span", {}, text), control);

export function select(options, chosen, attributes = {}) {
  const option = (each) => {
    const [value, text] = Array.isArray(each) ? each : [each, each];
    return html("option", { value, selected: value === chosen }, text);
  };
  return html("select", attributes, options.map(option));
}

// What the rules' own names are in the language of the table, by their sort.
let glossary = {};
export const learn = (sent) => (glossary = sent ?? {});
const lookUp = (sort, key) =>
  Object.hasOwn(glossary[sort] ?? {}, key) ? glossary[sort][key] : null;

export const spoken = (word, sort = "words") => lookUp(sort, word) ?? word.replaceAll("_", " ");
export const phrase = (english, gaps = {}) =>
  (lookUp("phrases", english) ?? english).replace(/\{(\w+)\}/g, (gap, name) => gaps[name] ?? gap);
export const iconFor = (said) => lookUp("icons", said);
export const named = (name) => lookUp("names", name) ?? name;
export const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);
export const signed = (number) => (number < 0 ? `−${-number}` : `+${number}`);
export const typeset = (value) => String(value).replace(/-(?=\d)/g, "−");
export const unique = (items) => [...new Set(items)];

// Lists of the items that have one key, in the order in which each key is first met.
export function groupedBy(items, keyOf) {
  const groups = new Map();
  for (const item of items) groups.set(keyOf(item), [...(groups.get(keyOf(item)) ?? []), item]);
  return [...groups.values()];
}

// Of a zone or a track, whose label is as `P2.hand`. What is shared has the owner 0.
export const ownerOf = ({ label }) => +(label.match(/^P(\d+)\./)?.[1] ?? 0);
export const wordOf = ({ label }) => label.replace(/^P\d+\./, "");
