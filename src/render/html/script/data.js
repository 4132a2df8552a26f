// The report that the page carries.

import { byId } from "./dom.js";

/**
 * @typedef {string | [text: string, colour: number] | [word: string, role: number, symbols: number[]]} Piece
 * @typedef {{path: string, old: boolean, generated: boolean, length: number,
 *   lines: Record<number, Piece[] | undefined>}} Source
 * @typedef {[file: number, line: number, remark: string]} Row
 * @typedef {{rows: Row[], count: number}} List
 * @typedef {[file: number, line: number, first: number, last: number]} Lines
 * @typedef {[start: number, end: number][]} Marks
 * @typedef {{sides: (Lines | null)[], runs: [same: boolean, old: number, now: number][],
 *   marks: Record<number, Marks | undefined>[]}} Diff
 * @typedef {{sides: [text: string, marks: Marks][]}} Signatures
 * @typedef {{type: "note", text: string} | {type: "text", title: string, lines: string[]}
 *   | {type: "code", range: Lines} | {type: "list", title: string, list: List}
 *   | ({type: "diff"} & Diff) | ({type: "signatures"} & Signatures)} Block
 * @typedef {{key: string, group: {title: string, is_minor: boolean}, label: string, kind: string, qualifier: string,
 *   word: string, detail: string, place: string, tags: string[], terms: string[], counts: [gone: number, came: number],
 *   symbol: number | null, blocks: Block[], fingerprint: string}} Entry
 * @typedef {{name: string, kind: string, old: boolean, unreferenced: boolean, definitions: Lines[],
 *   declarations: Lines[], references: List, unsure: List, elsewhere: number, bases: List, heirs: List}} Meaning
 * @typedef {{repository: string, headline: string, cut: string | null, opens_entry: boolean,
 *   legend: [word: string, meaning: string][], entries: Entry[], files: string[], symbols: string[]}} Head
 */

// The data has a record a line, parsed when first needed, so that a large page opens at once.
const records = (byId("data").textContent ?? "").split("\n");
const parsed = new Map();

function record(/** @type {number} */ nth) {
  if (!parsed.has(nth)) parsed.set(nth, JSON.parse(records[nth]));
  return parsed.get(nth);
}

/** @type {Head} */
export const head = record(0);
export const entries = head.entries;

/** @type {(nth: number) => Source} */
export const fileAt = (nth) => record(1 + nth);

/** @type {(nth: number) => Meaning} */
export const symbolAt = (nth) => record(1 + head.files.length + nth);

export const NOT_UPDATED = "not updated";

export const placeOf = (/** @type {Row | Lines} */ [file, line]) =>
  `${fileAt(file).path}:${line}${fileAt(file).old ? " (old)" : ""}`;

/**
 * Finds what a link names, or gives -1. A key is `name~hash`. In a later page the name alone may still fit.
 * @type {(keys: string[], key: string) => number}
 */
export function findKey(keys, key) {
  const exact = keys.indexOf(key);
  const nameOf = (/** @type {string} */ whole) => whole.replace(/~[0-9a-f]{8}(-\d+)?$/, "");
  return exact >= 0 ? exact : keys.findIndex((other) => nameOf(other) === nameOf(key));
}
