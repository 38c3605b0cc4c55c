"""From a spec to a task: books, statements, planted defects, prompt and key."""

from functools import lru_cache

from fs_review.core.seeding import Stream
from fs_review.core.spec import Spec
from fs_review.review.levels import LEVELS, Level
from fs_review.review.planting import plant_defects
from fs_review.review.prompt import write_prompt
from fs_review.review.task import ReviewTask

# Exactly 3 of every 20 tasks are clean, at hashed positions, so a small split holds 15% too.
_BLOCK = 20
_CLEAN_IN_BLOCK = 3


def generate(spec: Spec) -> ReviewTask:
    assert spec.level is not None
    level = LEVELS[spec.level]
    return build(spec, level.transfer if spec.transfer and level.transfer else level)


def build(spec: Spec, level: Level) -> ReviewTask:
    brief = level.brief
    assert brief.most_defects is not None
    statements, profile = level.source.draw(spec)
    draws = spec.stream("defects")
    count = 0 if is_clean(spec) else draws.between(1, brief.most_defects)
    # In the four small statements, a defect breaks one basic identity and nothing else.
    kinds = [draws.choice(brief.kinds)] if brief.small else brief.kinds + level.favoured
    checks = brief.checks + level.unlisted_checks
    defects = plant_defects(statements, kinds, count, draws, checks=checks, planters=level.planters)
    if count and not defects:
        raise RuntimeError(f"no defect could be planted in {spec}")
    prompt = write_prompt(statements, brief)
    return ReviewTask(
        spec,
        statements,
        prompt,
        brief.kinds,
        defects,
        brief=brief,
        profile=profile,
    )


def is_clean(spec: Spec) -> bool:
    assert spec.generator is not None and spec.seed is not None and spec.index is not None
    block, position = divmod(spec.index, _BLOCK)
    parts = spec.environment, spec.generator, spec.split, spec.seed, block
    return position in _clean_positions(*parts)


@lru_cache(maxsize=256)
def _clean_positions(*parts: str | int) -> list[int]:
    return Stream(*parts, "clean").shuffled(range(_BLOCK))[:_CLEAN_IN_BLOCK]
