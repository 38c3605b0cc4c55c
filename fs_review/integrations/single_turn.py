"""Tasks as rows of a data set, answered in one text reply. It needs no framework."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

from fs_review.catalog import Catalog
from fs_review.core.errors import InputError
from fs_review.core.grade import Grade
from fs_review.core.spec import Spec
from fs_review.core.task import Task
from fs_review.integrations.replies import grade_reply

Example = dict[str, Any]

# A spec carries its own seed and scoring, so any catalog builds it.
_CATALOG = Catalog()


def examples(tasks: Iterable[Task]) -> list[Example]:
    return [
        {
            "prompt": [{"role": "user", "content": task.prompt}],
            "answer": json.dumps(task.answer),
            "info": {"spec": task.spec},
        }
        for task in tasks
    ]


def grade_example(reply: object, example: Mapping[str, Any]) -> Grade:
    try:
        spec = example["info"]["spec"]
    except (KeyError, TypeError):
        raise InputError("example must be a row of dataset or eval_dataset") from None
    return grade_reply(_CATALOG.build(Spec.from_json(spec)), reply)


class ScoresReplies:
    """The methods that an environment has with or without verifiers."""

    def score(self, reply: object, example: Mapping[str, Any]) -> float:
        """The reward, from 0 to 1, of text or chat messages that answer a row of a data set."""
        return grade_example(reply, example).reward

    def grade(self, reply: object, example: Mapping[str, Any]) -> Grade:
        """The reward with its details."""
        return grade_example(reply, example)


@dataclass(eq=False)
class PlainEnvironment(ScoresReplies):
    dataset: list[Example] = field(repr=False)
    eval_dataset: list[Example] = field(repr=False)


def single_turn_environment(dataset: list[Example], eval_dataset: list[Example]) -> Any:
    """A verifiers environment where a verifiers with that class is installed, else a plain one."""
    try:
        from verifiers import SingleTurnEnv  # noqa: F401
    except ImportError as error:
        # A broken install must not pass for an absent one.
        if error.name != "verifiers":
            raise
        return PlainEnvironment(dataset, eval_dataset)
    from fs_review.integrations.verifiers_env import VerifiersEnvironment

    return VerifiersEnvironment(dataset, eval_dataset)
