"""Tasks as rows of a data set, and the score of a reply to a row. It needs no framework."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from fs_review.catalog import Catalog
from fs_review.core.errors import InputError
from fs_review.core.grade import Grade
from fs_review.core.spec import Spec
from fs_review.core.task import Task
from fs_review.integrations.replies import grade_reply
from fs_review.integrations.sources import shared_task

Example = dict[str, Any]


def example_of(task: Task) -> Example:
    return {
        "prompt": [{"role": "user", "content": task.prompt}],
        "answer": json.dumps(task.answer),
        "info": {"spec": task.spec},
    }


def unbuilt_examples(catalog: Catalog, environment: str, split: str) -> list[Example]:
    """Rows that only name their tasks, since building a whole split can take hours."""
    return [
        {
            "prompt": [{"role": "user", "content": f"{environment} {split} {index}"}],
            "info": {"environment": environment, "split": split, "index": index},
        }
        for index in range(catalog.split(environment, split).size)
    ]


class ScoresReplies:
    """The methods that an environment has with or without verifiers."""

    catalog: Catalog

    def score(self, reply: object, example: Mapping[str, Any]) -> float:
        """The reward, from 0 to 1, of text or chat messages that answer a row of a data set."""
        return self.grade(reply, example).reward

    def grade(self, reply: object, example: Mapping[str, Any]) -> Grade:
        """The reward with its details."""
        return grade_reply(self.task_of(example), reply)

    def task_of(self, example: Mapping[str, Any]) -> Task:
        match isinstance(example, Mapping) and example.get("info"):
            case {"spec": spec}:
                return self.catalog.build(Spec.from_json(spec))
            case {"environment": environment, "split": split, "index": index}:
                return shared_task(self.catalog, environment, split, index)
        raise InputError("example must be a row of dataset or eval_dataset")


@dataclass(eq=False)
class PlainEnvironment(ScoresReplies):
    catalog: Catalog = field(repr=False)
    dataset: list[Example] = field(repr=False)
    eval_dataset: list[Example] = field(repr=False)
