// Elements are built from nodes and text, so a label or a cell is never read as markup.

export const byId = (id) => document.getElementById(id);

/** A property named `on…` is a listener. False, null and undefined are left out everywhere. */
export function el(tag, properties = {}, ...children) {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(properties)) {
    if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    else if (isPresent(value)) node.setAttribute(name, value === true ? "" : value);
  }
  return fill(node, children);
}

export function fill(node, ...children) {
  node.replaceChildren();
  for (const child of children.flat(Infinity).filter(isPresent)) node.append(child);
  return node;
}

const isPresent = (value) => value !== false && value !== null && value !== undefined;

export const button = (text, onclick, properties = {}) =>
  el("button", { type: "button", onclick, ...properties }, text);

export const field = (label, control, style = "") =>
  el("label", { class: `field ${style}` }, label, control);

export const option = (value, text = value) => el("option", { value }, text);

export const hint = (...text) => el("p", { class: "quiet" }, text);

/** A table that scrolls sideways by itself on a narrow screen. */
export function grid(label, headings, body) {
  const cells = headings.map((heading) =>
    heading instanceof Node ? heading : el("th", { scope: "col" }, heading),
  );
  const table = el("table", { class: "grid" }, el("thead", {}, el("tr", {}, cells)), body);
  return el("div", { class: "scroll", role: "group", "aria-label": label, tabindex: 0 }, table);
}

export const count = (number, noun) =>
  `${number.toLocaleString("en-US")} ${noun}${number === 1 ? "" : "s"}`;

/** Scroll only if need be, and leave the focus where the person is working. */
export function bringIntoView(node, block) {
  const { top, bottom } = node.getBoundingClientRect();
  const covered = parseFloat(getComputedStyle(node).scrollMarginTop);
  const atBottom = bottom > innerHeight - covered;
  node.scrollIntoView({ block: top < covered || atBottom ? block : "nearest", inline: "nearest" });
}

export function moveTo(node, block = "nearest") {
  if (!node.matches("a, button, input, select, textarea, [tabindex]")) node.tabIndex = -1;
  node.focus({ preventScroll: true });
  node.scrollIntoView({ block, inline: "nearest" });
}
