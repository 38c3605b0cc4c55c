"""The balance sheet, in US, IFRS and UK order."""

import re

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
_OWED = re.compile(r"liabilit|creditors|provisions?\b|payable|borrowings|loans?\b|deferred tax")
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
    minority = draft.having("nci")
    if equity and minority and minority[-1].index > equity[-1].index:
        equity[-1].line.role = _PARENT
    elif equity:
        equity[-1].line.role = _EQUITY
        if minority and len(equity) > 1:
            equity[-2].line.role = _PARENT
    # Some sheets close each side with a bare "Total".
    bare = [x for x in draft.amounts if x.key in ("total", "grand total")]
    if len(bare) == 2 and bare[1] is draft.amounts[-1] and not draft.with_role(_ASSETS):
        bare[0].line.role, bare[1].line.role = _ASSETS, _GRAND


class _BalanceCaster(Caster):
    def parts_of(self, total: Entry) -> list[Entry] | None:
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
