// The Simulate button: it starts a play-test, follows it, and says when the report is out of date.

import { call, guarded, notify, Refusal } from "./api.js";
import { button, byId, fill, html } from "./dom.js";
import { typedText } from "./editor.js";
import { diagnostic } from "./news.js";
import { report } from "./report.js";
import { openEditor, openName, save } from "./workshop.js";

const MILLISECONDS_BETWEEN_LOOKS = 1000;
const panel = byId("simulation");
const goTo = guarded(openEditor);

// The latest: its `run`, the `name` and `text` of its file, and whether it `isRunning`.
let latest = null;

// With no `games`, it plays until it can tell.
const simulate = guarded(async (name, games = 0, focus = "") => {
  if (latest?.isRunning) return;
  const ours = (latest = { name, isRunning: true });
  byId("simulate").disabled = true;
  try {
    await save();
    ours.text = name === openName() ? typedText() : null;
    const { run, command, diagnostics } = await call("simulate", { name, games, focus });
    ours.run = run;
    announce(showEnding(run ? await follow(run) : { diagnostics }, command));
  } finally {
    ours.isRunning = byId("simulate").disabled = false;
  }
  await keepLookingForChanges(ours);
});

// A report may have taken many minutes, so it outlasts its page.
async function recallReport() {
  const last = await call("last_report").catch(() => null);
  if (!last || latest) return;
  latest = { run: last.run, name: last.name, text: null };
  showEnding(last, last.command);
  await keepLookingForChanges(latest);
}

async function follow(run) {
  const [bar, words] = [html("progress", { "aria-label": "Progress" }), html("p", {}, "Starting…")];
  const cancel = button(
    "Cancel",
    guarded(async () => {
      cancel.disabled = true;
      await call("cancel_simulation", { run, wants_report: true });
    }),
  );
  const advice = html("small", {}, "You can go on playing and editing meanwhile.");
  fill(
    panel,
    html("h2", {}, "Simulating"),
    html("div", { class: "pace" }, bar, cancel),
    words,
    advice,
  );
  panel.scrollIntoView({ block: "nearest" });
  if (document.activeElement === document.body) cancel.focus();
  try {
    // The server takes a moment over each answer, which sets the pace.
    for (;;) {
      const { progress, ...ending } = await call("simulation", { run });
      if (!progress) return ending;
      if (typeof progress.share === "number") bar.value = progress.share;
      else bar.removeAttribute("value");
      fill(words, cancel.disabled ? "Stopping…" : (progress.text ?? "Starting…"));
    }
  } catch (error) {
    if (error instanceof Refusal) return { stopped: error.message };
    throw error;
  }
}

function showEnding({ report: found, diagnostics, stopped }, command) {
  const { name } = latest;
  const again = ({ games_needed: games, focus }) => simulate(name, games, focus);
  const heading =
    (diagnostics && "These rules cannot be simulated") ||
    (stopped && "The simulation did not finish") ||
    (found.interrupted ? "What the games showed before you cancelled" : "What the games showed");
  const title = html("h2", { tabindex: -1 }, heading);
  fill(
    panel,
    title,
    found && [html("p", { class: "outdated", role: "status" }), report(found, goTo, again)],
    stopped && html("p", {}, stopped),
    diagnostics?.map((each) => diagnostic(each, () => goTo(each))),
    command && html("small", {}, "The same in a terminal: ", html("code", {}, command)),
  );
  return title;
}

function announce(title) {
  const isIdle = document.activeElement === document.body;
  if (byId("editor").hidden) return notify("The simulation has ended. Its report is in Rules.");
  if (!isIdle) return notify("The simulation has ended. Its report is beneath the text.");
  title.focus({ preventScroll: true });
  panel.scrollIntoView({ block: "nearest" });
}

async function keepLookingForChanges(ours) {
  while (latest === ours && panel.querySelector(".outdated")) await lookForChanges(ours);
}

async function lookForChanges(ours) {
  const { run, name, text } = ours;
  if (!byId("editor").hidden && !document.hidden) {
    const isSaved = await call("is_outdated", { run }).catch(() => null);
    const isTyped = text !== null && name === openName() && text !== typedText();
    const warning =
      isSaved || isTyped
        ? "The rules have changed since these games were played. Simulate again."
        : isSaved === null && "The rules may have changed since these games were played.";
    const line = latest === ours && panel.querySelector(".outdated");
    if (line && line.textContent !== (warning || "")) fill(line, warning);
  }
  await new Promise((resume) => setTimeout(resume, MILLISECONDS_BETWEEN_LOOKS));
}

byId("simulate").addEventListener("click", () => simulate(openName()));
// Should this be lost, the server stops by itself once nobody asks.
addEventListener("pagehide", () => {
  // The browser may already have cut our questions short, so that it only seems to have ended.
  if (!latest?.run) return;
  call("cancel_simulation", { run: latest.run, wants_report: false }, { keepalive: true }).catch(
    () => {},
  );
});
recallReport();
