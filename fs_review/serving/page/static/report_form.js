// The form for `submit_report`. Its shortcuts copy and add up what the person has decided.

import { button, el, field, fill, grid, hint, option } from "./dom.js";
import { choiceOf, entryList, numberOrText, textOf } from "./entries.js";

const MATCHED = "matched";

export function reportForm(view, books, reveal) {
  const joined = joiner(books.settlements);
  const rows = view.large ? unmatchedRows(view, books) : everyRow(view, books, joined, reveal);
  const totals = totalsOf(books, rows);
  const exceptions = exceptionsOf(view, books, rows, joined);
  const part = (heading, { node }) => el("section", { class: "stack" }, el("h3", {}, heading), node);
  return {
    node: el(
      "div",
      { class: "stack wide-gaps" },
      part("1. Rows", rows),
      part("2. Totals", totals),
      part("3. Exceptions", exceptions),
    ),
    read: () => ({ rows: rows.read(), totals: totals.read(), exceptions: exceptions.read() }),
  };
}

/** The settlements that share a row's reference, and its event where both sheets have one. */
function joiner(settlements) {
  const byReference = new Map();
  for (const settlement of settlements.filter(({ reference }) => reference)) {
    if (!byReference.has(settlement.reference)) byReference.set(settlement.reference, []);
    byReference.get(settlement.reference).push(settlement);
  }
  return (row) =>
    (byReference.get(row.reference) ?? [])
      .filter((settlement) => row.event === undefined || row.event === settlement.event)
      .sort((one, other) => (one.part ?? 0) - (other.part ?? 0))
      .map((settlement) => settlement.settlement_id);
}

function everyRow(view, { ledger }, joined, reveal) {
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
      node: el("tr", {}, el("td", {}, show), el("td", {}, status), el("td", {}, settlement)),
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
  const body = el("tbody", { "data-list": "rows" }, lines.map((line) => line.node));
  const matchRest = () => lines.forEach((line) => line.matchIfOpen());
  return {
    node: [
      hint("Give each ledger row a status. Click an ID to see the row beside its settlements."),
      el("div", {}, button("Mark the rest matched", matchRest)),
      grid("Statuses of the ledger rows", ["Ledger row", "Status", "Settlement"], body),
    ],
    read: () => lines.map((line) => line.read()),
  };
}

function unmatchedRows(view, { ledger }) {
  const statuses = view.statuses.filter((status) => status !== MATCHED);
  const entries = entryList("rows", "row", (start = {}) => {
    const id = textOf("transaction_id", { value: start.id, oninput: () => describe() });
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
    };
  });
  const pasted = el("textarea", { rows: 3, spellcheck: "false" });
  const shared = choiceOf("pasted", statuses);
  const outcome = el("p", { class: "quiet", role: "status" });

  function addPasted() {
    const listed = new Set(entries.read().map((row) => row.transaction_id));
    const ids = new Set(pasted.value.split(/[\n,]/).map((cell) => cell.trim()));
    const fresh = [...ids].filter((id) => ledger.has(id) && !listed.has(id));
    for (const id of fresh) entries.add({ id, status: shared.value });
    outcome.textContent = `Added ${fresh.length} of the ledger's rows.`;
    if (fresh.length) pasted.value = "";
  }

  const bulk = el(
    "details",
    {},
    el("summary", {}, "Add several rows from a query's result"),
    el(
      "div",
      { class: "stack" },
      field("CSV or lines that hold transaction IDs", pasted),
      el("div", { class: "controls" }, field("Their status", shared, "grow"), button("Add these", addPasted)),
      outcome,
    ),
  );
  const about = hint("List only the ledger rows that are not matched.");
  return { node: [about, entries.list, el("div", {}, entries.addButton), bulk], read: entries.read };
}

function totalsOf({ ledger }, rows) {
  const currencies = [...new Set([...ledger.values()].map((row) => row.currency))].sort();
  const lines = currencies.map((currency) => {
    const amount = (key, label) => textOf(key, { "aria-label": `${label} ${currency}`, class: "number" });
    const expected = amount("expected_minor", "Expected");
    return { currency, expected, settled: amount("settled_minor", "Settled") };
  });

  // The settlements of a matched row sum to its amount, so the ledger gives both totals.
  function sum() {
    const statuses = new Map(rows.read().map((row) => [row.transaction_id, row.status]));
    const isMatched = (row) => (statuses.get(row.transaction_id) ?? MATCHED) === MATCHED;
    const total = (some) => some.reduce((soFar, row) => soFar + row.amount_minor, 0);
    for (const { currency, expected, settled } of lines) {
      const booked = [...ledger.values()].filter((row) => row.currency === currency);
      expected.value = total(booked);
      settled.value = total(booked.filter(isMatched));
    }
  }

  const body = el(
    "tbody",
    { "data-list": "totals" },
    lines.map((line) => el("tr", {}, Object.values(line).map((cell) => el("td", {}, cell)))),
  );
  return {
    node: [
      hint("In minor units: all ledger rows, then the settlements of the matched ones."),
      grid("Totals", ["Currency", "Expected", "Settled"], body),
      el("div", {}, button("Sum from my rows", sum)),
    ],
    read: () =>
      lines.map(({ currency, expected, settled }) => ({
        currency,
        expected_minor: numberOrText(expected.value),
        settled_minor: numberOrText(settled.value),
      })),
  };
}

function exceptionsOf(view, { ledger, settlements }, rows, joined) {
  const known = new Set([...ledger.keys(), ...settlements.map((row) => row.settlement_id)]);
  // An imported ID may hold spaces or commas, so the longest known ID wins over a split.
  const idsIn = (text) => {
    const pieces = text.split(",");
    const ids = [];
    while (pieces.length) {
      let length = pieces.length;
      while (length > 1 && !known.has(pieces.slice(0, length).join(",").trim())) length--;
      const id = pieces.splice(0, length).join(",").trim();
      ids.push(...(known.has(id) ? [id] : id.split(/\s+/).filter(Boolean)));
    }
    return ids;
  };
  const entries = entryList("exceptions", "exception", (start = {}) => {
    const type = choiceOf("type", view.exception_types);
    type.value = start.type ?? "";
    const ledgerIds = textOf("ledger_ids", { value: start.id });
    const settlementIds = textOf("settlement_ids", { value: start.cited?.join(", ") });
    const controls = [
      field("Type", type, "grow"),
      field("Ledger IDs", ledgerIds, "grow"),
      field("Settlement IDs", settlementIds, "whole"),
    ];
    return {
      fields: el("div", { class: "controls" }, controls),
      read: () => ({
        type: type.value,
        ledger_ids: idsIn(ledgerIds.value),
        settlement_ids: idsIn(settlementIds.value),
      }),
    };
  });

  function draft() {
    const cited = new Set(entries.read().flatMap((exception) => exception.ledger_ids));
    for (const { transaction_id: id, status } of rows.read()) {
      if (!view.exception_types.includes(status) || !ledger.has(id) || cited.has(id)) continue;
      entries.add({ type: status, id, cited: joined(ledger.get(id)) });
      cited.add(id);
    }
  }

  return {
    node: [
      hint(
        "One for each faulty row, and one for each fault that has no ledger row, such as an " +
          "orphan settlement. Separate IDs with commas.",
      ),
      entries.list,
      el("div", { class: "controls" }, button("Draft from my rows", draft), entries.addButton),
    ],
    read: entries.read,
  };
}
