"""The TOML file that defines mixes."""

import tomllib
from pathlib import Path
from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field

from fs_review.core.errors import InputError
from fs_review.core.validation import validated

LARGEST_SIZE = 10_000_000
_LARGEST_FILE = 2**20

_Name = Annotated[str, Field(pattern=r"^\w[\w.-]{0,99}$")]
_Names = Annotated[list[str], Field(min_length=1)]
_Weight = Annotated[float, Field(gt=0, allow_inf_nan=False)]


class Recipe(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)

    environment: str
    weights: dict[str, _Weight] = Field(alias="from", min_length=1)
    size: int | None = Field(None, ge=1, le=LARGEST_SIZE)
    clean_share: float | None = Field(None, ge=0, le=1)
    kinds: _Names | None = None
    without_kinds: list[str] = []
    profiles: _Names | None = None
    without_profiles: list[str] = []


class _MixFile(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)

    format: Literal[1]
    splits: dict[_Name, Recipe] = Field(min_length=1)


def read_recipes(path: Path) -> dict[str, Recipe]:
    try:
        with path.open("rb") as file:
            content = file.read(_LARGEST_FILE + 1)
        if len(content) > _LARGEST_FILE:
            raise InputError("it is larger than 1 MiB")
        data = tomllib.loads(content.decode("utf-8-sig"))
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None
    except UnicodeDecodeError:
        raise InputError(f"{path} is not UTF-8 text, as TOML must be; save it as that") from None
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path} cannot be read as TOML: {error}") from None
    return validated(_MixFile, data, str(path)).splits
