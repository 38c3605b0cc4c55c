// A spreadsheet-ops task: its sheets, its form, and its grade.

import { reportForm } from "./report_form.js";
import { explainReport } from "./report_grade.js";
import { Sheets } from "./sheets.js";

export function reconcileTask(view, showDocument) {
  const sheets = new Sheets(view.sheets);
  const ledger = new Map(sheets.ledger().map((row) => [row.transaction_id, row]));
  const books = { ledger, settlements: sheets.records("settlements") };
  const reveal = (words) => {
    showDocument();
    sheets.reveal(words);
  };
  return {
    name: "Sheets",
    submitTool: view.submit_tool,
    document: sheets.node,
    form: reportForm(view, books, reveal),
    toolStarts: {
      sheet: view.sheets.map((sheet) => sheet.name),
      offset: "0",
      limit: "20",
      sql: "SELECT currency, COUNT(*), SUM(amount_minor)\nFROM ledger\nGROUP BY currency",
    },
    explain(details, report) {
      const { marks, ...explanation } = explainReport(details, report, books, reveal);
      sheets.mark(marks);
      showDocument();
      return explanation;
    },
    firstMark: () => sheets.node.querySelector(".grade"),
    unmark: () => sheets.mark(null),
  };
}
