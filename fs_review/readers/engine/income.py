"""The statements of income and of comprehensive income."""

import re
from decimal import Decimal
from math import log10

from fs_review.readers.engine.fit import fit_lines
from fs_review.readers.engine.grid import Draft, Entry, Source, outermost
from fs_review.readers.engine.sums import infer_sums
from fs_review.tieout import roles
from fs_review.tieout.model import Line, size

_RESULTS = ("gross_profit", "operating_profit", "pretax", "net_income", "running_profit")
_RESULT = re.compile(
    r"\bbefore\b|^(total |net )?(operating )?(income|earnings|profit|loss)$|^gross"
)
_COST = re.compile(
    r"\b(costs?|expenses?|provision|tax(es|ation)?|depreciation|amorti[sz]ation|research|selling"
    r"|marketing|administrative|impairments?|restructuring|charges?|salaries|wages|rent|less"
    r"|noncontrolling|minority|dividends|cogs|opex|overheads?|payroll|expenditures?|payable|paid)\b"
)
_EARNED = re.compile(r"\b(income|revenues?|sales|turnover|gains?|earned|received|receivable)\b")
_EITHER_WAY = re.compile(r"\(\D+\)|/|\b(net|benefit|credit|other|income|gains?|revers\w+)\b")


def read_income(draft: Draft) -> None:
    profits = draft.having("net_income", "parent_income")
    end = profits[0].place if profits else len(draft.entries)
    _sign_lines(draft, end)
    if draft.source is not Source.DIGEST:
        _pin_results(draft, end)
    infer_sums(draft)
    for entry in outermost(draft.having("oci"))[-1:]:
        entry.line.role = roles.OCI
    if draft.kind != "income":
        return
    above = [entry for entry in draft.amounts if entry.place < end]
    for role in (roles.REVENUE, roles.OPERATING_PROFIT, roles.PRETAX):
        draft.give(role, [x for x in above if x.means(roles.line_in(role))][-1:])
    for entry in draft.give(roles.DEPRECIATION, above, every=True):
        entry.line.sign = -1 if entry.is_negative else 1
    if profit := _give_profit(draft):
        signs = {
            part: sign for sign, part in (draft.with_role(roles.NET_INCOME) or profit).line.terms
        }
        for entry in draft.give(roles.TAX, [x for x in above if x.line in signs], every=True):
            entry.line.sign = -signs[entry.line] * profit.sign
        _give_per_share(draft, profit.line)
    else:
        draft.note("no line was recognised as net income")


def _sign_lines(draft: Draft, end: float) -> None:
    """Words in brackets describe the negative figures, and a plain key has none."""
    for count, entry in enumerate(draft.amounts):
        key = entry.key.partition(" net of ")[0]
        entry.is_result = entry.place <= end and entry.means(*_RESULTS, "parent_income")
        is_cost = not _RESULT.search(key) and bool(_COST.search(key))
        if draft.is_tagged:
            entry.lowers, entry.is_result = is_cost, False
        elif entry.is_result:
            entry.lowers = entry.sign < 0
        elif not entry.is_negative:
            # A line that says neither is what its heading is, and under none it is a cost.
            said = key if is_cost or _EARNED.search(key) else entry.heading
            entry.lowers = bool(_COST.search(said)) or not _EARNED.search(said)
            entry.lowers &= count > 0 or is_cost
            is_sure = is_cost and entry.is_positive and bool(entry.values)
            entry.surely_lowers = is_sure and not _EITHER_WAY.search(entry.line.label.lower())


def _pin_results(draft: Draft, end: float) -> None:
    """Each result runs on from the top of the statement."""
    seen: list[Entry] = []
    for entry in draft.amounts:
        if entry.key.endswith("ebitda") and any(
            x.means("operating_profit", "pretax") for x in seen
        ):
            entry.is_memo = not entry.formula and not draft.is_tagged
        elif entry.is_result:
            draft.pin(entry, 0)
            seen.append(entry)
        elif entry.means("revenue") and re.match("(total|net) ", entry.key) and not seen:
            draft.pin(entry, entry.start or 0)
        elif entry.means("comprehensive_income") and entry.place > end:
            entry.is_result = not draft.is_tagged


def _give_profit(draft: Draft) -> Entry | None:
    """Returns the parent's profit, which is the whole unless other owners share it."""
    whole, parent = (next(iter(draft.having(x)), None) for x in ("net_income", "parent_income"))
    minority = [entry for entry in draft.having("nci_income") if entry not in (whole, parent)]
    if whole and not minority and not draft.is_tagged:
        # What is left for common shares after preferred dividends is no parent's share.
        parent = None
    elif not parent and (minority or not whole):
        parent = next(iter(draft.having("common_income")), None)
    if not whole and not parent:
        whole = next(reversed(draft.having("continuing_income")), None)
    shares = {entry.line for entry in minority}
    for entry in draft.amounts:
        # One of the two may go by a name of the filer's own.
        others = [part for _, part in entry.line.terms if part not in shares]
        if len(others) == 1 < len(entry.line.terms) and entry.line not in shares:
            if whole and not parent and others == [whole.line]:
                parent = entry
            elif entry is parent and not whole:
                whole = next(x for x in draft.entries if x.line is others[0])
    found = [entry for entry in (whole, parent) if entry]
    for entry, role in zip(found, (roles.NET_INCOME, roles.PARENT_INCOME), strict=False):
        entry.line.role, entry.line.sign = role, entry.sign
    if whole and parent:
        _attribute(draft, whole.line, parent.line, [x for x in minority if x.place > whole.place])
    return parent or whole


def _attribute(draft: Draft, whole: Line, parent: Line, minority: list[Entry]) -> None:
    """US statements deduct the minority's share, often in brackets."""
    groups = [[x.line for x in group] for group in (outermost(minority), *zip(minority)) if group]
    options = [[(sign, line) for line in group] for group in groups for sign in (1, -1)]
    own = (parent.sign * whole.sign, parent)
    best = max(options, key=lambda terms: fit_lines(whole, [own, *terms]).tied, default=[])
    found = fit_lines(whole, [own, *best])
    if found.tied >= max(1, found.failed) or (len(minority) == 1 and not draft.is_tagged):
        for sign, line in best:
            line.role, line.sign = roles.NCI_INCOME, sign * whole.sign


def _give_per_share(draft: Draft, profit: Line) -> None:
    lines = {}
    for name in (
        "basic_eps",
        "diluted_eps",
        "basic_shares",
        "diluted_shares",
        "dividends_per_share",
    ):
        found = [x for x in draft.entries if x.means(name) and any(x.line.figures)]
        if len(found) == 1 or (found and draft.is_tagged):
            line = lines[name] = found[-1].line
            line.role, line.sign = roles.of("income", name), found[-1].sign
    for basis in ("basic", "diluted") if not draft.is_tagged else ():
        if shares := lines.get(f"{basis}_shares"):
            if each := lines.get(f"{basis}_eps"):
                _scale_shares(profit, shares, each)
            else:
                shares.role = None


def _scale_shares(profit: Line, shares: Line, per_share: Line) -> None:
    """Shares are often in another unit than amounts, which their size shows."""
    scale = None
    for amount, count, each in zip(profit.figures, shares.figures, per_share.figures, strict=True):
        if amount and count and each and count.value:
            each.step = min(Decimal(each.step), Decimal("0.01"))
            implied = Decimal(amount.value * amount.scale) / (
                count.value * (each.value or each.step)
            )
            scale = scale or 1000 ** max(0, min(3, round(log10(size(implied) or 1) / 3)))
            count.scale = scale
