// One entry, block by block.

import { excerpt } from "./code.js";
import { fileAt, NOT_UPDATED, symbolAt } from "./data.js";
import { diffPane, signaturesPane } from "./diff.js";
import { breakable, button, counted, fold, link, make, makeOf } from "./dom.js";
import { countsOf, labelOf } from "./labels.js";
import { stepToEntry } from "./list.js";
import { usesInBrief } from "./panel.js";
import { toSymbols } from "./route.js";
import { rowList } from "./rows.js";
import { seenBox } from "./seen.js";

/** @typedef {import("./data.js").Block} Block */
/** @typedef {import("./data.js").Entry} Entry */

/** @type {(block: Block) => HTMLElement[]} */
function blockView(block) {
  switch (block.type) {
    case "note":
      return [make("p", "note", block.text)];
    case "text": {
      const lines = block.lines.map((line) => make("code", "", line));
      return [make("section", "pane", make("h4", "", block.title), makeOf("div", "text", lines))];
    }
    case "signatures":
      return [signaturesPane(block)];
    case "code":
      return [excerpt(block.range)];
    case "diff":
      return [diffPane(block)];
    case "list":
      return rowList(block.title, block.list);
  }
}

/** The generated file that a block shows the code of. */
function generatedPath(/** @type {Block} */ block) {
  const range = block.type === "diff" && (block.sides[1] ?? block.sides[0]);
  return range && fileAt(range[0]).generated ? fileAt(range[0]).path : undefined;
}

/** Code in generated files comes last, and folded, if the entry has other code. */
function blocksView(/** @type {Block[]} */ blocks) {
  const copies = blocks.filter(generatedPath);
  const others = blocks.filter((block) => !generatedPath(block));
  if (!copies.length || !others.some((block) => block.type === "diff")) return blocks.flatMap(blockView);
  const paths = [...new Set(copies.map(generatedPath))].join(", ");
  const text = `${counted(copies.length, "more change")} in generated or vendored code: ${paths}`;
  const folded = fold(text, () => makeOf("div", "", copies.flatMap(blockView)));
  folded.classList.add("copies");
  return [...others.flatMap(blockView), folded];
}

function entryTools(/** @type {Entry} */ entry) {
  const tools = make("div", "toolbar");
  if (entry.symbol !== null) {
    tools.append(link("button uses", toSymbols("uses", entry.symbol), usesInBrief(symbolAt(entry.symbol))));
  }
  tools.append(make("label", "button", seenBox([entry], "Seen"), " Seen"));
  tools.append(button("button", () => stepToEntry(-1), "Previous"));
  tools.append(button("button next", () => stepToEntry(1), "Next"));
  return tools;
}

export function entryView(/** @type {Entry} */ entry) {
  const name = [make("span", "qualifier", ...breakable(entry.qualifier)), ...breakable(entry.word)];
  const title = make("h2", "", labelOf(entry.label), " ", make("small", "", entry.kind), " ", ...name);
  const facts = make("div", "place", ...breakable(entry.place), " ", countsOf(entry));
  if (entry.tags.includes(NOT_UPDATED)) facts.append(" ", labelOf(NOT_UPDATED));
  const top = make("div", "top", make("div", "", title, facts), entryTools(entry));
  return makeOf("article", "", [top, ...blocksView(entry.blocks)]);
}
