// A console for the reading tools of level 5. Its fields come from the tools' own schemas.

import { el, field, fill, hint, option } from "./dom.js";
import { numberOrText } from "./entries.js";

const CODE_FIELDS = ["sql"];

/** `starts` gives a field its first value, or its list of choices. */
export function toolsPane(tools, starts, call) {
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
    const output = el("pre", { tabindex: 0 }, "Running…");
    const caption = el("figcaption", {}, el("code", {}, el("strong", {}, name), " ", input));
    log.prepend(el("figure", { class: "tool-call" }, caption, output));
    run.ariaDisabled = "true";
    output.textContent = await call(name, input).catch((error) => `Error: ${error.message}`);
    output.classList.toggle("fault", output.textContent.startsWith("Error: "));
    run.ariaDisabled = "false";
  }

  onchange();
  return el(
    "div",
    { class: "stack" },
    hint("A model sees this task only through these tools. Each result is the text that it gets."),
    el("form", { class: "stack", onsubmit }, field("Tool", choice), slot, el("div", {}, run)),
    log,
  );
}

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
