"""The sums of a statement of equity with a column for each component."""

from collections.abc import Collection, Sequence

from fs_review.readers.structure import Hints, infer_run
from fs_review.readers.structure_fit import Fit, Signs, fit, flipped, series
from fs_review.tieout.model import Table

_MOST_COLUMNS = 30


def infer_roll_forwards(table: Table, hints: Hints | None = None) -> list[str]:
    """Make each `equity.closing` line the sum of the balance before it and the movements between.

    The first balance of a run has the role `equity.opening`. Returns what could not be explained.
    """
    notes = []
    start = None
    for index, line in enumerate(table.lines):
        if line.role == "equity.closing" and start is not None:
            run = table.lines[start : index + 1]
            notes += infer_run(table, run, hints or {}, subtracts=False, closed=True)
        if line.role in ("equity.opening", "equity.closing"):
            start = index
    return notes


def infer_cross_casts(table: Table, amounts: Sequence[int], totals: Collection[int]) -> list[str]:
    """Set `terms` on each total column, and return those that nothing explains.

    `amounts` are the columns that hold money, in order, and `totals` are the totals among them.
    """
    lines = [line for line in table.lines if line.monetary and line.figures]
    columns = {index: series(line.figures[index] for line in lines) for index in amounts}
    notes = []
    summed: set[int] = set()
    # A total printed to the left of its parts may take in a subtotal, so it waits for that.
    for total in sorted(totals, key=lambda index: (index == amounts[0], index)):
        left = [index for index in amounts if index < total and index not in summed]
        right = [index for index in amounts if index > total and index not in summed]
        best: tuple[Fit, Sequence[int], Signs] | None = None
        # Where a subtotal is blank in some rows, the total has to sum the columns behind it.
        behind = [index for index in amounts if index < total and index not in totals]
        runs = _runs(left[-_MOST_COLUMNS:], right[:_MOST_COLUMNS])
        for parts in [*runs, *_runs(behind[-_MOST_COLUMNS:], [])[:2]]:
            for signs, _ in flipped((1,) * len(parts), range(1, len(parts)), 1):
                found = fit(columns[total], [columns[index] for index in parts], signs)
                if best is None or found.tied > best[0].tied:
                    best = found, parts, signs
                if not found.failed:
                    break
        if best and best[0].tied > best[0].failed:
            table.columns[total].terms = list(zip(best[2], best[1], strict=True))
            summed.update(best[1])
        else:
            notes.append(f"{table.title}: no columns add across to “{table.columns[total].label}”")
    return notes


def _runs(left: list[int], right: list[int]) -> list[list[int]]:
    """Longest first. A run may pass over one column, such as a memo of comprehensive income."""
    runs = [left[start:] for start in range(len(left))]
    runs += [right[:end] for end in range(len(right), 0, -1)]
    whole = [run for run in (left, right) if len(run) > 2]
    return runs + [run[:gap] + run[gap + 1 :] for run in whole for gap in range(len(run))]
