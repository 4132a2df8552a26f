// Shows the report that the page carries. Source text only ever becomes text nodes.

/**
 * @typedef {[word: string, role: number, symbols: number[]]} Name
 * @typedef {[file: number, line: number, remark: string]} Row
 * @typedef {[file: number, line: number, first: number, last: number]} Lines
 * @typedef {{path: string, old: boolean, length: number, lines: Record<number, (string | Name)[] | undefined>}} Source
 * @typedef {{sides: (Lines | null)[], runs: [same: boolean, old: number, now: number][]}} Pane
 * @typedef {{title: string, count: number, rows: Row[]}} List
 * @typedef {{group: string, label: string, kind: string, name: string, place: string, notes: string[],
 *   panes: Pane[], lists: List[]}} Entry
 * @typedef {{name: string, kind: string, unreferenced: boolean, definitions: Lines[], declarations: Lines[],
 *   references: Row[], count: number, unsure: number, bases: Row[], heirs: Row[]}} Meaning
 */

const byId = (/** @type {string} */ id) => /** @type {HTMLElement} */ (document.getElementById(id));
// The data has a record a line, parsed when first needed, so that a large page opens at once.
const [head, ...records] = (byId("data").textContent ?? "").split("\n");
/** @type {{entries: Entry[], files: number}} */
const { entries, files } = JSON.parse(head);
const parsed = new Map();
const record = (/** @type {number} */ nth) => parsed.get(nth) ?? parsed.set(nth, JSON.parse(records[nth])).get(nth);
/** @type {(nth: number) => Source} */
const fileAt = record;
/** @type {(nth: number) => Meaning} */
const symbolAt = (nth) => record(files + nth);
const [list, main, panel] = [byId("list"), byId("entry"), byId("panel")];
const filter = /** @type {HTMLInputElement} */ (byId("filter"));
const ROLES = ["reference", "declaration", "definition"];
/** So many unchanged lines stay in view on each side of a fold. */
const CONTEXT = 4;

/** @type {(tag: string, className: string, ...children: (Node | string)[]) => HTMLElement} */
function make(tag, className, ...children) {
  const element = document.createElement(tag);
  element.className = className;
  element.append(...children);
  return element;
}

/** @type {(className: string, act: (button: HTMLElement) => void, ...children: (Node | string)[]) => HTMLElement} */
function button(className, act, ...children) {
  const element = make("button", className, ...children);
  element.addEventListener("click", () => act(element));
  return element;
}

const remark = (/** @type {string} */ text) => make("p", "remark", text);
const place = (/** @type {Row | Lines} */ [file, line]) =>
  `${fileAt(file).path}:${line}${fileAt(file).old ? " (old)" : ""}`;

// Code

function name(/** @type {Name} */ [word, role, meant]) {
  const isDefinition = ROLES[role] === "definition";
  const mark = meant.length > 1 ? "unsure" : isDefinition && symbolAt(meant[0]).unreferenced ? "unreferenced" : "";
  const view =
    meant.length > 1 ? () => choice(word, meant) : () => (isDefinition ? uses : definition)(symbolAt(meant[0]));
  // A link and no button, so that lines wrap as their text would.
  const element = make("a", `${ROLES[role]} ${mark}`, word);
  element.setAttribute("href", "#");
  element.addEventListener("click", (event) => {
    event.preventDefault();
    open(view, element);
  });
  element.title = meant.map((nth) => `${symbolAt(nth).kind} ${symbolAt(nth).name}`).join("\n");
  return element;
}

/** A line's number and its code. @type {(file: number, line: number, className: string) => HTMLElement[]} */
function cells(file, line, className) {
  const pieces = (fileAt(file).lines[line] ?? []).map((piece) => (typeof piece === "string" ? piece : name(piece)));
  return [make("span", `number ${className}`, String(line)), make("code", className, ...pieces)];
}

/** The lines of a range that the page has. */
function held(/** @type {Lines | null} */ range) {
  if (!range) return [];
  const [file, , first, last] = range;
  return Array.from({ length: last - first + 1 }, (_, nth) => first + nth).filter((line) => fileAt(file).lines[line]);
}

/** @type {(range: Lines, className?: string) => HTMLElement} */
function excerpt(range, className = "") {
  const [file, at, first, last] = range;
  const lines = held(range);
  const grid = make("div", "grid");
  for (const [nth, line] of lines.entries()) {
    if (nth > 0 && lines[nth - 1] < line - 1) grid.append(make("span", "fold", "…"));
    grid.append(...cells(file, line, className || (line === at ? "here" : "")));
  }
  const missing = Math.min(last, fileAt(file).length) - first + 1 - lines.length;
  if (missing > 0) grid.append(make("span", "fold", `${missing} more lines are not in this page`));
  return make("section", "pane", make("h4", "", place(range)), grid);
}

