"""Random streams that give the same integers in every process and Python version."""

import hashlib
import json
import random
from collections.abc import Iterable, Sequence
from typing import TypeVar

T = TypeVar("T")


def digest(value: object) -> str:
    """A short, stable name for JSON-ready content."""
    text = json.dumps(value, sort_keys=True, separators=(",", ":"))
    return hashlib.sha256(text.encode()).hexdigest()[:16]


class Stream:
    """Draws seeded by a hash of the parts.

    Only raw Mersenne Twister bits are used, because `randrange`, `choice` and `shuffle` may
    change between Python versions.
    """

    __slots__ = ("bits",)

    def __init__(self, *parts: str | int) -> None:
        seed = hashlib.sha256(json.dumps(parts).encode()).digest()
        self.bits = random.Random(int.from_bytes(seed)).getrandbits

    def below(self, bound: int) -> int:
        return self.bits(64) * bound >> 64

    def between(self, low: int, high: int) -> int:
        """Both ends included."""
        return low + (self.bits(64) * (high - low + 1) >> 64)

    def chance(self, percent: int) -> bool:
        return self.bits(64) * 100 >> 64 < percent

    def choice(self, items: Sequence[T]) -> T:
        return items[self.bits(64) * len(items) >> 64]

    def shuffled(self, items: Iterable[T]) -> list[T]:
        result = list(items)
        for last in range(len(result) - 1, 0, -1):
            other = self.bits(64) * (last + 1) >> 64
            result[last], result[other] = result[other], result[last]
        return result
