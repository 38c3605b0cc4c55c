// The parts that both answer forms are made of.

import { button, el, option } from "./dom.js";

const NUMBER = /^[-+]?((\d{1,3}(,\d{3})+|\d+)(\.\d*)?|\.\d+)$/;

/** Reads a figure as statements print it. Anything else goes as typed, for the server to refuse. */
export function numberOrText(typed) {
  const text = typed
    .trim()
    .replace("−", "-")
    .replace(/^\((.*)\)$/, "-$1");
  if (!text) return null;
  return NUMBER.test(text) ? Number(text.replaceAll(",", "")) : typed;
}

/** `key` is the control's name in the submit tool's schema. */
export const choiceOf = (key, values, properties = {}) =>
  el(
    "select",
    { name: key, ...properties },
    option("", "Choose…"),
    values.map((value) => option(value)),
  );

export const textOf = (key, properties = {}) =>
  el("input", { name: key, autocomplete: "off", spellcheck: "false", ...properties });

/** A list that grows and shrinks. `make(start)` gives an entry's `{fields, read}`. */
export function entryList(key, noun, make) {
  const entries = new Map();
  const list = el("div", { class: "stack", "data-list": key });
  const addButton = button(`Add ${noun}`, () => add().querySelector("input, select").focus());

  function add(start) {
    const entry = make(start);
    const remove = button(
      "Remove",
      () => {
        entries.delete(node);
        node.remove();
        renumber();
        addButton.focus();
      },
      { class: "link remove" },
    );
    const node = el("fieldset", { class: "entry" }, el("legend"), entry.fields, remove);
    entries.set(node, entry);
    list.append(node);
    renumber();
    return node;
  }

  function renumber() {
    [...entries.keys()].forEach((node, at) => {
      node.firstChild.textContent = `${noun[0].toUpperCase()}${noun.slice(1)} ${at + 1}`;
    });
  }

  return { list, addButton, add, read: () => [...entries.values()].map((entry) => entry.read()) };
}

/** The control that a message such as "Error: rows[3].status must be…" is about. */
export function controlNamedIn(message, form) {
  const [, key, at, name] = message.match(/^Error: (\w+)\[(\d+)\]\.(\w+)/) ?? [];
  const entry = form.querySelector(`[data-list="${key}"]`)?.children[at];
  return entry?.querySelector(`[name="${name}"]`);
}
