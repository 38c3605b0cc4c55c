"""The statement of cash flows, by the indirect or the direct method."""

import re

from fs_review.readers.structure_fit import Signs
from fs_review.readers.workbooks import labels
from fs_review.readers.workbooks.casting import MINUS, PLUS, PLUS_OR_MINUS, Caster, give_role
from fs_review.readers.workbooks.dates import read_period
from fs_review.readers.workbooks.draft import Draft, Entry
from fs_review.readers.workbooks.income import is_loss_without_brackets
from fs_review.readers.workbooks.mapping import Mapping
from fs_review.tieout.checks.cash import WORKING_ASSETS, WORKING_LIABILITIES

_SECTIONS = ("operating", "investing", "financing")
_SECTION_ROLES = tuple(f"cash_flow.{name}" for name in _SECTIONS)
_OPENING, _CHANGE, _CLOSING = "cash_flow.opening", "cash_flow.net_change", "cash_flow.closing"
_FLOWS = ("depreciation", "share_based_pay", "deferred_tax", "debt_raised", "share_issue")
_OUTFLOWS = ("capex", "debt_repaid", "buyback", "dividends", "nci_distribution")
_MOVEMENT = re.compile(r"^(net )?((changes?|increase|decrease|movement|or) )*(in )?")
_RUNNING = re.compile(r"cash (generated|used|flows?) \w+ operations|.* before .*working capital.*")
_PART = re.compile("continuing|discontinued|held for sale|due to|collateral")
# The heading, or the total, of a list of payments.
_OUT = re.compile(r"^(total )?(cash )?(outflows?|out|paid out|payments|disbursements|outgoings)$")
_INVESTED = re.compile(r"(investments? in|purchases? of|capital expenditures?|capex)\b")
_PAID = re.compile(r"\b(paid|payments?|purchases?|repayments?|used in|dividends|expenditures?)\b")


def read_cash_flows(draft: Draft, mapping: Mapping) -> None:
    _give_totals(draft)
    caster = _CashCaster(draft, mapping)
    caster.cast()
    end = draft.with_role(_CLOSING) or draft.with_role(_CHANGE)
    # What follows the closing balance is a disclosure, such as interest paid.
    flows = [x for x in draft.amounts if end is None or x.index < end.index]
    if profit := next((entry for entry in flows if entry.means("net_income")), None):
        profit.line.role = "cash_flow.net_income"
        profit.line.sign = caster.signs_of(profit, profit)[0]
    for name in (*_FLOWS, *_OUTFLOWS):
        found = [entry for entry in flows if entry.means(name)]
        give_role(draft, f"cash_flow.{name}", found, every=True)
        for entry in found:
            entry.line.sign = caster.signs_of(entry, entry)[0]
    for name in (*WORKING_ASSETS, *WORKING_LIABILITIES):
        found = [x for x in flows if labels.means(_MOVEMENT.sub("", x.key), name)]
        give_role(draft, f"cash_flow.change_in_{name}", found)
    if not draft.with_role(_CLOSING):
        draft.note("no line was recognised as closing cash; name it under [lines]")


def _give_totals(draft: Draft) -> None:
    for name, role in zip(_SECTIONS, _SECTION_ROLES, strict=True):
        found = draft.having(name)
        whole = [x for x in found if not _RUNNING.fullmatch(x.key) and not _PART.search(x.key)]
        for entry in whole[:1] or [x for x in found if "discontinued" not in x.key][-1:]:
            entry.line.role = role
    rest = [entry for entry in draft.amounts if not entry.line.role]
    openings = [entry for entry in rest if entry.means("opening")]
    closings = [entry for entry in rest if entry.means("closing") and entry not in openings]
    if not openings and not closings:
        # "Cash at 1 January" and "Cash at 31 December".
        dated = [x for x in rest if x.key.startswith("cash") and read_period(x.line.label).month]
        openings, closings = dated[:1], dated[1:2]
    if openings and not closings and rest[-1].means("cash"):
        closings = rest[-1:]
    changes = [x for x in rest if x.means("net_change") and x not in (*openings, *closings)]
    changes = [entry for entry in changes if not _PART.search(entry.key)]
    for entries, role in ((openings[:1], _OPENING), (changes, _CHANGE), (closings[:1], _CLOSING)):
        for entry in entries:
            entry.line.role = role


class _CashCaster(Caster):
    def __init__(self, draft: Draft, mapping: Mapping) -> None:
        super().__init__(draft, mapping)
        items = [x for x in draft.amounts if not x.line.role]
        # With no bracket anywhere, outflows must be known by their labels.
        self._is_unsigned = all(entry.is_positive for entry in items or draft.amounts)

    def parts_of(self, total: Entry) -> list[Entry] | None:
        role = total.line.role
        if role in _SECTION_ROLES or (not role and _RUNNING.fullmatch(total.key)):
            return self.after_last(*_SECTION_ROLES, _OPENING)
        if role == _CHANGE:
            if closing := next((x for x in self.open if x.line.role == _CLOSING), None):
                opening = self.draft.with_role(_OPENING)
                self.open += [opening] if opening else []
                return [closing, opening] if opening else []
            return [entry for entry in self.open if entry.line.role != _OPENING]
        if role == _CLOSING:
            has_opening = any(entry.line.role == _OPENING for entry in self.open)
            return list(self.open) if has_opening else []
        return None

    def is_fence(self, entry: Entry) -> bool:
        roles = (*_SECTION_ROLES, _OPENING, _CHANGE, _CLOSING)
        return entry.line.role in roles or entry.means("net_income", "pretax")

    def signs_of(self, part: Entry, total: Entry) -> Signs:
        if part.line.role == _OPENING:
            return MINUS if total.line.role == _CHANGE else PLUS
        if self._is_unsigned and total.is_total and not total.line.role and _OUT.search(total.key):
            return PLUS
        is_listed_out = _OUT.search(part.key) or (not part.is_total and _OUT.search(part.heading))
        is_paid = _PAID.search(part.key) or (is_listed_out and not part.line.role)
        is_outflow = self._is_unsigned and is_paid and not part.means("share_based_pay")
        is_outflow = is_outflow and not re.search("provided|from", part.line.label.lower())
        is_loss = part.means("net_income") and is_loss_without_brackets(part)
        is_less = part.is_positive and part.key.startswith("less ")
        if is_outflow or is_loss or is_less:
            return MINUS
        if part.key.startswith("less ") and not part.is_negative:
            return PLUS_OR_MINUS
        return PLUS_OR_MINUS if total.line.role == _CHANGE and self._is_spending(part) else PLUS

    def _is_spending(self, section: Entry) -> bool:
        """Models may print what was invested as a positive. One column may just be a slip."""
        lines = [labels.plain(part.label) for _, part in section.line.terms]
        is_spent = bool(lines) and all(_INVESTED.match(key) for key in lines)
        return is_spent and section.is_positive and len(section.values) > 1

    def may_be_negated(self, total: Entry) -> bool:
        return self._is_unsigned and bool(_PAID.search(total.key))
