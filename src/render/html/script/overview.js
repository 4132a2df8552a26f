// The first screen: what matters most in the report.

import { entries, head, NOT_UPDATED } from "./data.js";
import { breakable, byId, counted, fold, link, make, makeOf, remark } from "./dom.js";
import { countsOf, labelOf } from "./labels.js";
import { groups } from "./list.js";
import { route, toEntry } from "./route.js";

/** @typedef {import("./data.js").Entry} Entry */

/** A section starts with so many entries. */
const FIRST_ENTRIES = 4;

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
  const shown = some.length > FIRST_ENTRIES + 1 ? FIRST_ENTRIES : some.length;
  const box = make("div", "rows", part(some.slice(0, shown)));
  if (shown < some.length) box.append(fold(`Show ${some.length - shown} more`, () => part(some.slice(shown))));
  return [make("section", "list", make("h3", "", `${title} (${some.length})`), box)];
}

/** Each group that is not minor, with its largest changes first. */
function whatMatters() {
  const size = (/** @type {Entry} */ { counts }) => counts[0] + counts[1];
  const isLeft = (/** @type {Entry} */ entry) => entry.tags.includes(NOT_UPDATED);
  let left = entries.filter(isLeft);
  const sections = [];
  for (const [title, members] of groups) {
    // They come after what is sure to be broken, and before the symbols.
    if (members.some((entry) => size(entry) > 0 || isLeft(entry))) {
      sections.push(...briefList("Uses not updated", left));
      left = [];
    }
    const largestFirst = members.toSorted((one, other) => size(other) - size(one));
    if (!members[0].group.is_minor) sections.push(...briefList(title, largestFirst));
  }
  return sections;
}

/** The headline counts these too, so the overview says where they are. */
function foldedWarnings() {
  const folded = entries.filter((entry) => entry.group.is_minor && entry.label === "warning");
  return folded.length > 0 && `See ${folded[0].group.title} for ${counted(folded.length, "warning")} about copies.`;
}

export function overviewView() {
  const tally = [...groups].map(([title, members]) =>
    link("button", toEntry(members[0]), make("b", "", String(members.length)), " ", title),
  );
  const remarks = [route.missing !== null && `This page has no entry ${route.missing}.`, head.cut, foldedWarnings()];
  return make(
    "article",
    "overview",
    make("h2", "", ...breakable(byId("subject").textContent ?? "")),
    make("p", "headline", head.headline),
    ...remarks.flatMap((text) => (text ? [remark(text)] : [])),
    make("div", "tally", ...tally),
    ...whatMatters(),
  );
}
