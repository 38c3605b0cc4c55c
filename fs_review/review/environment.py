"""The fs-review environment, as the catalog sees it."""

from typing import Any

from fs_review.core.spec import Spec
from fs_review.core.task import Environment, HostedTask
from fs_review.review.generator import generate
from fs_review.review.policies import POLICIES
from fs_review.review.score import SUBMIT_FINDINGS
from fs_review.tieout.checks import CHECKS


def _open_stored(spec: Spec, stored: dict[str, Any]) -> HostedTask:
    from fs_review.review.stored import open_stored

    return open_stored(spec, stored)


ENVIRONMENT = Environment(
    name="fs-review",
    submit_tool=SUBMIT_FINDINGS,
    generator=max(check.since for check in CHECKS.values()),
    starter_sizes={},
    has_scorings=False,
    generate=generate,
    open_stored=_open_stored,
    policies=POLICIES,
)
