// One sheet as a table that sorts, and turns pages when it is long.

import { button, count, el, fill, grid } from "./dom.js";

export const PAGE = 100;
const MOST_ROOMY_COLUMNS = 8;

export const isLink = (column) => column === "reference" || column.endsWith("_id");

/** `rows` are those of the sheet that are to be shown, and `marks(row)` gives a row's grade. */
export function sheetTable({ name, header, rows: all }, rows, marks) {
  const styles = header.map((column, at) =>
    typeof all[0]?.[at] === "number" || column === "rate" ? "number" : isLink(column) && "findable",
  );
  const headings = header.map((column, at) => {
    const words = column.split(/(?<=_)/).map((word) => [word, el("wbr")]);
    const sorter = button(words, () => sortBy(at), { class: "link", title: "Sort by this column" });
    return el("th", { scope: "col", class: styles[at] === "number" && "number" }, sorter);
  });
  const body = el("tbody");
  const size = el("span", { class: "quiet" });
  const earlier = button("Previous", () => turnTo(start - PAGE), {
    "aria-label": `Previous rows of ${name}`,
  });
  const later = button("Next", () => turnTo(start + PAGE), {
    "aria-label": `Next rows of ${name}`,
  });
  let start = 0;

  function lines(row) {
    const mark = marks?.(row);
    const cells = row.map((cell, at) => el("td", { class: cell !== "" && styles[at] }, cell));
    // A line of its own, since a wide sheet has no room for another column.
    const note = mark && el("td", { colspan: header.length }, el("span", {}, mark.text));
    return [
      mark && el("tr", { class: "grade", "data-verdict": mark.verdict }, note),
      el("tr", { "data-verdict": mark?.verdict }, cells),
    ];
  }

  function sortBy(at) {
    const sign = headings[at].getAttribute("aria-sort") === "ascending" ? -1 : 1;
    for (const heading of headings) heading.removeAttribute("aria-sort");
    headings[at].setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
    rows = [...rows].sort((one, other) => sign * ((one[at] > other[at]) - (one[at] < other[at])));
    turnTo(0);
  }

  function turnTo(first) {
    if (first < 0 || (first > 0 && first >= rows.length)) return;
    start = first;
    const page = rows.slice(start, start + PAGE);
    fill(body, page.map(lines));
    const filtered = rows.length < all.length ? `${rows.length.toLocaleString("en-US")} of ` : "";
    const shown = rows.length > PAGE ? `, showing ${start + 1} to ${start + page.length}` : "";
    size.textContent = `${filtered}${count(all.length, "row")}${shown}`;
    earlier.ariaDisabled = String(start === 0);
    later.ariaDisabled = String(start + PAGE >= rows.length);
  }

  turnTo(0);
  return el(
    "section",
    { class: header.length > MOST_ROOMY_COLUMNS ? "sheet wide" : "sheet", "data-sheet": name },
    el(
      "div",
      { class: "sheet-head" },
      el("h3", {}, name),
      size,
      rows.length > PAGE && [earlier, later],
    ),
    rows.length > 0 && grid(`The ${name} sheet`, headings, body),
  );
}
