"""A tool that the agent can call: its schema, and the validation of its arguments."""

import copy
import json
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

import fastjsonschema

from fs_review.core.coercion import coerce
from fs_review.core.errors import InvalidSubmission, LimitReached

_LONGEST_MESSAGE = 1200

Schema = dict[str, Any]


class ItemLimit(NamedTuple):
    """The most items that some arrays among a tool's arguments may hold."""

    # Also the server's flag: `max_rows` is `--max-rows`.
    name: str
    default: int
    meaning: str
    fields: tuple[str, ...]


@dataclass(frozen=True, eq=False)
class Tool:
    """Keep schemas free of `$ref`, `anyOf` and properties named `title`: harnesses drop them."""

    name: str
    description: str
    # What the tool accepts.
    schema: Schema
    item_limits: tuple[ItemLimit, ...] = ()
    # It spends or keeps something, so only an episode can run it.
    stateful: bool = False

    @property
    def input_schema(self) -> Schema:
        """What the model is shown."""
        return copy.deepcopy(self.schema)

    def validate(self, arguments: object, limits: Mapping[str, int] = {}) -> dict[str, Any]:
        """The arguments in their plain spelling, or an InvalidSubmission about their form alone."""
        arguments = coerce(arguments, self.schema)
        for limit in self.item_limits if isinstance(arguments, dict) else ():
            most = limits.get(limit.name, limit.default)
            for name in limit.fields:
                if isinstance(items := arguments.get(name), list) and len(items) > most:
                    raise LimitReached(f"{name} may hold at most {most} items")
        try:
            valid: dict[str, Any] = _validator(self._schema_text)(arguments)
        except fastjsonschema.JsonSchemaValueException as error:
            raise InvalidSubmission(_plain_message(error)) from None
        return valid

    @cached_property
    def _schema_text(self) -> str:
        return json.dumps(self.schema)


def closed_object(*optional: str, **properties: Schema) -> Schema:
    """An object with just these properties. Those not named as optional are required."""
    return {
        "type": "object",
        "properties": properties,
        "required": [name for name in properties if name not in optional],
        "additionalProperties": False,
    }


# Kept outside the tool, which could not be pickled with compiled code in it.
@lru_cache(maxsize=1024)
def _validator(schema_text: str) -> Callable[[object], Any]:
    validator: Callable[[object], Any] = fastjsonschema.compile(
        json.loads(schema_text), use_default=False
    )
    return validator


def _plain_message(error: Any) -> str:
    place = error.name.removeprefix("data").removeprefix(".") or "the arguments"
    if error.rule == "additionalProperties":
        return f"{place} may hold only {', '.join(error.definition['properties']) or 'nothing'}"
    return f"{place}{error.message.removeprefix(error.name)}"[:_LONGEST_MESSAGE]
