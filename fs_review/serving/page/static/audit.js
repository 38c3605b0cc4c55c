// An fs-audit task: the briefing, the books, the evidence, and the adjustments.

import { adjustmentsForm } from "./audit_form.js";
import { evidenceDesk } from "./audit_evidence.js";
import { explainAudit } from "./audit_grade.js";
import { rulesPane } from "./briefing.js";
import { button, el } from "./dom.js";
import { record, Sheets } from "./sheets.js";

export function layOut(view, { memory, call, showTab }) {
  const sheets = new Sheets(view.sheets);
  const [entries, journal] = view.sheets;
  const rowsOf = (sheet, entry) =>
    sheet.rows.filter((row) => row[0] === entry).map((row) => record(sheet, row));
  const books = {
    entry: (name) => rowsOf(entries, name)[0],
    journal: (name) => rowsOf(journal, name),
  };
  const evidence = evidenceDesk(view, books, memory, call);
  sheets.node.addEventListener("click", ({ target }) => {
    if (target.matches(".findable") && books.entry(target.textContent)) {
      evidence.suggest(target.textContent);
    }
  });
  const link = (name) => button(name, () => showTab(name), { class: "link" });
  const help = el(
    "p",
    { class: "notice" },
    ["The books are free. Query them under ", link("Tools"), ". "],
    ["Click an entry's number to see its journal lines, and to vouch it under "],
    [link("Evidence"), "."],
  );
  return {
    panes: { Briefing: rulesPane(view.rules), Books: [help, sheets.node], Evidence: evidence.node },
    hasRules: true,
    gauge: evidence.gauge,
    form: adjustmentsForm(view.accounts, books),
    ownTools: ["request_evidence"],
    toolStarts: {
      sql: "SELECT kind, COUNT(*), SUM(amount_minor)\nFROM entries\nGROUP BY kind",
      code: 'rows = sql("SELECT * FROM entries LIMIT 3")\nprint(rows)',
    },
    // Python can spend hours too.
    afterTool: (name) => name === "run_python" && evidence.refresh(),
    explain: explainAudit,
  };
}
