// The first screen: what matters most in the report, and what the page's words mean.

import { entries, head, NOT_UPDATED } from "./data.js";
import { breakable, byId, fold, link, make, makeOf, remark } from "./dom.js";
import { countsOf, labelOf } from "./entry.js";
import { groups } from "./list.js";
import { route, toEntry } from "./route.js";

/** @typedef {import("./data.js").Entry} Entry */

/** A section starts with so many entries. */
const FIRST_ENTRIES = 5;

/** What is said of an entry besides its name. */
function gist(/** @type {Entry} */ { blocks, detail }) {
  const notes = blocks.flatMap((block) => (block.type === "note" ? [block.text] : []));
  return notes.slice(0, 2).join("; ") || detail;
}

function briefOf(/** @type {Entry} */ entry) {
  const name = make("code", "", make("span", "qualifier", ...breakable(entry.qualifier)), ...breakable(entry.word));
  const about = make("span", "about", name, " ", make("span", "remark", gist(entry)));
  return make("li", "", link("brief", toEntry(entry), labelOf(entry.label), about, countsOf(entry)));
}

/** @type {(title: string, some: Entry[]) => HTMLElement[]} */
function briefList(title, some) {
  if (!some.length) return [];
  const part = (/** @type {Entry[]} */ members) => makeOf("ul", "", members.map(briefOf));
  const shown = some.length > FIRST_ENTRIES + 2 ? FIRST_ENTRIES : some.length;
  const box = make("div", "rows", part(some.slice(0, shown)));
  if (shown < some.length) box.append(fold(`Show ${some.length - shown} more`, () => part(some.slice(shown))));
  return [make("section", "list", make("h3", "", `${title} (${some.length})`), box)];
}

function whatMatters() {
  const major = entries.filter((entry) => !entry.group.is_minor);
  const size = (/** @type {Entry} */ { counts }) => counts[0] + counts[1];
  const changed = major.filter((entry) => entry.tags.length + size(entry) > 0 && !entry.key.startsWith("api:"));
  const left = major.filter((entry) => entry.tags.includes(NOT_UPDATED));
  changed.sort((one, other) => size(other) - size(one));
  return [
    ...briefList("Findings", groups.get("Findings") ?? []),
    ...briefList("Public API", groups.get("Public API") ?? []),
    ...briefList("Uses not updated", left),
    ...briefList("Changed symbols, largest first", changed),
    ...briefList("Symbols", groups.get("Symbols") ?? []),
  ];
}

function legendView() {
  /** @type {(term: HTMLElement, meaning: string) => HTMLElement} */
  const row = (term, meaning) => make("div", "", make("dt", "", term), make("dd", "", meaning));
  const sample = (/** @type {string} */ className) =>
    make("code", "", make("span", className, className.split(" ").at(-1) ?? ""));
  const words = head.legend.map(([word, meaning]) => row(labelOf(word), meaning));
  const names = [
    row(sample("reference"), "Click it for its definition."),
    row(sample("declaration"), "Click it for its definition."),
    row(sample("definition"), "Click it for its references and overriders."),
    row(sample("reference unsure"), "It may mean several symbols. Click it to choose."),
    row(sample("definition unreferenced"), "Nothing in the repository refers to it."),
  ];
  const legend = make("section", "", make("h3", "", "Change words"), make("dl", "", ...words));
  legend.append(make("h3", "", "Names in the code"), make("dl", "", ...names));
  legend.id = "legend";
  return legend;
}

export function overviewView() {
  const tally = [...groups].map(([title, members]) =>
    link("button", toEntry(members[0]), make("b", "", String(members.length)), " ", title),
  );
  const remarks = [route.missing !== null && `This page has no entry ${route.missing}.`, head.cut];
  return make(
    "article",
    "overview",
    make("h2", "", ...breakable(byId("subject").textContent ?? "")),
    make("p", "headline", head.headline),
    ...remarks.flatMap((text) => (text ? [remark(text)] : [])),
    make("div", "tally", ...tally),
    ...whatMatters(),
    legendView(),
  );
}
