"""Turn real statements that tie out into tasks, each with its own names, dates and figures."""

from collections import defaultdict
from collections.abc import Iterator
from datetime import date
from itertools import combinations
from pathlib import Path

from fs_review.core.errors import InputError
from fs_review.core.seeding import Stream, digest
from fs_review.core.sources import Source
from fs_review.review.dating import spell_out_dates, time_of
from fs_review.review.excerpt import copy_of, even_out_digits, excerpts
from fs_review.review.planting import plant_defects
from fs_review.review.prompt import Brief, write_prompt
from fs_review.review.redrawing import Redrawer
from fs_review.review.renaming import Renamer, company_named_in
from fs_review.review.scope import describe_scope
from fs_review.review.stored import (
    UNNAMED,
    Json,
    source_of_statements,
    store_statements,
    store_task,
)
from fs_review.tieout.checks import CHECKS, find_ties
from fs_review.tieout.model import Figure, Statements, size
from fs_review.tieout.tie_out import tie_out

# One clean task to six variants is about the share of clean tasks in the generated splits.
_VARIANTS_FOR_A_CLEAN_TASK = 6
_MOST_DEFECTS = 3
# Draws of the figures for one task, and tries at planting in each.
_DRAWS = 20
_PLANTINGS = 5
# Smaller figures are often equal by chance, so their labels must agree too.
_FEWEST_TWIN_DIGITS = 100


def statements_source(statements: Statements, path: Path) -> Source:
    is_unnamed = statements.entity in (path.stem, UNNAMED)
    company = company_named_in(statements) if is_unnamed else statements.entity
    return source_of_statements(next(excerpts(statements)), company).read_from(path)


def make_tasks(statements: Statements, company: str, variants: int, seed: int) -> list[Json]:
    """Raises InputError, with the reason, for statements that cannot give an honest key."""
    if findings := tie_out(statements).findings:
        kinds = ", ".join(dict.fromkeys(finding.kind for finding in findings))
        raise InputError(f"it does not tie out ({kinds}); fs-review check shows where")
    if statements.unbalanced:
        raise InputError(statements.unbalanced[0])
    groups = -(-variants // _VARIANTS_FOR_A_CLEAN_TASK)
    name = digest(store_statements(statements))
    renamer = Renamer(statements, company, Stream("import", name, seed))
    chosen = [excerpt for excerpt in excerpts(statements) if excerpt.tables][:groups]
    patterns = [_Pattern(excerpt, renamer) for excerpt in chosen]
    tasks: list[Json] = []
    # A clean task and its variants print the same selection, so the selection says nothing.
    for group in range(groups if patterns else 0):
        pattern, draws = patterns[group % len(patterns)], Stream("import", name, seed, group)
        counts = [draws.between(1, _MOST_DEFECTS) for _ in range(group, variants, groups)]
        made = [pattern.task(count, draws) for count in draws.shuffled([0, *counts])]
        if any(task and task["defects"] for task in made):
            tasks += filter(None, made)
    if not tasks:
        raise InputError("too little of it could be checked to plant a defect in")
    return tasks


class _Pattern:
    """One selection of the statements, from which any number of tasks can be drawn."""

    def __init__(self, excerpt: Statements, renamer: Renamer) -> None:
        kinds = {tie.kind for tie in find_ties(excerpt)}
        self._checks = tuple(check for check in CHECKS.values() if check.kind in kinds)
        twins = list(_twins(excerpt))
        self._inseparable = _never_compared(excerpt, twins)
        self._redrawer = Redrawer(excerpt, twins)
        self._renamer = renamer

    def task(self, count: int, draws: Stream) -> Json | None:
        """With up to `count` defects, and with none only if `count` is 0."""
        kinds = [check.kind for check in self._checks]
        for _ in range(_DRAWS):
            if (redrawn := self._redrawer.draw(draws)) is None:
                continue
            statements = redrawn.statements
            self._renamer.rename(statements, redrawn.factor, draws)
            spell_out_dates(statements)
            brief = Brief(
                self._checks,
                _MOST_DEFECTS,
                rounded=any(figure.step for _, figure in statements.cells()),
                conventions=describe_scope(statements, find_ties(statements)),
            )
            for _ in range(_PLANTINGS):
                copy = copy_of(statements)
                defects = plant_defects(copy, kinds, count, draws)
                sizes = [size(figure.value) for _, figure in copy.cells()]
                parted = any(sizes[one] != sizes[other] for one, other in self._inseparable)
                if (defects or not count) and not parted and even_out_digits(copy):
                    return store_task(copy, write_prompt(copy, brief), kinds, defects)
        return None


def _twins(statements: Statements) -> Iterator[tuple[int, int]]:
    """Pairs of figures, by position, that are printed alike for one date: probably one amount."""
    ties = find_ties(statements)
    # A per-share amount follows its own share count, and so do the parts that add up to it.
    ratios = {tie.subject for tie in ties if tie.per}
    ratios.update(*(t.figures() for t in ties if not t.per and not ratios.isdisjoint(t.figures())))
    alike: defaultdict[object, list[tuple[int, date | None]]] = defaultdict(list)
    for position, (cell, figure) in enumerate(statements.cells()):
        table = statements.tables[cell.table]
        line, column = table.lines[cell.line], table.columns[cell.column]
        period = line.period or column.period
        is_small = size(figure.value) < _FEWEST_TWIN_DIGITS * (figure.step or 1)
        name = (line.label.casefold(), column.component) if is_small else None
        if figure.value and figure not in ratios:
            day = period and time_of(line.role or "", period).end
            alike[size(figure.value), name].append((position, day))
    for group in alike.values():
        for (one, day), (other, other_day) in combinations(group, 2):
            if day == other_day or not day or not other_day:
                yield one, other


def _never_compared(statements: Statements, twins: list[tuple[int, int]]) -> list[tuple[int, int]]:
    """The twins in two tables that no check compares. To part them is a break outside the key."""
    linked: dict[Figure, set[Figure]] = {}
    for tie in find_ties(statements):
        if len(figures := tie.figures()) == 2:
            group = set(figures).union(*(linked.get(figure, ()) for figure in figures))
            linked.update(dict.fromkeys(group, group))
    cells = list(statements.cells())
    return [
        (one, other)
        for one, other in twins
        if cells[one][0].table != cells[other][0].table
        and cells[other][1] not in linked.get(cells[one][1], ())
    ]
