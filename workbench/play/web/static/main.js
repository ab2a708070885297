// Holds what the server last sent and what has been clicked since, and draws the two.

import { Refusal, call, guarded, notify } from "./api.js";
import { Choosing } from "./choosing.js";
import { askForNewGame, askToKeep, explain, openSandbox, refreshSandbox } from "./dialogs.js";
import { byId, fill, html, learn, phrase } from "./dom.js";
import { fetchFor, keepTo } from "./drawings.js";
import { ending } from "./ending.js";
import { fit } from "./fitting.js";
import { showGames } from "./games.js";
import { bringLitIntoSight, keepingFocus, listenForKeys } from "./keys.js";
import { announce, diagnostic, news } from "./news.js";
import { position } from "./position.js";
import { curtain, question, turnsOf } from "./question.js";
import { guardAgainstSlips } from "./slips.js";
import { hideTip } from "./tip.js";
import { patiently } from "./waiting.js";
import "./scenarios.js";
import "./simulation.js";
import "./tools.js";
import { openEditor } from "./workshop.js";

const MILLISECONDS_BETWEEN_LOOKS = 600;
const HEADER = [...document.querySelectorAll("body > header button")].map((x) => [
  x,
  x.textContent,
]);

let table = { version: "", game: null, mistakes: [] };
let isBusy = false;
let drawn = "";
let looks = 0;
let drawsUnderWay = 0;

const ui = {
  choosing: new Choosing([]),
  // Which way round a large piece is being held.
  turns: 0,
  hinted: null,
  viewer: 0,
  hindrances: {},
  sandbox: null,
  choose(choosing, hinted = null) {
    const turns = turnsOf(choosing);
    const wanted = hinted?.picks.at(-1)?.turns ?? ui.turns;
    Object.assign(ui, {
      choosing,
      hinted,
      turns: turns.includes(wanted) ? wanted : (turns[0] ?? 0),
    });
    return drawPreviewed(true);
  },
  pick(id) {
    const offer = ui.choosing.completedBy(id);
    return offer ? ui.play(offer) : ui.choose(ui.choosing.picking(id));
  },
  nameOf: (player) => table.game.view.sides[player - 1]?.name,
  rotate() {
    const turns = turnsOf(ui.choosing);
    ui.turns = turns[(turns.indexOf(ui.turns) + 1) % turns.length] ?? 0;
    drawPreviewed();
  },
  cancel: () => ui.choose(new Choosing((!ui.sandbox && table.game?.question?.offers) || [])),
  play: guarded((offer) => change("move", { index: offer.index })),
  playInWords: guarded((line) => change("move_in_words", { line })),
  takeScreen: guarded(() => change("take_screen")),
  explain: guarded((track) => explain(track, ui.sandbox && change)),
};

async function change(name, parameters = {}) {
  const isFromADialog = byId("dialog").open;
  if (isFromADialog && isBusy) throw new Refusal("A move is under way. Try again in a moment.");
  // Until the table has been drawn, a click is on what it showed before.
  if (!isFromADialog && (isBusy || drawn !== table.version)) return;
  setBusy(true);
  try {
    await patiently(call(name, { version: table.version, ...parameters }));
  } finally {
    await look().finally(() => setBusy(false));
  }
}

function setBusy(busy) {
  isBusy = busy;
  byId("table").setAttribute("aria-busy", isBusy || drawsUnderWay > 0);
}

async function look() {
  const number = ++looks;
  const sent = await patiently(call("glance", { version: table.version }));
  // An earlier look may be answered later.
  if (!sent || number !== looks) return;
  table = sent;
  const { game, notice, mistakes } = table;
  learn(game?.glossary);
  for (const [control, english] of HEADER) control.textContent = phrase(english);
  keepTo(game?.printing);
  notify(notice);
  document.title = byId("title").textContent = game?.view.game ?? "Ludex";
  fill(byId("mistakes"), mistakes.length > 0 && mistakesIn(mistakes));
  fill(byId("news"), game && news(game.news, ui));
  announce(game?.news ?? []);
  fill(byId("ending"), game?.ending && ending(game.ending, ui));
  for (const id of ["sandbox", "keep"]) byId(id).disabled = !game;
  if (game) guarded(refreshSandbox)();
  byId("undo").disabled = !game?.can_undo;
  byId("hint").disabled = !game?.question;
  ui.viewer = game?.view.viewer;
  ui.hindrances = game?.question?.hindrances ?? {};
  await ui.cancel();
}

