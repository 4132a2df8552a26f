// The keyboard.

import { byId, findAll, isInView, make } from "./dom.js";
import { filterBox, neighbour, stepToEntry } from "./list.js";
import { go, goBack, route, toEntry, toLegend, toList } from "./route.js";
import { isSeen, markSeen } from "./seen.js";

/** Browsers stop a page that changes its address much more often than this, in milliseconds. */
const SHORTEST_REPEAT = 80;

/** The keyboard lands on a name that changed, or on one in a changed line, so that Enter follows it. */
function focusChange(/** @type {HTMLElement} */ change) {
  const choices = [".came a:has(mark)", ".came:has(mark) a", ".came a", ".gone a"];
  const [target = change] = choices.flatMap((selector) => findAll(change, selector));
  change.tabIndex = -1;
  target.focus({ preventScroll: true });
  target.scrollIntoView({ block: "center" });
}

/** After an entry's last change comes the first of the next entry. */
function stepToChange(/** @type {number} */ by) {
  if (!isInView(byId("entry"))) go(toEntry(route.entry));
  const changes = () => (by > 0 ? findAll(byId("entry"), ".change") : findAll(byId("entry"), ".change").reverse());
  const focused = document.activeElement;
  const here = focused && byId("entry").contains(focused) ? focused : byId("entry");
  const direction = by > 0 ? Node.DOCUMENT_POSITION_FOLLOWING : Node.DOCUMENT_POSITION_PRECEDING;
  let next = changes().find((change) => !change.contains(here) && here.compareDocumentPosition(change) & direction);
  if (!next && stepToEntry(by)) next = changes()[0];
  if (next) focusChange(next);
}

function toggleSeen() {
  if (!route.entry) return;
  markSeen([route.entry], !isSeen(route.entry));
  if (isSeen(route.entry)) stepToEntry(1);
}

function focusFilter() {
  if (!isInView(filterBox)) go(toList());
  filterBox.select();
  filterBox.focus();
}

function openFirstMatch() {
  const first = neighbour(undefined, 1);
  if (!first) return;
  filterBox.blur();
  go(toEntry(first));
}

/** @typedef {Record<string, (() => unknown) | undefined>} Keys */

/** @type {Keys} */
const KEYS = {
  "/": focusFilter,
  j: () => stepToEntry(1),
  k: () => stepToEntry(-1),
  n: () => stepToChange(1),
  p: () => stepToChange(-1),
  s: toggleSeen,
  c: () => byId("entry").focus(),
  b: goBack,
  o: () => go(toEntry(undefined)),
  "?": () => go(toLegend()),
  Escape: () => route.view && go(toEntry(route.entry)),
};
/** @type {Keys} */
const LIST_KEYS = { ...KEYS, ArrowDown: KEYS.j, ArrowUp: KEYS.k };
/** @type {Keys} */
const FILTER_KEYS = { Enter: openFirstMatch, ArrowDown: openFirstMatch, Escape: () => filterBox.blur() };

const HINTS = [
  ["/", "filter"],
  ["j k", "next, previous entry"],
  ["n p", "next, previous change"],
  ["Enter", "follow a name"],
  ["s", "seen"],
  ["b", "back"],
  ["Esc", "close"],
  ["o", "overview"],
  ["?", "legend"],
];

export function startKeys() {
  for (const [keys, action] of HINTS) {
    byId("keys").append(make("span", "", ...keys.split(" ").map((key) => make("kbd", "", key)), " ", action));
  }
  let lastTime = 0;
  document.addEventListener("keydown", (event) => {
    const keys =
      event.target === filterBox ? FILTER_KEYS : byId("list").contains(document.activeElement) ? LIST_KEYS : KEYS;
    const act = keys[event.key];
    if (!act || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    if (event.repeat && event.timeStamp - lastTime < SHORTEST_REPEAT) return;
    lastTime = event.timeStamp;
    act();
  });
}
