// The change words, and the legend that explains them.

import { head } from "./data.js";
import { make } from "./dom.js";

const meanings = new Map(head.legend);

export function labelOf(/** @type {string} */ word) {
  const label = make("span", "label", word);
  label.dataset.word = word;
  label.title = meanings.get(word) ?? "";
  return label;
}

/** "+3 −1". */
export function countsOf(/** @type {import("./data.js").Entry} */ { counts: [gone, came] }) {
  return make("span", "counts", make("ins", "", came ? `+${came}` : ""), " ", make("del", "", gone ? `−${gone}` : ""));
}

export function legendView() {
  /** @type {(term: HTMLElement, meaning: string) => HTMLElement[]} */
  const row = (term, meaning) => [make("dt", "", term), make("dd", "", meaning)];
  const sample = (/** @type {string} */ className) => make("code", "", make("span", className, className));
  const words = head.legend.flatMap(([word, meaning]) => row(labelOf(word), meaning));
  const names = [
    ...row(sample("reference"), "Click it for its definition."),
    ...row(sample("declaration"), "Click it for its definition."),
    ...row(sample("definition"), "Click it for its references and overriders."),
    ...row(sample("unsure"), "It may mean several symbols. Click it to choose."),
    ...row(sample("unreferenced"), "Nothing in the repository refers to it."),
  ];
  return [
    make("h2", "", "Legend"),
    make("h3", "", "Change words, which the filter takes too"),
    make("dl", "legend", ...words),
    make("h3", "", "Names in the code"),
    make("dl", "legend", ...names),
  ];
}
