"""The fs-audit environment, as its hosts see it."""

from typing import Any

from fs_review.audit.generator import generate
from fs_review.audit.levels import LEVELS, TRANSFER_LEVELS
from fs_review.audit.policies import expert, sampling
from fs_review.audit.tools import SUBMIT_ADJUSTMENTS
from fs_review.core.environment import Environment, level_splits

_EVERY_LEVEL = (*LEVELS.values(), *TRANSFER_LEVELS.values())


def _share_added(details: dict[str, Any]) -> float:
    return float(details["added_minor"] / details["misstatement_minor"])


def _share_of_hours_spent(details: dict[str, Any]) -> float | None:
    hours: float | None = details.get("hours")
    return sum(details["hours_spent"].values()) / hours if hours else None


FS_AUDIT = Environment(
    name="fs-audit",
    summary="The books tie and are wrong. Spend limited hours on evidence, and correct them.",
    levels={
        1: "one cycle and one plain fault",
        2: "a fault whose reach must be inferred",
        3: "several faults, among innocent traces",
        4: "derived circumstances, and scarce hours",
        5: "40,000 entries, with weaker traces",
        6: "100,000 entries, with faults that overlap",
    },
    submit_tool=SUBMIT_ADJUSTMENTS,
    splits=tuple(
        split
        for level in LEVELS
        for split in level_splits(level, transfer=level in TRANSFER_LEVELS, slow=True)
    ),
    generate=generate,
    has_budget=True,
    baselines={
        "do nothing": sampling.do_nothing,
        "free data alone": expert.free_data_alone,
        "vouch at random": sampling.vouch_at_random,
        "vouch the largest": sampling.vouch_the_largest,
        "extrapolate": sampling.extrapolate,
        "scan plain columns": expert.scan_plain_columns,
        "expert": expert.expert,
    },
    metrics={"misstatement_added": _share_added, "hours_spent": _share_of_hours_spent},
    kinds=tuple(sorted({each.name for level in _EVERY_LEVEL for each in level.mechanisms})),
    profiles=tuple(sorted({each.name for level in _EVERY_LEVEL for each in level.industries})),
    solver=expert.expert,
)
