// Tabs that follow the ARIA pattern: one tab stop, and the arrow keys move between them.

import { button, el } from "./dom.js";

let made = 0;

/** `panes` maps each tab's name to its content. `allows(name)` can refuse a change of tab. */
export function tabs(label, panes, { first, allows = () => true } = {}) {
  const names = Object.keys(panes);
  const parts = names.map((name) => {
    const id = `tabs-${made++}`;
    const tab = button(name, () => show(name), { role: "tab", id, "aria-controls": `${id}-pane` });
    const properties = { role: "tabpanel", id: `${id}-pane`, "aria-labelledby": id };
    return { name, tab, pane: el("div", properties, panes[name]) };
  });
  let current;

  // Where the window stood when each tab was left.
  const places = new Map();

  function show(name) {
    if (name === current || !allows(name)) return;
    const scrolledPast = current && parts[0].pane.closest(".panel").getBoundingClientRect().top < 0;
    places.set(current, scrolledPast ? scrollY : null);
    current = name;
    for (const part of parts) {
      part.tab.setAttribute("aria-selected", part.name === name);
      part.tab.tabIndex = part.name === name ? 0 : -1;
      part.pane.hidden = part.name !== name;
    }
    if (places.get(name)) scrollTo(0, places.get(name));
    else if (scrolledPast) parts[0].pane.closest(".panel").scrollIntoView();
  }

  function onkeydown(event) {
    const at = names.indexOf(current);
    const to = { ArrowLeft: at - 1, ArrowRight: at + 1, Home: 0, End: -1 }[event.key];
    if (to === undefined) return;
    event.preventDefault();
    const part = parts.at(to % parts.length);
    part.tab.focus();
    show(part.name);
  }

  show(first ?? names[0]);
  const list = parts.map((part) => part.tab);
  return {
    bar: el("div", { role: "tablist", "aria-label": label, onkeydown }, list),
    panes: parts.map((part) => part.pane),
    /** For a link that leads to a tab: the focus follows. */
    show(name) {
      if (name === current) return;
      show(name);
      parts.find((part) => part.name === name).tab.focus({ preventScroll: true });
    },
  };
}
