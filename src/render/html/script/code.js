// Lines of code, with their colours, links and changed words.

import { fileAt, placeOf, symbolAt } from "./data.js";
import { breakable, counted, link, make, makeOf } from "./dom.js";
import { toSymbols } from "./route.js";

/** @typedef {import("./data.js").Lines} Lines */
/** @typedef {import("./data.js").Marks} Marks */
/** @typedef {import("./data.js").Piece} Piece */
/** @typedef {import("./dom.js").Child} Child */

const ROLES = ["reference", "declaration", "definition"];
const COLOURS = ["keyword", "literal", "string", "comment"];

const textOf = (/** @type {Piece} */ piece) => (typeof piece === "string" ? piece : piece[0]);

/** Marks a text that starts at some column of its line. @type {(text: string, column: number, marks: Marks) => Child[]} */
export function marked(text, column, marks) {
  const parts = [];
  let from = 0;
  for (const mark of marks) {
    const [start, end] = [Math.max(mark[0] - column, 0), Math.min(mark[1] - column, text.length)];
    if (start >= end) continue;
    parts.push(text.slice(from, start), make("mark", "", text.slice(start, end)));
    from = end;
  }
  return [...parts, text.slice(from)].filter((part) => part !== "");
}

/** @type {(role: string, meant: number[], text: Child[]) => HTMLElement} */
function nameLink(role, meant, text) {
  const symbol = symbolAt(meant[0]);
  const view = meant.length > 1 ? "choice" : role === "definition" ? "uses" : "definition";
  const element = link(role, toSymbols(view, ...meant), ...text);
  element.classList.toggle("unsure", view === "choice");
  element.classList.toggle("unreferenced", view === "uses" && symbol.unreferenced);
  element.dataset.kind = symbol.kind;
  element.title = meant.map((nth) => `${symbolAt(nth).kind} ${symbolAt(nth).name}`).join("\n");
  return element;
}

/** A line without so many of its first spaces. @type {(file: number, line: number, indent: number, marks?: Marks) => HTMLElement} */
export function codeOf(file, line, indent, marks = []) {
  const code = make("code", "");
  // A line that wraps goes on to the right of where it starts.
  const own = indentOf(file, [line]) - indent;
  if (own > 0 && own < Infinity) code.style.setProperty("--indent", `${own}ch`);
  let column = 0;
  for (const piece of fileAt(file).lines[line] ?? []) {
    const skipped = Math.max(indent - column, 0);
    const parts = marked(textOf(piece).slice(skipped), column + skipped, marks);
    column += textOf(piece).length;
    if (typeof piece === "string") code.append(...parts);
    else if (piece.length === 2) code.append(make("span", COLOURS[piece[1]], ...parts));
    else code.append(nameLink(ROLES[piece[1]], piece[2], parts));
  }
  return code;
}

/** How many spaces all of some lines start with. @type {(file: number, lines: number[]) => number} */
export function indentOf(file, lines) {
  const indents = lines.map((line) => (fileAt(file).lines[line] ?? []).map(textOf).join("").search(/[^ ]/));
  return indents.filter((indent) => indent >= 0).reduce((least, indent) => Math.min(least, indent), Infinity);
}

/** @type {(className: string, line: number, code: HTMLElement) => HTMLElement} */
export const numbered = (className, line, code) =>
  make("div", `line ${className}`, make("span", "number", String(line)), code);

/** The lines of a range that the page has. */
export function held(/** @type {Lines} */ [file, , first, last]) {
  return Array.from({ length: last - first + 1 }, (_, nth) => first + nth).filter((line) => fileAt(file).lines[line]);
}

export const paneTitle = (/** @type {Lines} */ range) => make("h4", "", ...breakable(placeOf(range)));

/** Without a class for all lines, the one that the range points at stands out. @type {(range: Lines, className?: string) => HTMLElement} */
export function excerpt(range, className) {
  const [file, at, first, last] = range;
  const lines = held(range);
  const indent = indentOf(file, lines);
  const rows = [];
  let next = first;
  const noteGap = (/** @type {number} */ until) => {
    if (until > next) rows.push(make("div", "fold", `${counted(until - next, "line")} not in this page`));
  };
  for (const line of lines) {
    noteGap(line);
    rows.push(numbered(className ?? (line === at ? "here" : ""), line, codeOf(file, line, indent)));
    next = line + 1;
  }
  noteGap(Math.min(last, fileAt(file).length) + 1);
  return make("section", "pane", paneTitle(range), makeOf("div", "", rows));
}
