"""A long column of numbers, read by shape.

"(1,204.50)" and "(3,807.10)" both have the shape "(9,909.90)". A million cells have a few hundred
shapes, so each shape is parsed once, and a cell's value is its digits times its shape's factor.
"""

import re
from collections.abc import Sequence
from decimal import Decimal
from fractions import Fraction

from fs_review.readers.tables.numbers import Mark, Written, is_nil, read_number
from fs_review.readers.tables.sheet import Cell, cell_text

_BETWEEN = "\x1f"
# Starts the text of a workbook's number, which has no locale.
_STORED = "\x1e"
_TO_SHAPE = bytes.maketrans(b"12345678", b"99999999")
_NOT_DIGITS = bytes(set(range(256)) - set(b"0123456789\x1f"))
# An exponent, a float printed in full, and digits of another script.
_SHAPELESS = re.compile(r"\d[eE]|[.,]\d{9}|[^\D0-9]")
_NIL = Written(Decimal(0), Decimal(0))


class NumberColumn:
    def __init__(self, cells: Sequence[Cell]) -> None:
        texts = _texts(cells)
        joined = _BETWEEN.join(texts)
        if joined.count(_BETWEEN) >= len(texts):
            joined = _BETWEEN.join(text.replace(_BETWEEN, "?") for text in texts)
        data = joined.encode()
        self._digits = data.translate(None, _NOT_DIGITS).split(b"\x1f")[: len(texts)]
        # For each cell, its shape; or its own text, where the shape does not give its value.
        self.shapes = data.translate(_TO_SHAPE).decode().split(_BETWEEN)[: len(texts)]
        if shapeless := set(filter(_SHAPELESS.search, set(self.shapes))):
            pairs = zip(self.shapes, texts, strict=True)
            self.shapes = [text if shape in shapeless else shape for shape, text in pairs]
        # In the order of their first cells. None is for what is no number; a blank is nil.
        self.numbers = {shape: _read(shape) for shape in dict.fromkeys(self.shapes)}

    def factor(self, shape: str, mark: Mark, scale: Fraction) -> tuple[int, int, int] | None:
        """(a, b, c) such that digits × a // b + c is value × scale; None if that is not whole."""
        number = self.numbers[shape]
        value = number and number.value(mark)
        if value is None or (scaled := Fraction(value) * scale).denominator != 1:
            return None
        if not scaled or _SHAPELESS.search(shape):
            return 0, 1, int(scaled)
        each = scaled / int(re.sub("[^0-9]", "", shape))
        return each.numerator, each.denominator, 0

    def whole_numbers(self, factors: Sequence[tuple[int, int, int]]) -> list[int]:
        """`factors` has one entry for each cell."""
        pairs = zip(self._digits, factors, strict=True)
        return [int(digits) * a // b if a else c for digits, (a, b, c) in pairs]


def _texts(cells: Sequence[Cell]) -> list[str]:
    if set(map(type, cells)) == {str}:
        return list(map(str, cells))
    return [
        f"{_STORED}{cell:.15g}" if type(cell) in (float, int) else cell_text(cell) for cell in cells
    ]


def _read(shape: str) -> Written | None:
    if re.fullmatch(rf"{_STORED}-?\d+(\.\d+)?(e[-+]\d+)?", shape):
        return read_number(float(shape[1:]))
    return read_number(shape) or (_NIL if is_nil(shape) or not cell_text(shape) else None)
