// Lists of places, each with its line of code and a link to the lines around it.

import { codeOf, indentOf } from "./code.js";
import { fileAt, placeOf } from "./data.js";
import { breakable, fold, link, make, makeOf, remark } from "./dom.js";
import { toLine } from "./route.js";

/** @typedef {import("./data.js").Row} Row */

/** A longer list starts folded, so that the next one is in reach. */
const FIRST_ROWS = 6;

function rowOf(/** @type {Row} */ row) {
  const [file, line, within] = row;
  const place = link("place", toLine(file, line), make("span", "path", ...breakable(placeOf(row))), " ");
  place.append(make("b", "", ...breakable(within)));
  const code = fileAt(file).lines[line] ? codeOf(file, line, indentOf(file, [line])) : remark("Not in this page");
  const item = make("li", "", place, code);
  // The names in the code are links of their own, so the row cannot be one.
  item.addEventListener("click", (event) => {
    const isOnLink = /** @type {Element} */ (event.target).closest("a");
    if (isOnLink || !getSelection()?.isCollapsed) return;
    place.focus();
    place.click();
  });
  return item;
}

/** Nothing, if the list is empty. @type {(title: string, list: import("./data.js").List) => HTMLElement[]} */
export function rowList(title, { rows, count }) {
  if (!count) return [];
  const some = (/** @type {Row[]} */ part) => makeOf("ul", "", part.map(rowOf));
  const shown = rows.length > FIRST_ROWS + 2 ? FIRST_ROWS : rows.length;
  const box = make("div", "rows", some(rows.slice(0, shown)));
  if (shown < rows.length) box.append(fold(`Show ${rows.length - shown} more`, () => some(rows.slice(shown))));
  if (count > rows.length) {
    box.append(make("div", "fold", `${count - rows.length} more are not in this page; git symdiff xref lists them`));
  }
  return [make("section", "list", make("h3", "", `${title} (${count})`), box)];
}
