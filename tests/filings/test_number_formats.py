"""The formats in which inline XBRL prints a number."""

from decimal import Decimal

import pytest

from fs_review.readers import read_statements
from tests.filings.writing import Filing


def with_inventories_as(checked_text, number_format, text):
    tag = 'format="ixt:num-dot-decimal">3,118<'
    assert Filing().html().count(tag) == 1
    return checked_text(Filing().html().replace(tag, f'format="{number_format}">{text}<'))


@pytest.fixture
def checked_text(tmp_path):
    def read(html):
        (tmp_path / "f.htm").write_text(html, encoding="utf-8")
        return read_statements(tmp_path / "f.htm")

    return read


@pytest.mark.parametrize(
    ("number_format", "text", "value"),
    [
        ("ixt:num-dot-decimal", "3 118.5", "3118.5"),
        ("ixt:num-dot-decimal", "３，１１８", "3118"),
        ("ixt:num-comma-decimal", "3.118,5", "3118.5"),
        ("ixt:num-dot-decimal-apos", "3´118.5", "3118.5"),
        ("ixt:num-comma-decimal-apos", "3’118,5", "3118.5"),
        ("ixt:numdotdecimalin", "31,18,000", "3118000"),
        ("ixt:num-unit-decimal", "3,118 dollars 5 cents", "3118.05"),
        ("ixt:fixed-zero", "nil", "0"),
        ("ixt-sec:numwordsen", "Three thousand one hundred and eighteen", "3118"),
        ("ixt-sec:numwordsen", "none", "0"),
    ],
)
def test_a_format_is_read(checked_text, number_format, text, value):
    balance = with_inventories_as(checked_text, number_format, text).tables[0]
    line = next(line for line in balance.lines if line.label == "Inventories")
    assert line.figures[0].value == Decimal(value)


def test_an_unknown_format_is_named(checked_text):
    statements = with_inventories_as(checked_text, "x:roman", "MMMCXVIII")
    assert "Numbers in the format 'x:roman' could not be read" in statements.unplaced
