"""Exact arithmetic on amounts."""


def divide_rounded(numerator: int, denominator: int) -> int:
    """The quotient to the nearest integer, halves away from zero. The denominator is positive."""
    if numerator < 0:
        return -((denominator - 2 * numerator) // (2 * denominator))
    return (2 * numerator + denominator) // (2 * denominator)
