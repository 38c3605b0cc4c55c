// The grade of a reconciliation: its three parts, what was wrong, and the rows to mark.

import { shownReward, verdicts } from "./verdicts.js";
import { button, el, grid, hint } from "./dom.js";
import { MATCHED } from "./report_rows.js";

export function explainReport(details, report, books, reveal) {
  const found = foundExceptions(details, report);
  const link = (ids, words = ids) =>
    button(ids.join(", ") || "no IDs", () => reveal(words), { class: "link id" });
  const withReferences = (ids) => [...ids, ...ids.map((id) => books.ledger.get(id)?.reference)];
  const exception = ({ type, ledger_ids, settlement_ids }) => [
    el("code", {}, type),
    " ",
    link([...ledger_ids, ...settlement_ids]),
  ];
  const row = ({ transaction_id: id, expected, reported }) => [
    link([id], withReferences([id]).filter(Boolean)),
    " is ",
    described(expected, reported),
    reported ? ["; you said ", described(reported, expected), "."] : "; you left it out.",
  ];
  const listed = (ids) => ids.map((id) => el("code", {}, id));
  const foundCount = distinct(report.exceptions).length - details.false_exception_count;
  const { parts, wrong_row_count: wrong } = details;
  return {
    summary: Object.entries(parts)
      .map(([name, part]) => `${name[0].toUpperCase()}${name.slice(1)} ${shownReward(part)}`)
      .join(" · ")
      .concat(`, with ${details.scoring} scoring.`),
    body: [
      details.exact && el("p", {}, "Every row, total and exception is right."),
      voided("The rows", details.rows_voided),
      voided("The exceptions", details.exceptions_voided),
      verdicts(
        "missed",
        "Missed exceptions",
        details.missed_exceptions.map(exception),
        details.missed_exception_count,
      ),
      verdicts(
        "invented",
        "Invented exceptions",
        details.false_exceptions.map(exception),
        details.false_exception_count,
      ),
      verdicts("missed", "Wrong rows", details.wrong_rows.map(row), wrong),
      verdicts("invented", "Rows in no ledger", listed(details.invented_ids)),
      verdicts("invented", "Repeated rows", listed(details.repeated_ids)),
      details.false_matches > 0 &&
        hint(`False matches: ${details.false_matches.toLocaleString("en-US")}.`),
      totals(details.expected_totals, report.totals),
      verdicts("found", "Found exceptions", found.map(exception), foundCount),
    ],
    marks: marksOf(details, report, found),
  };
}

const voided = (what, why) =>
  why && el("p", { class: "notice fault" }, `${what} score nothing, because ${why}.`);

/** A row's status, and whatever else sets it apart from the other version. */
function described(row, other) {
  const differs = (name) => other?.status === row.status && other[name] !== row[name];
  return [
    el("code", {}, row.status),
    differs("settlement_id") && ` with ${row.settlement_id ?? "no settlement"}`,
    differs("amount_minor") && ` for ${row.amount_minor}`,
  ];
}

/** The grade cuts long lists of IDs short, so an exception is known by its first few. */
const identity = ({ type, ledger_ids, settlement_ids }, most = Infinity) =>
  JSON.stringify([
    type,
    ...[ledger_ids, settlement_ids].map((ids) => [...new Set(ids)].sort().slice(0, most)),
  ]);

const distinct = (exceptions) => [
  ...new Map(exceptions.map((one) => [identity(one), one])).values(),
];

const MOST_CITED = 10;

/** The grade lists what was wrong. The rest was right, unless that list was cut short. */
function foundExceptions(details, report) {
  if (details.false_exception_count > details.false_exceptions.length) return [];
  const invented = new Set(details.false_exceptions.map((one) => identity(one)));
  return distinct(report.exceptions).filter((one) => !invented.has(identity(one, MOST_CITED)));
}

/** A later mark replaces an earlier one, so the worst news about a row is what shows. */
function marksOf(details, report, found) {
  const marks = { ledger: new Map(), evidence: new Map() };
  const cite = (verdict, exceptions) => {
    for (const { type, ledger_ids, settlement_ids } of exceptions) {
      const mark = { verdict, text: `${verdict}: ${type}` };
      for (const id of ledger_ids) marks.ledger.set(id, mark);
      for (const id of settlement_ids) marks.evidence.set(id, mark);
    }
  };
  if (details.wrong_row_count === details.wrong_rows.length) {
    for (const { transaction_id: id, status } of report.rows) {
      if (status !== MATCHED) marks.ledger.set(id, { verdict: "found", text: `found: ${status}` });
    }
  }
  cite("found", found);
  cite("invented", details.false_exceptions);
  cite("missed", details.missed_exceptions);
  for (const { transaction_id: id, expected, reported } of details.wrong_rows) {
    marks.ledger.set(id, rowMark(expected, reported));
  }
  return marks;
}

function rowMark(expected, reported) {
  if (expected.status === reported?.status)
    return { verdict: "missed", text: "wrong ID or amount" };
  if (expected.status === MATCHED && reported) {
    return { verdict: "invented", text: `invented: ${reported.status}` };
  }
  return { verdict: "missed", text: `missed: ${expected.status}` };
}

function totals(expected, given) {
  const currencies = new Set([...expected, ...given].map((total) => total.currency));
  const lines = [...currencies].map((currency) => {
    const [right, yours] = [expected, given].map((list) =>
      list.find((total) => total.currency === currency),
    );
    const cells = ["expected_minor", "settled_minor"].map((name) => {
      const agrees = right?.[name] === yours?.[name];
      const note =
        !agrees && el("div", { class: "quiet" }, `you said ${yours?.[name] ?? "nothing"}`);
      const properties = { class: "number", "data-verdict": agrees ? "found" : "missed" };
      return el("td", properties, right?.[name] ?? "none", note);
    });
    return el("tr", {}, el("td", {}, currency), cells);
  });
  const headings = ["Expected", "Settled"].map((name) =>
    el("th", { scope: "col", class: "number" }, name),
  );
  const table = grid("The right totals", ["Currency", ...headings], el("tbody", {}, lines));
  return el("section", { class: "verdicts" }, el("h3", {}, "Totals"), table);
}
