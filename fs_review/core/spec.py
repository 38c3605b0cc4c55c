"""The task spec: a small, versioned JSON object that names a task and holds no answer."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import Annotated, Any, Literal, get_args

from pydantic import ConfigDict, Field, StrictStr, with_config

from fs_review.core.errors import InputError, shown
from fs_review.core.seeding import Stream
from fs_review.core.validation import WholeNumber, validated

FORMAT = 1
DEFAULT_SEED = 1729
Scoring = Literal["balanced", "standard"]
SCORINGS: tuple[Scoring, ...] = get_args(Scoring)
Budget = Annotated[float, Field(strict=True, ge=0, le=1_000_000, allow_inf_nan=False)]

LEVEL_SPLIT = re.compile(r"(?:train|test|transfer)-(\d+)")


@with_config(ConfigDict(extra="forbid"))
@dataclass(frozen=True, slots=True)
class Spec:
    """A generated task has an index, seed and generator. A stored one has an ID instead."""

    environment: StrictStr
    split: StrictStr
    index: WholeNumber | None = None
    seed: WholeNumber | None = None
    generator: WholeNumber | None = None
    id: StrictStr | None = None
    scoring: Scoring | None = None
    # Scales the hours of a task that has any.
    budget: Budget | None = None
    # The mix that chose the task. Only logs read it.
    mix: Annotated[StrictStr, Field(max_length=100)] | None = None

    @property
    def level(self) -> int | None:
        """The N of `train-N`, `test-N` or `transfer-N`; None for any other split."""
        named = LEVEL_SPLIT.fullmatch(self.split)
        return int(named[1]) if named and self.id is None else None

    @property
    def transfer(self) -> bool:
        return self.split.startswith("transfer-")

    def stream(self, concern: str) -> Stream:
        """This task's own draws for one concern. Scoring, budget and mix have no part in them."""
        assert self.generator is not None and self.seed is not None and self.index is not None
        return Stream(self.environment, self.generator, self.split, self.seed, self.index, concern)

    def to_json(self) -> dict[str, Any]:
        values = {name: getattr(self, name) for name in _FIELDS}
        return {"format": FORMAT} | {k: v for k, v in values.items() if v is not None}

    @classmethod
    def from_json(cls, data: object) -> "Spec":
        if not isinstance(data, Mapping):
            raise InputError(f"a task spec must be a JSON object, not {shown(data)}")
        # A table of specs fills the fields that a row lacks with None or NaN.
        given = {name: value for name, value in data.items() if not _is_blank(value)}
        generated = ["index", "seed", "generator"]
        required = ["format", "environment", "split", *([] if "id" in given else generated)]
        if missing := [name for name in required if name not in given]:
            raise InputError(f"the task spec lacks {', '.join(missing)}")
        if (version := given.pop("format")) is True or version != FORMAT:
            raise InputError(
                f"task spec format {shown(version)} is unknown; this release reads {FORMAT}"
            )
        if "id" in given and (extra := [name for name in generated if name in given]):
            raise InputError(f"a task spec with an id takes no {extra[0]}")
        return validated(cls, given, "the task spec")


_FIELDS = tuple(field.name for field in fields(Spec))


def _is_blank(value: object) -> bool:
    return value is None or (isinstance(value, float) and value != value)
