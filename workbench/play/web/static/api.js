// Calls to the server, and the two ways that the page speaks up: a notice and a dialog.

import { button, byId, capital, fill, html } from "./dom.js";

const SHORT_NOTICE = 100;
const MILLISECONDS_TO_READ = 10000;
const key = new URLSearchParams(location.search).get("key");
let fading = 0;

export class Refusal extends Error {}

export async function call(name, parameters = {}, { keepalive } = {}) {
  const response = await fetch(`api/${name}`, {
    method: "POST",
    keepalive,
    headers: { "Content-Type": "application/json", Authorization: `Bearer ${key}` },
    body: JSON.stringify(parameters),
  }).catch(() => {
    throw new Refusal("Ludex is not answering. Start `ludex serve` again to go on.");
  });
  if (response.ok) return response.json();
  if (response.status === 403) throw new Refusal("Ludex has been started again. Open the new address that it shows.");
  if (response.status !== 422) throw new Refusal(await response.text());
  throw new Refusal((await response.json()).diagnostics.map(wording).join("\n"));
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
  const notice = byId("notice");
  notice.classList.toggle("refusal", isRefusal);
  const close = button("×", () => notify(""), { "aria-label": "Dismiss" });
  fill(notice, text && [html("p", {}, text), close]);
  clearTimeout(fading);
  if (text && text.length < SHORT_NOTICE) fading = setTimeout(notify, MILLISECONDS_TO_READ, "");
}

// With `submit`, the dialog is a form, and stays open to show a refusal.
export function openDialog(title, contents, verb, submit) {
  const dialog = byId("dialog");
  const problem = html("p", { class: "problem", role: "alert" });
  const onsubmit = async (event) => {
    event.preventDefault();
    try {
      await submit();
      dialog.close();
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      fill(problem, error.message);
    }
  };
  const buttons = [
    submit && html("button", { class: "main" }, verb),
    button(submit ? "Cancel" : "Close", () => dialog.close()),
  ];
  const heading = html("h2", { id: "dialog-title" }, title);
  fill(dialog, html("form", { onsubmit }, heading, contents, problem, html("footer", {}, buttons)));
  if (!dialog.open) dialog.showModal();
}
