"""The line that a missing framework gives."""

from importlib.util import find_spec

from fs_review.core.errors import InputError


class MissingExtra(ModuleNotFoundError, InputError):
    """A command prints it as one line."""


def require_extra(extra: str, module: str) -> None:
    """Looks without importing, so that a broken install does not pass for an absent one."""
    if find_spec(module) is None:
        raise MissingExtra(
            f'{module} is not installed; in the fs-review checkout, run pip install ".[{extra}]"',
            name=module,
        )
