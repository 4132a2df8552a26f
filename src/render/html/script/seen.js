// Which entries the reader has marked as seen. The browser keeps the marks, each for as long as its entry stays as it is.

import { entries, head } from "./data.js";
import { byId, findAll, make } from "./dom.js";

/** @typedef {import("./data.js").Entry} Entry */

const STORAGE_KEY = `git-symdiff seen in ${head.repository}`;
/** The marks of so many entries are kept for a repository, the latest ones. */
const MOST_MARKS = 50_000;

/** @type {Set<string>} */
let seen = new Set();
let isKept = true;
/** The entries that each box stands for. @type {WeakMap<Element, Entry[]>} */
const boxes = new WeakMap();

/** A browser may refuse its storage. The marks then last until the page is closed. */
function withStorage(/** @type {(storage: Storage) => void} */ use) {
  try {
    use(localStorage);
  } catch {
    isKept = false;
  }
}

function loadSeen() {
  if (!isKept) return;
  withStorage((storage) => {
    seen = new Set(storage.getItem(STORAGE_KEY)?.split(" "));
  });
}

export const isSeen = (/** @type {Entry} */ entry) => seen.has(entry.fingerprint);

/** @type {(some: Entry[], isNow: boolean) => void} */
export function markSeen(some, isNow) {
  for (const { fingerprint } of some) {
    if (isNow) seen.add(fingerprint);
    else seen.delete(fingerprint);
  }
  withStorage((storage) => storage.setItem(STORAGE_KEY, [...seen].slice(-MOST_MARKS).join(" ")));
  showSeen();
}

/** @type {(some: Entry[], title: string) => HTMLElement} */
export function seenBox(some, title) {
  const box = Object.assign(document.createElement("input"), { type: "checkbox", className: "seen", title });
  box.addEventListener("change", () => markSeen(some, box.checked));
  boxes.set(box, some);
  return box;
}

/** Brings the boxes in a part of the page, and the count, up to date. */
export function showSeen(part = document.body) {
  for (const box of /** @type {HTMLInputElement[]} */ (findAll(part, "input.seen"))) {
    const some = boxes.get(box) ?? [];
    box.checked = some.every(isSeen);
    box.indeterminate = !box.checked && some.some(isSeen);
  }
  if (!entries.length) return;
  const count = entries.filter(isSeen).length;
  const bar = make("span", "bar");
  bar.style.setProperty("--done", `${(100 * count) / entries.length}%`);
  byId("progress").replaceChildren(bar, `${count} of ${entries.length} seen${isKept ? "" : " (not saved)"}`);
}

loadSeen();
// Another tab has marked something.
addEventListener("storage", () => {
  loadSeen();
  showSeen();
});
