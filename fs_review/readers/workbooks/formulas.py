"""What a formula sums, and its value where the program that wrote the workbook saved none."""

import ast
import operator
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache
from statistics import fmean
from typing import Any

from fs_review.readers.tables import Cell, Sheet
from fs_review.readers.tables.sheet import column_index
from fs_review.readers.tables.xlsx_package import UNSAVED_FORMULA

Address = tuple[int, int]

_LONGEST_SHEET = 10_000
_CELL = r"\$?([A-Z]{1,3})\$?(\d{1,4})\b"
_SHEET = r"(?:('[^']+'|[\w.]+)!)?"
_RANGE = re.compile(rf"(?<![\w.]){_SHEET}{_CELL}(?::{_SHEET}{_CELL})?(?!\()")
_SPELLINGS = {"<>": "!=", "<=": "<=", ">=": ">=", "=": "==", "^": "**", "%": "/100", "$": ""}
# Python's name for an operator, where that is not the name of its node in lower case.
_OPERATORS = {"mult": "mul", "div": "truediv", "usub": "neg", "uadd": "pos", "noteq": "ne"}
_OPERATORS |= {"lte": "le", "gte": "ge"}
_FUNCTIONS: dict[str, Callable[[list[float]], float]] = {
    "SUM": sum,
    "MIN": min,
    "MAX": max,
    "AVERAGE": fmean,
    "ABS": lambda values: abs(values[0]),
    "ROUND": lambda values: round(values[0] * (1 + 1e-15), int(values[1])),
    "SUBTOTAL": lambda values: sum(values[1:]),
}


def _apply(sign: ast.AST, values: list[Any]) -> float:
    name = type(sign).__name__.lower()
    return float(vars(operator)[_OPERATORS.get(name, name)](*map(float, values)))


def _addresses(found: re.Match[str]) -> list[Address]:
    left, right = column_index(found[2]), column_index(found[5] or found[2])
    rows = range(int(found[3]), int(found[6] or found[3]) + 1)
    return [(row, column) for row in rows for column in range(left, min(right, left + 200) + 1)]


def summed_cells(formula: str) -> Iterator[tuple[int, Address]]:
    """The cells of its own sheet that a formula adds and subtracts, if it does nothing else."""
    text = formula.replace(" ", "").replace("SUM(", "(")
    if "!" in text or not re.fullmatch(r"=[-+(),]*", _RANGE.sub("", text)):
        return
    signs, sign = [1], 1
    for token in re.findall(r"[-(),]|[^-+(),=]+", text):
        if token == "(":
            signs.append(signs[-1] * sign)
        elif token == ")":
            signs = signs[:-1] or [1]
        elif found := _RANGE.fullmatch(token):
            yield from ((signs[-1] * sign, address) for address in _addresses(found))
        sign = -sign if token == "-" else 1


class Book:
    """The values of a workbook's cells."""

    def __init__(self, sheets: list[Sheet]) -> None:
        self._sheets = {sheet.name: sheet for sheet in sheets}
        self._values: dict[tuple[Sheet, Address], Cell] = {}
        self.saved, self.stale = cache(self._saved), cache(self._stale)

    def values(self, sheet: Sheet) -> dict[Address, Cell]:
        # Column by column, so that a chain of months does not nest.
        stale = sorted(self.stale(sheet), key=lambda address: address[::-1])
        return self.saved(sheet) | {address: self._value(sheet, address) for address in stale}

    def _saved(self, sheet: Sheet) -> dict[Address, Cell]:
        rows = sheet.rows(indented=True)
        return {(row, at): x for row, cells in rows for at, x in enumerate(cells) if x != ""}

    def _stale(self, sheet: Sheet) -> dict[Address, str]:
        """The formulas with no saved value. Some programs save 0 for every one."""
        saved = self.saved(sheet)
        formulas = {at: x.formula for at, x in sheet.looks.items() if x.formula and at in saved}
        are_nil = len(formulas) > 2 and all(saved[at] in (0, UNSAVED_FORMULA) for at in formulas)
        return {
            at: text for at, text in formulas.items() if are_nil or saved[at] == UNSAVED_FORMULA
        }

    def _value(self, sheet: Sheet, address: Address) -> Cell:
        if address not in self.stale(sheet):
            return self.saved(sheet).get(address, 0)
        if (sheet, address) not in self._values:
            # It stays so if the formula is circular, or is more than arithmetic.
            self._values[sheet, address] = UNSAVED_FORMULA
            ranges = list(_RANGE.finditer(formula := self.stale(sheet)[address][1:]))
            names = iter(range(len(ranges)))
            text = _RANGE.sub(lambda _: f"_{next(names)}", formula)
            text = re.sub("<>|<=|>=|[=^%$]", lambda found: _SPELLINGS[found[0]], text)
            with suppress(
                ArithmeticError, LookupError, RecursionError, SyntaxError, TypeError, ValueError
            ):
                tree = ast.parse(text.strip(), mode="eval").body
                (self._values[sheet, address],) = self._evaluate(tree, sheet, ranges)
        return self._values[sheet, address]

    def _evaluate(self, node: ast.AST, sheet: Sheet, ranges: list[re.Match[str]]) -> list[Any]:
        def each(*nodes: ast.expr) -> list[Any]:
            return [value for inner in nodes for value in self._evaluate(inner, sheet, ranges)]

        match node:
            case ast.Constant(int() | float() as number):
                return [float(number)]
            case ast.Constant(str() as text):
                return [text]
            case ast.Name(name):
                found = ranges[int(name.removeprefix("_"))]
                other = self._sheets[found[1].strip("'")] if found[1] else sheet
                if other.size > _LONGEST_SHEET:
                    raise ValueError
                # A subtotal passes over the subtotals in its range.
                skipped = self.stale(other) if found.string.startswith("SUBTOTAL(9") else {}
                cells = [at for at in _addresses(found) if "SUBTOTAL" not in skipped.get(at, "")]
                values = [self._value(other, at) for at in cells]
                if not any(isinstance(value, str) and value.startswith("#") for value in values):
                    return values
            case ast.UnaryOp(sign, operand):
                return [_apply(sign, each(operand))]
            case ast.BinOp(left, sign, right) | ast.Compare(left, [sign], [right]):
                return [_apply(sign, each(left, right))]
            case ast.Call(ast.Name("IF"), [test, yes, no]):
                return each(yes if each(test)[0] else no)
            case ast.Call(ast.Name(name), given) if name != "SUBTOTAL" or each(given[0]) == [9]:
                return [_FUNCTIONS[name]([x for x in each(*given) if isinstance(x, int | float)])]
        raise ValueError
