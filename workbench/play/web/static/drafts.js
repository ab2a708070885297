// Text that has not been saved. The browser keeps it, so that it outlasts the page and the server.

// By the file's name: its `text`, and the `edition` of the file that it was begun from.
const drafts = new Map();
let prefix = null;

// A browser may forbid storage, or have no room. The page then keeps its drafts while it is open.
function inStorage(deed) {
  try {
    return deed(localStorage);
  } catch {
    return null;
  }
}

// Another folder may be served at the same address another day.
export function recallDrafts(folder) {
  if (prefix !== null) return;
  prefix = `draft\n${folder}\n`;
  inStorage((storage) => {
    for (const key of Object.keys(storage).filter((each) => each.startsWith(prefix))) {
      drafts.set(key.slice(prefix.length), JSON.parse(storage.getItem(key)));
    }
  });
}

export const draftOf = (name) => drafts.get(name);
export const draftNames = () => [...drafts.keys()];

export function keepDraft(name, draft) {
  drafts.set(name, draft);
  inStorage((storage) => storage.setItem(prefix + name, JSON.stringify(draft)));
}

// Another tab may have stored its own draft of the same file since, or saved it and dropped ours.
addEventListener("pagehide", () => drafts.forEach((draft, name) => keepDraft(name, draft)));

export function dropDraft(name) {
  if (drafts.delete(name)) inStorage((storage) => storage.removeItem(prefix + name));
}

export function moveDraft(from, to) {
  const draft = drafts.get(from);
  dropDraft(from);
  if (draft) keepDraft(to, draft);
}
