// A console for a task's working tools. Its fields come from the tools' own schemas.

import { button, el, field, fill, hint, option } from "./dom.js";
import { numberOrText } from "./entries.js";

const CODE_FIELDS = ["sql", "code"];
const MOST_REMEMBERED = 20;

/** `starts` gives a field its first value, or its list of choices. */
export function toolsPane(tools, starts, memory, call) {
  const forms = new Map(tools.map((tool) => [tool.name, toolFields(tool, starts)]));
  const slot = el("div");
  const onchange = () => fill(slot, forms.get(choice.value).node);
  const choice = el(
    "select",
    { onchange },
    tools.map((tool) => option(tool.name)),
  );
  const run = el("button", { class: "primary" }, "Run tool");
  const log = el("div", { class: "stack", role: "log", "aria-label": "Tool calls, newest first" });

  async function onsubmit(event) {
    event.preventDefault();
    if (run.ariaDisabled === "true") return;
    const name = choice.value;
    const input = JSON.stringify(forms.get(name).read());
    const running = toolCall({ name, input, text: "Running…" });
    log.prepend(running);
    run.ariaDisabled = "true";
    const text = await call(name, input).catch((error) => `Error: ${error.message}`);
    running.replaceWith(toolCall({ name, input, text }));
    const toolCalls = [{ name, input, text }, ...(memory.toolCalls ?? [])];
    memory.keep({ toolCalls: toolCalls.slice(0, MOST_REMEMBERED) });
    run.ariaDisabled = "false";
  }

  onchange();
  fill(log, memory.toolCalls?.map(toolCall));
  return el(
    "div",
    { class: "stack" },
    hint("Each result is the text that a model gets."),
    el("form", { class: "stack", onsubmit }, field("Tool", choice), slot, el("div", {}, run)),
    log,
  );
}

/** Above a document that a model can read only through tools. */
export const toolsNotice = (view, showTab) =>
  view.tools.length > 1 &&
  el(
    "p",
    { class: "notice" },
    "A model gets none of this in its prompt, and has to read it with tools. ",
    button("Use the tools", () => showTab("Tools"), { class: "link" }),
  );

const toolCall = ({ name, input, text }) =>
  el(
    "figure",
    { class: "tool-call" },
    el("figcaption", {}, el("code", {}, el("strong", {}, name), " ", input)),
    el("pre", { tabindex: 0, class: text.startsWith("Error: ") && "fault" }, text),
  );

function toolFields(tool, starts) {
  const inputs = Object.entries(tool.input_schema.properties).map(([name, schema]) => {
    const control = controlFor(name, starts[name] ?? "");
    const label = el(
      "span",
      {},
      el("code", {}, name),
      schema.description && `: ${schema.description}`,
    );
    const read = () => (schema.type === "string" ? control.value : numberOrText(control.value));
    return { name, read, node: field(label, control, "grow") };
  });
  const controls = el(
    "div",
    { class: "controls" },
    inputs.map((input) => input.node),
  );
  return {
    node: el("div", { class: "stack" }, hint(tool.description), inputs.length > 0 && controls),
    read: () => Object.fromEntries(inputs.map((input) => [input.name, input.read()])),
  };
}

function controlFor(name, start) {
  if (Array.isArray(start))
    return el(
      "select",
      {},
      start.map((value) => option(value)),
    );
  if (CODE_FIELDS.includes(name)) return el("textarea", { rows: 5, spellcheck: "false" }, start);
  return el("input", { value: start, autocomplete: "off" });
}
