"""The balance sheet, in US, IFRS and UK order."""

import re
from itertools import takewhile

from fs_review.readers.structure_fit import Signs
from fs_review.readers.workbooks import labels
from fs_review.readers.workbooks.casting import MINUS, Caster, give_role
from fs_review.readers.workbooks.draft import Draft, Entry
from fs_review.readers.workbooks.mapping import Mapping

_ASSETS, _LIABILITIES = "balance.total_assets", "balance.total_liabilities"
_EQUITY, _PARENT = "balance.total_equity", "balance.parent_equity"
_GRAND, _NET = "balance.total_liabilities_and_equity", "balance.net_assets"
_SUMMED = ("cash", "current_debt", "long_term_debt", "share_capital", "mezzanine")
_SINGLE = (
    *("receivables", "contract_assets", "inventory", "prepaid", "fixed_assets", "payables"),
    *("accrued", "deferred_revenue", "tax_payable", "dividends_payable", "capex_payable"),
    *("apic", "treasury", "retained_earnings", "aoci", "nci"),
)
_OWED = re.compile(
    r"liabilit|creditors|provisions?\b|payable|borrowings|loans?\b|deferred tax|accruals"
)
_OWNED = re.compile(r"\b(capital|reserves?|equity|stock|shares|drawings|contributions?)\b")


def read_balance_sheet(draft: Draft, mapping: Mapping) -> None:
    _give_totals(draft)
    _BalanceCaster(draft, mapping).cast()
    for name in (*_SUMMED, *_SINGLE):
        give_role(draft, f"balance.{name}", draft.having(name), every=name in _SUMMED)
    if (treasury := draft.with_role("balance.treasury")) and treasury.is_positive:
        treasury.line.sign = -1
    if (owed := draft.with_role(_LIABILITIES)) and owed.is_negative and draft.with_role(_NET):
        owed.line.sign = -1
    if not draft.with_role(_ASSETS) and not draft.with_role(_NET):
        draft.note("no line was recognised as total assets; name it under [lines]")
    elif not draft.with_role(_GRAND) and not draft.with_role(_EQUITY):
        draft.note("no line was recognised as total equity; name it under [lines]")


def _give_totals(draft: Draft) -> None:
    for role in (_GRAND, _ASSETS, _LIABILITIES, _NET):
        found = [x for x in draft.having(role.removeprefix("balance.")) if not x.line.role]
        for entry in found[-1:]:
            entry.line.role = role
    equity = [
        entry
        for entry in draft.having("total_equity")
        if not entry.line.role and not entry.means("mezzanine", "total_liabilities_and_equity")
    ]
    if draft.with_role(_GRAND) and not equity and (net := draft.with_role(_NET)):
        # A charity calls its equity "net assets".
        equity = [net]
    if not draft.with_role(_GRAND):
        equity = _against_net_assets(draft, equity)
    minority = draft.having("nci")
    if equity and minority and minority[-1].index > equity[-1].index:
        equity[-1].line.role = _PARENT
    elif equity:
        equity[-1].line.role = _EQUITY
        if minority and len(equity) > 1:
            equity[-2].line.role = _PARENT
    _give_bare_totals(draft)


def _give_bare_totals(draft: Draft) -> None:
    """Some sheets close each side, or each of the three sections, with just "Total"."""
    bare = [x for x in draft.amounts if x.key in ("total", "grand total")]
    given = [x for x in draft.amounts if x.line.role]
    if not bare or bare[-1] is not draft.amounts[-1]:
        return
    sections = (_ASSETS, _LIABILITIES, _EQUITY)
    headed = {
        role: entry
        for entry in bare
        for role in sections
        if labels.means(entry.heading, role.removeprefix("balance."))
    }
    if len(bare) == len(headed) == len(sections) and not given:
        for role, entry in headed.items():
            entry.line.role = role
    elif len(bare) == 2 and not draft.with_role(_ASSETS) and not draft.with_role(_NET):
        bare[0].line.role, bare[1].line.role = _ASSETS, _GRAND
    elif len(bare) == 1 and [x.line.role for x in given] == [_ASSETS]:
        # Under a heading of its own, it may sum just that section.
        is_whole = labels.means(bare[0].heading, "total_liabilities_and_equity", "total_assets")
        bare[0].line.role = _GRAND if is_whole or not bare[0].heading else None


