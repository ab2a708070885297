// Says what the server is doing, when an answer is slow in coming.

import { call } from "./api.js";
import { byId } from "./dom.js";

const MILLISECONDS_UNNOTICED = 400;

export async function patiently(answer) {
  const status = byId("waiting");
  let isWaiting = true;
  let hasSpoken = false;
  const ask = async () => {
    const text = isWaiting && (await call("waiting_for").catch(() => ""));
    if (!isWaiting) return;
    [status.textContent, hasSpoken] = [text, true];
    setTimeout(ask, MILLISECONDS_UNNOTICED);
  };
  setTimeout(ask, MILLISECONDS_UNNOTICED);
  try {
    return await answer;
  } finally {
    isWaiting = false;
    if (hasSpoken) status.textContent = "";
  }
}