function pane(/** @type {Pane} */ { sides, runs }) {
  const [old, now] = sides;
  if (sides.length === 1 && old) return excerpt(old);
  if (!old || !now) {
    const only = old ?? now;
    return only ? excerpt(only, runs.length ? (old ? "gone" : "came") : "") : remark("This code is not in the page.");
  }
  const isWhole = [old, now].every((range) => held(range).length > range[3] - range[2]);
  if (!runs.length || !isWhole) return make("div", "pair", excerpt(old), excerpt(now));
  const grid = make("div", "grid both", make("h4", "", place(old)), make("h4", "", place(now)));
  const blank = () => [make("span", "number blank"), make("code", "blank")];
  let next = [old[2], now[2]];
  for (const [same, gone, came] of runs) {
    const [left, right] = next;
    const row = (/** @type {number} */ nth) => [
      ...(nth < gone ? cells(old[0], left + nth, same ? "" : "gone") : blank()),
      ...(nth < came ? cells(now[0], right + nth, same ? "" : "came") : blank()),
    ];
    /** @type {(from: number, to: number) => DocumentFragment} */
    const rows = (from, to) => {
      const fragment = new DocumentFragment();
      for (let nth = from; nth < to; nth++) fragment.append(...row(nth));
      return fragment;
    };
    if (same && gone > 3 * CONTEXT) {
      const unfold = (/** @type {HTMLElement} */ fold) => {
        fold.replaceWith(rows(CONTEXT, gone - CONTEXT));
        main.focus({ preventScroll: true });
      };
      grid.append(
        rows(0, CONTEXT),
        button("fold", unfold, `${gone - 2 * CONTEXT} unchanged lines`),
        rows(gone - CONTEXT, gone),
      );
    } else {
      grid.append(rows(0, Math.max(gone, came)));
    }
    next = [left + gone, right + came];
  }
  return make("section", "pane", grid);
}

/** @type {(title: string, rows: Row[], count?: number) => HTMLElement[]} */
function rowList(title, rows, count = rows.length) {
  if (!count) return [];
  const row = (/** @type {Row} */ one) =>
    make("li", "", make("div", "place", place(one), " ", make("b", "", one[2])), cells(one[0], one[1], "")[1]);
  const more =
    count > rows.length
      ? [remark(`${count - rows.length} more are not in this page; git symdiff xref lists them.`)]
      : [];
  return [make("h3", "", `${title} (${count})`), make("ul", "rows", ...rows.map(row)), ...more];
}

// The panel

/** @type {(() => HTMLElement[])[]} */
let trail = [];
/** Where the keyboard returns to when the panel closes. @type {HTMLElement | undefined} */
let opener;

/** @type {(view: () => HTMLElement[], from: HTMLElement) => void} */
function open(view, from) {
  if (!panel.contains(from)) [trail, opener] = [[], from];
  trail.push(view);
  showPanel();
}

function showPanel() {
  const view = trail.at(-1);
  panel.hidden = !view;
  if (!view) {
    opener?.focus();
    opener = undefined;
    return;
  }
  const tools = make(
    "div",
    "tools",
    ...(trail.length > 1 ? [button("", back, "Back")] : []),
    button("", close, "Close"),
  );
  panel.replaceChildren(tools, ...view());
  panel.scrollTop = 0;
  panel.focus();
}

function back() {
  trail.pop();
  showPanel();
}

function close() {
  trail = [];
  showPanel();
}

const title = (/** @type {{kind: string, name: string}} */ { kind, name }) =>
  make("h2", "", make("small", "", kind), " ", name);

/** @returns {HTMLElement[]} */
function definition(/** @type {Meaning} */ symbol) {
  const { definitions, declarations } = symbol;
  const heading =
    ["Declared, but not defined in the snapshot", "Definition"][definitions.length] ??
    `${definitions.length} definitions`;
  const homes = (definitions.length ? definitions : declarations).map((range) => excerpt(range));
  const toUses = button("option", (from) => open(() => uses(symbol), from), `References (${symbol.count})`);
  return [
    title(symbol),
    make("h3", "", homes.length ? heading : "Made by a macro, or in a file that was not read"),
    ...homes,
    toUses,
  ];
}

