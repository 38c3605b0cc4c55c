import re

import pytest

from fs_review.reconcile.joining import SHARED_REFERENCE_WORDING
from fs_review.reconcile.report import EXCEPTION_TYPES
from fs_review.reconcile.rules import RULES
from tests.reconcile.cases import EMPTY, task


@pytest.fixture
def card(pytestconfig):
    return (pytestconfig.rootpath / "docs" / "spreadsheet-ops.md").read_text(encoding="utf-8")


def test_the_card_words_the_rules_as_the_engine_does(card):
    text = " ".join(card.split())
    rows = (f"| `{rule.status}` | {rule.wording} | {rule.wording_with_parts} |" for rule in RULES)
    assert " ".join(" ".join(rows).split()) in text
    assert SHARED_REFERENCE_WORDING in text


def test_the_card_names_every_exception_tool_sheet_and_detail(card):
    case = task(5)
    names = [*EXCEPTION_TYPES, *case.grade(EMPTY).details]
    names += [part.name for part in (*case.working_tools, *case.sheets)]
    assert [name for name in names if f"`{name}`" not in card] == []


def test_the_cards_example_runs(card):
    (code,) = re.findall(r"```python\n(.*?)```", card, re.S)
    scope = {}
    exec(code, scope)
    assert len(scope["env"].dataset) == 96
