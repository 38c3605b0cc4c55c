"""Every unambiguous spelling of a tool's arguments is read as the plain one."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fs_review import InvalidSubmission, load_task
from fs_review.core.errors import LimitReached
from fs_review.core.tools import ItemLimit, Tool, closed_object

TEXT, WHOLE, NUMBER = {"type": "string"}, {"type": "integer"}, {"type": "number"}
NULLABLE = {"type": ["string", "null"]}
STATUS = {"type": "string", "enum": ["matched", "in_transit"]}
WHOLES = {"type": "array", "items": WHOLE}
FINDING = closed_object("size", kind=STATUS, size=NUMBER)


def read(schema, value):
    return Tool("t", "", closed_object(x=schema)).validate({"x": value})["x"]


@pytest.mark.parametrize(
    ("schema", "sent", "meant"),
    [
        *((WHOLE, sent, 36) for sent in ("36", " 36 ", "+36", "36.0", 36.0, "3.6e1", "036")),
        *((WHOLE, sent, -1250) for sent in ("-1250", "−1,250", "(1,250)", "-1,250.00")),
        (WHOLE, "123456789012345678901", 123456789012345678901),
        (NUMBER, "0.12", 0.12),
        (NUMBER, ".5", 0.5),
        (TEXT, 4000, "4000"),
        (TEXT, 4000.0, "4000"),
        *((TEXT, sent, sent) for sent in ("", "null", " 036 ", "[1]")),
        *((NULLABLE, sent, None) for sent in (None, "", " ", "null", "NULL", "None")),
        (NULLABLE, "set_1", "set_1"),
        ({"type": "boolean"}, "False", False),
        *((STATUS, sent, "in_transit") for sent in ("In transit", "IN-TRANSIT", " in_transit")),
        (WHOLES, '[1, "2"]', [1, 2]),
        (WHOLES, (1, 2), [1, 2]),
        (FINDING, '{"kind": "matched", "size": "7"}', {"kind": "matched", "size": 7}),
        (FINDING, "matched", {"kind": "matched"}),
        (FINDING, {"kind": "matched", "size": None}, {"kind": "matched"}),
        (FINDING, {"kind": "matched", "size": 0}, {"kind": "matched", "size": 0}),
        (closed_object(id=NULLABLE), {}, {"id": None}),
    ],
)
def test_a_clear_spelling_is_read(schema, sent, meant):
    assert repr(read(schema, sent)) == repr(meant)


@pytest.mark.parametrize(
    ("schema", "sent"),
    [
        *((WHOLE, sent) for sent in ("36.5", 36.5, "", "1e999999999", "9" * 5000, True, "٣٦")),
        *((NUMBER, sent) for sent in ("1,25", "0,125", "1.250,00", "nan", "(-5)", "5%", ".")),
        *((TEXT, sent) for sent in (1.1, True, None, 1e22, ["a"])),
        pytest.param(TEXT, 10**5000, id="huge"),
        (STATUS, "match"),
        (STATUS, ["matched"]),
        ({"type": "string", "enum": ["a", "A"]}, " a"),
        *((WHOLES, sent) for sent in ("1, 2", "[1", "{}", "[" * 100_000, None, "", 1)),
        (FINDING, {"kind": "matched", "note": ""}),
    ],
    ids=lambda value: repr(value)[:20],
)
def test_an_unclear_one_is_refused(schema, sent):
    with pytest.raises(InvalidSubmission, match=r"^x"):
        read(schema, sent)


def test_a_blank_means_absent_but_an_empty_list_alone_is_an_answer():
    tool = Tool("t", "", closed_object("lines", "variable", lines=WHOLES, variable=TEXT))
    for blank in (None, [], "", "[]"):
        assert tool.validate({"lines": blank, "variable": "v"}) == {"variable": "v"}
    for blank in (None, ""):
        assert tool.validate({"lines": [1], "variable": blank}) == {"lines": [1]}
        assert tool.validate({"lines": [], "variable": blank}) == {"lines": []}


def test_an_item_limit_holds_for_an_array_sent_as_text():
    tool = Tool("t", "", closed_object(x=WHOLES), (ItemLimit("max_x", 2, "", ("x",)),))
    for arguments in ({"x": [1, 2, 3]}, {"x": "[1, 2, 3]"}, '{"x": [1, 2, 3]}'):
        with pytest.raises(LimitReached):
            tool.validate(arguments)


def respelled(value, random):
    if isinstance(value, dict):
        value = {name: respelled(part, random) for name, part in value.items()}
    elif isinstance(value, list):
        value = [respelled(part, random) for part in value]
    elif value is None:
        return random.choice([None, "", "null"])
    elif isinstance(value, str):
        return value
    return random.choice([value, json.dumps(value)])


@pytest.mark.parametrize("environment", ["fs-review", "spreadsheet-ops"])
@settings(max_examples=15, derandomize=True, deadline=None)
@given(index=st.integers(0, 50), random=st.randoms(use_true_random=True))
def test_a_right_answer_earns_1_in_any_spelling_and_is_left_as_sent(environment, index, random):
    task = load_task(environment, "test-2", index)
    sent = respelled(task.answer, random)
    before = json.dumps(sent)
    assert task.grade(sent).reward == 1
    assert json.dumps(sent) == before
