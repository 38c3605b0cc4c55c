"""The task spec: a small, versioned JSON object that names a task and holds no answer."""

from dataclasses import dataclass, fields
from typing import Any

from fs_review.core.errors import InputError, shown
from fs_review.core.seeding import Stream

FORMAT = 1
DEFAULT_SEED = 1729
LEVELS = (1, 2, 3, 4, 5)
SCORINGS = ("standard", "balanced")
# JavaScript clients hold larger integers inexactly, which would name another task.
LARGEST_NUMBER = 2**53 - 1


@dataclass(frozen=True, slots=True)
class Spec:
    """A generated task has an index, seed and generator. A stored one has an ID instead."""

    environment: str
    split: str
    index: int | None = None
    seed: int | None = None
    generator: int | None = None
    id: str | None = None
    scoring: str | None = None

    def __post_init__(self) -> None:
        for name in ("environment", "split", *(["id"] if self.id is not None else [])):
            if not isinstance(value := getattr(self, name), str):
                raise InputError(f"{name} must be text, not {shown(value)}")
        for name in ("index", "seed", "generator"):
            if self.id is None:
                require_whole_number(name, getattr(self, name))
            elif getattr(self, name) is not None:
                raise InputError(f"a task spec with an id takes no {name}")
        require_scoring(self.scoring)

    @property
    def level(self) -> int | None:
        """The N of `train-N` or `test-N`; None for any other split."""
        return _LEVEL_OF_SPLIT.get(self.split)

    def stream(self, concern: str) -> Stream:
        """This task's own draws for one concern. Scoring has no part in them."""
        assert self.generator is not None and self.seed is not None and self.index is not None
        return Stream(self.environment, self.generator, self.split, self.seed, self.index, concern)

    def to_json(self) -> dict[str, Any]:
        values = {name: getattr(self, name) for name in _FIELDS}
        return {"format": FORMAT} | {k: v for k, v in values.items() if v is not None}

    @classmethod
    def from_json(cls, data: object) -> "Spec":
        if not isinstance(data, dict):
            raise InputError(f"a task spec must be a JSON object, not {shown(data)}")
        required = ["format", "environment", "split"]
        required += [] if "id" in data else ["index", "seed", "generator"]
        if missing := [name for name in required if name not in data]:
            raise InputError(f"the task spec lacks {', '.join(missing)}")
        if type(data["format"]) is not int or data["format"] != FORMAT:
            raise InputError(
                f"task spec format {shown(data['format'])} is unknown; this release reads {FORMAT}"
            )
        for name in data:
            if name != "format" and name not in _FIELDS:
                raise InputError(f"the task spec has an unknown field {shown(name)}")
        return cls(**{name: value for name, value in data.items() if name != "format"})


_FIELDS = tuple(field.name for field in fields(Spec))
_LEVEL_OF_SPLIT = {f"{use}-{level}": level for use in ("train", "test") for level in LEVELS}


def require_whole_number(name: str, value: object, least: int = 0) -> None:
    if type(value) is not int or not least <= value <= LARGEST_NUMBER:
        raise InputError(
            f"{name} must be a whole number from {least} to {LARGEST_NUMBER}, not {shown(value)}"
        )


def require_scoring(scoring: object) -> None:
    if scoring is not None and scoring not in SCORINGS:
        raise InputError(f"scoring must be {' or '.join(SCORINGS)}, not {shown(scoring)}")
