"""A tool that the agent can call. Its JSON Schema is both what the model sees and the validator."""

import copy
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import fastjsonschema

from fs_review.core.errors import InvalidSubmission

_LONGEST_MESSAGE = 1200


@dataclass(frozen=True, eq=False)
class Tool:
    """Keep schemas free of `$ref`, `anyOf` and properties named `title`: harnesses drop them."""

    name: str
    description: str
    schema: dict[str, Any]

    def validate(self, arguments: object) -> dict[str, Any]:
        """The arguments, or an InvalidSubmission whose text depends only on their form."""
        try:
            valid: dict[str, Any] = self._validator(arguments)
        except fastjsonschema.JsonSchemaValueException as error:
            raise InvalidSubmission(_plain_message(error)) from None
        return valid

    @cached_property
    def _validator(self) -> Callable[[object], Any]:
        # The compiler rewrites the schema that it is given.
        validator: Callable[[object], Any] = fastjsonschema.compile(
            copy.deepcopy(self.schema), use_default=False
        )
        return validator


def _plain_message(error: Any) -> str:
    place = error.name.removeprefix("data").removeprefix(".") or "the arguments"
    if error.rule == "additionalProperties":
        return f"{place} may hold only {', '.join(error.definition['properties']) or 'nothing'}"
    return f"{place}{error.message.removeprefix(error.name)}"[:_LONGEST_MESSAGE]
