"""A progress bar that appears only once the work has proved long."""

import sys
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import TypeVar

from tqdm import tqdm

Item = TypeVar("Item")
_BATCH = 2_000


def progress(items: Iterable[Item], label: str, total: int) -> Iterator[Item]:
    def batches(rest: Iterator[Item]) -> Iterator[list[Item]]:
        # A log gets a few updates too, so that a long job does not look hung.
        interval = 0.2 if sys.stderr.isatty() else 2.0
        with tqdm(
            desc=label, total=total, unit=" rows", leave=False, delay=0.5, mininterval=interval
        ) as bar:
            while batch := list(islice(rest, _BATCH)):
                yield batch
                bar.update(len(batch))

    return chain.from_iterable(batches(iter(items)))
