"""The balance sheet: in US, IFRS and UK order, a government's, and a data vendor's."""

import re
from itertools import product

from fs_review.readers.engine import labels
from fs_review.readers.engine.fit import fit_lines
from fs_review.readers.engine.grid import Draft, Entry, Source, Totality, outermost
from fs_review.readers.engine.sums import infer_sums
from fs_review.tieout import roles

_SUMMED = ("cash", "current_debt", "long_term_debt", "share_capital", "capital", "preferred", "nci")
_SINGLE = (
    *("receivables", "contract_assets", "inventory", "prepaid", "fixed_assets", "payables"),
    *("accrued", "deferred_revenue", "tax_payable", "dividends_payable", "capex_payable"),
    *("apic", "treasury", "retained_earnings", "aoci"),
)
_LONGEST_SUMMARY = 8
_OWED = re.compile(
    r"liabilit|creditors|provisions?\b|payable|borrowings|loans?\b|deferred tax|accruals"
)
# The totals that each total comes after, where they are above it.
_AFTER = {
    roles.TOTAL_ASSETS: (roles.TOTAL_CLAIMS, roles.TOTAL_EQUITY, roles.TOTAL_LIABILITIES),
    roles.TOTAL_CLAIMS: (roles.TOTAL_ASSETS,),
    roles.TOTAL_LIABILITIES: (roles.TOTAL_ASSETS, roles.TOTAL_EQUITY, roles.PARENT_EQUITY),
    roles.NET_ASSETS: (roles.TOTAL_EQUITY,),
    roles.TOTAL_EQUITY: (roles.TOTAL_ASSETS, roles.TOTAL_LIABILITIES, roles.NET_ASSETS),
}


def read_balance_sheet(draft: Draft) -> None:
    _set_summary_apart(draft)
    _give_totals(draft)
    _give_unnamed_totals(draft)
    totals = [entry for entry in draft.amounts if entry.line.role]
    _pin_totals(draft, totals)
    infer_sums(draft)
    assets, claims = draft.with_role(roles.TOTAL_ASSETS), draft.with_role(roles.TOTAL_CLAIMS)
    # What follows the last total is a schedule or a memo.
    end = max(entry.place for entry in totals) if claims else len(draft.entries)
    lines = [entry for entry in draft.amounts if entry.place <= end]
    if assets and not claims:
        _choose_claims(draft, assets)
    elif claims and not claims.line.terms and (owed := draft.with_role(roles.TOTAL_LIABILITIES)):
        # Something that is neither a liability nor equity stands among the claims.
        owed.line.role = None
    for name in (*_SUMMED, *_SINGLE):
        draft.give(roles.of("balance", name), lines, every=name in _SUMMED or draft.is_tagged)


def _set_summary_apart(draft: Draft) -> None:
    """A few key figures above or below the statement repeat its totals, and must not stand in."""
    paragraphs: list[list[Entry]] = [[]]
    for entry in draft.amounts:
        paragraphs += [[]] * (entry.follows_heading or entry.after_gap)
        paragraphs[-1].append(entry)
    with_assets = [x for x in paragraphs if any(entry.means("total_assets") for entry in x)]
    claims = ("total_liabilities", "total_equity", "net_assets")
    short = [x for x in with_assets if len(x) <= _LONGEST_SUMMARY and x[0].means("total_assets")]
    summaries = [x for x in short if any(entry.means(*claims) for entry in x)]
    if len(with_assets) > 1 and len(summaries) == 1 and not draft.is_tagged:
        owed, equity = ([(1, x.line) for x in summaries[0] if x.means(name)] for name in claims[:2])
        # Figures that do not balance are left in, to be reported.
        if owed and equity and fit_lines(summaries[0][0].line, [*owed[-1:], *equity[-1:]]).failed:
            return
        for entry in summaries[0]:
            entry.is_memo = True
        draft.note(f"the lines from “{summaries[0][0].name}” are a summary, and are not checked")


