// The form for `submit_report`. Its shortcuts copy and add up what the person has decided.

import { button, el, field, grid, hint } from "./dom.js";
import { choiceOf, entryList, idsIn, need, needNumber, numberOrText, textOf } from "./entries.js";
import { everyRow, MATCHED, unmatchedRows } from "./report_rows.js";

export function reportForm(view, books, reveal) {
  const joined = joiner(books.settlements);
  const rows = view.large ? unmatchedRows(view, books) : everyRow(view, books, joined, reveal);
  const totals = totalsOf(books, rows);
  const exceptions = exceptionsOf(view, books, rows, joined);
  const part = (heading, { node }) =>
    el("section", { class: "stack" }, el("h3", {}, heading), node);
  return {
    node: el(
      "div",
      { class: "stack wide-gaps" },
      part("1. Rows", rows),
      part("2. Totals", totals),
      part("3. Exceptions", exceptions),
    ),
    read: () => ({ rows: rows.read(), totals: totals.read(), exceptions: exceptions.read() }),
    write(report) {
      rows.write(report.rows);
      totals.write(report.totals);
      exceptions.write(report.exceptions);
    },
    check: () => [rows, totals, exceptions].forEach((each) => each.check()),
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

function totalsOf({ ledger }, rows) {
  const currencies = [...new Set([...ledger.values()].map((row) => row.currency))].sort();
  const lines = currencies.map((currency) => {
    const amount = (key, label) =>
      textOf(key, { "aria-label": `${label} ${currency}`, class: "number" });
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
    lines.map((line) =>
      el(
        "tr",
        { "data-name": `The ${line.currency} totals` },
        Object.values(line).map((cell) => el("td", {}, cell)),
      ),
    ),
  );
  return {
    node: [
      hint("In minor units: all ledger rows, then the settlements of the matched ones."),
      grid("Totals", ["Currency", "Expected", "Settled"], body),
      el("div", {}, button("Sum from my rows", sum)),
    ],
    read: () =>
      lines
        .filter(({ expected, settled }) => expected.value || settled.value)
        .map(({ currency, expected, settled }) => ({
          currency,
          expected_minor: numberOrText(expected.value),
          settled_minor: numberOrText(settled.value),
        })),
    write(totals = []) {
      for (const { currency, expected, settled } of lines) {
        const total = totals.find((each) => each.currency === currency);
        expected.value = total?.expected_minor ?? "";
        settled.value = total?.settled_minor ?? "";
      }
    },
    check() {
      for (const { currency, expected, settled } of lines) {
        needNumber(expected, `The ${currency} totals`, "the expected amount", { whole: true });
        needNumber(settled, `The ${currency} totals`, "the settled amount", { whole: true });
      }
    },
  };
}

function exceptionsOf(view, { ledger, settlements }, rows, joined) {
  const known = new Set([...ledger.keys(), ...settlements.map((row) => row.settlement_id)]);
  const cited = (control) => idsIn(control.value, (id) => known.has(id));
  const entries = entryList("exceptions", "exception", (start) => {
    const type = choiceOf("type", view.exception_types);
    type.value = start.type ?? "";
    const ledgerIds = textOf("ledger_ids", { value: start.ledger_ids?.join(", ") });
    const settlementIds = textOf("settlement_ids", { value: start.settlement_ids?.join(", ") });
    const controls = [
      field("Type", type, "grow"),
      field("Ledger IDs", ledgerIds, "grow"),
      field("Settlement IDs", settlementIds, "whole"),
    ];
    return {
      fields: el("div", { class: "controls" }, controls),
      read: () => ({
        type: type.value,
        ledger_ids: cited(ledgerIds),
        settlement_ids: cited(settlementIds),
      }),
      check(name) {
        need(type, name, "choose a type");
        if (!ledgerIds.value.trim()) need(settlementIds, name, "give the IDs that it cites");
      },
    };
  });

  /** An exception of a row follows the row's status. The others are the person's own. */
  function draft() {
    const faulty = new Map(
      rows
        .read()
        .filter((row) => view.exception_types.includes(row.status) && ledger.has(row.transaction_id))
        .map((row) => [row.transaction_id, row.status]),
    );
    entries.keep(({ type, ledger_ids: ids }) => ids.every((id) => faulty.get(id) === type));
    const covered = new Set(entries.read().flatMap((exception) => exception.ledger_ids));
    for (const [id, type] of faulty) {
      if (covered.has(id)) continue;
      entries.add({ type, ledger_ids: [id], settlement_ids: joined(ledger.get(id)) });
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
    write: entries.write,
    check: entries.check,
  };
}
