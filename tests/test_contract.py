"""What holds for every task of every environment."""

import json

import pytest

import fs_review
from fs_review.catalog import Catalog
from tests.environments import ENVIRONMENTS

EMPTY = {
    "fs-review": {"findings": []},
    "spreadsheet-ops": {"rows": [], "totals": [], "exceptions": []},
}
SPLITS = [(name, split.name) for name in ENVIRONMENTS for split in Catalog().splits(name)]


@pytest.fixture(scope="module", params=SPLITS, ids="/".join)
def task(request):
    return fs_review.load_task(*request.param, 2)


def test_the_answer_scores_one_and_is_plain_json(task):
    grade = task.grade(json.loads(json.dumps(task.answer)))
    assert isinstance(task, fs_review.Task) and isinstance(grade, fs_review.Grade)
    assert grade.reward == 1.0 and isinstance(grade.reward, float)
    assert json.loads(json.dumps(grade.details, allow_nan=False)) == grade.details


def test_the_spec_is_small_and_rebuilds_the_task(task):
    stored = json.dumps(task.spec)
    rebuilt = fs_review.task_from_spec(json.loads(stored))
    assert len(stored) < 200
    assert (rebuilt.spec, rebuilt.prompt, rebuilt.answer) == (task.spec, task.prompt, task.answer)


def test_grading_and_editing_a_copy_leave_the_task_as_it_was(task):
    empty = EMPTY[task.spec["environment"]]
    answer, before = json.dumps(task.answer), task.grade(empty)
    for part in task.answer.values():
        part.clear()
    task.spec.clear()
    assert task.grade(empty) == before and json.dumps(task.answer) == answer


@pytest.mark.parametrize("arguments", [None, [], {}, "text", {"findings": 1, "rows": 1}])
def test_a_malformed_submission_raises(task, arguments):
    with pytest.raises(fs_review.InvalidSubmission):
        task.grade(arguments)


def test_only_level_5_has_working_tools_and_the_prompt_names_every_tool(task):
    assert bool(task.working_tools) == task.spec["split"].endswith("-5")
    assert all(tool.name in task.prompt for tool in (task.submit_tool, *task.working_tools))
    assert task.call("no_such_tool", {}).startswith("Error: ")


def test_schemas_hold_nothing_that_a_harness_drops(task):
    for tool in (task.submit_tool, *task.working_tools):
        assert not any(word in json.dumps(tool.schema) for word in ("$ref", "anyOf", '"title"'))


@pytest.mark.parametrize("environment", ENVIRONMENTS)
def test_splits_have_their_types_and_sizes(environment):
    splits = Catalog().splits(environment)
    assert all(split.name.startswith(split.type) for split in splits)
    assert [split.size for split in splits[2:]] == [20_000] * 5 + [500] * 5


@pytest.mark.parametrize("environment", ENVIRONMENTS)
def test_a_seed_is_no_offset_of_the_index(environment):
    prompts = [
        fs_review.load_task(environment, "train-1", index, seed=seed).prompt
        for seed in (1, 2)
        for index in (0, 1, 2, 10**12)
    ]
    assert len(set(prompts)) == len(prompts)
