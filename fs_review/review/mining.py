"""A way to play that learns the generator, and knows no accounting.

It is shown which printed figures the checks compare in training reports, and remembers each
comparison by the words around its figures. It keeps those that hold wherever the words recur.
"""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import Any, NamedTuple

from fs_review.core.episode import Episode
from fs_review.core.spec import DEFAULT_SEED, Spec
from fs_review.core.task import Task
from fs_review.review.levels import LEVELS
from fs_review.review.task import ReviewTask
from fs_review.tieout.checks import Tie, find_ties
from fs_review.tieout.key import json_number
from fs_review.tieout.model import Figure, Statements, Term

REPORTS = 300
# Fixed and imported sets have no training split.
_LEVEL_FOR_OTHER_SPLITS = 2
_YEAR = re.compile(r"\b20\d\d\b")
_INCIDENTAL = re.compile(
    r"^Note \d+: |\d*,? ?(March|June|September|December)( \d\d,)?| \(restated\)|\b[A-Z]{3}\b"
)


class Place(NamedTuple):
    """Years are counted back from the report's."""

    table: str
    heading: str
    # The nearest year named above, in a table whose rows carry the period.
    after: str
    label: str
    column: str


class Relation(NamedTuple):
    kind: str
    stated: tuple[tuple[int, Place], ...]
    expected: tuple[tuple[int, Place], ...]
    per: tuple[tuple[int, Place], ...]
    times: int


# By the place of the first figure.
Relations = dict[Place, list[Relation]]


@lru_cache(maxsize=1)
def mine(level: int, reports: int) -> Relations:
    source, checks = LEVELS[level].source, LEVELS[level].brief.checks
    seen: dict[Relation, None] = {}
    training = []
    for index in range(reports):
        statements, _ = source.draw(Spec("fs-review", f"train-{level}", index, DEFAULT_SEED, 1))
        training.append(figures := _figures(statements))
        places = {figure: place for place, figure in figures.items()}
        for tie in find_ties(statements, checks):
            if type(tie) is Tie and all(figure in places for figure in tie.figures()):
                sides = tie.stated, tie.expected, [tie.per] if tie.per else []
                stated, expected, per = (tuple((s, places[f]) for s, f in side) for side in sides)
                seen[Relation(tie.kind, stated, expected, per, tie.times)] = None
    candidates = _indexed(seen)
    failed = {relation for figures in training for relation, _ in _broken(candidates, figures)}
    return _indexed(relation for relation in seen if relation not in failed)


def apply(relations: Relations, task: ReviewTask) -> dict[str, Any]:
    broken = _broken(relations, _figures(task.statements))
    found = {(relation.kind, abs(json_number(tie.gap()))) for relation, tie in broken}
    return {
        "findings": [
            {"kind": kind, "difference": gap} for kind, gap in sorted(found) if kind in task.kinds
        ]
    }


def mined_relations(task: Task, _: Episode) -> dict[str, Any]:
    assert isinstance(task, ReviewTask)
    return apply(mine(task.identity.level or _LEVEL_FOR_OTHER_SPLITS, REPORTS), task)


def _indexed(relations: Iterable[Relation]) -> Relations:
    index: Relations = {}
    for relation in relations:
        index.setdefault(relation.stated[0][1], []).append(relation)
    return index


def _broken(relations: Relations, figures: dict[Place, Figure]) -> Iterator[tuple[Relation, Tie]]:
    def terms(side: tuple[tuple[int, Place], ...]) -> list[Term]:
        return [(sign, figures[place]) for sign, place in side]

    for place in figures:
        for relation in relations.get(place, ()):
            try:
                sides = terms(relation.stated), terms(relation.expected)
                per = next(iter(terms(relation.per)), None)
            except KeyError:
                continue
            if (tie := Tie(*sides, per, relation.times)).is_broken():
                yield relation, tie


def _figures(statements: Statements) -> dict[Place, Figure]:
    """From the printed words alone. No role is read."""
    latest = max(map(int, _YEAR.findall(statements.caption)), default=0)
    figures = {}
    for table in statements.tables:
        # The caption gives the table's signs.
        name = _plain(f"{table.title} {table.caption.partition('.')[0]}", latest)
        columns = [_plain(column.label, latest) for column in table.columns]
        heading = after = ""
        for line in table.lines:
            label = _plain(line.label, latest)
            if not line.figures and not table.prose:
                heading = label
            for column, figure in zip(columns, line.figures, strict=False):
                if figure:
                    figures[Place(name, heading, after, label, column)] = figure
            if named := _YEAR.search(line.label * (not table.prose)):
                after = _plain(named[0], latest)
    return figures


@lru_cache(maxsize=65_536)
def _plain(text: str, latest: int) -> str:
    text = _INCIDENTAL.sub("", text)
    return _YEAR.sub(lambda year: f"year-{latest - int(year[0])}", text).casefold().strip()
