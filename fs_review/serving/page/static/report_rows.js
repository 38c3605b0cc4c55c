// The `rows` of a report: a line for every ledger row, or a list of the unmatched ones.

import { button, count, el, field, fill, grid, hint, option } from "./dom.js";
import { choiceOf, entryList, idsIn, need, textOf } from "./entries.js";
import { Problem } from "./draft.js";

export const MATCHED = "matched";

export function everyRow(view, { ledger }, joined, reveal) {
  const lines = [...ledger.values()].map((row) => {
    const { transaction_id: id, amount_minor } = row;
    const candidates = joined(row);
    const settlement = el(
      "select",
      { name: "settlement_id", "aria-label": `Settlement of ${id}`, disabled: true },
      option("", "none"),
      candidates.map((candidate) => option(candidate)),
    );
    const onchange = () => {
      settlement.disabled = status.value !== MATCHED;
      settlement.value = settlement.disabled ? "" : (candidates[0] ?? "");
    };
    const status = choiceOf("status", view.statuses, { "aria-label": `Status of ${id}`, onchange });
    const show = button(id, () => reveal([row.reference || id]), { class: "link id" });
    return {
      id,
      node: el(
        "tr",
        { "data-name": `Row ${id}` },
        [show, status, settlement].map((cell) => el("td", {}, cell)),
      ),
      write(given) {
        status.value = view.statuses.includes(given?.status) ? given.status : "";
        onchange();
        settlement.value = given?.settlement_id ?? "";
      },
      check: () => need(status, `Row ${id}`, "choose a status, or mark the rest matched"),
      matchIfOpen() {
        if (status.value) return;
        status.value = MATCHED;
        onchange();
      },
      read: () => ({
        transaction_id: id,
        status: status.value,
        settlement_id: settlement.value || null,
        amount_minor,
      }),
    };
  });
  const body = el(
    "tbody",
    { "data-list": "rows" },
    lines.map((line) => line.node),
  );
  const matchRest = () => lines.forEach((line) => line.matchIfOpen());
  return {
    node: [
      hint("Give each ledger row a status. Click an ID to see the row beside its settlements."),
      el("div", {}, button("Mark the rest matched", matchRest)),
      grid("Statuses of the ledger rows", ["Ledger row", "Status", "Settlement"], body),
    ],
    read: () => lines.map((line) => line.read()).filter((row) => row.status),
    write(rows = []) {
      const byId = new Map(rows.map((row) => [row.transaction_id, row]));
      lines.forEach((line) => line.write(byId.get(line.id)));
    },
    check: () => lines.forEach((line) => line.check()),
  };
}

export function unmatchedRows(view, { ledger }) {
  const statuses = view.statuses.filter((status) => status !== MATCHED);
  const entries = entryList("rows", "row", (start) => {
    const id = textOf("transaction_id", { value: start.transaction_id, oninput: () => describe() });
    const status = choiceOf("status", statuses);
    status.value = start.status ?? "";
    const note = hint();
    const found = () => ledger.get(id.value.trim());

    function describe() {
      const row = found();
      const unknown = id.value.trim() && "No ledger row has this ID.";
      fill(note, row ? `${row.reference}: ${row.amount_minor} ${row.currency}` : unknown);
    }

    describe();
    const controls = [field("Transaction ID", id, "grow"), field("Status", status, "grow")];
    return {
      fields: [el("div", { class: "controls" }, controls), note],
      read: () => ({
        transaction_id: id.value.trim(),
        status: status.value,
        settlement_id: null,
        amount_minor: found()?.amount_minor ?? 0,
      }),
      check(name) {
        if (!found()) throw new Problem(`${name}: give the ID of a ledger row.`, id);
        need(status, `Row ${id.value.trim()}`, "choose a status");
      },
    };
  });
  const pasted = el("textarea", { rows: 3, spellcheck: "false" });
  const shared = choiceOf("pasted", statuses);
  const outcome = el("p", { class: "quiet", role: "status" });

  function addPasted() {
    const listed = new Set(entries.read().map((row) => row.transaction_id));
    const isKnown = (id) => ledger.has(id);
    const cells = idsIn(pasted.value.replaceAll(/[";|]/g, " "), isKnown);
    const ids = new Set([...idsIn(pasted.value, isKnown), ...cells].filter(isKnown));
    const fresh = [...ids].filter((id) => !listed.has(id));
    if (!ids.size) {
      outcome.textContent = "This holds no transaction_id of the ledger. Paste that column.";
    } else if (!shared.value) {
      outcome.textContent = "Choose their status first.";
    } else {
      for (const id of fresh) entries.add({ transaction_id: id, status: shared.value });
      const repeats = ids.size - fresh.length;
      outcome.textContent = `Added ${count(fresh.length, "row")}.`;
      if (repeats) outcome.textContent += ` The list already had the other ${repeats}.`;
      pasted.value = "";
    }
  }

  const bulk = el(
    "details",
    {},
    el("summary", {}, "Add several rows from a query's result"),
    el(
      "div",
      { class: "stack" },
      field("Any text or CSV that holds transaction IDs", pasted),
      el(
        "div",
        { class: "controls" },
        field("Their status", shared, "grow"),
        button("Add these", addPasted),
      ),
      outcome,
    ),
  );
  const about = hint("List only the ledger rows that are not matched.");
  return {
    node: [about, entries.list, el("div", {}, entries.addButton), bulk],
    read: entries.read,
    write: entries.write,
    check: entries.check,
  };
}
