"""A set of statements as a planter sees it: what each figure feeds, and where a plug can go."""

from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property

from fs_review.core.seeding import Stream
from fs_review.tieout.checks import Check, Tie, find_ties
from fs_review.tieout.model import Figure, Line, Number, Statements, Table, Term, size

# What to add to each figure.
Edits = dict[Figure, Number]

SUM_KINDS = (
    "casting_error",
    "cross_casting_error",
    "cash_rollforward_error",
    "retained_earnings_mismatch",
    "equity_rollforward_error",
    "note_rollforward_error",
)
_NEVER_EDITED = (
    # Last year's report is the reference.
    "published.",
    # No rule covers it, so a break there would be outside the key.
    "tax_rate.statutory",
    # These would give themselves away: one never moves, and diluted shares never trail basic.
    "balance.mezzanine",
    "income.basic_shares",
    "income.diluted_shares",
)
_EITHER_SIGN = (
    "cash_flow.net_change",
    "cash_flow.change_in_",
    "cash_flow.other_operating",
    "cash_flow.other_investing",
    "cash_flow.fx",
    "comprehensive.other",
    "comprehensive.hedging",
    "comprehensive.translation",
    "tax_rate.other",
)


class Scene:
    """The indexes are built on first use, so that a clean task pays for none."""

    def __init__(self, statements: Statements, draws: Stream, checks: Iterable[Check]) -> None:
        self.statements = statements
        self.draws = draws
        self.ties = find_ties(statements, checks)
        self.ties_of_kind: dict[str, list[Tie]] = {}
        for tie in self.ties:
            self.ties_of_kind.setdefault(tie.kind, []).append(tie)

    @cached_property
    def ties_with(self) -> defaultdict[Figure, list[Tie]]:
        index = defaultdict(list)
        for tie in self.ties:
            for figure in tie.figures():
                index[figure].append(tie)
        return index

    @cached_property
    def places(self) -> dict[Figure, tuple[Table, Line]]:
        return {
            figure: (table, line)
            for table in self.statements.tables
            for line in table.lines
            for figure in line.figures
            if figure is not None
        }

    def role(self, figure: Figure) -> str:
        return self.places[figure][1].role or ""

    def label(self, figure: Figure) -> str:
        table, line = self.places[figure]
        if table.prose:
            return f"a figure in {table.title}"
        return f"{line.label or 'An unlabelled total'} ({table.title})"

    def parts(self, figure: Figure) -> list[Term]:
        """What a total sums; nothing for any other figure."""
        sums = (tie for tie in self.ties_with[figure] if tie.kind in SUM_KINDS)
        return next((tie.expected for tie in sums if tie.subject is figure), [])

    def takes_either_sign(self, figure: Figure) -> bool:
        return self.role(figure).startswith(_EITHER_SIGN)

    def carried(self, figure: Figure, change: Number) -> Edits:
        """The change, with every total that it feeds cast again."""
        edits = {figure: change}
        waiting = [figure]
        while waiting:
            part = waiting.pop()
            for tie in self.ties_with[part]:
                total = tie.subject
                if tie.kind in SUM_KINDS and total not in edits:
                    edits[total] = edits[part] * next(s for s, f in tie.expected if f is part)
                    waiting.append(total)
        return edits

    def plugged(self, figure: Figure, change: Number) -> Edits | None:
        """The change, absorbed by the nearest "Other" line so that the totals past it stand."""
        table, line = self.places[figure]
        column = line.figures.index(figure)
        edits, best, most_shared = self.carried(figure, change), None, 0
        for other in table.lines:
            if other is line or other.terms or not other.label.lower().startswith("other"):
                continue
            if other.figures and (plug := other.figures[column]) is not None:
                unit = self.carried(plug, 1)
                shared = [total for total in unit if total in edits]
                if len(shared) > most_shared and size(change) <= 2 * size(plug.value):
                    most_shared = len(shared)
                    offset = -edits[shared[0]] * unit[shared[0]]
                    best = {total: sign * offset for total, sign in unit.items()}
        return best and combined(edits, best)

    def is_plausible(self, edits: Edits) -> bool:
        """No edit may give itself away by its look: a negative asset, or a figure gone to nil."""
        for figure, change in edits.items():
            old, new = figure.value, figure.value + change
            if self.role(figure).startswith(_NEVER_EDITED) or not old or not new:
                return False
            if change == -2 * old and self.role(figure).startswith("narrative."):
                continue
            in_range = size(old) <= 2 * size(new) <= 4 * size(old)
            if not self.takes_either_sign(figure) and ((old < 0) != (new < 0) or not in_range):
                return False
        return bool(edits)


def combined(*several: Edits) -> Edits:
    sums: Edits = {}
    for edits in several:
        for figure, change in edits.items():
            sums[figure] = sums.get(figure, 0) + change
    return {figure: change for figure, change in sums.items() if change}
