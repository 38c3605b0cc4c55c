"""Faults of the caller, and the one exception that stands for a fault of ours."""


class InvalidSubmission(ValueError):
    """A tool's arguments have the wrong form. Nothing is graded, and the episode goes on."""


class LimitReached(InvalidSubmission):
    """A well-formed call asked for more than a stated limit allows."""


class InputError(ValueError):
    """A spec, setting or file cannot be used. The message names the cause in one line."""


class EnvironmentFault(RuntimeError):
    """A bug of ours. Harnesses pass OSErrors and the like to the model, but not this."""


def shown(value: object, limit: int = 60) -> str:
    """A caller's value, short and safe to print inside a message."""
    if isinstance(value, int) and value.bit_length() > 256:
        return "a huge integer"
    if isinstance(value, list | dict):
        return "a list" if isinstance(value, list) else "an object"
    text = repr(value[: limit + 1] if isinstance(value, str) else value)
    return text if len(text) <= limit else f"{text[:limit]}…"