def _against_net_assets(draft: Draft, equity: list[Entry]) -> list[Entry]:
    """The totals of equity, where the other side of the balance is net assets."""
    net, last = draft.with_role(_NET), draft.amounts[-1]
    closes = not last.key or last.key == "total" or last.means("closing")
    if not net and equity and equity[0].key == "total net assets":
        if len(equity) == 1 and not (closes and last.index > equity[0].index + 1):
            return equity
        net, *equity = equity
        net.line.role = _NET
    # Capital and reserves often end in a total with no label, or in "Closing capital".
    return [last] if net and not equity and closes and last.index > net.index else equity


class _BalanceCaster(Caster):
    def __init__(self, draft: Draft, mapping: Mapping) -> None:
        super().__init__(draft, mapping)
        # Data vendors print an outline, with every total above its parts.
        first = draft.amounts[0]
        self._is_outline = first.line.role == _ASSETS and len(self._indented_below(first)) > 1

    def parts_of(self, total: Entry) -> list[Entry] | None:
        if self._is_outline:
            below = self._indented_below(total)
            if not below and total.line.role == _GRAND:
                return [
                    x for x in self.after_last(_ASSETS) if x.line.role in (_LIABILITIES, _EQUITY)
                ]
            # One line alone under another is more likely an "of which".
            return below if len(below) > 1 else []
        role = total.line.role
        if role in (_ASSETS, _LIABILITIES, _EQUITY, _PARENT) and self._heads_its_parts(total):
            return None
        if role == _ASSETS:
            return self.after_last(_GRAND, _EQUITY, _LIABILITIES)
        if role == _GRAND:
            return self.after_last(_ASSETS)
        if role == _LIABILITIES:
            return [x for x in self.after_last(_ASSETS, _EQUITY, _PARENT) if not x.means("nci")]
        if role in (_EQUITY, _PARENT):
            return self._equity(total)
        if role == _NET or total.means("assets_less_current"):
            return self.after_last(_EQUITY)
        if total.means("net_current_assets"):
            starts = [
                x.index for x in self.draft.entries[: total.index] if x.key == "current assets"
            ]
            return self.since(starts[-1]) if starts else None
        return None

    def is_fence(self, entry: Entry) -> bool:
        return entry.line.role in (_ASSETS, _LIABILITIES, _EQUITY, _GRAND, _NET)

    def signs_of(self, part: Entry, total: Entry) -> Signs:
        if total.line.role == _NET or total.means("assets_less_current", "net_current_assets"):
            is_owed = _OWED.search(part.key) or (not part.key and _OWED.search(part.heading))
            is_owed = is_owed or (not part.line.terms and _OWED.search(part.heading))
            if is_owed and part.is_positive and "assets" not in part.key:
                return MINUS
        return super().signs_of(part, total)

    def _indented_below(self, total: Entry) -> list[Entry]:
        following = self.draft.entries[total.index + 1 :]
        inside = takewhile(lambda x: x.line.indent > total.line.indent, following)
        amounts = [x for x in inside if x.line.figures and x.line.monetary and not x.is_memo]
        return [x for x in amounts if x.line.indent <= amounts[0].line.indent]

    def _heads_its_parts(self, total: Entry) -> bool:
        """ "Assets" with a figure beside it may stand above what it sums."""
        following = self.draft.entries[total.index + 1 : total.index + 2]
        is_above = any(x.line.indent > total.line.indent for x in following)
        return is_above and not total.is_total and not self.after_last(_ASSETS, _LIABILITIES)

    def _equity(self, total: Entry) -> list[Entry]:
        parts = self.after_last(_ASSETS, _LIABILITIES, _NET)
        fence = max((x.index for x in self.open if x not in parts), default=-1)
        for entry in reversed(self.draft.entries[fence + 1 : total.index]):
            is_heading = not entry.line.figures and labels.means(entry.key, "total_equity")
            if is_heading and not entry.means("total_liabilities_and_equity"):
                return [x for x in parts if x.index > entry.index or x.line.role == _PARENT]
        parts = [x for x in parts if not x.means("mezzanine")]
        owed = self.draft.with_role(_LIABILITIES)
        if self.draft.with_role(_NET) or (
            owed and (owed.index == fence or owed.index > total.index)
        ):
            return parts
        # With no total of liabilities above it, equity starts at its first line.
        starts = (
            at
            for at, entry in enumerate(parts)
            if entry.means(*labels.COMPONENTS)
            or any(
                _OWNED.search(key) and not _OWED.search(key) for key in (entry.key, entry.heading)
            )
        )
        return parts[next(starts, len(parts)) :]
