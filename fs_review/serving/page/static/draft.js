// The one answer that a person is drafting, seen as a form or as JSON.

import { el, field } from "./dom.js";
import { tabs } from "./tabs.js";

// A form of more than this would freeze the page, so such an answer stays as JSON.
const MOST_ITEMS = 2000;

/** A fault in the draft. `control` is where to mend it. */
export class Problem extends Error {
  constructor(message, control) {
    super(message);
    this.control = control;
  }
}

/** A form has a `node`, and can `read`, `write` and `check` its answer. It may be absent. */
export function draftOf(form, toolName, memory, onProblem) {
  const raw = el("textarea", { rows: 16, spellcheck: "false" });
  const json = field(el("span", {}, "Arguments of ", el("code", {}, toolName)), raw);
  let mode = form ? (memory.mode ?? "Form") : "JSON";
  const text = () => (mode === "Form" ? JSON.stringify(form.read(), null, 2) : raw.value);
  const save = () => memory.keep({ draft: text(), mode });

  function parsed() {
    let value;
    try {
      value = JSON.parse(raw.value);
    } catch (error) {
      throw new Problem(`This is not JSON. Mend it first: ${error.message}`, raw);
    }
    if (value === null || typeof value !== "object" || Array.isArray(value)) {
      throw new Problem("Put the arguments in one JSON object, between { and }.", raw);
    }
    return value;
  }

  /** The form takes over only an answer that it can show whole. */
  function takeFromJson() {
    const answer = raw.value.trim() ? parsed() : {};
    try {
      if (Object.values(answer).flat().length <= MOST_ITEMS) {
        form.write(answer);
        if (plainly(form.read()) === plainly(answer)) return;
      }
    } catch (error) {
      // An answer of the wrong shape.
      if (!(error instanceof TypeError)) throw error;
    }
    throw new Problem("The form cannot show all of this answer. Go on with it here.", raw);
  }

  function switchTo(wanted) {
    if (wanted === mode) return true;
    try {
      if (wanted === "Form") takeFromJson();
      else raw.value = text();
    } catch (problem) {
      onProblem(problem);
      return false;
    }
    mode = wanted;
    onProblem(null);
    save();
    return true;
  }

  raw.value = memory.draft ?? "{}";
  if (mode === "Form" && memory.draft) form.write(parsed());
  const panes = { ...(form && { Form: form.node }), JSON: json };
  const modes = tabs("Way to answer", panes, { first: mode, allows: switchTo });
  // A shortcut changes the form by a click, and no input.
  for (const pane of modes.panes) {
    for (const event of ["input", "change", "click"]) pane.addEventListener(event, save);
  }

  return {
    ...modes,
    /** The JSON text to send. Throws a Problem. */
    finished() {
      if (mode === "Form") form.check();
      else parsed();
      return text();
    },
    /** The server's refusal, in the terms of what the person sees. */
    placed: (message) => (mode === "Form" ? inFormTerms(message, form.node) : new Problem(message, raw)),
  };
}

/** An answer apart from its order, its blanks, and whether a number is in quotes. */
function plainly(value) {
  if (value === null || typeof value !== "object") return `${value ?? ""}`;
  const parts = Object.entries(value)
    .map(([name, part]) => [Array.isArray(value) ? "" : name, plainly(part)])
    .filter(([, part]) => part !== "");
  return parts.length ? JSON.stringify(parts.map((part) => part.join("=")).sort()) : "";
}

function inFormTerms(message, form) {
  const [whole, key, at, name] = message.match(/(\w+)\[(\d+)\](?:\.(\w+))?/) ?? [];
  const entry = form.querySelector(`[data-list="${key}"]`)?.children[at];
  if (!entry) return new Problem(message.replace(/^Error: /, ""));
  const control = entry.querySelector(name ? `[name="${name}"]` : "input, select");
  const rest = message.slice(message.indexOf(whole) + whole.length).replace(/ Nothing was graded.*/, "");
  return new Problem(`${entry.dataset.name}: ${name?.replaceAll("_", " ") ?? "it"}${rest}`, control);
}
