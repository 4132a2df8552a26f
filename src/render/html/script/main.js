// Shows what the address names, and on the way back each place as the reader left it.

import { byId, isInView } from "./dom.js";
import { entryView } from "./entry.js";
import { startKeys } from "./keys.js";
import { selectItem, startList } from "./list.js";
import { overviewView } from "./overview.js";
import { panelView } from "./panel.js";
import { depth, followAddress, route, toLegend, toList } from "./route.js";
import { showSeen } from "./seen.js";

/** @typedef {{children: Element[], scroll: number}} Part */
/** @typedef {{main: Part, panel: Part, focus: Element | null}} Place */

/** So many places are remembered as they were left. */
const MOST_PLACES = 50;

const [main, panel] = [byId("entry"), byId("panel")];
/** By their depth in the history. @type {Map<number, Place>} */
const places = new Map();
/** The route that is on the screen. @type {typeof route | undefined} */
let drawn;
/** Where the keyboard returns to when the panel closes. @type {Element | null} */
let opener = null;

const save = (/** @type {HTMLElement} */ part) => ({ children: [...part.children], scroll: part.scrollTop });

/** @type {(part: HTMLElement, contents: Part) => void} */
function fill(part, { children, scroll }) {
  part.replaceChildren(...children);
  part.scrollTop = scroll;
}

function focusOn(/** @type {Element | null} */ element) {
  const isThere = element instanceof HTMLElement && element !== document.body && isInView(element);
  (isThere ? element : route.view ? panel : main).focus({ preventScroll: true });
}

function drawFrame() {
  document.body.dataset.front = route.list ? "list" : route.view ? "panel" : "entry";
  panel.hidden = !route.view;
  byId("to-list").setAttribute("href", toList());
  byId("to-legend").setAttribute("href", toLegend());
  selectItem(route.entry);
}

function drawAnew() {
  const focused = document.activeElement;
  if (main.contains(focused)) opener = focused;
  if (!drawn || drawn.entry !== route.entry || drawn.missing !== route.missing) {
    fill(main, { children: [route.entry ? entryView(route.entry) : overviewView()], scroll: 0 });
  }
  fill(panel, { children: route.view ? [panelView()] : [], scroll: 0 });
  if (route.view) focusOn(panel);
  else if (route.list) focusOn(byId("list").querySelector("[aria-current]") ?? byId("list"));
  else focusOn(byId("list").contains(focused) ? focused : opener);
}

/** @type {(left: number, isReturn: boolean) => void} */
function draw(left, isReturn) {
  if (drawn) places.set(left, { main: save(main), panel: save(panel), focus: document.activeElement });
  places.delete(depth - MOST_PLACES);
  drawFrame();
  const place = isReturn ? places.get(depth) : undefined;
  if (place) {
    fill(main, place.main);
    fill(panel, place.panel);
    focusOn(place.focus);
  } else {
    drawAnew();
  }
  drawn = route;
  showSeen(main);
}

function switchTheme() {
  const { style } = document.documentElement;
  const isDark = style.colorScheme ? style.colorScheme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  style.colorScheme = isDark ? "light" : "dark";
}

byId("theme").addEventListener("click", switchTheme);
startList();
startKeys();
followAddress(draw);
draw(depth, false);
