"""A progress bar that appears only once the work has proved long."""

import sys
from collections.abc import Iterable
from typing import TypeVar

from tqdm import tqdm

Item = TypeVar("Item")


def progress(items: Iterable[Item], label: str, total: int) -> Iterable[Item]:
    # A log gets a few updates too, so that a long job does not look hung.
    interval = 0.2 if sys.stderr.isatty() else 2.0
    bar: Iterable[Item] = tqdm(
        items, label, total, leave=False, delay=1, mininterval=interval, unit=" rows"
    )
    return bar
