"""The line that a missing framework gives."""

from importlib.util import find_spec


def require_extra(extra: str, module: str) -> None:
    """Looks without importing, so that a broken install does not pass for an absent one."""
    if find_spec(module) is None:
        raise ModuleNotFoundError(
            f'{module} is not installed; in the fs-review checkout, run pip install ".[{extra}]"',
            name=module,
        )
