"""The fs-review environment, as its hosts see it."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from fs_review.core.environment import Environment, Split, level_splits
from fs_review.core.errors import InputError, shown
from fs_review.review.generator import generate, is_clean
from fs_review.review.levels import LEVELS
from fs_review.review.policies import POLICIES
from fs_review.review.score import KindGrader, submit_findings
from fs_review.review.solving import explain, solve
from fs_review.review.statement_set import StatementSet, checked, fixed_task
from fs_review.review.stored import open_stored, stored_source
from fs_review.tieout.checks import CHECKS


def review_environment(
    train: Sequence[StatementSet], test: Sequence[StatementSet], grader: KindGrader
) -> Environment:
    """With these sets as `train` and `test`, scored by `grader`. A bad set is an InputError."""
    levels = [
        split
        for number, level in LEVELS.items()
        for split in level_splits(
            number, transfer=bool(level.transfer), slow=level.brief.through_tools
        )
    ]
    records = [each for level in LEVELS.values() for each in (level, level.transfer) if each]
    kinds = {kind for each in records for kind in each.brief.kinds} | set(CHECKS)
    return Environment(
        name="fs-review",
        summary="Read a set of financial statements, and report what does not tie out.",
        levels={
            1: "four short statements",
            2: "two years of full statements",
            3: "notes, equity and per-share figures",
            4: "rounded figures and look-alikes",
            5: "an annual report, read through tools",
            6: "a group's annual report, in many layouts",
        },
        submit_tool=submit_findings(tuple(sorted(kinds))),
        splits=(*_fixed_splits({"train": train, "test": test}, grader), *levels),
        generate=generate,
        open_stored=open_stored,
        stored_source=stored_source,
        baselines=POLICIES,
        metrics={"false_alarm_rate": _false_alarm},
        kinds=tuple(sorted(kinds)),
        profiles=tuple(sorted({name for each in records for name in each.source.profile_names()})),
        is_clean=is_clean,
        solver=solve,
        explain=explain,
    )


def _fixed_splits(sets: dict[str, Sequence[StatementSet]], grader: KindGrader) -> list[Split]:
    names: dict[str, str] = {}
    splits = []
    for split, statement_sets in sets.items():
        openers = {}
        for statement_set in statement_sets:
            if not isinstance(statement_set, StatementSet):
                raise InputError(f"{split} holds {shown(statement_set)}, not a StatementSet")
            fixed = checked(statement_set)
            task_id = fixed.task_id
            if task_id in names:
                raise InputError(f"set {statement_set.id} repeats set {names[task_id]}")
            names[task_id] = statement_set.id
            openers[task_id] = partial(fixed_task, fixed, grader)
        splits.append(Split(split, len(openers), stored=openers))
    return splits


def _false_alarm(details: dict[str, Any]) -> float | None:
    return bool(details["invented"]) if details["clean"] else None
