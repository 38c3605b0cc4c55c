"""A tool that the agent can call: its schema, and the validation of its arguments."""

import json
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

import fastjsonschema

from fs_review.core.coercion import coercer
from fs_review.core.errors import InvalidSubmission, LimitReached
from fs_review.core.schemas import Schema, portable

__all__ = ["ItemLimit", "Schema", "Tool", "closed_object"]

_LONGEST_MESSAGE = 1200


class ItemLimit(NamedTuple):
    """The most items that some arrays among a tool's arguments may hold."""

    # Also the server's flag: `max_rows` is `--max-rows`.
    name: str
    default: int
    meaning: str
    fields: tuple[str, ...]


@dataclass(frozen=True, eq=False)
class Tool:
    """Keep schemas free of `$ref`, `anyOf` and properties named `title`: harnesses drop them.

    A strict model fills every field, and can leave only a string or an array blank.
    """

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
        return portable(self.schema)

    def as_function(self) -> dict[str, Any]:
        """In the form of OpenAI's chat API, which chat templates take too."""
        fields = {"name": self.name, "description": self.description}
        return {"type": "function", "function": fields | {"parameters": self.input_schema}}

    def validate(self, arguments: object, limits: Mapping[str, int] = {}) -> dict[str, Any]:
        """The arguments in their plain spelling, or an InvalidSubmission about their form alone."""
        coerce, check = _compiled(self._schema_text)
        # Before, so that the refusal is quick, and after, for an array that came as text.
        self._require_within(limits, arguments)
        arguments = coerce(arguments)
        self._require_within(limits, arguments)
        try:
            valid: dict[str, Any] = check(arguments)
        except fastjsonschema.JsonSchemaValueException as error:
            raise InvalidSubmission(_plain_message(error)) from None
        return valid

    def _require_within(self, limits: Mapping[str, int], arguments: object) -> None:
        if not isinstance(arguments, dict):
            return
        for limit in self.item_limits:
            most = limits.get(limit.name, limit.default)
            for name in limit.fields:
                if isinstance(items := arguments.get(name), list) and len(items) > most:
                    raise LimitReached(f"{name} may hold at most {most} items")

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
def _compiled(schema_text: str) -> tuple[Callable[[object], Any], Callable[[object], Any]]:
    schema = json.loads(schema_text)
    return coercer(schema), fastjsonschema.compile(schema, use_default=False)


def _plain_message(error: Any) -> str:
    place = error.name.removeprefix("data").removeprefix(".") or "the arguments"
    if error.rule == "type" and place == "the arguments" and isinstance(error.value, str):
        return "the arguments cannot be parsed as a JSON object"
    if error.rule == "additionalProperties":
        return f"{place} may hold only {', '.join(error.definition['properties']) or 'nothing'}"
    return f"{place}{error.message.removeprefix(error.name)}"[:_LONGEST_MESSAGE]
