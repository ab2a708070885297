// The editor's tools. Each returns what to show; `goTo` opens the place of a mistake.

import { call, guarded } from "./api.js";
import { byId, fill, html } from "./dom.js";
import { diagnostic } from "./news.js";
import { openEditor, openName, save } from "./workshop.js";

const USES_LETTER = ["US", "CA", "MX", "PH"];

// A tool works on the file on disk, so it is saved first.
export const withTool = (tool) =>
  guarded(async ({ currentTarget: pressed }) => {
    pressed.disabled = true;
    try {
      await save();
      fill(byId("results"), html("p", {}, "Working…")).classList.remove("stale");
      fill(byId("results"), await tool(openName(), { goTo: guarded(openEditor) }));
    } catch (error) {
      fill(byId("results"));
      throw error;
    } finally {
      pressed.disabled = false;
    }
  });

async function makePdf(name, { goTo }) {
  const paper = USES_LETTER.includes(new Intl.Locale(navigator.language).region) ? "letter" : "a4";
  const { pdf, warnings } = await call("pdf", { name, paper });
  const bytes = Uint8Array.from(atob(pdf), (letter) => letter.charCodeAt(0));
  const download = `${name
    .split(/[\\/]/)
    .at(-1)
    .replace(/\.\w+$/, "")}.pdf`;
  const href = URL.createObjectURL(new Blob([bytes], { type: "application/pdf" }));
  const link = html("a", { href, download }, download);
  link.click();
  return [
    html(
      "p",
      {},
      "Your own components are in ",
      link,
      `. Print it at 100% on ${paper === "a4" ? "A4" : "Letter"}.`,
    ),
    warnings.map((found) => diagnostic(found, () => goTo(found))),
  ];
}

byId("make-pdf").addEventListener("click", withTool(makePdf));
