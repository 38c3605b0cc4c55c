"""What each total sums.

Labels and layout come first: "Total assets" sums every asset, whatever the figures say. A total
that leaves out a row is the commonest error in a spreadsheet, and a search for the lines that do
add up would explain it away. The figures settle only what the labels leave open.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import takewhile

from fs_review.core.errors import InputError, shown
from fs_review.readers.structure import infer_sums
from fs_review.readers.structure_fit import Fit, Signs, fit, flipped, series
from fs_review.readers.structure_labels import Totality, hint_for
from fs_review.readers.workbooks import labels
from fs_review.readers.workbooks.draft import Draft, Entry
from fs_review.readers.workbooks.mapping import Mapping, comparable

Terms = list[tuple[int, Entry]]

# The signs that a part may take, the likeliest first.
PLUS, MINUS, PLUS_OR_MINUS, MINUS_OR_PLUS = (1,), (-1,), (1, -1), (-1, 1)
_DEDUCTED = re.compile(r"^(less|deduct|minus)\b")
_CONTRA = re.compile(
    r"treasury|accumulated (depreciation|amorti|depletion)|allowance|drawings|draws?\b|dividends$"
    r"|distributions$|returns|discounts?\b"
)
_KEY_LINES = ("cash", "retained_earnings", "revenue", "net_income")
_CONVINCING_DIGITS = 5
_LONGEST_SEARCH = 300
_MOST_OPEN_SIGNS = 8


class Caster:
    """Goes down a table. Each line stays open until a total takes it in."""

    # Whether the table may print a cost without brackets.
    subtracts = False

    def __init__(self, draft: Draft, mapping: Mapping) -> None:
        self.draft = draft
        self.mapping = mapping
        self.open: list[Entry] = []
        self._guesses: dict[Entry, Terms] = {}

    def parts_of(self, total: Entry) -> list[Entry] | None:
        """The open lines that this line sums in every statement of its kind, if it is such."""
        return None

    def is_fence(self, entry: Entry) -> bool:
        """Whether an ordinary subtotal never reaches back over this line."""
        return False

    def signs_of(self, part: Entry, total: Entry) -> Signs:
        if part.is_positive and _DEDUCTED.search(part.key):
            return MINUS
        is_contra = part.is_positive and _CONTRA.search(part.key) and not part.line.terms
        is_net = re.search(r"\bnet\b", part.key)
        return MINUS_OR_PLUS if is_contra and not is_net else PLUS

    def may_be_negated(self, total: Entry) -> bool:
        """Whether the total may be printed with the opposite sign to the sum of its parts."""
        return False

    def cast(self) -> None:
        self._guesses = self._guess_sums()
        below: set[Entry] = set()
        for entry in self.draft.amounts:
            if entry in below:
                continue
            guess = self._guesses.get(entry, [])
            if named := self.mapping.look_up("totals", entry.name, entry.line.label):
                terms = [self._named_part(entry, name) for name in named]
                self._close(entry, terms)
                below.update(part for _, part in terms)
            elif (parts := self.parts_of(entry)) is not None:
                self._sum(entry, [parts])
            elif guess and guess[0][1].index > entry.index:
                self._close(entry, guess)
                below.update(part for _, part in guess)
            elif parts := self._under_heading(entry):
                self._sum(entry, [parts])
            elif entry.is_total:
                self._subtotal(entry, guess)
            elif guess and self._is_credible(entry, guess):
                self._close(entry, guess)
            if not entry.is_memo:
                self.open.append(entry)

    def since(self, index: int) -> list[Entry]:
        return [entry for entry in self.open if entry.index >= index]

    def after_last(self, *roles: str) -> list[Entry]:
        found = [x.index for x in self.open if x.line.role in roles]
        return self.since(max(found, default=-1) + 1)

    def _guess_sums(self) -> dict[Entry, Terms]:
        """The sums that the figures alone suggest."""
        table = self.draft.table
        if len(table.lines) > _LONGEST_SEARCH:
            return {}
        infer_sums(table, subtracts=self.subtracts)
        entries = {entry.line: entry for entry in self.draft.entries}
        guesses = {
            entries[line]: [(sign, entries[part]) for sign, part in line.terms]
            for line in table.lines
        }
        for line in table.lines:
            line.terms = []
        return {
            total: terms for total, terms in guesses.items() if terms and _fit(total, terms).tied
        }

    def _is_credible(self, total: Entry, terms: Terms) -> bool:
        """Small round figures often add up by chance."""
        if len(terms) < 2 or any(part not in self.open for _, part in terms):
            return False
        found = _fit(total, terms)
        if any(self.is_fence(part) for _, part in terms):
            return not found.failed and found.digits > _CONVINCING_DIGITS
        is_outdented = all(part.line.indent > total.line.indent for _, part in terms)
        is_likely = hint_for(total.line, None).totality >= Totality.LIKELY
        return is_likely or is_outdented or (not found.failed and found.digits > _CONVINCING_DIGITS)

    def _under_heading(self, total: Entry) -> list[Entry]:
        """ "Total Bank Accounts" sums what stands under "Bank Accounts"."""
        name = labels.totalled(total.key)
        for entry in reversed(self.draft.entries[: total.index] if name else []):
            if entry.key == total.key and entry.line.indent <= total.line.indent:
                break
            if re.sub("^(less|plus|add) ", "", entry.key) == name:
                # A parent account may have postings of its own.
                is_parent = self.draft.entries[entry.index + 1].line.indent > entry.line.indent
                if not entry.line.figures or is_parent:
                    return self.since(entry.index)
        return []

    def _subtotal(self, total: Entry, guess: Terms) -> None:
        """A total that names no heading starts at a break in the layout."""
        reach = list(takewhile(lambda x: not self.is_fence(x), reversed(self.open)))[::-1]
        runs = [reach[at:] for at in reversed(range(len(reach))) if self._starts_run(reach, at)]
        if not total.key and self.open and len(reach) < len(self.open):
            runs.append(self.open[-len(reach) - 1 :])
        follows_heading = total.index and not self.draft.entries[total.index - 1].line.figures
        if not runs or (follows_heading and not guess):
            return
        self._sum(total, runs)

    def _starts_run(self, reach: list[Entry], at: int) -> bool:
        entry = reach[at]
        if at == 0 or reach[at - 1].line.terms:
            return True
        above = self.draft.entries[entry.index - 1].line
        return entry.after_gap or not above.figures or above.indent < entry.line.indent

    def _sum(self, total: Entry, runs: Sequence[list[Entry]]) -> None:
        """Close the run that fits best. If none ties, the checks report the nearest."""
        options = [(*self._signed(total, run), run) for run in runs if run]
        if not options:
            return
        found, signs, parts = max(options, key=lambda option: _rank(option[0]))
        if not found.tied and found.failed and self._is_otherwise_built(total, parts):
            self._close(total, self._guesses[total])
            self.draft.note(
                f"only the figures show which lines “{total.name}” sums; confirm it under [totals]"
            )
            return
        is_key_line = len(parts) == 1 and parts[0].means(*_KEY_LINES)
        if (
            found.failed
            and not found.tied
            and is_key_line
            and (total.line.role or not total.is_total)
        ):
            # An abridged statement shows just the lines that other statements tie to.
            self.draft.note(
                f"the lines above “{total.name}” do not show what it sums; list them under [totals]"
            )
            self.open.remove(parts[0])
            return
        self._close(total, list(zip(signs, parts, strict=True)))

    def _is_otherwise_built(self, total: Entry, expected: list[Entry]) -> bool:
        """Whether another sum ties everywhere, and is no mere slip in the expected one."""
        guess = self._guesses.get(total)
        if not guess or (found := _fit(total, guess)).failed or found.digits < 3:
            return False
        parts = {part for _, part in guess}
        left_out = [entry for entry in expected if entry not in parts]
        if not parts <= set(expected):
            return True
        if not left_out:
            # Only signs differ. One column cannot tell a convention from a slip.
            return found.tied > 1
        is_plain = not any(entry.line.terms or not entry.key for entry in left_out)
        # Nothing but its own lines can stand in a total with a fixed meaning.
        return not total.line.role and (len(left_out) > 1 or not is_plain)

    def _signed(self, total: Entry, parts: list[Entry]) -> tuple[Fit, Signs]:
        stated = series(total.line.figures)
        figures = [series(part.line.figures) for part in parts]
        best: tuple[Fit, Signs] | None = None
        for signs in self._signings(total, parts):
            found = fit(stated, figures, signs)
            if best is None or found.tied > best[0].tied:
                best = found, signs
            if not found.failed:
                break
        assert best is not None
        return best

    def _signings(self, total: Entry, parts: list[Entry]) -> Iterator[Signs]:
        allowed = [self.signs_of(part, total) for part in parts]
        doubtful = [at for at, signs in enumerate(allowed) if len(signs) > 1][-_MOST_OPEN_SIGNS:]
        for signs, _ in flipped(tuple(signs[0] for signs in allowed), doubtful, 3):
            yield signs
            if self.may_be_negated(total):
                yield tuple(-sign for sign in signs)

    def _close(self, total: Entry, terms: Terms) -> None:
        total.line.terms = [(sign, part.line) for sign, part in terms]
        taken = {part for _, part in terms}
        self.open = [entry for entry in self.open if entry not in taken]

    def _named_part(self, total: Entry, name: str) -> tuple[int, Entry]:
        label = comparable(re.sub(r"^\s*[-−+]", "", name))
        found = [
            entry
            for entry in self.draft.entries
            if entry.line.figures
            and entry is not total
            and label in (comparable(entry.line.label), comparable(entry.name))
        ]
        if len(found) != 1:
            choices = " or ".join(shown(entry.name) for entry in found)
            why = f"it could be {choices}" if found else "no other line there has that label"
            raise InputError(
                f"{self.mapping.path}: {shown(total.line.label)} in [totals] sums {shown(name)},"
                f" but in {self.draft.table.title} {why}"
            )
        return -1 if name.strip()[:1] in "-−" else 1, found[0]


def _fit(total: Entry, terms: Terms) -> Fit:
    parts = [series(part.line.figures) for _, part in terms]
    return fit(series(total.line.figures), parts, tuple(sign for sign, _ in terms))


def _rank(found: Fit) -> tuple[int, float]:
    return found.tied, -found.miss


def give_role(draft: Draft, role: str, found: Sequence[Entry], *, every: bool = False) -> None:
    """Give the role to the outermost of these lines. Unless `every`, there must be just one."""
    inside = set()
    waiting = [entry.line for entry in found]
    while waiting:
        parts = [part for _, part in waiting.pop().terms if part not in inside]
        inside.update(parts)
        waiting += parts
    outer = [entry for entry in found if entry.line not in inside and entry.line.role is None]
    if len(outer) > 1 and not every:
        draft.note(f"“{outer[0].name}” and “{outer[1].name}” mean the same, so neither is tied out")
        return
    for entry in outer:
        entry.line.role = role