function mistakesIn(mistakes) {
  const isBroken = mistakes.some((found) => found.severity === "error");
  const heading = table.is_held_up
    ? `The rules have mistakes.${table.game ? " The game keeps the last rules that worked." : ""}`
    : isBroken
      ? "A scenario has mistakes. The game goes on under the new rules."
      : "The rules have warnings.";
  const entries = mistakes.map((found) => diagnostic(found, () => showEditor(found)));
  return html(
    "details",
    { open: isBroken, class: isBroken && "broken" },
    html("summary", {}, heading),
    entries,
  );
}

// The server previews only the moves that are about to be shown.
const drawPreviewed = guarded(async (advance) => {
  const { choosing, turns } = ui;
  const wanted = choosing.inSight(turns).filter((offer) => !offer.outcome);
  drawsUnderWay++;
  setBusy(isBusy);
  try {
    if (wanted.length) {
      const parameters = { version: table.version, indices: wanted.map((offer) => offer.index) };
      const outcomes = await call("outcomes", parameters);
      outcomes?.forEach((outcome, n) => Object.assign(wanted[n], { outcome }));
    }
    await fetchFor(() => table.game && [question(table.game, ui), position(table.game, ui)]);
    draw(advance);
  } finally {
    drawsUnderWay--;
    setBusy(isBusy);
  }
});

function draw(advance = false) {
  const { game } = table;
  drawn = table.version;
  hideTip();
  keepingFocus(() => {
    fill(
      byId("question"),
      game ? question(game, ui) : html("h2", {}, "There is no game until the rules are mended."),
    );
    fill(byId("position"), game && position(game, ui));
    // A press goes through them, and the next may make a move.
    if (ui.choosing.picked.length) fill(byId("announcements"));
    fill(byId("curtain"), game && !ui.sandbox && curtain(game, ui));
    fit();
    bringLitIntoSight();
  }, advance && !ui.sandbox);
}

function showPage(name) {
  for (const page of ["table", "editor"]) {
    byId(page).hidden = page !== name;
    byId(`show-${page}`).setAttribute("aria-pressed", page === name);
  }
  byId("commands").hidden = name !== "table";
  hideTip();
}

const showEditor = guarded((place) => {
  showPage("editor");
  return openEditor(place);
});

const undo = guarded(() => table.game?.can_undo && change("undo"));

const hint = guarded(async () => {
  const { choosing } = ui;
  if (!table.game?.question) return;
  const index = await patiently(call("hint"));
  const offer = choosing.offers[index];
  if (choosing.offers !== ui.choosing.offers) return;
  if (offer) ui.choose(choosing.leadingTo(offer), offer);
  else notify(phrase("Hint: {move}", { move: await call("words", { index }) }));
});

async function toggleSandbox() {
  const bar = byId("by-hand");
  bar.hidden = !bar.hidden;
  byId("question").hidden = !bar.hidden;
  byId("sandbox").setAttribute("aria-pressed", !bar.hidden);
  ui.sandbox = bar.hidden ? null : { put: guarded(await openSandbox(bar, change)) };
  ui.cancel();
}

async function keepLooking() {
  try {
    if (!isBusy) await look();
  } catch (error) {
    notify(error.message, true);
  }
  setTimeout(keepLooking, MILLISECONDS_BETWEEN_LOOKS);
}

const clicks = {
  // The editor may just have changed the game.
  "show-table": guarded(() => {
    showPage("table");
    return isBusy || look();
  }),
  "show-editor": () => showEditor(),
  undo,
  hint,
  sandbox: guarded(toggleSandbox),
  keep: askToKeep,
  "new-game": guarded(() => askForNewGame(change)),
  games: guarded(() => showGames(change)),
  "more-news": ({ target }) => (target.ariaExpanded = target.ariaExpanded !== "true"),
};
for (const [id, onclick] of Object.entries(clicks)) byId(id).addEventListener("click", onclick);
guardAgainstSlips();
listenForKeys({ u: undo, h: hint, r: ui.rotate, escape: ui.cancel });
keepLooking();
