"""Tasks in the forms that trainers load."""

import json
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from pathlib import Path
from typing import Any, BinaryIO

from fs_review.core.environment import Environment
from fs_review.core.extras import require_extra
from fs_review.core.output_files import begins_with
from fs_review.core.task import Task
from fs_review.training.solutions import worked_solution

Row = dict[str, Any]

FORMATS = ("jsonl", "parquet", "verl", "sft")
PARQUET_FORMATS = ("parquet", "verl")
# In a Parquet file's metadata, with the version of its columns.
_MARK = b"fs_review_export"
_ROWS_AT_ONCE = 256


def rows_of(format: str, environment: Environment, tasks: Iterable[Task]) -> Iterator[Row]:
    for index, task in enumerate(tasks):
        if format == "sft":
            yield worked_solution(environment, task)
        elif format == "verl":
            yield _verl_row(task, index)
        else:
            # The shape of an answer differs between tasks, and that of a column cannot.
            answer = json.dumps(task.answer) if format == "parquet" else task.answer
            yield {"spec": task.spec, "prompt": task.prompt, "answer": answer}


def write_rows(format: str, rows: Iterator[Row], file: BinaryIO) -> None:
    if format not in PARQUET_FORMATS:
        file.writelines(f"{json.dumps(row)}\n".encode() for row in rows)
        return
    require_extra("training", "pyarrow")
    import pyarrow as pa
    import pyarrow.parquet as pq

    schema = _schema(pa, format).with_metadata({_MARK: "1"})
    # On an interruption the writer would still add its footer, and a pipe would get a whole file.
    writer = pq.ParquetWriter(sink := _Valve(file), schema)
    try:
        while batch := list(islice(rows, _ROWS_AT_ONCE)):
            writer.write_table(pa.Table.from_pylist(batch, schema))
    except BaseException:
        sink.write = len
        raise
    finally:
        writer.close()


def is_export(path: Path) -> bool:
    if begins_with(rb'\{"spec": \{"format": \d')(path):
        return True
    with path.open("rb") as file:
        file.seek(max(0, path.stat().st_size - 2**16))
        footer = file.read()
    return footer.endswith(b"PAR1") and _MARK in footer


class _Valve:
    closed = False

    def __init__(self, file: BinaryIO) -> None:
        self.write: Callable[[bytes], int] = file.write


def _verl_row(task: Task, index: int) -> Row:
    spec = json.dumps(task.spec)
    return {
        "data_source": task.identity.environment,
        "prompt": [{"role": "user", "content": task.prompt}],
        "agent_name": "tool_agent" if task.working_tools else "single_turn_agent",
        # The reward function rebuilds the task, so the file holds no key.
        "reward_model": {"style": "rule", "ground_truth": spec},
        "extra_info": {
            "index": index,
            "split": task.identity.split,
            "tool_selection": [tool.name for tool in task.tools],
            "tools_kwargs": {"spec": spec},
        },
    }


def _schema(pa: Any, format: str) -> Any:
    text, whole = pa.string(), pa.int64()
    if format == "parquet":
        spec = dict.fromkeys(("format", "index", "seed", "generator"), whole)
        spec |= dict.fromkeys(("environment", "split", "id", "scoring", "mix"), text)
        spec["budget"] = pa.float64()
        return pa.schema({"spec": pa.struct(spec), "prompt": text, "answer": text})
    extra = {
        "index": whole,
        "split": text,
        "tool_selection": pa.list_(text),
        "tools_kwargs": pa.struct({"spec": text}),
    }
    return pa.schema(
        {
            "data_source": text,
            "prompt": pa.list_(pa.struct({"role": text, "content": text})),
            "agent_name": text,
            "reward_model": pa.struct({"style": text, "ground_truth": text}),
            "extra_info": pa.struct(extra),
        }
    )
