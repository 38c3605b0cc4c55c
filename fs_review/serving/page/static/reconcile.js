// A spreadsheet-ops task: its sheets, its form, and its grade.

import { reportForm } from "./report_form.js";
import { explainReport } from "./report_grade.js";
import { Sheets } from "./sheets.js";
import { toolsNotice } from "./tools.js";

const LEDGER_SHEETS = ["ledger", "open_items"];
const EVIDENCE_SHEETS = ["settlements", "bank"];

export function layOut(view, { showTab }) {
  const sheets = new Sheets(view.sheets);
  const ledger = new Map(sheets.records(...LEDGER_SHEETS).map((row) => [row.transaction_id, row]));
  const books = { ledger, settlements: sheets.records("settlements") };
  const reveal = (words) => {
    showTab("Sheets");
    sheets.reveal(words);
  };
  return {
    panes: { Sheets: [toolsNotice(view, showTab), sheets.node] },
    wide: sheets.wide,
    form: reportForm(view, books, reveal),
    toolStarts: {
      sheet: view.sheets.map((sheet) => sheet.name),
      offset: "0",
      limit: "20",
      sql: "SELECT currency, COUNT(*), SUM(amount_minor)\nFROM ledger\nGROUP BY currency",
    },
    explain(details, answer) {
      const { marks, ...explanation } = explainReport(details, asGraded(answer), books, reveal);
      sheets.mark((sheet) => marksOf(sheet, marks));
      showTab("Sheets");
      return explanation;
    },
    firstMark: () => sheets.node.querySelector("[data-verdict]"),
  };
}

/** The server also takes a list, or an item of one, as JSON text. */
function asGraded({ rows, totals, exceptions }) {
  const parsed = (value) => (typeof value === "string" ? JSON.parse(value) : value);
  const list = (items) => parsed(items).map(parsed);
  const cited = (each) => ({
    ...each,
    ledger_ids: parsed(each.ledger_ids),
    settlement_ids: parsed(each.settlement_ids),
  });
  return { rows: list(rows), totals: list(totals), exceptions: list(exceptions).map(cited) };
}

function marksOf({ name, header }, { ledger, evidence }) {
  if (LEDGER_SHEETS.includes(name)) return (row) => ledger.get(String(row[0]));
  if (!EVIDENCE_SHEETS.includes(name)) return null;
  // A payout has no row of its own, and too many settlements to mark.
  const payout = name === "bank" ? header.indexOf("payout_id") : 0;
  return (row) => evidence.get(String(row[0])) ?? evidence.get(row[payout]);
}
