// One sheet as a table that sorts. Only the rows in view are drawn, so any length scrolls.

import { button, count, el, fill, grid } from "./dom.js";

// In pixels, as page.css sets it.
const ROW_HEIGHT = 24;
const DRAWN_ROWS = 80;

export const isLink = (column) =>
  /_id$/.test(column) || ["reference", "entry", "party", "item", "order_ref"].includes(column);

export class SheetTable {
  #sheet;
  #styles;
  #headings;
  #gradeHeading = el("th", { scope: "col", class: "grade", hidden: true }, "Grade");
  #body = el("tbody");
  #size = el("span", { class: "quiet" });
  #scroller;
  #widest;
  #sorted;
  #rows = [];
  #holds = () => true;
  #marks = null;
  #first = null;
  #texts = new Map();

  constructor(sheet) {
    const { name, header, rows } = (this.#sheet = sheet);
    this.#sorted = rows;
    this.#widest = header.map((_, at) =>
      rows.reduce((most, row) => (length(row[at]) > length(most) ? row[at] : most), ""),
    );
    this.#styles = header.map((column, at) =>
      typeof this.#widest[at] === "number" || column === "rate"
        ? "number"
        : isLink(column) && "findable",
    );
    this.#headings = header.map((column, at) => {
      const words = column.split(/(?<=_)/).map((word) => [word, el("wbr")]);
      const properties = { class: "link", title: "Sort by this column" };
      const sorter = button(words, () => this.#sortBy(at), properties);
      return el("th", { scope: "col", class: this.#styles[at] === "number" && "number" }, sorter);
    });
    const headings = [this.#gradeHeading, ...this.#headings];
    this.#scroller = grid(`The ${name} sheet`, headings, this.#body);
    this.#scroller.addEventListener("scroll", () => this.#draw());
    new ResizeObserver(() => this.#draw()).observe(this.#scroller);
    this.node = el(
      "section",
      { class: "sheet", "data-sheet": name },
      el("div", { class: "sheet-head" }, el("h3", {}, name), this.#size),
      this.#scroller,
    );
  }

  /** A row's cells as one lower-case text, for searching. */
  textOf(row) {
    if (!this.#texts.has(row)) this.#texts.set(row, row.join("\n").toLowerCase());
    return this.#texts.get(row);
  }

  /** Show the rows that pass the test, in the order chosen. `marks(row)` gives a row's grade. */
  show(holds, marks = this.#marks) {
    [this.#holds, this.#marks] = [holds, marks];
    this.#rows = this.#sorted.filter(holds);
    const all = this.#sheet.rows.length;
    const some = this.#rows.length < all ? `${this.#rows.length.toLocaleString("en-US")} of ` : "";
    this.#size.textContent = some + count(all, "row");
    this.#gradeHeading.hidden = !marks;
    this.#scroller.hidden = !this.#rows.length;
    this.#scroller.scrollTop = 0;
    this.#first = null;
    this.#draw();
    return this.#rows.length;
  }

  #sortBy(at) {
    const sign = this.#headings[at].getAttribute("aria-sort") === "ascending" ? -1 : 1;
    for (const heading of this.#headings) heading.removeAttribute("aria-sort");
    this.#headings[at].setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
    const [blank, filled] = [[], []];
    for (const row of this.#sorted) (length(row[at]) ? filled : blank).push(row);
    filled.sort((one, other) => sign * ((one[at] > other[at]) - (one[at] < other[at])));
    this.#sorted = filled.concat(blank);
    this.show(this.#holds);
  }

  #draw() {
    const step = DRAWN_ROWS / 4;
    const first = step * Math.max(0, Math.floor(this.#scroller.scrollTop / ROW_HEIGHT / step) - 1);
    if (first !== this.#first) {
      this.#first = first;
      const drawn = this.#rows.slice(first, first + DRAWN_ROWS);
      const after = this.#rows.length - first - drawn.length;
      fill(this.#body, spacer(first), drawn.map((row) => this.#line(row)), spacer(after));
      // The widest cells, unseen, keep the columns still while the rows change.
      this.#scroller.querySelector("table").createTFoot().replaceChildren(this.#sizer());
    }
    this.#hideCutFigures();
  }

  #line(row) {
    const mark = this.#marks?.(row);
    const cells = row.map((cell, at) =>
      el("td", { class: length(cell) > 0 && this.#styles[at] }, cell),
    );
    const grade = el("th", { class: "grade", hidden: !this.#marks }, mark?.text);
    return el("tr", { "data-verdict": mark?.verdict }, grade, cells);
  }

  #sizer() {
    const cells = this.#widest.map((cell) => el("td", { "data-widest": cell }));
    return el("tr", { "aria-hidden": true }, el("td", { hidden: !this.#marks }), cells);
  }

  /** Part of a figure reads as another figure, so a column is shown whole or not at all. */
  #hideCutFigures() {
    const { left } = this.#scroller.getBoundingClientRect();
    const right = left + this.#scroller.clientWidth;
    const cut = this.#headings.map((heading, at) => {
      const box = heading.getBoundingClientRect();
      return this.#styles[at] === "number" && (box.left < left - 1 || box.right > right + 1);
    });
    for (const row of this.#body.querySelectorAll("tr:not(.spacer)")) {
      cut.forEach((isCut, at) => row.cells[at + 1].classList.toggle("cut", isCut));
    }
  }
}

const length = (cell) => (cell === null ? 0 : String(cell).length);

function spacer(rows) {
  if (rows <= 0) return null;
  const node = el("tr", { class: "spacer", "aria-hidden": true });
  node.style.height = `${rows * ROW_HEIGHT}px`;
  return node;
}
