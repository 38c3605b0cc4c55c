"""Trainers keep indexes in numpy arrays, and specs in data frames."""

import pytest

from fs_review import load_task, task_from_spec

pytestmark = pytest.mark.integration


def test_a_numpy_integer_names_its_task():
    import numpy as np

    task = load_task("fs-review", "test-1", np.int64(7), seed=np.uint8(3))
    assert repr(task.spec) == repr(load_task("fs-review", "test-1", 7, seed=3).spec)


def test_specs_of_different_shapes_survive_a_data_frame():
    import pandas as pd

    tasks = [load_task("fs-review", "test-1", 7), load_task("fs-review", "test", 1)]
    tasks.append(load_task("spreadsheet-ops", "test-1", 2, scoring="standard"))
    rows = pd.DataFrame([task.spec for task in tasks]).to_dict("records")
    assert repr(rows[0]["index"]) == "7.0"
    for row, task in zip(rows, tasks, strict=True):
        rebuilt = task_from_spec(row)
        assert (repr(rebuilt.spec), rebuilt.prompt) == (repr(task.spec), task.prompt)


@pytest.mark.parametrize("index", [7.5, True, "7", float("inf")])
def test_what_is_no_whole_number_is_refused(index):
    with pytest.raises(ValueError, match="index must be a whole number"):
        task_from_spec(load_task("fs-review", "test-1", 7).spec | {"index": index})
