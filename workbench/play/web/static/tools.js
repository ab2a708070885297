// The editor's tools. Each returns what to show; `goTo` opens the place of a mistake.

import { call, guarded } from "./api.js";
import { button, byId, fill, html, signed, spoken } from "./dom.js";
import { diagnostic } from "./news.js";
import { openEditor, openName, save } from "./workshop.js";

const FIRST_GAMES = 40;
const MOST_GAMES = 10000;
const AT_EACH_END = 5;
const USES_LETTER = ["US", "CA", "MX", "PH"];

// A tool works on the file on disk, so it is saved first.
export const withTool = (tool) =>
  guarded(async ({ currentTarget: pressed }) => {
    pressed.disabled = true;
    try {
      await save();
      fill(byId("results"), html("p", {}, "Working…")).classList.remove("stale");
      fill(byId("results"), await tool(openName(), { goTo: guarded(openEditor), run: withTool }));
    } catch (error) {
      fill(byId("results"));
      throw error;
    } finally {
      pressed.disabled = false;
    }
  });

async function simulate(name, { run }, games = FIRST_GAMES) {
  const report = await call("simulation", { name, games });
  const own = new Set(report.own.map(String));
  const isOwn = (each) => own.has(String([each.kind, each.name]));
  const figure = (number) => (number === null ? "?" : signed(+number.toFixed(1)));
  const isAtAnEnd = (rank) => rank < AT_EACH_END || rank >= report.components.length - AT_EACH_END;
  const row = (each, rank) =>
    (isOwn(each) || isAtAnEnd(rank)) &&
    html(
      "tr",
      { class: isOwn(each) && "own" },
      [
        rank + 1,
        `${each.name}${isOwn(each) ? " (yours)" : ""}`,
        spoken(each.kind),
        figure(each.effect),
        `${figure(each.low)} to ${figure(each.high)}`,
      ].map((cell) => html("td", {}, cell)),
    );
  const wins = report.seats
    .map((seat) => `${seat.name} ${Math.round(100 * seat.rate)}%`)
    .join(", ");
  const headings = ["Rank", "Component", "Kind", `Effect, in ${report.unit}`, "95% interval"];
  const again = run((...given) => simulate(...given, 5 * games));
  return [
    html("h2", {}, `${report.deals} games between random bots`),
    html("p", {}, `Wins: ${wins}. Where an interval spans 0, these games cannot tell.`),
    report.troubled > 0 &&
      html(
        "p",
        { class: "problem" },
        `In ${report.troubled} games a rule went wrong or the game did not end: \`ludex simulate\` says where.`,
      ),
    html(
      "table",
      {},
      html(
        "tr",
        {},
        headings.map((text) => html("th", {}, text)),
      ),
      report.components.map(row),
    ),
    5 * games <= MOST_GAMES && html("p", {}, button(`Play ${5 * games} games`, again)),
  ];
}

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

byId("simulate").addEventListener("click", withTool(simulate));
byId("make-pdf").addEventListener("click", withTool(makePdf));
