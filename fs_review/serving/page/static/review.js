// An fs-review task: its statements, its form, and its grade.

import { shownReward, verdicts } from "./verdicts.js";
import { button, count, el, field, fill, hint, moveTo, option } from "./dom.js";
import { choiceOf, entryList, need, needNumber, numberOrText, textOf } from "./entries.js";
import { toolsNotice } from "./tools.js";

// The page's policy allows this one way for text to become markup: the server's escaped statements.
const asMarkup = { createHTML: (html) => html };
const statementsPolicy = window.trustedTypes?.createPolicy("statements", asMarkup) ?? asMarkup;

const MOST_TABLES_WITHOUT_CONTENTS = 6;

export function layOut(view, { showTab }) {
  const showDocument = () => showTab("Statements");
  const statements = el("div", { onclick: followNote });
  statements.innerHTML = statementsPolicy.createHTML(view.statements);
  const marks = new Marks(statements, showDocument);
  const header = el(
    "header",
    { class: "entity" },
    el("h2", {}, view.entity),
    el("p", { class: "caption" }, view.caption),
  );
  return {
    panes: { Statements: [toolsNotice(view, showTab), header, contents(statements), statements] },
    form: findingsForm(view),
    toolStarts: { section: "1" },
    explain(details) {
      showDocument();
      return explainFindings(details, marks);
    },
    firstMark: () =>
      statements.querySelector("[data-verdict=missed]") ?? statements.querySelector(".broken"),
  };
}

/** The URL names the task, so a note's link moves the focus and leaves the URL alone. */
function followNote(event) {
  const link = event.target.closest(".note a");
  if (!link) return;
  event.preventDefault();
  moveTo(event.currentTarget.querySelector(`${link.hash} h3`), "start");
}

function contents(statements) {
  const titles = [...statements.querySelectorAll(".statement h3")];
  if (titles.length <= MOST_TABLES_WITHOUT_CONTENTS) return null;
  const choice = el(
    "select",
    {},
    titles.map((title, at) => option(at, title.textContent)),
  );
  const go = () => moveTo(titles[choice.value], "start");
  return el("div", { class: "controls" }, field("Contents", choice, "grow"), button("Go", go));
}

function findingsForm({ kinds, by_kind_alone: byKindAlone }) {
  let made = 0;
  const entries = entryList("findings", "finding", (start) => {
    const rule = el("p", { class: "quiet", id: `rule-${made++}` });
    const kind = choiceOf("kind", Object.keys(kinds), {
      "aria-describedby": rule.id,
      onchange: () => fill(rule, kinds[kind.value]),
    });
    kind.value = start.kind ?? "";
    fill(rule, kinds[kind.value]);
    const difference = textOf("difference", {
      inputmode: "decimal",
      class: "number",
      value: start.difference,
    });
    const controls = [field("Kind", kind, "grow"), field("Difference", difference, "short")];
    return {
      fields: [el("div", { class: "controls" }, controls), rule],
      read: () => ({
        kind: kind.value,
        difference: numberOrText(difference.value),
        explanation: start.explanation,
      }),
      check(name) {
        need(kind, name, "choose a kind");
        if (!byKindAlone || difference.value.trim()) needNumber(difference, name, "the difference");
      },
    };
  });
  const rules = Object.entries(kinds).map(([kind, rule]) => [
    el("dt", {}, el("code", {}, kind)),
    el("dd", {}, rule),
  ]);
  return {
    node: el(
      "div",
      { class: "stack" },
      el("p", {}, "Add a finding for each defect. Submit none if everything ties out."),
      hint(
        "The difference is the size of the gap, in the units printed. ",
        byKindAlone
          ? "In this split only the kind is graded."
          : "It must be right, as must the kind.",
      ),
      entries.list,
      el("div", {}, entries.addButton),
      el(
        "details",
        { open: rules.length <= 3 },
        el("summary", {}, `What to check: ${count(rules.length, "kind")} of defect`),
        el("dl", {}, rules),
      ),
    ),
    read: () => ({ findings: entries.read() }),
    write: (answer) => entries.write(answer.findings),
    check: entries.check,
  };
}

function explainFindings(details, marks) {
  let number = 0;
  const defects = (verdict) =>
    details[verdict].map((defect) => {
      const tag = ++number;
      marks.add(defect, verdict, tag);
      return defectItem(defect, tag, (broken) => marks.reveal(broken));
    });
  const [missed, found] = [defects("missed"), defects("found")];
  const invented = details.invented.map((finding) => headline(finding));
  const scores = `Precision ${shownReward(details.precision)} · Recall ${shownReward(details.recall)}`;
  return {
    summary: `${scores}. The reward is their F1.`,
    body: [
      details.clean && el("p", {}, "These statements are clean: everything ties out."),
      verdicts("missed", "Missed", missed),
      verdicts("found", "Found", found),
      verdicts("invented", "Invented", invented),
      !details.clean &&
        hint(
          "In the statements, a numbered figure fails its check, and the tinted ones are what it was checked against.",
        ),
    ],
  };
}

const headline = ({ kind, difference }) => [
  el("code", {}, kind),
  difference !== null && ` of ${difference.toLocaleString("en-US", { maximumFractionDigits: 6 })}`,
];

function defectItem(defect, tag, reveal) {
  const show = (broken) => button("Show the figures", () => reveal(broken), { class: "link" });
  const [first, ...others] = defect.breaks;
  const other = (broken) =>
    el(
      "div",
      { class: "stack close" },
      el("p", {}, headline(broken)),
      hint(broken.workings, " ", show(broken)),
    );
  return el(
    "div",
    { class: "stack close" },
    el("p", {}, el("span", { class: "ref" }, tag), headline(defect)),
    defect.cause && el("p", {}, defect.cause),
    hint(first.workings, " ", show(first)),
    others.length > 0 &&
      el(
        "details",
        {},
        el(
          "summary",
          {},
          `It breaks ${count(others.length, "more check")}; naming any one finds it`,
        ),
        el("div", { class: "stack" }, others.map(other)),
      ),
  );
}

class Marks {
  #cells;
  #showDocument;

  constructor(statements, showDocument) {
    const figures = [...statements.querySelectorAll("[data-cell]")];
    this.#cells = new Map(figures.map((figure) => [figure.dataset.cell, figure]));
    this.#showDocument = showDocument;
  }

  add(defect, verdict, tag) {
    const cellsOf = (side) => new Set(defect.breaks.flatMap((broken) => this.#find(broken[side])));
    for (const cell of cellsOf("expected_cells")) {
      if (!cell.matches(".broken")) cell.classList.add("involved");
    }
    for (const cell of cellsOf("stated_cells")) {
      // Missed defects are marked first, and keep a figure that a found one shares.
      cell.dataset.verdict ??= verdict;
      cell.classList.remove("involved");
      cell.classList.add("broken");
      cell.before(el("span", { class: `ref ${verdict}`, title: `Defect ${tag}, ${verdict}` }, tag));
    }
  }

  reveal(broken) {
    const cells = this.#find([...broken.stated_cells, ...broken.expected_cells]);
    for (const cell of this.#cells.values()) cell.classList.toggle("shown", cells.includes(cell));
    this.#showDocument();
    moveTo(cells[0], "center");
  }

  #find(ids) {
    return ids.map((id) => this.#cells.get(id));
  }
}
