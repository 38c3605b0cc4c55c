// The parts that the answer forms are made of.

import { button, el, option } from "./dom.js";
import { Problem } from "./draft.js";

const MOST_WORDS_IN_AN_ID = 12;
const NUMBER = /^[-+]?((\d{1,3}(,\d{3})+|\d+)(\.\d*)?|\.\d+)$/;

/** Reads a figure as statements print it. Anything else goes as typed. */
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
    values.map((value) => (value instanceof Node ? value : option(value))),
  );

export const textOf = (key, properties = {}) =>
  el("input", { name: key, autocomplete: "off", spellcheck: "false", ...properties });

/** Throws unless the control holds something. `name` is the entry's, such as "Finding 1". */
export function need(control, name, what) {
  if (!control.value.trim()) throw new Problem(`${name}: ${what}.`, control);
}

export function needNumber(control, name, what, { whole = false } = {}) {
  const value = numberOrText(control.value);
  if (whole ? Number.isSafeInteger(value) : Number.isFinite(value)) return;
  throw new Problem(`${name}: give ${what} as a ${whole ? "whole " : ""}number.`, control);
}

/** A list that grows and shrinks. `make(start)` gives an entry's `{fields, read, check}`. */
export function entryList(key, noun, make) {
  const entries = new Map();
  const list = el("div", { class: "stack", "data-list": key });
  const addButton = button(`Add ${noun}`, () => add().querySelector("input, select").focus());

  function add(start = {}) {
    const entry = make(start);
    const onRemove = () => {
      keep((_, each) => each !== entry);
      addButton.focus();
    };
    const remove = button("Remove", onRemove, { class: "link remove" });
    const node = el("fieldset", { class: "entry" }, el("legend"), entry.fields, remove);
    entries.set(node, entry);
    list.append(node);
    name(node, entries.size - 1);
    return node;
  }

  function name(node, at) {
    node.dataset.name = `${noun[0].toUpperCase()}${noun.slice(1)} ${at + 1}`;
    node.firstChild.textContent = node.dataset.name;
  }

  /** Removes each entry whose value fails the test. */
  function keep(test) {
    for (const [node, entry] of entries) {
      if (test(entry.read(), entry)) continue;
      entries.delete(node);
      node.remove();
    }
    [...entries.keys()].forEach(name);
  }

  return {
    list,
    addButton,
    add,
    keep,
    read: () => [...entries.values()].map((entry) => entry.read()),
    write(values = []) {
      keep(() => false);
      values.forEach((value) => add(value));
    },
    check: () => entries.forEach((entry, node) => entry.check(node.dataset.name)),
  };
}

/** IDs with commas or white space between them. An imported ID may hold either itself. */
export function idsIn(text, isKnown) {
  if (isKnown(text.trim())) return [text.trim()];
  const words = [...text.matchAll(/[^\s,]+/g)];
  const ids = [];
  for (let first = 0, last; first < words.length; first = last + 1) {
    const upTo = (at) => text.slice(words[first].index, words[at].index + words[at][0].length);
    last = Math.min(first + MOST_WORDS_IN_AN_ID, words.length) - 1;
    while (last > first && !isKnown(upTo(last))) last--;
    ids.push(upTo(last));
  }
  return ids;
}
