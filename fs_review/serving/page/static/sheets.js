// Sheets with one search across them all, and marks on graded rows.

import { button, el, field, moveTo } from "./dom.js";
import { isLink, SheetTable } from "./sheet_table.js";

const LONG_SHEET = 100;
const WIDE_SHEET = 10;
const TYPING_PAUSE_MS = 150;

export class Sheets {
  #typing;
  #search = el("input", {
    type: "search",
    placeholder: "Type here, or click an ID or a reference",
    oninput: () => {
      this.#exactly = [];
      clearTimeout(this.#typing);
      this.#typing = setTimeout(() => this.#draw(), TYPING_PAUSE_MS);
    },
  });
  #onlyMarked = el("input", { type: "checkbox", onchange: () => this.#draw() });
  #markedChoice = el(
    "label",
    { class: "check", hidden: true },
    this.#onlyMarked,
    "Only marked rows",
  );
  #tables;
  #marksOf = () => null;
  // What was clicked must match whole, or the ID "1" would find nearly every row.
  #exactly = [];

  constructor(sheets) {
    this.sheets = sheets;
    this.wide = sheets.some((sheet) => sheet.header.length > WIDE_SHEET);
    this.#tables = new Map(sheets.map((sheet) => [sheet, new SheetTable(sheet)]));
    const clear = button("Clear", () => this.reveal([]));
    const search = field("Find rows in every sheet", this.#search, "grow");
    const controls = el("div", { class: "controls" }, search, clear, this.#markedChoice);
    const tables = [...this.#tables.values()].map((table) => table.node);
    const onclick = (event) => this.#follow(event);
    this.node = el("div", { class: "stack", onclick }, controls, tables);
    this.#draw();
  }

  /** The rows of these sheets, as objects. */
  records(...names) {
    return this.sheets
      .filter((sheet) => names.includes(sheet.name))
      .flatMap((sheet) => sheet.rows.map((row) => record(sheet, row)));
  }

  /** Show the rows that hold any of these cells. */
  reveal(cells) {
    this.#exactly = cells;
    this.#search.value = cells.join(", ");
    this.#onlyMarked.checked = false;
    this.#draw();
    moveTo(this.#search, "center");
  }

  /** `marksOf(sheet)` gives a function from a row to its `{verdict, text}`, or null. */
  mark(marksOf) {
    this.#marksOf = marksOf;
    this.#exactly = [];
    this.#search.value = "";
    this.#markedChoice.hidden = false;
    this.#onlyMarked.checked = this.sheets.some(({ rows }) => rows.length > LONG_SHEET);
    this.#draw();
  }

  #follow({ target }) {
    // Dragging over a cell to copy it is no search.
    if (target.matches(".findable") && getSelection().isCollapsed)
      this.reveal([target.textContent]);
  }

  #draw() {
    const words = this.#words();
    for (const [sheet, table] of this.#tables) {
      const marks = this.#marksOf(sheet);
      const matches = this.#exactly.length
        ? (row) => row.some((cell) => this.#exactly.includes(cell))
        : (row) => !words.length || words.some((word) => table.textOf(row).includes(word));
      const holds = (row) => (!this.#onlyMarked.checked || marks?.(row)) && matches(row);
      // A search for a row should leave the terms that it is checked against in view.
      const isTerms = !sheet.header.some(isLink);
      if (!table.show(holds, marks) && isTerms) table.show(() => true, marks);
    }
  }

  /** The whole text, if some row holds it. Otherwise its words, with "44,163" as one number. */
  #words() {
    const text = this.#search.value.trim().toLowerCase();
    if (!text || this.#exactly.length) return [];
    const holdsIt = ([sheet, table]) => sheet.rows.some((row) => table.textOf(row).includes(text));
    if (!/[\s,;]/.test(text) || [...this.#tables].some(holdsIt)) return [text];
    const grouped = /(?<![\w,])\d{1,3}(,\d{3})+(?!\w)/g;
    const plain = text.replace(grouped, (number) => number.replaceAll(",", ""));
    return plain.split(/[\s,;]+/).filter(Boolean);
  }
}

export const record = ({ header }, row) =>
  Object.fromEntries(header.map((name, at) => [name, row[at]]));
