// The grade of an audit: each fault, how much of it was corrected, and where the hours went.

import { count, el, grid, hint } from "./dom.js";
import { verdicts } from "./verdicts.js";

export const dollars = (cents) =>
  (cents / 100).toLocaleString("en-US", { minimumFractionDigits: 2 });

export function explainAudit(details) {
  const { misstatement_minor: start, corrected_minor: corrected, added_minor: added } = details;
  const between = (least, below) =>
    details.faults
      .filter((fault) => least <= fault.corrected_share && fault.corrected_share < below)
      .map(faultItem);
  return {
    summary:
      `Of $${dollars(start)} misstated, you corrected $${dollars(corrected)} ` +
      `and added $${dollars(added)}.`,
    body: [
      verdicts("found", "Corrected", between(0.9, Infinity)),
      verdicts("invented", "Partly corrected", between(0.0001, 0.9)),
      verdicts("missed", "Missed", between(0, 0.0001)),
      hoursSpent(details),
    ],
  };
}

function faultItem(fault) {
  const share = `${Math.floor(100 * fault.corrected_share)}%`;
  return el(
    "div",
    { class: "stack close" },
    el("p", {}, fault.what),
    hint(
      `Keyed from ${fault.first_day} to ${fault.last_day}: ${count(fault.entries, "error")}, `,
      `$${dollars(fault.misstatement_minor)} in all. The trace in the free data: ${fault.trace}.`,
    ),
    el("p", {}, el("meter", { value: fault.corrected_share, "aria-hidden": true }), ` ${share} corrected`),
  );
}

function hoursSpent({ hours, hours_spent: spent }) {
  const unspent = hours - Object.values(spent).reduce((total, each) => total + each, 0);
  const lines = Object.entries({ ...spent, unspent }).map(([name, each]) =>
    el("tr", {}, el("td", {}, name), el("td", { class: "number" }, each.toFixed(2))),
  );
  const headings = ["Procedure", el("th", { scope: "col", class: "number" }, "Hours")];
  const table = grid("Hours by procedure", headings, el("tbody", {}, lines));
  return el("section", { class: "verdicts" }, el("h3", {}, "Where the hours went"), table);
}
