"""The statements of income and of comprehensive income."""

import re
from decimal import Decimal
from math import log10

from fs_review.readers.structure_fit import Signs
from fs_review.readers.structure_labels import is_cost
from fs_review.readers.workbooks.casting import (
    MINUS,
    MINUS_OR_PLUS,
    PLUS,
    PLUS_OR_MINUS,
    Caster,
    give_role,
)
from fs_review.readers.workbooks.draft import Draft, Entry
from fs_review.readers.workbooks.figures import scale_in
from fs_review.readers.workbooks.mapping import Mapping
from fs_review.tieout.model import Line

_RESULTS = ("gross_profit", "operating_profit", "pretax", "net_income")
# Other results that run on from the top of the statement.
_RUNNING = re.compile(
    r"ebitda|ebita|contribution( margin)?"
    r"|(net |operating )?(income|profit|earnings|loss) (before .*|from continuing operations)"
)
_EARNED = re.compile(r"\b(income|revenues?|sales|turnover|gains?|earned|received|receivable)\b")
_SPENT = re.compile(r"\b(cogs|cos|opex|overheads?|payroll|expenditures?|loss(es)?|payable|paid)\b")
_TAKEN_OFF = re.compile(r"(less|deduct) |(closing|ending) (stock|inventor)")
_EITHER_WAY = re.compile(r"\(\D+\)|/|\bnet\b|\b(benefit|credit|other)\b")


def read_income(draft: Draft, mapping: Mapping) -> None:
    results = draft.having("net_income") or draft.having("parent_income")
    for entry in results[:1]:
        entry.line.role = f"{draft.kind}.net_income"
    if draft.kind == "income" and not results:
        draft.note("no line was recognised as net income; name it under [lines]")
    _IncomeCaster(draft, mapping).cast()
    profit = results[0] if results else None
    if profit and is_loss_without_brackets(profit):
        terms = profit.line.terms
        profit.line.sign = -1 if not terms or terms[0][0] < 0 else 1
    give_role(draft, "comprehensive.other", draft.having("oci"))
    if draft.kind != "income":
        return
    above = [x for x in draft.amounts if profit is None or x.index < profit.index]
    for name in ("revenue", "operating_profit", "pretax", "depreciation"):
        found = [entry for entry in above if entry.means(name)]
        give_role(
            draft, f"income.{name}", found if name == "depreciation" else found[-1:], every=True
        )
    if (wear := draft.with_role("income.depreciation")) and wear.is_negative:
        wear.line.sign = -1
    if profit:
        for sign, part in profit.line.terms:
            if any(entry.line is part and entry.means("tax") for entry in above):
                part.role, part.sign = "income.tax", -sign * profit.line.sign
        _attribute(draft, profit)
        _per_share(draft, (draft.with_role("income.parent_income") or profit).line)


def is_loss_without_brackets(entry: Entry) -> bool:
    label = entry.line.label.lower()
    return entry.is_positive and "loss" in label and not re.search("income|profit|earn", label)


class _IncomeCaster(Caster):
    subtracts = True

    def __init__(self, draft: Draft, mapping: Mapping) -> None:
        super().__init__(draft, mapping)
        profit = draft.with_role(f"{draft.kind}.net_income")
        self._last = profit.index if profit else len(draft.entries)
        costs = [
            x for x in draft.amounts if x.index < self._last and _says_cost(x.key) and x.values
        ]
        # The largest costs show the convention: small ones may be credits.
        self._costs_are_negative = sum(sum(x.values) for x in costs) < 0
        revenue = [x.index for x in draft.having("revenue", *_RESULTS) if x.index <= self._last]
        self._first_cost = min([*(x.index for x in costs), *(at + 1 for at in revenue)], default=0)

    def parts_of(self, total: Entry) -> list[Entry] | None:
        if total.index > self._last:
            return self._below_profit(total)
        if total.key in ("ebitda", "adjusted ebitda") and any(
            x.means("operating_profit", "pretax") for x in self.open
        ):
            total.is_memo = True
            self.draft.note(f"“{total.name}” is taken as a memo; list its parts under [totals]")
            return []
        if total.key == "net other income":
            return [x for x in self.open if not self._is_result(x)]
        is_net_revenue = total.means("revenue") and re.match("(total|net) ", total.key)
        if self._is_result(total) or (is_net_revenue and not any(map(self._is_result, self.open))):
            return list(self.open)
        return None

    def is_fence(self, entry: Entry) -> bool:
        return self._is_result(entry) or entry.means("revenue", "parent_income", "nci_income")

    def may_be_negated(self, total: Entry) -> bool:
        is_bracketed_sum = total.is_negative and not self._is_result(total) and self._spends(total)
        return is_bracketed_sum or is_loss_without_brackets(total)

    def signs_of(self, part: Entry, total: Entry) -> Signs:
        if self._is_result(part):
            return MINUS_OR_PLUS if is_loss_without_brackets(part) else PLUS
        if total.means("revenue") or total.index > self._last or not part.values:
            return super().signs_of(part, total)
        if self._costs_are_negative:
            return PLUS_OR_MINUS if self._spends(part) and part.is_positive else PLUS
        says = _says_cost(part.key) or _EARNED.search(part.key)
        is_sure = says and part.is_positive and not _EITHER_WAY.search(part.line.label.lower())
        if not self._is_result(total) and total.key != "net other income":
            if part.is_positive and _TAKEN_OFF.match(part.key):
                return MINUS_OR_PLUS
            # Within one section the lines add, whatever they are called.
            if not says or self._spends(part) == self._spends(total):
                return PLUS
            return PLUS_OR_MINUS
        if not self._spends(part):
            return PLUS if is_sure else PLUS_OR_MINUS
        if part.is_negative and not part.means("tax"):
            return PLUS_OR_MINUS
        return MINUS if is_sure else MINUS_OR_PLUS

    def _is_result(self, entry: Entry) -> bool:
        return (
            entry.index == self._last
            or entry.means(*_RESULTS)
            or bool(_RUNNING.fullmatch(entry.key))
        )

    def _spends(self, entry: Entry) -> bool:
        for key in (entry.key, entry.heading):
            if _says_cost(key):
                return True
            if _EARNED.search(key):
                return False
        return entry.index >= self._first_cost

    def _below_profit(self, total: Entry) -> list[Entry] | None:
        unshared = [x for x in self.open if not x.means("parent_income", "nci_income")]
        starts = [x.index for x in unshared if x.means("net_income")]
        if total.means("comprehensive_income") and starts:
            return [x for x in unshared if x.index >= starts[-1]]
        return None


