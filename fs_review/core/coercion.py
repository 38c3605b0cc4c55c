"""Other spellings of a tool's arguments, turned into the one that its schema describes."""

from typing import Any


def coerce(value: Any, schema: dict[str, Any]) -> Any:
    """A copy of `value`. What has no one clear reading is left for validation to refuse."""
    if schema["type"] == "array" and isinstance(value, list):
        return [coerce(item, schema["items"]) for item in value]
    if schema["type"] == "object" and isinstance(value, dict):
        known = schema["properties"]
        return {
            name: coerce(part, known[name]) if name in known else part
            for name, part in value.items()
        }
    if schema["type"] == "object" and isinstance(value, str) and len(schema["required"]) == 1:
        (name,) = schema["required"]
        if "enum" in schema["properties"][name]:
            return {name: value}
    return value