def _give_totals(draft: Draft) -> None:
    for role in (roles.TOTAL_CLAIMS, roles.TOTAL_ASSETS, roles.TOTAL_LIABILITIES, roles.NET_ASSETS):
        found = [x for x in draft.having(roles.line_in(role)) if not x.line.role]
        for entry in [x for x in found if x.is_total][:1] or found[-1:]:
            entry.line.role = role
    claims, net = draft.with_role(roles.TOTAL_CLAIMS), draft.with_role(roles.NET_ASSETS)
    # A government balances its assets and deferred outflows together.
    for whole in draft.having("assets_and_outflows")[:1]:
        if assets := draft.with_role(roles.TOTAL_ASSETS):
            assets.line.role = None
        whole.line.role = roles.TOTAL_ASSETS
    end = claims.place if claims and draft.source is not Source.DIGEST else len(draft.entries)
    equity = [x for x in _equity_totals(draft) if x.place < end and not x.line.role]
    last = draft.amounts[-1]
    closes = last.key in ("", "total") or last.means("closing")
    has_more = len(equity) > 1 or any(closes and last.place > x.place + 1 for x in equity)
    if claims and net and not equity:
        # A charity calls its equity "net assets".
        equity = [net]
    elif not claims and not net and equity and equity[0].key == "total net assets" and has_more:
        net, *equity = equity
        net.line.role = roles.NET_ASSETS
    if len(nets := draft.having("net_assets")) == 2 and not (claims or equity):
        # A fund prints its net assets again, as the total of what they consist of.
        net, *equity = nets
        net.line.role = roles.NET_ASSETS
    if net and not equity and closes and last.place > net.place:
        # Capital and reserves often end in a total with no label, or in "Closing capital".
        equity = [last]
    minority = [x for x in draft.having("nci") if x.place < end]
    if equity and minority and minority[-1].place > equity[-1].place:
        equity[-1].line.role = roles.PARENT_EQUITY
    elif equity:
        equity[-1].line.role = roles.TOTAL_EQUITY
        if minority and len(equity) > 1 and equity[-2].place < minority[-1].place:
            equity[-2].line.role = roles.PARENT_EQUITY


def _equity_totals(draft: Draft) -> list[Entry]:
    others = ("mezzanine", "total_liabilities_and_equity")
    return [entry for entry in draft.having("total_equity") if not entry.means(*others)]


def _give_unnamed_totals(draft: Draft) -> None:
    """Some sheets close each side, or each section, with just "Total", or in words of their own."""
    bare = [x for x in draft.amounts if x.key in ("total", "grand total") and not x.line.role]
    for entry in bare if len(bare) != 2 or draft.with_role(roles.TOTAL_ASSETS) else ():
        for role in (roles.TOTAL_ASSETS, roles.TOTAL_LIABILITIES, roles.TOTAL_EQUITY):
            if roles.line_in(role) in labels.meanings(entry.heading) and not draft.with_role(role):
                entry.line.role = role
    assets, claims = draft.with_role(roles.TOTAL_ASSETS), draft.with_role(roles.TOTAL_CLAIMS)
    if (assets and claims) or draft.with_role(roles.NET_ASSETS):
        return
    last = draft.amounts[-1]
    known = assets or claims or last
    # The other side is a total that equals this one in some column.
    free = [x for x in draft.amounts if (x.is_total or x is last) and not x.line.role]
    equal = [x for x in free if fit_lines(known.line, [(1, x.line)]).tied]
    if assets:
        equal = [x for x in equal if x.place > known.place + 2 and not x.means("total_assets")]
        closes_claims = draft.with_role(roles.TOTAL_EQUITY) or not _OWED.search(last.heading)
        sides = [
            assets,
            *(equal or [x for x in bare if x is last and x in free and closes_claims])[-1:],
        ]
    else:
        sides = (
            bare
            if len(bare) == 2
            else [*[x for x in equal if x.place < known.place - 2][-1:], known]
        )
        between = draft.entries[int(sides[0].place) : int(sides[-1].place)]
        sides = sides[::-1] if any(entry.means("total_assets") for entry in between) else sides
    if len(sides) == 2 and (known.is_total or known is not last):
        sides[0].line.role, sides[1].line.role = roles.TOTAL_ASSETS, roles.TOTAL_CLAIMS


