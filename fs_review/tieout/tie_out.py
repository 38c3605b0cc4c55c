"""Run every check on a real set of statements, and say what was checked and what was not."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from fs_review.tieout.checks import CHECKS, Tie, find_ties
from fs_review.tieout.checks.tie import total
from fs_review.tieout.key import Break, Workings
from fs_review.tieout.model import Figure, Line, Statements
from fs_review.tieout.text import line_text

REPORT_FORMAT = 1
REPEAT_KIND = "note_to_face_mismatch"
_NOT_PLACED = "the reader did not place"
_REPEATS = "repeats."


@dataclass(frozen=True, slots=True)
class Unchecked:
    # None where it is a line or a table, and not a whole kind of check, that went unchecked.
    kind: str | None
    reason: str


@dataclass(frozen=True, slots=True)
class TieOut:
    statements: Statements
    ties: list[Tie]
    findings: list[Break]
    # How many comparisons were made of each kind.
    checked: dict[str, int]
    not_checked: list[Unchecked]
    # Figures in at least one comparison, and in none that broke.
    ticked: set[Figure]

    def to_json(self) -> dict[str, Any]:
        return {
            "format": REPORT_FORMAT,
            "entity": self.statements.entity,
            "summary": self.verdict(),
            "findings": [finding.to_json() for finding in self.findings],
            "checked": list(self.checked),
            "not_checked": [{"kind": u.kind, "reason": u.reason} for u in self.not_checked],
        }

    def rule(self, kind: str) -> str:
        """What it means for a check of that kind to break here."""
        if kind == REPEAT_KIND and any(_repeat_ties(self.statements)):
            return "a figure on a statement ≠ the same figure where a note gives it"
        return CHECKS[kind].plain_rule

    def verdict(self) -> str:
        """The report's first line: what was found, and how much was checked."""
        found = _counted(len(self.findings), "finding") if self.findings else "No findings"
        figures = {figure for _, figure in self.statements.cells() if figure.value}
        compared = figures.intersection(figure for tie in self.ties for figure in tie.figures())
        balance = "No balance sheet was found."
        if self.statements.unbalanced:
            balance = "A balance sheet could not be balanced."
        elif "unbalanced_balance_sheet" in self.checked:
            balance = "The balance was checked."
        return (
            f"{found} in {_counted(len(self.ties), 'comparison')}, which cover {len(compared):,} of"
            f" {_counted(len(figures), 'figure')} read. {balance}"
        )

    def to_text(self) -> str:
        broken = Counter(finding.kind for finding in self.findings)
        sections = {
            "Findings": [f"{n}. {f.kind}: {f.workings}" for n, f in enumerate(self.findings, 1)],
            "Checked": [
                f"{kind}: {count} compared, "
                + (f"{broken[kind]} broken" if broken[kind] else "none broken")
                for kind, count in self.checked.items()
            ],
            "Not checked": [
                f"{item.kind}: {item.reason}" if item.kind else item.reason
                for item in self.not_checked
            ],
        }
        parts = [f"{self.statements.entity}\n{self.statements.caption}".rstrip()]
        parts += ["\n  ".join([name, *lines]) for name, lines in sections.items() if lines]
        text = "\n\n".join([self.verdict(), *parts])
        # A label is the filer's text, and must not drive the terminal.
        return "".join(c if c.isprintable() or c == "\n" else " " for c in text)


def tie_out(statements: Statements) -> TieOut:
    ties = [*find_ties(statements), *_repeat_ties(statements)]
    broken = [tie for tie in ties if is_finding(tie)]
    compared = {figure for tie in ties for figure in tie.figures()}
    counts = Counter(tie.kind for tie in ties)
    workings = Workings(statements)
    noted = dict.fromkeys([*statements.unbalanced, *statements.unplaced])
    reasons = [*noted, *_never_compared(statements, compared)]
    return TieOut(
        statements,
        ties,
        [workings.broken(tie) for tie in broken],
        {kind: counts[kind] for kind in CHECKS if kind in counts},
        [Unchecked(None, reason) for reason in reasons]
        + [
            Unchecked(c.kind, f"{_NOT_PLACED} {c.needs}")
            for c in CHECKS.values()
            if c.kind not in counts
        ],
        compared - {figure for tie in broken for figure in tie.figures()},
    )


def is_finding(tie: Tie) -> bool:
    """As `Tie.is_broken`, but a ratio also allows for the rounding of what it divides."""
    if tie.per is None or not tie.is_broken():
        return tie.is_broken()
    stated, divisor = tie.stated[0][1], tie.per[1]
    slack = Fraction(sum(figure.step for _, figure in tie.expected)) / 2
    amounts = (Fraction(total(tie.expected)) + side * slack for side in (-1, 1))
    counts = [Fraction(divisor.value) + side * Fraction(divisor.step) / 2 for side in (-1, 1)]
    if counts[0] <= 0 <= counts[1]:
        return True
    factor = Fraction(tie.expected[0][1].scale * tie.times, tie.per[0] * divisor.scale)
    ends = [amount * factor / count for amount in amounts for count in counts]
    value, step = Fraction(total(tie.stated)), Fraction(stated.step)
    return not min(ends) - step <= value <= max(ends) + step


def repeat_role(table: int, line: int) -> str:
    """The role of a line that repeats, column for column, the line at that place."""
    return f"{_REPEATS}{table}.{line}"


def is_repeat(line: Line) -> bool:
    return (line.role or "").startswith(_REPEATS)


def _repeat_ties(statements: Statements) -> Iterator[Tie]:
    for table in statements.tables:
        for line in filter(is_repeat, table.lines):
            position, number = map(int, str(line.role).removeprefix(_REPEATS).split("."))
            source = statements.tables[position].lines[number]
            for stated, repeated in zip(source.figures, line.figures, strict=True):
                if stated and repeated:
                    yield Tie([(1, stated)], [(1, repeated)], kind=REPEAT_KIND)


def _never_compared(statements: Statements, compared: set[Figure]) -> Iterator[str]:
    for table in statements.tables:
        labels: dict[str, None] = {}
        heading = ""
        for line in table.lines:
            heading = heading if line.figures else line.label.rstrip(":")
            if any(figure and figure.value and figure not in compared for figure in line.figures):
                label = line_text(table, line) or "(no label)"
                # A label such as "Basic" needs its heading.
                labels[
                    f"“{heading}: {label}”" if heading and " " not in label else f"“{label}”"
                ] = None
        if labels:
            yield f"{table.title}: nothing to compare with for {', '.join(labels)}"


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"
