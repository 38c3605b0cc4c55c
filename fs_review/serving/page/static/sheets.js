// The sheets of a reconciliation, with one search across them all and marks on graded rows.

import { bringIntoView, button, el, field, fill } from "./dom.js";
import { isLink, PAGE, sheetTable } from "./sheet_table.js";

const LEDGER_SHEETS = ["ledger", "open_items"];
const EVIDENCE_SHEETS = ["settlements", "bank"];

export class Sheets {
  #search = el("input", {
    type: "search",
    placeholder: "Type here, or click an ID or a reference",
    oninput: () => {
      this.#exactly = [];
      this.#draw();
    },
  });
  #onlyMarked = el("input", { type: "checkbox", onchange: () => this.#draw() });
  #markedChoice = el(
    "label",
    { class: "check", hidden: true },
    this.#onlyMarked,
    "Only marked rows",
  );
  #tables = el("div", { class: "stack", onclick: (event) => this.#follow(event) });
  #marks = null;
  // What was clicked must match whole, or the ID "1" would find nearly every row.
  #exactly = [];

  constructor(sheets) {
    this.sheets = sheets;
    const clear = button("Clear", () => this.find([]));
    const search = field("Find rows in every sheet", this.#search, "grow");
    const controls = el("div", { class: "controls" }, search, clear, this.#markedChoice);
    this.node = el("div", { class: "stack" }, controls, this.#tables);
    this.#draw();
  }

  /** The rows of these sheets, as objects. */
  records(...names) {
    return this.sheets
      .filter((sheet) => names.includes(sheet.name))
      .flatMap(({ header, rows }) =>
        rows.map((row) => Object.fromEntries(header.map((name, at) => [name, row[at]]))),
      );
  }

  ledger() {
    return this.records(...LEDGER_SHEETS);
  }

  /** Show the rows that hold any of these words. */
  find(words) {
    this.#exactly = words;
    this.#search.value = words.join(", ");
    this.#onlyMarked.checked = false;
    this.#draw();
  }

  reveal(words) {
    this.find(words);
    bringIntoView(this.#search, "start");
  }

  /** `marks.ledger` and `marks.evidence` map an ID to `{verdict, text}`. Null takes them off. */
  mark(marks) {
    this.#marks = marks;
    this.#exactly = [];
    this.#search.value = "";
    this.#markedChoice.hidden = !marks;
    this.#onlyMarked.checked = Boolean(marks) && this.sheets.some(({ rows }) => rows.length > PAGE);
    this.#draw();
  }

  #follow({ target }) {
    // Dragging over a cell to copy it is no search.
    if (target.matches(".findable") && getSelection().isCollapsed)
      this.reveal([target.textContent]);
  }

  #draw() {
    const words = this.#search.value
      .toLowerCase()
      .split(", ")
      .map((word) => word.trim());
    const wanted = words.filter(Boolean);
    const holds = this.#exactly.length
      ? (cell) => this.#exactly.includes(cell)
      : (cell) => wanted.some((word) => String(cell).toLowerCase().includes(word));
    const tables = this.sheets.map((sheet) => {
      const marks = this.#marksOf(sheet);
      const rows = sheet.rows.filter(
        (row) => (!this.#onlyMarked.checked || marks?.(row)) && (!wanted.length || row.some(holds)),
      );
      // A search for a row should leave the terms that it is checked against in view.
      const isTerms = !sheet.header.some(isLink);
      return sheetTable(sheet, isTerms && !rows.length ? sheet.rows : rows, marks);
    });
    fill(this.#tables, tables);
  }

  #marksOf({ name, header }) {
    if (!this.#marks) return null;
    if (LEDGER_SHEETS.includes(name)) return (row) => this.#marks.ledger.get(String(row[0]));
    if (!EVIDENCE_SHEETS.includes(name)) return null;
    const { evidence } = this.#marks;
    // A payout has no row of its own, and too many settlements to mark.
    const payout = name === "bank" ? header.indexOf("payout_id") : 0;
    return (row) => evidence.get(String(row[0])) ?? evidence.get(row[payout]);
  }
}
