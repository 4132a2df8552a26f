// The panel: a symbol's definition, its uses, a choice of symbols, a line in its context, or the legend.

import { excerpt } from "./code.js";
import { fileAt, findKey, head, placeOf, symbolAt } from "./data.js";
import { breakable, button, counted, link, make, remark } from "./dom.js";
import { legendView } from "./labels.js";
import { depth, goBack, route, toEntry, toSymbols } from "./route.js";
import { rowList } from "./rows.js";

/** @typedef {import("./data.js").Lines} Lines */
/** @typedef {import("./data.js").Meaning} Meaning */

/** The context of a line has at most so many on each side. */
const MOST_CONTEXT = 12;

export function panelView() {
  const tools = make("div", "tools", link("button close", toEntry(route.entry), "Close"));
  if (depth > 0) tools.prepend(button("button back", goBack, "Back"));
  return make("div", "", tools, ...panelContents());
}

function panelContents() {
  const { view, keys } = route;
  if (view === "legend") return legendView();
  if (view === "line") return contextView(keys[0]);
  const symbols = keys.map((key) => findKey(head.symbols, key)).filter((nth) => nth >= 0);
  if (!symbols.length) return [remark(`This page has no symbol ${keys[0]}.`)];
  if (view === "choice") return choiceView(symbols);
  const symbol = symbolAt(symbols[0]);
  const tab = (/** @type {"uses" | "definition"} */ name, /** @type {string} */ text) => {
    const element = link("", toSymbols(name, symbols[0]), text);
    if (name === view) element.setAttribute("aria-current", "true");
    return element;
  };
  return [
    panelTitle(symbol.old ? `old ${symbol.kind}` : symbol.kind, symbol.name),
    make("div", "tabs", tab("definition", "Definition"), tab("uses", usesInBrief(symbol))),
    ...(view === "uses" ? usesView(symbol) : definitionView(symbol)),
  ];
}

/** @type {(kind: string, name: string) => HTMLElement} */
const panelTitle = (kind, name) => make("h2", "", make("small", "", kind), " ", ...breakable(name));

const isOverridable = (/** @type {Meaning} */ { kind }) => kind === "method" || kind === "destructor";

/** "3 references, 2 overriders". */
export function usesInBrief(/** @type {Meaning} */ symbol) {
  const { references, heirs } = symbol;
  const below = isOverridable(symbol) ? counted(heirs.count, "overrider") : `${heirs.count} derived`;
  return counted(references.count, "reference") + (heirs.count ? `, ${below}` : "");
}

function definitionView(/** @type {Meaning} */ { definitions, declarations }) {
  if (definitions.length) return definitions.map((range) => excerpt(range));
  if (!declarations.length) return [remark("Made by a macro, or in a file that was not read.")];
  return [remark("Declared, but not defined in the snapshot."), ...declarations.map((range) => excerpt(range))];
}

function usesView(/** @type {Meaning} */ symbol) {
  const [up, down] = isOverridable(symbol) ? ["Overrides", "Overridden by"] : ["Bases", "Derived classes"];
  /** @type {(ranges: Lines[]) => import("./data.js").List} */
  const homes = (ranges) => ({ rows: ranges.map(([file, line]) => [file, line, ""]), count: ranges.length });
  const remarks = [];
  if (symbol.unreferenced) remarks.push("Unreferenced: nothing refers to it.");
  else if (!symbol.references.count && !symbol.elsewhere) remarks.push("No use is known to name it.");
  if (symbol.elsewhere) remarks.push(`${counted(symbol.elsewhere, "more reference")} in files that are left out.`);
  return [
    ...remarks.map(remark),
    ...rowList("References", symbol.references),
    ...rowList(down, symbol.heirs),
    ...rowList("Unsure uses", symbol.unsure),
    ...rowList(up, symbol.bases),
    ...rowList("Definitions", homes(symbol.definitions)),
    ...rowList("Declarations", homes(symbol.declarations)),
  ];
}

function choiceView(/** @type {number[]} */ symbols) {
  const option = (/** @type {number} */ nth) => {
    const { kind, name, definitions, declarations } = symbolAt(nth);
    const home = definitions[0] ?? declarations[0];
    const where = make("div", "place", ...breakable(home ? placeOf(home) : ""));
    return link("button option", toSymbols("definition", nth), `${kind} `, ...breakable(name), where);
  };
  return [panelTitle("one of", counted(symbols.length, "symbol")), ...symbols.map(option)];
}

function contextView(/** @type {string} */ key) {
  const colon = key.lastIndexOf(":");
  const [file, line] = [head.files.indexOf(key.slice(0, colon)), Number(key.slice(colon + 1))];
  if (file < 0 || !fileAt(file).lines[line]) return [remark(`This page has no line ${key}.`)];
  const { lines, path } = fileAt(file);
  let [first, last] = [line, line];
  while (lines[first - 1] && line - first < MOST_CONTEXT) first--;
  while (lines[last + 1] && last - line < MOST_CONTEXT) last++;
  return [panelTitle(`line ${line} of`, path), excerpt([file, line, first, last])];
}
