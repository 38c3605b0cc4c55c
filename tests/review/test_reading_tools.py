from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import fs_review

seeded = settings(derandomize=True, max_examples=150, deadline=None, database=None)
TASK = fs_review.load_task("fs-review", "test-5", 0)


def calculate(expression):
    return TASK.call("calculate", {"expression": expression})


def test_every_listed_section_can_be_read_and_none_is_in_the_prompt():
    listed = [line.split(". ", 1) for line in TASK.call("list_sections", {}).splitlines()]
    assert len(listed) > 15 and "|" not in TASK.prompt
    for number, title in listed:
        assert TASK.call("read_section", {"section": float(number)}).startswith(f"## {title}\n")


def test_search_ignores_case_and_commas_and_is_bounded():
    found = TASK.call("search_report", {"query": "TOTAL ASSETS"})
    row = next(line for line in found.splitlines() if line.startswith("| Total assets"))
    digits = row.split("|")[2].strip().replace(",", "")
    assert row in TASK.call("search_report", {"query": digits})
    assert TASK.call("search_report", {"query": "1"}).endswith("narrow the query.")
    assert TASK.call("search_report", {"query": ".*"}) == "No line matches."


@pytest.mark.parametrize(
    ("expression", "result"),
    [
        ("0.1 + 0.2", "0.3"),
        ("1,250,000 - 2 * (300 + -50)", "1249500"),
        ("8 − 2 × 3 ÷ 4", "6.5"),
        ("10 - 4 - 3", "3"),
        ("100 - 100", "0"),
        ("-2 / 3", "-0.6666666667 (rounded to 10 decimal places)"),
    ],
)
def test_the_calculator_is_exact(expression, result):
    assert calculate(expression) == result


@seeded
@given(st.lists(st.integers(-(10**12), 10**12), min_size=3, max_size=3))
def test_the_calculator_agrees_with_fractions(numbers):
    a, b, c = numbers
    assert Fraction(calculate(f"{a:,} - ({b} * {c}) / 8")) == a - Fraction(b * c, 8)


@pytest.mark.parametrize(
    ("name", "arguments", "cause"),
    [
        ("calculate", {"expression": "__import__('os')"}, "unexpected '_'"),
        ("calculate", {"expression": "9**9**9"}, "unexpected '*'"),
        ("calculate", {"expression": "11,235 + (9,557)"}, "could mean a negative"),
        ("calculate", {"expression": "1e999"}, "unexpected 'e'"),
        ("calculate", {"expression": "12,34"}, "unexpected ','"),
        ("calculate", {"expression": "٣ + 1"}, "unexpected"),
        ("calculate", {"expression": "1 / (2 - 2)"}, "divides by zero"),
        ("calculate", {"expression": "(1 +"}, "ends too soon"),
        ("calculate", {"expression": "(" * 1000}, "nests"),
        ("calculate", {"expression": "1" * 2001}, "2000 characters"),
        ("read_section", {"section": 0}, "from 1 to"),
        ("read_section", {"section": "three"}, "must be integer"),
        ("read_section", {"section": float("inf")}, "must be integer"),
        ("search_report", {"query": " "}, "a word or a figure"),
        ("search_report", {"query": "x" * 201}, "200 characters"),
        ("submit_findings", {"findings": []}, "no reading tool"),
    ],
)
def test_bad_input_gets_a_message(name, arguments, cause):
    output = TASK.call(name, arguments)
    assert output.startswith("Error: ") and cause in output


@seeded
@given(st.text("0123456789+-*/()., \ud800", max_size=30))
def test_no_expression_raises(expression):
    assert calculate(expression).encode()
