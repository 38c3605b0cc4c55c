"""pydantic's validation, with its errors as one line that names the field and the cause."""

import numbers
from functools import cache
from typing import Annotated, Any, TypeVar

from pydantic import BeforeValidator, TypeAdapter, ValidationError

from fs_review.core.errors import InputError, shown

T = TypeVar("T")

# JavaScript clients hold larger integers inexactly, which would name another task.
LARGEST_NUMBER = 2**53 - 1


def validated(kind: type[T], data: object, what: str) -> T:
    """`data` as a `kind`, or an InputError that starts with `what`, such as "the task spec"."""
    try:
        value: T = _adapter(kind).validate_python(data)  # type: ignore[arg-type]
    except ValidationError as error:
        raise InputError(_first_fault(error, what)) from None
    return value


def as_json(record: object) -> dict[str, Any]:
    """A dataclass as the JSON object that `validated` reads."""
    data: dict[str, Any] = _adapter(type(record)).dump_python(record, mode="json")  # type: ignore[arg-type]
    return data


def whole_number(name: str, value: object, least: int = 0) -> int:
    """Also takes numpy's integers, and the 7.0 that a data frame makes of 7."""
    number: Any = value
    is_number = isinstance(value, numbers.Real) and not isinstance(value, bool)
    if not (is_number and least <= number <= LARGEST_NUMBER and number == int(number)):
        raise InputError(
            f"{name} must be a whole number from {least} to {LARGEST_NUMBER}, not {shown(value)}"
        )
    return int(number)


WholeNumber = Annotated[
    int, BeforeValidator(lambda value, info: whole_number(info.field_name, value))
]


@cache
def _adapter(kind: type[Any]) -> TypeAdapter[Any]:
    return TypeAdapter(kind)


def _first_fault(error: ValidationError, what: str) -> str:
    faults = error.errors(include_url=False)
    places = [".".join(map(str, fault["loc"])) for fault in faults]
    fault, place = faults[0], places[0]
    if fault["type"] == "missing":
        lacking = (p for p, each in zip(places, faults, strict=True) if each["type"] == "missing")
        return f"{what} lacks {', '.join(lacking)}"
    if fault["type"] in ("extra_forbidden", "unexpected_keyword_argument"):
        return f"{what} has an unknown field {shown(place)}"
    if fault["type"] == "value_error":
        return f"{what}: {fault['ctx']['error']}"
    wanted = fault["msg"].replace("Input should", "must", 1)
    return f"{what}: {place or 'it'} {wanted}, not {shown(fault['input'])}"