def _pin_totals(draft: Draft, totals: list[Entry]) -> None:
    """ "Total assets" sums every asset, whatever the figures say."""
    assets = draft.with_role(roles.TOTAL_ASSETS)
    for entry in totals:
        entry.is_fence = entry is assets
        if entry.line.role in (roles.TOTAL_ASSETS, roles.TOTAL_CLAIMS):
            entry.totality = Totality.CERTAIN
    if draft.source is Source.DIGEST:
        return
    is_outline = assets is draft.amounts[0] and not draft.is_tagged
    for entry in (entry for entry in totals if entry.line.role in _AFTER):
        fences = [x for x in totals if x.line.role in _AFTER[str(entry.line.role)]]
        start = max((x.place + 1 for x in fences if x.place < entry.place), default=0)
        if entry.line.role == roles.TOTAL_EQUITY:
            start = _start_of_equity(draft, entry, start)
        elif entry.line.role in (roles.TOTAL_LIABILITIES, roles.TOTAL_CLAIMS):
            outside = [x for x in draft.having("deferred_outflows") if x.place < entry.place]
            start = max([start, *(x.place + 1 for x in outside)])
        is_above = is_outline and entry.line.role != roles.TOTAL_CLAIMS
        draft.pin(entry, entry.place if is_above else max(start, entry.start or 0))
    heading = None
    for entry in draft.entries if draft.with_role(roles.NET_ASSETS) else ():
        heading = entry if entry.key == "current assets" else heading
        is_owed = _OWED.search(entry.key or entry.heading) or _OWED.search(entry.heading)
        is_net = entry.means("net_assets", "net_current_assets", "assets_less_current")
        entry.lowers = (
            bool(is_owed and entry.is_positive) and not is_net and "asset" not in entry.key
        )
        if entry.means("assets_less_current"):
            draft.pin(entry, 0)
        elif entry.means("net_current_assets") and heading:
            draft.pin(entry, heading.place)


def _start_of_equity(draft: Draft, total: Entry, start: float) -> float:
    """Its heading, or else its first line: other claims may stand between it and liabilities."""
    above = draft.entries[int(start) : int(total.place)]
    headings = [x for x in above if not x.line.figures and x.means("total_equity")]
    if headings := [x for x in headings if not x.means("total_liabilities_and_equity")]:
        return headings[0].place
    others = [x for x in above if x.means("mezzanine") or _OWED.search(x.key)]
    return others[-1].place + 1 if others and not draft.with_role(roles.NET_ASSETS) else start


def _choose_claims(draft: Draft, assets: Entry) -> None:
    """With no grand total, the figures show which total of equity is whole, and what is outside."""
    owed = draft.with_role(roles.TOTAL_LIABILITIES)
    usual = draft.with_role(roles.TOTAL_EQUITY) or draft.with_role(roles.PARENT_EQUITY)
    if not usual or not (owed or draft.source is Source.TYPED):
        return
    summed = {part for entry in draft.entries for _, part in entry.line.terms}
    loose = [x for x in draft.amounts if x.line not in summed and not x.line.role]
    debts = [owed] if owed else [x for x in loose if x.place > assets.place and x.values]
    outflows = [] if assets.means("assets_and_outflows") else draft.having("deferred_outflows")
    fixed = [*((1, x) for x in debts), *((-1, x) for x in outermost(outflows))]
    between = outermost([x for x in draft.having("mezzanine") if x not in debts])
    minority = [x for x in draft.having("nci")[-1:] if x not in debts]
    extras = [between + minority, between] if usual.line.role == roles.PARENT_EQUITY else [between]

    def tied(choice: tuple[Entry, list[Entry]]) -> int:
        terms = [*fixed, *((1, x) for x in (choice[0], *choice[1]))]
        return fit_lines(assets.line, [(sign, x.line) for sign, x in terms]).tied

    choices = product([usual, *_equity_totals(draft)], [*extras, between + minority, []])
    equity, outside = best = max(choices, key=tied)
    if not owed and not (tied(best) or usual.line.terms):
        return
    usual.line.role, equity.line.role = None, roles.TOTAL_EQUITY
    for entry in outside:
        entry.line.role = roles.MEZZANINE
    for sign, entry in fixed:
        entry.line.role = roles.TOTAL_LIABILITIES if sign > 0 else roles.TOTAL_ASSETS
