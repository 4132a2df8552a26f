// The list of entries, in groups that fold.

import { entries, NOT_UPDATED } from "./data.js";
import { breakable, button, byId, link, make, makeOf, remark } from "./dom.js";
import { filterFor, UNSEEN } from "./filter.js";
import { labelOf } from "./labels.js";
import { go, route, toEntry } from "./route.js";
import { seenBox, showSeen } from "./seen.js";

/** @typedef {import("./data.js").Entry} Entry */

export const filterBox = /** @type {HTMLInputElement} */ (byId("filter"));

/** The entries of each group, by its title. */
export const groups = Map.groupBy(entries, (entry) => entry.group.title);

/** The rows that the list has now. @type {Map<Entry, HTMLElement>} */
const items = new Map();
/** The titles of the groups that are folded while there is no filter. */
const foldedGroups = new Set(entries.filter(({ group }) => group.is_minor).map(({ group }) => group.title));
/** @type {Entry | undefined} */
let selected;

/** @type {(entry: Entry, withLabel: boolean) => HTMLElement} */
function itemOf(entry, withLabel) {
  const qualifier = make("span", "qualifier", make("bdi", "", entry.qualifier));
  const name = make("span", "name", qualifier, make("span", "word", entry.word));
  if (withLabel && entry.label) name.prepend(labelOf(entry.label));
  if (entry.tags.includes(NOT_UPDATED)) name.append(make("span", "flag", "!"));
  const target = link("", toEntry(entry), name, make("span", "detail", ...breakable(entry.detail)));
  const states = new Set([entry.label, ...entry.tags]);
  target.title = `${entry.kind} ${entry.qualifier}${entry.word}\n${entry.place}\n${[...states].join(", ")}`;
  const box = seenBox([entry], "Seen");
  // Only the selected row is a stop for Tab.
  box.tabIndex = target.tabIndex = -1;
  items.set(entry, target);
  return make("div", "item", box, target);
}

/** @type {(title: string, members: Entry[], isFiltered: boolean) => HTMLElement} */
function groupOf(title, members, isFiltered) {
  const saysLabel = members.every((entry) => title.toLowerCase().startsWith(entry.label));
  const name = make("span", "title", title);
  if (saysLabel) name.dataset.word = members[0].label;
  const count = make("span", "count", String(members.length));
  const summary = make("summary", "", name, " ", count, seenBox(members, `Mark all of ${title} as seen`));
  const rows = members.map((entry) => itemOf(entry, !saysLabel));
  const group = /** @type {HTMLDetailsElement} */ (makeOf("details", "", [summary, ...rows]));
  group.open = isFiltered || !foldedGroups.has(title);
  group.addEventListener("toggle", () => {
    if (isFiltered) return;
    if (group.open) foldedGroups.delete(title);
    else foldedGroups.add(title);
  });
  return group;
}

function showList() {
  const [passes, isFiltered] = [filterFor(filterBox.value), filterBox.value.trim() !== ""];
  const shown = [];
  items.clear();
  for (const [title, members] of groups) {
    const passing = members.filter(passes);
    if (passing.length) shown.push(groupOf(title, passing, isFiltered));
  }
  if (!shown.length) shown.push(remark(entries.length ? "Nothing matches." : "Nothing to list."));
  byId("list").replaceChildren(...shown);
  markSelected(true);
  showSeen();
}

export function setFilter(/** @type {string} */ typed) {
  filterBox.value = typed;
  filterBox.dispatchEvent(new Event("input"));
}

/** A button that adds a word to the filter, or takes it away. */
function filterSwitch(/** @type {string} */ word) {
  const isOn = () => filterBox.value.includes(word);
  const flip = () => setFilter((isOn() ? filterBox.value.replace(word, "") : `${filterBox.value} ${word}`).trim());
  const element = button("button switch", flip, word);
  const show = () => element.setAttribute("aria-pressed", String(isOn()));
  filterBox.addEventListener("input", show);
  show();
  return element;
}

function markSelected(/** @type {boolean} */ isSelected) {
  const item = selected && items.get(selected);
  if (!item) return;
  item.ariaCurrent = isSelected ? "true" : null;
  item.tabIndex = isSelected ? 0 : -1;
}

/** Brings an entry's row into view, and the keyboard with it if that is in the list. */
export function selectItem(/** @type {Entry | undefined} */ entry) {
  markSelected(false);
  selected = entry;
  markSelected(true);
  const item = entry && items.get(entry);
  if (!item) return;
  item.closest("details")?.setAttribute("open", "");
  item.scrollIntoView({ block: "nearest" });
  if (byId("list").contains(document.activeElement)) item.focus();
}

/** The nearest entry that the list shows after (1) or before (-1) another. @type {(from: Entry | undefined, by: number) => Entry | undefined} */
export function neighbour(from, by) {
  const start = from ? entries.indexOf(from) : -1;
  for (let nth = start + by; entries[nth]; nth += by) {
    if (items.get(entries[nth])?.closest("details")?.open) return entries[nth];
  }
}

/** False if there is no further entry. */
export function stepToEntry(/** @type {number} */ by) {
  const entry = neighbour(route.entry, by);
  if (entry) go(toEntry(entry));
  return entry !== undefined;
}

export function startList() {
  const words = entries.some((entry) => entry.tags.includes(NOT_UPDATED)) ? [UNSEEN, NOT_UPDATED] : [UNSEEN];
  filterBox.after(make("div", "switches", ...words.map(filterSwitch)));
  filterBox.addEventListener("input", showList);
  showList();
}
