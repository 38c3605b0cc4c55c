"""`fs-review export` in each format."""

import json

import pytest

from fs_review import load_task, task_from_spec
from fs_review.catalog import Catalog
from fs_review.cli import main
from fs_review.integrations.verl import compute_score
from fs_review.training.solutions import worked_solution
from tests.environments import ENVIRONMENTS
from tests.harnesses.commands import programs_of, run
from tests.servers import ROOT

slow = pytest.mark.integration


def export(*arguments):
    return main(["export", *map(str, arguments)])


def replayed(row):
    """The reward of a solution's calls in a new episode, which must hear what the solution did."""
    heard = [message["content"] for message in row["messages"] if message["role"] == "tool"]
    calls = [c["function"] for message in row["messages"] for c in message.get("tool_calls", [])]
    with task_from_spec(row["spec"]).start() as episode:
        steps = [episode.call(call["name"], call["arguments"]) for call in calls]
    assert [step.text for step in steps[:-1]] == heard
    return steps[-1].reward


@pytest.mark.parametrize(
    ("environment", "split", "count"),
    [
        *(
            (name, split, 4)
            for name in ("fs-review", "spreadsheet-ops")
            for split in ("train", "train-4")
        ),
        ("fs-review", "train-5", 1),
        pytest.param("fs-review", "train-6", 3, marks=slow),
        pytest.param("spreadsheet-ops", "train-5", 1, marks=slow),
    ],
)
def test_a_worked_solution_scores_1_when_replayed(environment, split, count, capsys):
    assert export(environment, split, "--format", "sft", "--limit", count) == 0
    rows = [json.loads(line) for line in capsys.readouterr().out.splitlines()]
    assert [(row["reward"], replayed(row)) for row in rows] == [(1, 1)] * count
    for row in rows:
        task = task_from_spec(row["spec"])
        assert row["messages"][0] == {"role": "user", "content": task.prompt}
        assert [tool["function"]["name"] for tool in row["tools"]] == [t.name for t in task.tools]
        assert (len(row["messages"]) > 2) == bool(task.working_tools)


def test_a_review_cites_its_breaks_and_not_how_they_were_planted():
    task = next(t for i in range(9) if (t := load_task("fs-review", "train-3", i)).planted)
    said = worked_solution(ENVIRONMENTS["fs-review"], task)["messages"][-1]["content"]
    for defect in task.defects:
        assert defect.breaks[0].workings in said and defect.cause not in said


@slow
def test_a_large_month_is_solved_without_its_key(monkeypatch):
    task = load_task("spreadsheet-ops", "test-5", 1)
    monkeypatch.delattr(type(task), "answer")
    monkeypatch.delattr(type(task), "workings")
    assert worked_solution(ENVIRONMENTS["spreadsheet-ops"], task)["reward"] == 1


def test_an_audit_is_the_experts_episode_with_its_real_reward():
    row = worked_solution(ENVIRONMENTS["fs-audit"], load_task("fs-audit", "train-1", 0))
    assert len(row["messages"]) > 2 and 0 < row["reward"] == replayed(row)


@pytest.mark.parametrize("format", ["jsonl", pytest.param("parquet", marks=slow)])
def test_an_interrupted_export_leaves_what_was_there(format, tmp_path, monkeypatch):
    out = tmp_path / f"tasks.{format}"
    for limit in (1, 2):
        assert export("fs-review", "train-1", "--limit", limit, "--out", out) == 0
    before, build = out.read_bytes(), Catalog.task

    def interrupted(catalog, environment, split, index):
        if index == 3:
            raise KeyboardInterrupt
        return build(catalog, environment, split, index)

    monkeypatch.setattr(Catalog, "task", interrupted)
    monkeypatch.setattr("sys.excepthook", None)
    with pytest.raises(KeyboardInterrupt):
        export("fs-review", "train-1", "--out", out)
    assert list(tmp_path.iterdir()) == [out] and out.read_bytes() == before


def test_another_file_is_not_replaced_and_parquet_needs_a_name(tmp_path, capsys):
    (out := tmp_path / "notes.jsonl").write_text('{"mine": 1}\n')
    assert (
        export("fs-review", "test", "--out", out)
        == export("fs-review", "test", "--format", "verl")
        == 2
    )
    assert out.read_text() == '{"mine": 1}\n' and "name it with --out" in capsys.readouterr().err


@slow
@pytest.mark.parametrize("environment", ENVIRONMENTS)
def test_parquet_and_solutions_load_with_datasets(environment, tmp_path):
    from datasets import load_dataset

    def loaded(loader, name, *flags):
        assert export(environment, "train-1", "--limit", 3, "--out", tmp_path / name, *flags) == 0
        files = str(tmp_path / name)
        return load_dataset(loader, data_files=files, cache_dir=str(tmp_path), split="train")

    for row in loaded("parquet", "tasks.parquet"):
        task = task_from_spec(row["spec"])
        assert (task.prompt, task.answer) == (row["prompt"], json.loads(row["answer"]))
    for row in loaded("json", "sft.jsonl", "--format", "sft"):
        assert replayed(row) == pytest.approx(row["reward"])


def test_verls_reward_is_that_of_the_text_or_else_of_the_tools():
    task = load_task("spreadsheet-ops", "train-1", 0)
    spec, answer = json.dumps(task.spec), json.dumps(task.answer)
    assert compute_score("", answer, spec) == {"score": 1, "acc": 1, "well_formed": 1}
    assert compute_score("", f"<think>{answer}", spec) == {"score": 0, "acc": 0, "well_formed": 0}
    for played, reward in ((task, 1), (load_task("fs-audit", "train-1", 0), 0)):
        text, truth = json.dumps(played.answer), json.dumps(played.spec)
        assert compute_score("", text, truth, {"tool_rewards": []})["score"] == reward
    with pytest.raises(RuntimeError, match="ours"):
        compute_score("", answer, spec, {"fs_review": {"fault": "ours"}})


def test_a_reward_manager_that_drops_the_tools_outcome_is_refused():
    task = load_task("fs-audit", "train-1", 0)
    with task.start() as episode:
        transcript = episode.call("submit_adjustments", {"lines": []}).text + json.dumps(
            task.answer
        )
    with pytest.raises(RuntimeError, match="reward manager"):
        compute_score("", transcript, json.dumps(task.spec), {"tool_selection": ["run_python"]})


@slow
def test_verls_own_classes_load_play_and_score_an_export(tmp_path):
    python = programs_of("FS_REVIEW_VERL_VENV", "verl") / "python"
    for name, split in (("fs-review", "train-1"), ("fs-audit", "train-1")):
        flags = "--format", "verl", "--limit", 2, "--out", tmp_path / f"{name}.parquet"
        assert export(name, split, *flags) == 0
    env = {"PYTHONPATH": str(ROOT)}
    tools = run(python, "-m", "fs_review.integrations.verl", cwd=tmp_path, env=env)
    (tmp_path / "tools.yaml").write_text(tools)
    # verl installs a package named `tests` too.
    script = f"import tests; tests.__path__ = [{str(ROOT / 'tests')!r}]"
    output = run(
        python, "-c", f"{script}; import tests.training.verl_scripted", cwd=tmp_path, env=env
    )
    assert output.count("checked ") == 4
