"""What the generators of all levels draw: IDs, prices, and the ways that a figure goes wrong."""

from fs_review.core.money import divide_rounded
from fs_review.core.seeding import Stream


class Ids:
    """Distinct random IDs, from a stream that knows nothing of the rows that they will name."""

    def __init__(self, stream: Stream) -> None:
        self._bits = stream.bits
        self._used: set[int] = set()

    def new(self, prefix: str) -> str:
        while (number := self._bits(32)) in self._used:
            pass
        self._used.add(number)
        return f"{prefix}_{number:08x}"


class Shop:
    """Prices in cents. Many orders are for one listed product, so equal amounts are common."""

    def __init__(self, stream: Stream, products: int) -> None:
        self._stream = stream
        dearest = stream.choice((60, 150, 400, 1200))
        ending = stream.choice((0, 1, 5))
        self._prices = [100 * stream.between(9, dearest) - ending for _ in range(products)]

    def order(self) -> int:
        stream = self._stream
        price = stream.choice(self._prices)
        if stream.chance(35):
            return price
        basket = price * stream.between(1, 3) + stream.choice((0, 0, 495, 799, 1250))
        return basket + divide_rounded(basket * stream.between(0, 1000), 10_000)


def refunded(stream: Stream, paid: int) -> int:
    """A full or partial refund, as a negative amount."""
    return -paid if stream.chance(55) else -max(1, paid * stream.between(10, 80) // 100)


def misstated(stream: Stream, amount: int) -> int:
    """Another amount, never zero, that differs as a real slip would make it."""
    sign, size = (1 if amount > 0 else -1), abs(amount)
    match stream.below(7):
        case 0:
            wrong = size + stream.choice((-1, 1))
        case 1:
            wrong = -size
        case 2:
            # Settled net of a card fee.
            wrong = size - divide_rounded(size * 29, 1000) - 30
        case 3:
            wrong = size * 10 if stream.chance(50) else size // 10
        case 4:
            wrong = size + stream.choice((-1, 1)) * stream.between(2, max(2, size // 5))
        case _:
            wrong = _transposed(stream, size)
    return sign * (size + 1 if wrong in (0, size) else wrong)


def _transposed(stream: Stream, size: int) -> int:
    digits = str(size)
    places = [at for at in range(len(digits) - 1) if digits[at] != digits[at + 1]]
    if not places:
        return size
    at = stream.choice(places)
    return int(digits[:at] + digits[at + 1] + digits[at] + digits[at + 2 :])