/** @returns {HTMLElement[]} */
function uses(/** @type {Meaning} */ symbol) {
  const [up, down] =
    symbol.kind === "method" || symbol.kind === "destructor"
      ? ["Overrides", "Overridden by"]
      : ["Bases", "Derived classes"];
  const rows = (/** @type {Lines[]} */ homes) => homes.map(([file, line]) => /** @type {Row} */ ([file, line, ""]));
  return [
    title(symbol),
    ...(symbol.count
      ? []
      : [remark(symbol.unreferenced ? "Unreferenced: nothing refers to it." : "No use is known to name it.")]),
    ...rowList("Declarations", rows(symbol.declarations)),
    ...rowList("Definitions", symbol.definitions.length > 1 ? rows(symbol.definitions) : []),
    ...rowList(up, symbol.bases),
    ...rowList(down, symbol.heirs),
    ...rowList("References", symbol.references, symbol.count),
    ...(symbol.unsure ? [remark(`Uses that may mean it too: ${symbol.unsure}.`)] : []),
  ];
}

/** @type {(word: string, meant: number[]) => HTMLElement[]} */
function choice(word, meant) {
  const option = (/** @type {Meaning} */ symbol) => {
    const home = symbol.definitions[0] ?? symbol.declarations[0];
    const where = make("div", "place", home ? place(home) : "");
    return button("option", (from) => open(() => definition(symbol), from), `${symbol.kind} ${symbol.name}`, where);
  };
  return [title({ kind: "one of", name: word }), ...meant.map((nth) => option(symbolAt(nth)))];
}

// The list

const label = (/** @type {Entry} */ entry) => make("span", `label ${entry.label}`, entry.label);
const items = entries.map((entry, nth) => {
  const item = button("item", () => select(nth), label(entry), make("span", "name", make("bdi", "", entry.name)));
  item.title = `${entry.name}\n${entry.place}`;
  item.tabIndex = -1;
  return item;
});
/** The entries that pass the filter. @type {number[]} */
let passing = [];
let current = 0;

function select(/** @type {number} */ nth) {
  items[current].removeAttribute("aria-current");
  items[current].tabIndex = -1;
  current = nth;
  items[nth].setAttribute("aria-current", "true");
  items[nth].tabIndex = 0;
  items[nth].scrollIntoView({ block: "nearest" });
  const entry = entries[nth];
  const heading = title(entry);
  heading.prepend(label(entry), " ");
  const lists = entry.lists.flatMap(({ title, rows, count }) => rowList(title, rows, count));
  const notes = entry.notes.map((note) => make("p", "", note));
  main.replaceChildren(heading, make("div", "place", entry.place), ...notes, ...entry.panes.map(pane), ...lists);
  main.scrollTop = 0;
  location.replace(`#${nth}`);
}

function applyFilter() {
  const words = filter.value.toLowerCase().split(" ");
  const passes = (/** @type {Entry} */ { label, kind, name, place }) =>
    words.every((word) => `${label} ${kind} ${name} ${place}`.toLowerCase().includes(word));
  passing = [...entries.keys()].filter((nth) => passes(entries[nth]));
  list.replaceChildren(...(passing.length ? [] : [remark(entries.length ? "Nothing matches." : "Nothing to list.")]));
  for (const [at, nth] of passing.entries()) {
    if (entries[nth].group !== entries[passing[at - 1]]?.group) list.append(make("h3", "", entries[nth].group));
    list.append(items[nth]);
  }
}

function step(/** @type {number} */ by) {
  const nth = passing[passing.indexOf(current) + by];
  if (nth !== undefined) select(nth);
  items[current]?.focus();
}

/** @type {Record<string, (() => void) | undefined>} */
const KEYS = {
  "/": () => filter.focus(),
  j: () => step(1),
  k: () => step(-1),
  c: () => main.focus(),
  b: back,
  Escape: close,
};
/** @type {typeof KEYS} */
const LIST_KEYS = { ...KEYS, ArrowDown: KEYS.j, ArrowUp: KEYS.k };
const toFirst = () => {
  if (!passing.length) return;
  select(passing[0]);
  items[current].focus();
};
/** @type {typeof KEYS} */
const FILTER_KEYS = { Enter: toFirst, ArrowDown: toFirst, Escape: () => filter.blur() };

document.addEventListener("keydown", (event) => {
  const keys = event.target === filter ? FILTER_KEYS : list.contains(document.activeElement) ? LIST_KEYS : KEYS;
  const act = event.ctrlKey || event.metaKey || event.altKey ? undefined : keys[event.key];
  if (!act) return;
  event.preventDefault();
  act();
});
filter.addEventListener("input", applyFilter);
byId("theme").addEventListener("click", () => {
  const { style } = document.documentElement;
  const isDark = style.colorScheme ? style.colorScheme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  style.colorScheme = isDark ? "light" : "dark";
});

applyFilter();
const linked = Number(location.hash.slice(1));
if (entries.length) select(entries[linked] ? linked : 0);
