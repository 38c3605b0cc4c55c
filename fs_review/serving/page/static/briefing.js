// What the model is told: the rules set for a person to read, and the exact text.

import { count, el, hint } from "./dom.js";

/** The prompt's rules use headings, lists and `code`, and no other Markdown. */
export function rulesPane(markdown) {
  const pane = el("div", { class: "rules" });
  for (const line of markdown.split("\n").filter(Boolean)) {
    const [, marker = "", text] = line.match(/^(# |- |\d+\. )?(.*)$/s);
    if (marker === "# ") pane.append(el("h3", {}, text));
    else if (!marker) pane.append(el("p", {}, withCode(text)));
    else {
      const tag = marker === "- " ? "ul" : "ol";
      if (pane.lastChild?.localName !== tag) pane.append(el(tag));
      pane.lastChild.append(el("li", {}, withCode(text.replace(/^(\w+_\w+):/, "`$1`:"))));
    }
  }
  return pane;
}

const withCode = (text) =>
  text.split("`").map((part, at) => (at % 2 ? el("code", {}, part) : part));

export function promptPane(prompt, tools, spec) {
  const json = (summary, value) =>
    el("details", {}, el("summary", {}, summary), el("pre", {}, JSON.stringify(value, null, 2)));
  return el(
    "div",
    { class: "stack" },
    hint(`The prompt, exactly as the server sends it: ${count(prompt.length, "character")}.`),
    el("pre", { id: "prompt" }, prompt),
    json(`The model's tools: ${tools.map((tool) => tool.name).join(", ")}`, tools),
    json("The spec that rebuilds this task", spec),
  );
}
