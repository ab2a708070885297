// Calls to the server, and the ways that the page speaks up: a notice, a dialog, and a banner.

import { button, byId, capital, fill, html } from "./dom.js";
import { untilReleased } from "./slips.js";

const SHORT_NOTICE = 100;
const MILLISECONDS_TO_READ = 10000;
const key = new URLSearchParams(location.search).get("key");
const STOPPED = "Ludex is not running. Start “ludex serve” again, and open the address that it shows.";
const RESTARTED = "Ludex has been started again, with a new key. Open the address that it shows now.";
let fading = 0;
let away = "";
let rescue = () => [];

export class Refusal extends Error {}

export async function call(name, parameters = {}, { keepalive } = {}) {
  const response = await fetch(`api/${name}`, {
    method: "POST",
    keepalive,
    headers: { "Content-Type": "application/json", Authorization: `Bearer ${key}` },
    body: JSON.stringify(parameters),
  }).catch(() => null);
  const body = await response?.text().catch(() => null);
  await untilReleased();
  sayAway(typeof body !== "string" ? STOPPED : response.status === 403 ? RESTARTED : "");
  if (away) throw new Refusal(away);
  if (response.ok) return JSON.parse(body);
  if (response.status !== 422) throw new Refusal(body);
  throw new Refusal(JSON.parse(body).diagnostics.map(wording).join("\n"));
}

// `draw()` gives what the page has to offer while it cannot reach the server.
export const whileAway = (draw) => (rescue = draw);

export function drawAway() {
  fill(byId("away"), away && [html("p", {}, html("b", {}, away), " The game is saved."), rescue()]);
}

function sayAway(why) {
  if (why === away) return;
  away = why;
  drawAway();
}

function wording({ message, help, file, line }) {
  const place = file ? ` (${file}, line ${line})` : "";
  return `${capital(message)}${place}.${help ? ` ${capital(help)}` : ""}`;
}

// Wraps what a click does, so that a refusal is shown.
export const guarded =
  (deed) =>
  async (...given) => {
    try {
      await deed(...given);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      notify(error.message, true);
    }
  };

export function notify(text, isRefusal = false) {
  if (text && text === away) return;
  const notice = byId("notice");
  notice.classList.toggle("refusal", isRefusal);
  const close = button("×", () => notify(""), { "aria-label": "Dismiss" });
  fill(notice, text && [html("p", {}, text), close]);
  clearTimeout(fading);
  if (text && text.length < SHORT_NOTICE) fading = setTimeout(notify, MILLISECONDS_TO_READ, "");
}

// Wraps what a button of the dialog does. One acts at a time, and none once the dialog has closed.
// It stays open to show a refusal.
export const inDialog = (deed) => async (event) => {
  event.preventDefault();
  const [dialog, form] = [byId("dialog"), event.target.closest("form")];
  if (!dialog.open || form.ariaBusy === "true") return;
  form.ariaBusy = true;
  try {
    await deed();
    if (form.isConnected) dialog.close();
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    if (dialog.open && form.isConnected) fill(form.querySelector(":scope > .problem"), error.message);
    else notify(error.message, true);
  } finally {
    form.ariaBusy = false;
  }
};

// With `submit`, the dialog is a form. `others` are more answers, by their buttons' words.
export function openDialog(title, contents, verb, submit, others = {}) {
  const dialog = byId("dialog");
  const buttons = [
    submit && html("button", { class: "main" }, verb),
    Object.entries(others).map(([words, deed]) => button(words, inDialog(deed))),
    button(submit ? "Cancel" : "Close", () => dialog.close()),
  ];
  const heading = html("h2", { id: "dialog-title" }, title);
  const problem = html("p", { class: "problem", role: "alert" });
  const onsubmit = inDialog(submit ?? (() => {}));
  fill(dialog, html("form", { onsubmit }, heading, contents, problem, html("footer", {}, buttons)));
  if (dialog.open) dialog.querySelector("input, button:enabled").focus();
  else dialog.showModal();
}
