// Makes elements. Source text only ever becomes text nodes.

/** @typedef {Node | string} Child */

export const byId = (/** @type {string} */ id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @type {(parent: ParentNode, selector: string) => HTMLElement[]} */
export const findAll = (parent, selector) => /** @type {HTMLElement[]} */ ([...parent.querySelectorAll(selector)]);

export const isInView = (/** @type {HTMLElement} */ element) => element.checkVisibility({ visibilityProperty: true });

/** For children that may be too many for the arguments of a call. @type {(tag: string, className: string, children: Child[]) => HTMLElement} */
export function makeOf(tag, className, children) {
  const element = document.createElement(tag);
  if (className) element.className = className;
  for (const child of children) element.append(child);
  return element;
}

/** @type {(tag: string, className: string, ...children: Child[]) => HTMLElement} */
export const make = (tag, className, ...children) => makeOf(tag, className, children);

/** @type {(className: string, act: (button: HTMLElement) => void, ...children: Child[]) => HTMLElement} */
export function button(className, act, ...children) {
  const element = make("button", className, ...children);
  element.addEventListener("click", () => act(element));
  return element;
}

/** @type {(className: string, href: string, ...children: Child[]) => HTMLElement} */
export function link(className, href, ...children) {
  const element = make("a", className, ...children);
  element.setAttribute("href", href);
  return element;
}

/** A button that gives way to what it hides, and hands the keyboard on. @type {(text: string, hidden: () => HTMLElement) => HTMLElement} */
export function fold(text, hidden) {
  const unfold = (/** @type {HTMLElement} */ self) => {
    const shown = hidden();
    self.replaceWith(shown);
    shown.tabIndex = -1;
    shown.focus({ preventScroll: true });
  };
  return button("fold", unfold, text);
}

export const remark = (/** @type {string} */ text) => make("p", "remark", text);

/** A name or a path that wraps between its parts. @type {(text: string) => Child[]} */
export const breakable = (text) =>
  text.split(/(?<=::|\/)/).flatMap((part, nth) => (nth ? [make("wbr", ""), part] : part));

/** "1 line", "2 lines". @type {(number: number, noun: string) => string} */
export const counted = (number, noun) => `${number} ${noun}${number === 1 ? "" : "s"}`;
