"""Exact arithmetic on text from a model. It parses its own small grammar and runs no code."""

import re
from fractions import Fraction

from fs_review.core.errors import InvalidSubmission, shown
from fs_review.core.money import divide_rounded

# With no powers, this also bounds the size of a result.
LONGEST_EXPRESSION = 2000
_DEEPEST_NESTING = 50
_PLACES = 10

_NUMBER = r"(?:[0-9]{1,3}(?:,[0-9]{3})+(?![0-9])|[0-9]+)(?:\.[0-9]+)?|\.[0-9]+"
_TOKEN = re.compile(rf"{_NUMBER}|\S")
_IN_BRACKETS = re.compile(rf"\(\s*(?:{_NUMBER})\s*\)")
_PLAIN_SIGNS = str.maketrans("−×÷", "-*/")


def calculate(expression: str) -> str:
    if _IN_BRACKETS.search(expression):
        raise InvalidSubmission(
            "a number alone in brackets could mean a negative; write -1,250 or 1,250, not (1,250)"
        )
    parser = _Parser(_TOKEN.findall(expression.translate(_PLAIN_SIGNS)))
    value = parser.sum(0)
    if parser.tokens:
        raise parser.unexpected()
    scaled = divide_rounded(value.numerator * 10**_PLACES, value.denominator)
    whole, part = divmod(abs(scaled), 10**_PLACES)
    text = f"{'-' if scaled < 0 else ''}{whole}.{part:0{_PLACES}}".rstrip("0").rstrip(".")
    exact = Fraction(scaled, 10**_PLACES) == value
    return text if exact else f"{text} (rounded to {_PLACES} decimal places)"


class _Parser:
    def __init__(self, tokens: list[str]) -> None:
        self.tokens = tokens[::-1]

    def take(self, *symbols: str) -> str | None:
        return self.tokens.pop() if self.tokens and self.tokens[-1] in symbols else None

    def sum(self, depth: int) -> Fraction:
        value = self.product(depth)
        while operator := self.take("+", "-"):
            value += self.product(depth) * (1 if operator == "+" else -1)
        return value

    def product(self, depth: int) -> Fraction:
        value = self.factor(depth)
        while operator := self.take("*", "/"):
            factor = self.factor(depth)
            if operator == "/" and not factor:
                raise InvalidSubmission("the expression divides by zero")
            value = value * factor if operator == "*" else value / factor
        return value

    def factor(self, depth: int) -> Fraction:
        if depth > _DEEPEST_NESTING:
            raise InvalidSubmission(f"the expression nests more than {_DEEPEST_NESTING} deep")
        if sign := self.take("+", "-"):
            return self.factor(depth + 1) * (1 if sign == "+" else -1)
        if self.take("("):
            value = self.sum(depth + 1)
            if not self.take(")"):
                raise self.unexpected()
            return value
        if self.tokens and re.fullmatch(_NUMBER, self.tokens[-1]):
            return Fraction(self.tokens.pop().replace(",", ""))
        raise self.unexpected()

    def unexpected(self) -> InvalidSubmission:
        problem = f"has an unexpected {shown(self.tokens[-1])}" if self.tokens else "ends too soon"
        return InvalidSubmission(f"the expression {problem}; use numbers, + - * / and brackets")
