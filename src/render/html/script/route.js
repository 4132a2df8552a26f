// The address says all that is open, so that links, new tabs and the browser's Back work as on any site.
//
//   #entry=KEY                     an entry; without one, the overview
//   &definition=KEY or &uses=KEY   a symbol in the panel
//   &choice=KEY&choice=KEY         the symbols that a name may mean
//   &line=new/PATH:LINE            a line in its context
//   &legend                        what the words mean
//   &list                          the list, where the window has no room for it beside the rest

import { entries, findKey, head } from "./data.js";

/** @typedef {import("./data.js").Entry} Entry */
/** @typedef {"definition" | "uses" | "choice" | "line" | "legend"} View */
/** @typedef {{entry: Entry | undefined, missing: string | null, view: View | undefined, keys: string[], list: boolean}} Route */

/** @type {View[]} */
const VIEWS = ["definition", "uses", "choice", "line", "legend"];
const entryKeys = entries.map((entry) => entry.key);

/** @returns {Route} */
function readRoute() {
  const asked = new URLSearchParams(location.hash.slice(1));
  const key = asked.get("entry") ?? (head.opens_entry && !location.hash ? entryKeys[0] : null);
  const entry = key === null ? undefined : entries[findKey(entryKeys, key)];
  const view = VIEWS.find((name) => asked.has(name));
  return { entry, missing: entry ? null : key, view, keys: view ? asked.getAll(view) : [], list: asked.has("list") };
}

/** What is open now. */
export let route = readRoute();

const encoded = (/** @type {string} */ key) => encodeURIComponent(key).replaceAll("%3A", ":").replaceAll("%2F", "/");

export const toEntry = (/** @type {Entry | undefined} */ entry) =>
  entry ? `#entry=${encoded(entry.key)}` : "#overview";

export const toLegend = () => `${toEntry(route.entry)}&legend`;

export const toList = () => `${toEntry(route.entry)}&list`;

/** @type {(view: View, keys: string[]) => string} */
const toPanel = (view, keys) => [toEntry(route.entry), ...keys.map((key) => `${view}=${encoded(key)}`)].join("&");

/** @type {(view: View, ...symbols: number[]) => string} */
export function toSymbols(view, ...symbols) {
  const keys = symbols.map((nth) => head.symbols[nth]);
  return toPanel(view, keys);
}

/** @type {(file: number, line: number) => string} */
export const toLine = (file, line) => toPanel("line", [`${head.files[file]}:${line}`]);

/** How many steps of this tab's history lie between the page's first place and this one. @type {number} */
export let depth = history.state?.depth ?? 0;

/** Is told the depth that was left, and whether this place was open before. @type {(left: number, isReturn: boolean) => void} */
let arrive = () => {};

/** @type {(to: number, isReturn: boolean) => void} */
function moveTo(to, isReturn) {
  const left = depth;
  [depth, route] = [to, readRoute()];
  arrive(left, isReturn);
}

export function go(/** @type {string} */ hash) {
  if (new URL(hash, location.href).hash === location.hash) return moveTo(depth, false);
  history.pushState({ depth: depth + 1 }, "", hash);
  moveTo(depth + 1, false);
}

/** It never leaves the page. */
export function goBack() {
  if (depth > 0) history.back();
}

export function followAddress(/** @type {typeof arrive} */ listener) {
  arrive = listener;
  history.replaceState({ depth }, "");
  addEventListener("popstate", () => {
    // An address that was typed or pasted has no state yet.
    const isReturn = history.state !== null;
    if (!isReturn) history.replaceState({ depth: depth + 1 }, "");
    moveTo(history.state.depth, isReturn);
  });
  document.addEventListener("click", (event) => {
    const hash = /** @type {Element} */ (event.target).closest("a")?.getAttribute("href");
    if (!hash || event.button !== 0 || event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
    event.preventDefault();
    go(hash);
  });
}
