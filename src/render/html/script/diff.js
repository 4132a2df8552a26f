// Old and new code: side by side where there is room, and else one above the other.

import { codeOf, excerpt, held, indentOf, marked, numbered, paneTitle } from "./code.js";
import { fileAt } from "./data.js";
import { counted, fold, make, makeOf, remark } from "./dom.js";

/** @typedef {import("./data.js").Diff} Diff */
/** @typedef {import("./data.js").Lines} Lines */

/** So many unchanged lines stay in view on each side of a fold. */
const CONTEXT = 3;

export function diffPane(/** @type {Diff} */ diff) {
  const [old, now] = diff.sides;
  if (old && now && diff.runs.length) return bothSides(diff, [old, now]);
  const panes = [];
  if (old) panes.push(excerpt(old, now ? "" : "gone"));
  if (now) panes.push(excerpt(now, old ? "" : "came"));
  return panes.length ? make("div", "change", ...panes) : remark("This code is not in the page.");
}

/** @type {(diff: Diff, ranges: Lines[]) => HTMLElement} */
function bothSides({ runs, marks }, ranges) {
  const indents = ranges.map((range) => indentOf(range[0], held(range)));
  /** @type {(side: number, className: string, first: number, count: number) => HTMLElement[]} */
  const linesOf = (side, className, first, count) =>
    Array.from({ length: count }, (_, nth) => {
      const line = first + nth;
      return numbered(className, line, codeOf(ranges[side][0], line, indents[side], marks[side][line]));
    });

  const parts = [make("div", "titles", ...ranges.map(paneTitle))];
  parts[0].classList.toggle("one-path", fileAt(ranges[0][0]).path === fileAt(ranges[1][0]).path);
  let next = ranges.map((range) => range[2]);
  for (const [same, gone, came] of runs) {
    const [left, right] = next;
    /** @type {(from: number, count: number) => HTMLElement} */
    const kept = (from, count) =>
      makeOf("div", "run", [...linesOf(0, "old", left + from, count), ...linesOf(1, "new", right + from, count)]);
    const hidden = gone - 2 * CONTEXT;
    if (!same) {
      const lines = [...linesOf(0, "old gone", left, gone), ...linesOf(1, "new came", right, came)];
      parts.push(makeOf("div", "run change", lines));
    } else if (hidden > CONTEXT) {
      const middle = fold(counted(hidden, "unchanged line"), () => kept(CONTEXT, hidden));
      parts.push(kept(0, CONTEXT), middle, kept(gone - CONTEXT, CONTEXT));
    } else {
      parts.push(kept(0, gone));
    }
    next = [left + gone, right + came];
  }
  const differs = runs.some(([same]) => !same);
  if (!differs) parts.push(make("div", "fold", "These lines are the same on both sides"));
  return makeOf("section", differs ? "pane both" : "pane", parts);
}

export function signaturesPane(/** @type {import("./data.js").Signatures} */ { sides }) {
  const lines = sides.map(([text, marks], side) =>
    make("div", `line ${side ? "came" : "gone"}`, make("span", "number"), make("code", "", ...marked(text, 0, marks))),
  );
  return make("section", "pane signatures", make("h4", "", "Signature"), ...lines);
}
