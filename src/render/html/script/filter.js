// Which entries some typed words pick.

import { head } from "./data.js";
import { isSeen } from "./seen.js";

/** @typedef {import("./data.js").Entry} Entry */

export const UNSEEN = "unseen";

/** These mean a state of an entry, so that "removed" does not find `RemoveDir`. */
const STATES = [...head.legend.map(([word]) => word), UNSEEN];

/** A quoted text, a state, or any other word. The headline's "uses not updated" is a state too. */
const WORD = new RegExp(`"([^"]*)"?|(?:uses (?=not updated))?(${STATES.join("|")})(?!\\S)|(\\S+)`, "g");

/** @type {WeakMap<Entry, string>} */
const searched = new WeakMap();

function searchedText(/** @type {Entry} */ entry) {
  const { kind, qualifier, word, detail, place, terms } = entry;
  if (!searched.has(entry)) {
    searched.set(entry, [kind, qualifier + word, detail, place, terms.join("\n")].join("\n").toLowerCase());
  }
  return searched.get(entry) ?? "";
}

/** @type {(entry: Entry, state: string) => boolean} */
function isIn(entry, state) {
  return state === UNSEEN ? !isSeen(entry) : entry.label === state || entry.tags.includes(state);
}

/** An entry passes if it fits every word. @type {(typed: string) => (entry: Entry) => boolean} */
export function filterFor(typed) {
  const words = [...typed.toLowerCase().matchAll(WORD)];
  return (entry) =>
    words.every(([, quoted, state, plain]) =>
      state ? isIn(entry, state) : searchedText(entry).includes(quoted ?? plain),
    );
}
