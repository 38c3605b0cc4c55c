// What the model is told: the rules set for a person to read, and the exact text.

import { count, el, grid, hint } from "./dom.js";

/** Prompts use headings, lists, tables, fenced blocks and `code`, and no other Markdown. */
export function rulesPane(markdown) {
  const pane = el("div", { class: "rules" });
  const lines = markdown.split("\n");
  for (let at = 0; at < lines.length; ) {
    const block = (holds) => {
      const start = at;
      while (at < lines.length && holds(lines[at])) at++;
      return lines.slice(start, at);
    };
    const [fence] = lines[at].match(/^`{3,}/) ?? [];
    if (fence) {
      at++;
      pane.append(el("pre", {}, block((line) => line !== fence).join("\n")));
      at++;
    } else if (lines[at].startsWith("|")) pane.append(table(block((line) => line.startsWith("|"))));
    else addLine(pane, lines[at++]);
  }
  return pane;
}

function addLine(pane, line) {
  const [, marker = "", text] = line.match(/^(#+ |- |\d+\. )?(.*)$/s);
  if (marker.startsWith("#")) pane.append(el("h3", {}, text));
  else if (marker) {
    const tag = marker === "- " ? "ul" : "ol";
    if (pane.lastChild?.localName !== tag) pane.append(el(tag));
    pane.lastChild.append(el("li", {}, withCode(text.replace(/^(\w+_\w+):/, "`$1`:"))));
  } else if (text) pane.append(el("p", {}, withCode(text)));
}

function table([headings, , ...rows]) {
  const cells = (line) => line.split(/(?<!\\)\|/).slice(1, -1);
  const row = (line) => el("tr", {}, cells(line).map((cell) => el("td", {}, cell)));
  return grid("A table of the prompt", cells(headings), el("tbody", {}, rows.map(row)));
}

const withCode = (text) =>
  text.split("`").map((part, at) => (at % 2 ? el("code", {}, part) : part));

export function promptPane({ prompt, tools, spec }) {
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
