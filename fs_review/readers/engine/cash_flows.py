"""The statement of cash flows, and what it counts as cash besides the balance sheet's cash."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import date
from itertools import combinations

from fs_review.readers.dates import period_text, read_period
from fs_review.readers.engine import labels
from fs_review.readers.engine.fit import fit, series
from fs_review.readers.engine.grid import Draft, Entry, Source, Totality
from fs_review.readers.engine.sums import infer_sums
from fs_review.tieout import roles
from fs_review.tieout.checks.cash import WORKING_ASSETS, WORKING_LIABILITIES
from fs_review.tieout.model import Column, Figure, Line, Period, Table

_FLOWS = (
    *("depreciation", "share_based_pay", "deferred_tax", "debt_raised", "share_issue", "capex"),
    *("debt_repaid", "buyback", "dividends", "nci_distribution"),
)
_MOVEMENT = re.compile(r"^(net )?((changes?|increase|decrease|movement|or) )*(in )?")
_RUNNING = re.compile(r"cash (generated|used|flows?) \w+ operations|.* before .*working capital.*")
_PART = re.compile("continu|held for sale|due to|collateral|reclassif")
# The heading, or the total, of a list of payments.
_OUT = re.compile(r"^(total )?(cash )?(outflows?|out|paid out|payments|disbursements|outgoings)$")
_PAID = re.compile(r"\b(paid|payments?|purchases?|repayments?|used in|dividends|expenditures?)\b")
_RECEIVED = re.compile("provided|proceeds|received|based")
_NAMES_MORE = re.compile(r"restricted|held for sale|discontinued|overdraft")
_MOST_CANDIDATES = 16
_MOST_PARTS = 4


def read_cash_flows(draft: Draft) -> None:
    last_section = _give_sections(draft)
    rest = [entry for entry in draft.amounts if not entry.line.role]
    openings = [entry for entry in rest if entry.means("opening")]
    closings = [x for x in rest if x.means("closing") and x.place > last_section]
    if not draft.is_tagged:
        # "Cash at 1 January" and "Cash at 31 December", or "Beginning cash" and just "Cash".
        dated = [x for x in rest if x.key.startswith("cash") and read_period(x.line.label).month]
        openings = (openings or dated)[:1]
        closings = (
            closings
            or [x for x in dated if x not in openings]
            or [x for x in rest[-1:] if openings and x.means("cash")]
        )
        closings = [entry for entry in closings if entry not in openings][:1]
    changes = [x for x in rest if x.means("net_change") and x.place > last_section]
    changes = [x for x in changes if x not in (*openings, *closings) and not _PART.search(x.key)]
    _pin_roll(draft, openings, changes, closings)
    infer_sums(draft)
    rolled = [
        (x, y) for y in closings for x in openings if any(x.line is z for _, z in y.line.terms)
    ]
    whole = [(None, entry) for entry in closings if entry.means("cash") or not draft.is_tagged]
    for opening, closing in (rolled or whole)[:1]:
        closing.line.role = roles.CLOSING_CASH
        if opening:
            opening.line.role = roles.OPENING_CASH
    if draft.source is Source.TYPED:
        # What follows the closing balance is a disclosure, such as interest paid.
        end = next((x.place for x in (*closings, *changes)), len(draft.entries))
        _give_flows(draft, [entry for entry in draft.amounts if entry.place < end])


def _give_sections(draft: Draft) -> float:
    """Returns the place of the last."""
    sections = []
    for role in roles.CASH_SECTIONS:
        found = draft.having(roles.line_in(role))
        whole = [x for x in found if not _RUNNING.fullmatch(x.key) and not _PART.search(x.key)]
        for entry in whole[:1] or [x for x in found if "discontinued" not in x.key][-1:]:
            entry.line.role = role
            sections.append(entry)
    if draft.source is Source.DIGEST:
        return -len(draft.entries)
    start = 0.0
    for entry in sorted(sections, key=lambda entry: entry.place):
        draft.pin(entry, start)
        start = entry.place + 1
    paid = {x for x in draft.amounts if _PAID.search(x.key) and not _RECEIVED.search(x.key)}
    paid = {entry for entry in paid if not entry.line.role} or paid
    paid |= {x for x in draft.amounts if _OUT.search(x.key if x.is_total else x.heading)}
    # Where payments have no brackets, they must be known by their labels. One may be a slip.
    is_unsigned = all(entry.is_positive for entry in draft.amounts if not entry.line.role)
    is_unsigned |= 3 * sum(entry.is_positive for entry in paid) > 2 * len(paid) + 2
    for entry in draft.amounts if not draft.is_tagged else ():
        entry.lowers = (is_unsigned and entry in paid and entry.is_positive) or entry.sign < 0
        entry.lowers &= not entry.means("net_change", "opening", "closing")
        # Models may print what was invested as a positive. One column may just be a slip.
        entry.may_lower |= entry.means("investing") and entry.is_positive and len(entry.values) > 1
    return start - 1


def _pin_roll(
    draft: Draft, openings: list[Entry], changes: list[Entry], closings: list[Entry]
) -> None:
    for change in changes[:1]:
        change.line.role, change.totality = roles.CASH_CHANGE, Totality.CERTAIN
        draft.pin(change, 0)
        for again in changes[1:2] if not draft.is_tagged else ():
            again.formula = again.formula or [(1, change)] * (again.key == change.key)
    for entry in closings:
        entry.totality, entry.may_lower = Totality.LIKELY, bool(_NAMES_MORE.search(entry.key))
    after = [x for x in closings if len(openings) == 1 and x.place > openings[0].place]
    if len(after) == 1 or (after and after[0].place == openings[0].place + 1):
        opening, closing = openings[0], after[0]
        closing.totality = Totality.CERTAIN
        if changes and changes[0].place > closing.place:
            changes[0].formula = changes[0].formula or [(1, closing), (-1, opening)]
        # Wherever the opening balance stands, only the closing one sums it.
        opening.place = closing.place - 0.5
        draft.pin(opening, opening.place)
        draft.pin(closing, 0)


def _give_flows(draft: Draft, flows: list[Entry]) -> None:
    for name in _FLOWS:
        for entry in draft.give(roles.of("cash_flow", name), flows, every=True):
            entry.line.sign = -1 if entry.lowers else 1
    for name in (*WORKING_ASSETS, *WORKING_LIABILITIES):
        found = [x for x in flows if name in labels.meanings(_MOVEMENT.sub("", x.key))]
        if len(found) == 1:
            found[0].line.role = roles.of("cash_flow", f"change_in_{name}")


@dataclass(slots=True)
class OtherCash:
    # One for each date. Where `line` is set, they are the balance sheet's own.
    figures: list[Figure | None]
    label: str
    sign: int = 1
    line: Line | None = None


# The amounts that a file calls cash outside its statements, at these dates.
CashInNotes = Callable[[list[date]], list[OtherCash]]


def bridge_cash(
    balance: Draft, flows: Draft, in_notes: CashInNotes | None, role: str
) -> Table | None:
    """Give the bridging lines that role. Returns those that only the notes print.

    Only amounts that the file itself calls cash can bridge, and one set of them must serve for
    every date. So a wrong figure at one date cannot be explained away by a choice of lines.
    """
    cash = [entry.line for entry in balance.entries if entry.line.role == roles.CASH]
    closing = flows.with_role(roles.CLOSING_CASH)
    stated = dict(_balances(flows))
    places = {
        column.period.end: place
        for place, column in enumerate(balance.table.columns)
        if column.period and not column.component and column.period.end in stated
    }
    if not cash or not closing or not places:
        return None
    counted = {part for line in cash for _, part in line.terms}
    candidates = [
        OtherCash([x.line.figures[at] for at in places.values()], x.name, _sign(x), x.line)
        for x in balance.amounts
        if x.means("restricted_cash", "other_cash", "overdraft") or (x.key and x.key in closing.key)
        if x.line not in counted and not x.line.role and not x.line.terms
    ]
    candidates = (candidates + (in_notes(list(places)) if in_notes else []))[:_MOST_CANDIDATES]
    total = series(stated[day] for day in places)
    on_face = [series(line.figures[at] for at in places.values()) for line in cash]

    def dates_tied(parts: tuple[OtherCash, ...]) -> int:
        figures = [*on_face, *(series(part.figures) for part in parts)]
        signs = (*(1 for _ in cash), *(part.sign for part in parts))
        return len(places) - fit(total, figures, signs).failed

    choices = (c for size in range(_MOST_PARTS + 1) for c in combinations(candidates, size))
    best = max(choices, key=dates_tied)
    if not dates_tied(best):
        names_more = _NAMES_MORE.search(closing.key)
        if len(places) > 1 and flows.is_tagged and (candidates or names_more):
            for line in cash:
                line.role = None
            balance.notes.append(
                "Cash on the cash-flow statement differs from the balance sheet's at every date,"
                " and no restricted or other cash that the file gives makes up the difference"
            )
            return None
        named = [
            x
            for x in candidates
            if flows.is_tagged or (names_more and _NAMES_MORE.search(x.label.lower()))
        ]
        best = tuple(part for part in named if part.line) or tuple(named[:1])
    for position, (day, place) in enumerate(places.items()):
        # A quarterly report may bridge its own dates only, and not the year end between them.
        is_silent = best and all(not part.line and not part.figures[position] for part in best)
        figure = cash[0].figures[place]
        if is_silent and figure and figure.value + figure.step < stated[day].value:
            figure.placed = False
            balance.notes.append(
                f"Cash at {period_text(Period(None, day))} is not agreed to the cash-flow"
                " statement: the filing does not give its other cash at that date"
            )
    for part in best:
        if part.line:
            part.line.role, part.line.sign = role, part.sign
    lines = [Line(part.label, part.figures, role, part.sign) for part in best if not part.line]
    columns = [Column(period_text(Period(None, day)), Period(None, day)) for day in places]
    title = "From the notes: other cash that the cash-flow statement includes"
    return Table(title, columns, lines) if lines else None


def _sign(entry: Entry) -> int:
    return -1 if entry.means("overdraft") and entry.is_positive else 1


def _balances(flows: Draft) -> Iterator[tuple[date, Figure]]:
    for role in (roles.OPENING_CASH, roles.CLOSING_CASH):
        figures = entry.line.figures if (entry := flows.with_role(role)) else ()
        for column, figure in zip(flows.table.columns, figures, strict=False):
            if figure and column.period and column.period.start and not column.component:
                yield (
                    column.period.start if role == roles.OPENING_CASH else column.period.end,
                    figure,
                )
