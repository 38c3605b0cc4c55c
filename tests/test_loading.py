"""Names, specs and task files that give no task are refused with the cause."""

import json

import pytest

import fs_review
from fs_review.core.task_files import read_task_file, write_task_file

SPEC = {
    "format": 1,
    "environment": "fs-review",
    "split": "test-1",
    "index": 3,
    "seed": 1729,
    "generator": 1,
}


def test_format_1_specs_open():
    assert fs_review.task_from_spec(SPEC).spec == SPEC
    fixed = {"format": 1, "environment": "fs-review", "split": "test", "id": "2d59ac9f039ebd9d"}
    assert "Saltmarsh Harbour Hotel" in fs_review.task_from_spec(fixed).prompt


@pytest.mark.parametrize(
    ("arguments", "keywords", "cause"),
    [
        (("audit", "test", 0), {}, "no environment is named 'audit'"),
        (("fs-review", "test-9", 0), {}, "no split 'test-9'"),
        (("fs-review", "test", 4), {}, "index 4 is past the end"),
        (("spreadsheet-ops", "test", 24), {}, "index 24 is past the end"),
        (("fs-review", "test-1", -1), {}, "index must be a whole number"),
        (("fs-review", "test-1", True), {}, "index must be a whole number"),
        (("fs-review", "test-1", 0), {"seed": [1]}, "seed must be a whole number"),
        (("spreadsheet-ops", "test", 0), {"scoring": "kind"}, "scoring must be"),
        (("fs-review", "mine", 0), {"tasks": "no/such/folder"}, "is not a folder"),
    ],
)
def test_load_task_names_the_bad_argument(arguments, keywords, cause):
    with pytest.raises(ValueError, match=cause):
        fs_review.load_task(*arguments, **keywords)


@pytest.mark.parametrize(
    ("spec", "cause"),
    [
        ([], "must be a JSON object"),
        ({}, "lacks format, environment, split"),
        (SPEC | {"format": 2}, "format 2 is unknown"),
        (SPEC | {"generator": 99}, "generator 99 is unknown"),
        (SPEC | {"answer": []}, "unknown field 'answer'"),
        (SPEC | {"index": 10**400}, "a huge integer"),
        (SPEC | {"split": ["test"]}, "split must be a valid string"),
        (SPEC | {"split": "test"}, "needs an id"),
        (SPEC | {"id": "abc"}, "takes no index"),
        ({"format": 1, "environment": "fs-review", "split": "test", "id": "abc"}, "id 'abc'"),
    ],
)
def test_task_from_spec_names_the_fault(spec, cause):
    with pytest.raises(ValueError, match=cause):
        fs_review.task_from_spec(spec)


@pytest.mark.parametrize(
    ("edit", "cause"),
    [
        (lambda text: text[:-5], "cannot be read"),
        (lambda text: "[]", "no format version"),
        (lambda text: json.dumps(json.loads(text) | {"format": 2}), "has format 2"),
        (lambda text: text.replace("1250", "1520"), "was changed after it was imported"),
    ],
)
def test_a_damaged_task_file_is_refused(tmp_path, edit, cause):
    path = write_task_file(tmp_path, "fs-review", {"figure": 1250})
    assert read_task_file(path).task == {"figure": 1250}
    path.write_text(edit(path.read_text()))
    with pytest.raises(ValueError, match=cause):
        read_task_file(path)


def test_a_folder_cannot_replace_a_built_in_split(tmp_path):
    write_task_file(tmp_path / "test", "fs-review", {})
    with pytest.raises(ValueError, match="a split named test exists already"):
        fs_review.load_task("fs-review", "test", 0, tasks=tmp_path / "test")
