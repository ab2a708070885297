// The editor's questions about the open file. Nobody pressed a button for them, so a refusal is
// no news, and an answer about a file that has since been closed is dropped.

import { call, Refusal } from "./api.js";
import { text } from "./sheet.js";

let name = null;

export const shownName = () => name;
export const askAbout = (shown) => (name = shown);

// Null if there is no answer.
export async function ask(question, parameters, refused = () => {}) {
  const about = name;
  try {
    const answer = about && (await call(question, { name: about, ...parameters }));
    return about === name ? answer : null;
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    if (about === name) refused(error.message);
    return null;
  }
}

export const askAt = (question, [line, character]) =>
  ask(question, { text: text.value, line, character });

// Calls that come while it is at work become one, afterwards. So a slow answer builds no queue.
export function coalesced(work) {
  let [running, isWanted] = [null, false];
  async function run() {
    try {
      while (isWanted) {
        isWanted = false;
        await work();
      }
    } finally {
      running = null;
    }
  }
  return () => {
    isWanted = true;
    return (running ??= Promise.resolve().then(run));
  };
}

// Puts the work off until it has not been called for so long.
export function afterQuiet(milliseconds, work) {
  let timer = 0;
  return (...given) => {
    clearTimeout(timer);
    timer = setTimeout(work, milliseconds, ...given);
  };
}
