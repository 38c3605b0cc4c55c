// The form for `submit_adjustments`: one adjustment for each entry, which must balance.

import { button, el, field, fill, hint, option } from "./dom.js";
import { Problem } from "./draft.js";
import { choiceOf, entryList, need, needNumber, numberOrText, textOf } from "./entries.js";

export function adjustmentsForm(accounts, books) {
  const adjustments = entryList("adjustments", "adjustment", (start) =>
    adjustment(start, accounts, books),
  );
  const variable = textOf("variable");
  const fromPython = el(
    "details",
    {},
    el("summary", {}, "Submit a list that you built in Python"),
    field("Name of the run_python variable", variable),
  );
  return {
    node: el(
      "div",
      { class: "stack" },
      el("p", {}, "Add an adjustment for each wrong entry, or for each document never booked."),
      hint("Give the change in cents: the true figure less the booked one. Debits are positive."),
      adjustments.list,
      el("div", {}, adjustments.addButton),
      fromPython,
    ),
    read: () => ({ lines: adjustments.read().flat(), variable: variable.value.trim() || undefined }),
    write(answer) {
      const byEntry = Map.groupBy(answer.lines ?? [], (line) => line.entry);
      adjustments.write([...byEntry].map(([entry, lines]) => ({ entry, lines })));
      variable.value = answer.variable ?? "";
      fromPython.open = Boolean(variable.value);
    },
    check() {
      adjustments.check();
      if (variable.value.trim() && adjustments.read().length) {
        fromPython.open = true;
        throw new Problem("Give adjustments or a variable. Remove one of the two.", variable);
      }
    },
  };
}

function adjustment(start, accounts, books) {
  const lines = [];
  const rows = el("div", { class: "stack close" });
  const balance = el("p", { class: "quiet", role: "status" });
  const entry = textOf("entry", { value: start.entry, onchange: offerAccounts });
  const name = () => entry.value.trim().toUpperCase();
  const used = () => lines.filter(({ amount }) => amount.value.trim());
  const sum = () => used().reduce((total, { amount }) => total + numberOrText(amount.value), 0);

  function addLine(line = {}) {
    const names = Object.entries(accounts).map(([code, title]) => option(code, `${code} ${title}`));
    const account = choiceOf("account", names);
    account.value = line.account ?? "";
    const amount = textOf("amount_minor", { class: "number", value: line.amount_minor });
    lines.push({ account, amount });
    const controls = [field("Account", account, "grow"), field("Change in cents", amount, "short")];
    rows.append(el("div", { class: "controls" }, controls));
    return account;
  }

  /** A correction usually touches the accounts that the entry did. */
  function offerAccounts() {
    if (lines.some(({ account }) => account.value)) return;
    books.journal(name()).forEach((line, at) => ((lines[at]?.account ?? addLine()).value = line.account));
  }

  function weigh() {
    const total = sum();
    const balanced = total === 0 && used().length > 0;
    const off = Number.isFinite(total) && total !== 0;
    fill(balance, balanced ? "Balanced." : off ? `Does not balance: the lines sum to ${total}.` : "");
    balance.className = `quiet ${balanced ? "good" : "bad"}`;
  }

  (start.lines ?? [{}, {}]).forEach(addLine);
  weigh();
  const more = button("Add line", () => addLine().focus(), { class: "link" });
  return {
    fields: el(
      "div",
      { class: "stack close", oninput: weigh },
      field("Entry, or document never booked", entry),
      rows,
      el("div", { class: "controls middle" }, more, balance),
    ),
    // Until an amount is typed, the blank lines are all that there is of the draft.
    read: () =>
      (used().length ? used() : lines).map(({ account, amount }) => ({
        entry: entry.value.trim(),
        account: account.value,
        amount_minor: numberOrText(amount.value),
      })),
    check(title) {
      need(entry, title, "give the entry's number");
      const label = `${title}, ${name()}`;
      for (const { account, amount } of used().length ? used() : lines) {
        need(account, label, "choose an account");
        needNumber(amount, label, "the change", { whole: true });
      }
      if (sum() === 0) return;
      throw new Problem(`${label}: make the lines sum to 0, not ${sum()}.`, used().at(-1).amount);
    },
  };
}
