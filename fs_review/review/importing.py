"""Turn real statements that tie out into tasks: a clean one, and variants with planted defects."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from fs_review.core.errors import InputError
from fs_review.core.seeding import Stream, digest
from fs_review.core.sources import Source
from fs_review.review.excerpt import copy_of, even_out_digits, excerpts
from fs_review.review.planting import plant_defects
from fs_review.review.prompt import Brief, write_prompt
from fs_review.review.scope import describe_scope
from fs_review.review.stored import (
    UNNAMED,
    Json,
    source_of_statements,
    store_statements,
    store_task,
)
from fs_review.tieout.checks import CHECKS, find_ties
from fs_review.tieout.key import Defect
from fs_review.tieout.model import Figure, Statements, size
from fs_review.tieout.tie_out import tie_out

# One clean task to six variants is about the share of clean tasks in the generated splits.
_VARIANTS_FOR_A_CLEAN_TASK = 6
_MOST_DEFECTS = 3
_ATTEMPTS = 30
# Smaller figures are often equal by chance.
_FEWEST_TWIN_DIGITS = 100


def statements_source(statements: Statements, path: Path) -> Source:
    company = "" if statements.entity in (path.stem, UNNAMED) else statements.entity
    return source_of_statements(next(excerpts(statements)), company).read_from(path)


def make_tasks(statements: Statements, variants: int, seed: int) -> list[Json]:
    """Raises InputError, with the reason, for statements that cannot give an honest key."""
    if findings := tie_out(statements).findings:
        kinds = ", ".join(dict.fromkeys(finding.kind for finding in findings))
        raise InputError(f"it does not tie out ({kinds}); fs-review check shows where")
    wanted = -(-variants // _VARIANTS_FOR_A_CLEAN_TASK)
    chosen = [excerpt for excerpt in excerpts(statements) if excerpt.tables][:wanted]
    tasks = []
    for position, excerpt in enumerate(chosen):
        tasks += _tasks_of(excerpt, len(range(position, variants, len(chosen))), seed)
    if not tasks:
        raise InputError("too little of it could be checked to plant a defect in")
    return tasks


def _tasks_of(clean: Statements, variants: int, seed: int) -> list[Json]:
    ties = find_ties(clean)
    counts = Counter(tie.kind for tie in ties)
    brief = Brief(
        tuple(check for check in CHECKS.values() if check.kind in counts),
        _MOST_DEFECTS,
        rounded=any(figure.step for _, figure in clean.cells()),
        conventions=describe_scope(clean, ties),
    )
    made = [*_variants(clean, brief.kinds, variants, seed)]
    return [
        store_task(statements, write_prompt(statements, brief), brief.kinds, defects)
        for statements, defects in ([(clean, []), *made] if made else [])
    ]


def _variants(
    clean: Statements, kinds: tuple[str, ...], variants: int, seed: int
) -> Iterator[tuple[Statements, list[Defect]]]:
    name = digest(store_statements(clean))
    twins = _untied_twins(clean)
    seen = set()
    for variant in range(variants):
        count = Stream("import", name, seed, variant).between(1, _MOST_DEFECTS)
        for attempt in range(_ATTEMPTS):
            copy = copy_of(clean)
            draws = Stream("import", name, seed, variant, attempt)
            defects = plant_defects(copy, kinds, count, draws)
            values = tuple(figure.value for _, figure in copy.cells())
            parted = any(size(values[one]) != size(values[other]) for one, other in twins)
            if defects and not parted and values not in seen and even_out_digits(copy):
                seen.add(values)
                yield copy, defects
                break


def _untied_twins(statements: Statements) -> list[tuple[int, int]]:
    """Pairs of figures, by position, that two tables print alike and that no check compares.

    They are probably one amount. An edit to only one would be a real break outside the key.
    """
    linked: dict[Figure, set[Figure]] = {}
    for tie in find_ties(statements):
        if len(figures := tie.figures()) == 2:
            group = set(figures).union(*(linked.get(figure, ()) for figure in figures))
            linked.update(dict.fromkeys(group, group))
    cells = list(statements.cells())
    alike: dict[object, list[int]] = {}
    for position, (_, figure) in enumerate(cells):
        if size(figure.value) >= _FEWEST_TWIN_DIGITS * (figure.step or 1):
            alike.setdefault(size(figure.value), []).append(position)
    return [
        (one, other)
        for positions in alike.values()
        for one in positions
        for other in positions
        if cells[one][0].table < cells[other][0].table
        and cells[other][1] not in linked.get(cells[one][1], ())
    ]
