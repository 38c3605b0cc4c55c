"""The form of a tool's schema that OpenAI's strict mode, Anthropic and Google all load."""

from typing import Any

Schema = dict[str, Any]

# One provider or another refuses each of these keywords, so the description says them instead.
_BOUNDS = {
    "minimum": "At least {}.",
    "maximum": "At most {}.",
    "exclusiveMinimum": "More than {}.",
    "exclusiveMaximum": "Less than {}.",
    "minLength": "At least {} characters.",
    "maxLength": "At most {} characters.",
    "minItems": "At least {} items.",
    "maxItems": "At most {} items.",
    "pattern": "It must match {}.",
}
_BLANKS = {"string": 'Send "" for none.', "array": "Send [] for none."}


def types_of(schema: Schema) -> list[str]:
    types = schema.get("type", [])
    return [types] if isinstance(types, str) else list(types)


def portable(schema: Schema, *, optional: bool = False) -> Schema:
    """OpenAI wants every property required, and Google wants one type for each.

    That leaves no way to show a null, so a blank stands for it. Coercion reads both.
    """
    types = types_of(schema)
    kind = next(each for each in types if each != "null")
    shown: Schema = {"type": kind}
    notes = [words.format(schema[key]) for key, words in _BOUNDS.items() if key in schema]
    if (optional or "null" in types) and kind in _BLANKS and "enum" not in schema:
        notes.append(_BLANKS[kind])
    described = schema.get("description", "")
    if described and notes:
        described = f"{described.rstrip('.')}."
    if described or notes:
        shown["description"] = " ".join([described, *notes]).strip()
    if "enum" in schema:
        shown["enum"] = [choice for choice in schema["enum"] if choice is not None]
    if kind == "array":
        shown["items"] = portable(schema["items"])
    if kind == "object":
        fields, required = schema["properties"], schema.get("required", [])
        shown["properties"] = {
            name: portable(field, optional=name not in required) for name, field in fields.items()
        }
        shown |= {"required": list(fields), "additionalProperties": False}
    return shown