def _says_cost(key: str) -> bool:
    is_earned = re.search(r"\b(income|revenues?)( net)?$|\bincome expenses?\b", key)
    if is_earned and not re.search(r"tax|costs? of", key):
        return False
    return is_cost(key) or bool(_SPENT.search(key))


def _attribute(draft: Draft, profit: Entry) -> None:
    below = [entry for entry in draft.amounts if entry.index > profit.index][:3]
    parent = next((entry for entry in below if entry.means("parent_income")), None)
    minority = next((entry for entry in below if entry.means("nci_income")), None)
    if parent and minority:
        parent.line.role, minority.line.role = "income.parent_income", "income.nci_income"
        # US statements deduct the minority's share, often in brackets.
        deducted = [sign for sign, part in parent.line.terms if part is minority.line]
        triples = zip(profit.line.figures, parent.line.figures, minority.line.figures, strict=True)
        is_reversed = any(
            whole and own and other and other.value and whole.value + other.value == own.value
            for whole, own, other in triples
        )
        if minority.index < parent.index and (deducted == [1] or is_reversed):
            minority.line.sign = -1


def _per_share(draft: Draft, profit: Line) -> None:
    found: dict[str, list[Entry]] = {}
    for entry in draft.entries:
        if entry.line.figures and not entry.line.monetary and (role := _per_share_role(entry)):
            found.setdefault(role, []).append(entry)
    lines = {role: entries[0] for role, entries in found.items() if len(entries) == 1}
    for role, entry in lines.items():
        entry.line.role = f"income.{role}"
    for basis in ("basic", "diluted"):
        if (shares := lines.get(f"{basis}_shares")) and (eps := lines.get(f"{basis}_eps")):
            _scale_shares(draft, profit, shares, eps)
        elif shares:
            shares.line.role = None


def _per_share_role(entry: Entry) -> str | None:
    own = entry.line.label.lower()
    text = f"{entry.heading} {entry.key}" if len(entry.key.split()) <= 3 else entry.key
    if re.search(r"continu|adjusted|pence|cents|%", f"{own} {text}"):
        return None
    if "dividend" in entry.key:
        return "dividends_per_share"
    basis = "diluted" if "diluted" in own and "basic" not in own else "basic"
    if re.search(r"weighted|number of shares|shares (used|outstanding)", text):
        return f"{basis}_shares"
    return f"{basis}_eps" if re.search(r"per (\w+ )?share|\beps\b", text) else None


def _scale_shares(draft: Draft, profit: Line, shares: Entry, eps: Entry) -> None:
    """Shares are often in another unit than amounts. Where no label says, their size does."""
    headings = [x.line.label for x in draft.entries[: shares.index] if not x.line.figures][-1:]
    stated = next(filter(None, map(scale_in, [shares.line.label, *headings])), None)
    for amount, count, each in zip(
        profit.figures, shares.line.figures, eps.line.figures, strict=True
    ):
        if not (amount and count and each and count.value):
            continue
        each.step = min(Decimal(each.step), Decimal("0.01"))
        implied = abs(
            float(amount.value * amount.scale / (count.value * (each.value or each.step)))
        )
        count.scale = stated or 1000 ** max(0, min(3, round(log10(implied or 1) / 3)))
        stated = count.scale
