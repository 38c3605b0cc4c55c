"""Faults of the caller. Any other exception is a bug of ours and is never scored."""


class InvalidSubmission(ValueError):
    """A submission has the wrong form. It is not graded, and the episode goes on."""


class InputError(ValueError):
    """A spec, setting or file cannot be used. The message names the cause in one line."""


def shown(value: object, limit: int = 60) -> str:
    """A caller's value, short and safe to print inside a message."""
    if isinstance(value, int) and value.bit_length() > 256:
        return "a huge integer"
    if isinstance(value, list | dict):
        return "a list" if isinstance(value, list) else "an object"
    text = repr(value[: limit + 1] if isinstance(value, str) else value)
    return text if len(text) <= limit else f"{text[:limit]}…"
