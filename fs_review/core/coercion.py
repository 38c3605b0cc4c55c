"""Other spellings of a tool's arguments, turned into the one that its schema describes.

Tool-call parsers and models send "36" for 36, "" for null, and arrays as JSON text. Whatever has
no one clear reading is left as it came, for validation to refuse.
"""

import json
import numbers
import re
from collections.abc import Callable
from decimal import Decimal
from typing import Any

from fs_review.core.schemas import Schema, types_of

Coercer = Callable[[Any], Any]

_NULLS = frozenset({"", "null", "none"})
# Commas are read only as thousands separators. The bounds keep a number cheap to build.
_NUMBER = re.compile(
    r"[-+]?(?:[1-9]\d{0,2}(?:,\d{3}){1,9}|\d{1,30}|(?=\.\d))(?:\.\d{0,30})?(?:[eE][-+]?\d{1,2})?",
    re.ASCII,
)
_LARGEST_EXACT_FLOAT = 2**53


def coercer(schema: Schema) -> Coercer:
    """A function from a value to a copy in the schema's spelling."""
    types = types_of(schema)
    kinds = [kind for kind in types if kind != "null"]
    # Where several types are allowed, nothing says which one was meant.
    plain = _of_type(kinds[0], schema) if len(kinds) == 1 else lambda value: value
    if "null" not in types:
        return plain
    return lambda value: None if _is_null(value) else plain(value)


def _of_type(kind: str, schema: Schema) -> Coercer:
    if kind == "object":
        return _object(schema)
    if kind == "array":
        return _array(coercer(schema.get("items", {})))
    if kind == "string":
        return _choice(schema["enum"]) if "enum" in schema else _text
    return _boolean if kind == "boolean" else _number


def _object(schema: Schema) -> Coercer:
    fields = schema.get("properties", {})
    parts = {name: coercer(field) for name, field in fields.items()}
    required = schema.get("required", [])
    optional = [name for name in fields if name not in required]
    nulls = {name: None for name in required if "null" in types_of(fields[name])}
    needed = [name for name in required if name not in nulls]
    # An object that needs only a choice, as a finding does, may be given as that choice.
    choice = needed[0] if len(needed) == 1 and "enum" in fields[needed[0]] else None

    def coerce(value: Any) -> Any:
        if isinstance(value, str):
            value = _parsed(value.strip() or "{}", dict)
            if choice and isinstance(value, str):
                value = {choice: value}
        if not isinstance(value, dict):
            return value
        result = nulls | {n: parts[n](part) if n in parts else part for n, part in value.items()}
        # A strict model must fill every field, so it says "absent" with a blank.
        for name in optional:
            if _is_null(result.get(name)):
                result.pop(name, None)
        for name in optional:
            # An empty list on its own is an answer: that there is nothing to report.
            if isinstance(items := result.get(name), list) and not items and len(result) > 1:
                del result[name]
        return result

    return coerce


def _array(item: Coercer) -> Coercer:
    def coerce(value: Any) -> Any:
        items = _parsed(value, list) if isinstance(value, str) else value
        return list(map(item, items)) if isinstance(items, list | tuple) else value

    return coerce


def _choice(choices: list[Any]) -> Coercer:
    spellings = [_loosely(choice) for choice in choices if isinstance(choice, str)]
    named = {
        _loosely(choice): choice
        for choice in choices
        if isinstance(choice, str) and spellings.count(_loosely(choice)) == 1
    }

    def coerce(value: Any) -> Any:
        text = _text(value)
        if text in choices or not isinstance(text, str):
            return text
        return named.get(_loosely(text), text)

    return coerce


def _text(value: Any) -> Any:
    """An account code or an ID may come as a number. 1.10 would lose a digit, so it is left."""
    if isinstance(value, str):
        return value
    number = _number(value)
    exact = 10**30 if isinstance(value, numbers.Integral) else _LARGEST_EXACT_FLOAT
    return str(number) if type(number) is int and abs(number) < exact else value


def _number(value: Any) -> Any:
    if isinstance(value, int):
        return value
    if isinstance(value, str):
        text = value.strip().replace("−", "-")
        if text.startswith("(") and text.endswith(")"):
            text = f"-{text[1:-1]}"
        if not _NUMBER.fullmatch(text):
            return value
        exact = Decimal(text.replace(",", ""))
        return int(exact) if exact == int(exact) else float(exact)
    if isinstance(value, numbers.Integral):
        return int(value)
    return int(value) if isinstance(value, float) and value.is_integer() else value


def _boolean(value: Any) -> Any:
    if not isinstance(value, str):
        return value
    return {"true": True, "false": False}.get(_loosely(value), value)


def _is_null(value: Any) -> bool:
    return value is None or (isinstance(value, str) and value.strip().lower() in _NULLS)


def _loosely(text: str) -> str:
    return text.strip().lower().replace(" ", "_").replace("-", "_")


def _parsed(text: str, kind: type) -> Any:
    try:
        value = json.loads(text)
    except (ValueError, RecursionError):
        return text
    return value if isinstance(value, kind) else text
