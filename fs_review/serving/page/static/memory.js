// What this tab remembers of each task, so that a reload or Back loses nothing.

import { byId } from "./dom.js";

const PREFIX = "fs-review-task ";
const memories = new Map();

/** A browser that blocks storage, or has run out of it, throws on its use. */
export function stored(use) {
  try {
    return use(sessionStorage);
  } catch {
    return null;
  }
}

class Memory {
  #key;

  constructor(key) {
    this.#key = key;
    Object.assign(this, stored((storage) => JSON.parse(storage.getItem(key))));
  }

  keep(changes) {
    Object.assign(this, changes);
    if (stored((storage) => storage.setItem(this.#key, JSON.stringify(this))) === null) {
      byId("fault").textContent =
        "The browser will not store your work, so a reload would lose it. " +
        "Copy your answer from the JSON tab before you leave.";
    }
  }
}

function under(key) {
  if (!memories.has(key)) memories.set(key, new Memory(key));
  return memories.get(key);
}

export const memoryOf = (spec) => under(PREFIX + JSON.stringify(spec));

export function everyMemory() {
  const keys = stored((storage) => Object.keys(storage)) ?? [];
  keys.filter((key) => key.startsWith(PREFIX)).forEach(under);
  return [...memories.values()];
}
