"""The real Inspect, both ways: our registered tasks, and inspect-openreward against the server."""

import json
from collections import Counter
from statistics import fmean, stdev

import pytest

from fs_review.catalog import Catalog
from fs_review.cli import main
from fs_review.review.task import ReviewTask
from tests.harnesses.commands import EXAMPLES, NO_TELEMETRY, OWN_PROGRAMS, pointed_at, run
from tests.harnesses.plays import (
    READ_AT_LEVEL_5,
    SPLIT,
    WITH_TOY,
    Play,
    assert_played,
    deal,
    level_5_play,
    tool_plays,
    with_cut_off,
)
from tests.harnesses.scripted import scripted_model
from tests.toy import TOY

pytestmark = pytest.mark.integration
both_environments = pytest.mark.parametrize("environment", READ_AT_LEVEL_5)
both_ways = pytest.mark.parametrize("served", [False, True], ids=["registered", "served"])

MODEL = "openai-api/local/scripted"


def task_name(environment):
    return f"fs_review/{environment.replace('-', '_')}"


def settings_for(url, folder):
    return {"LOCAL_BASE_URL": url, "LOCAL_API_KEY": "none", "XDG_DATA_HOME": str(folder)}


def by_command(plays, folder, task, parameters, env=None):
    from inspect_ai.log import read_eval_log

    with scripted_model(plays) as url:
        run(
            *(OWN_PROGRAMS / "inspect", "eval", task, "--model", MODEL, "--limit", len(plays)),
            *(part for name, value in parameters.items() for part in ("-T", f"{name}={value}")),
            *("--display", "plain", "--log-dir", folder / "logs"),
            cwd=EXAMPLES.parent if task.endswith(".py") else folder,
            env=settings_for(url, folder) | (env or {}),
        )
    (path,) = (folder / "logs").glob("*.eval")
    return read_eval_log(path)


@pytest.fixture
def evaluate(monkeypatch, tmp_path):
    """In this process, which spares the start of a command."""
    import inspect_ai
    from inspect_ai.model import get_model

    def evaluate(plays, task, parameters, **options):
        with scripted_model(plays) as url:
            for name, value in (settings_for(url, tmp_path) | NO_TELEMETRY).items():
                monkeypatch.setenv(name, value)
            (log,) = inspect_ai.eval(
                task,
                get_model(MODEL, memoize=False),
                task_args=parameters,
                limit=len(plays),
                display="none",
                log_dir=str(tmp_path),
                **options,
            )
        return log

    return evaluate


def rewards_in(log):
    assert log.status == "success", log.error
    assert not any(sample.error for sample in log.samples)
    in_order = sorted(log.samples, key=lambda sample: int(str(sample.id).split("-")[-1]))
    return [score.value for sample in in_order for score in sample.scores.values()]


def figures_in(log):
    return {name: m.value for score in log.results.scores for name, m in score.metrics.items()}


def report_on(log, capsys):
    capsys.readouterr()
    assert main(["report", str(log.location), "--json"]) == 0
    return json.loads(capsys.readouterr().out)["environments"][0]


def assert_schema_arrived(play):
    sent = {tool["function"]["name"]: tool["function"] for tool in play.requests[0]["tools"]}
    tools = [play.task.submit_tool, *play.task.working_tools]
    assert set(sent) == {tool.name for tool in tools}
    for tool in tools:
        assert outline(sent[tool.name]["parameters"]) == outline(tool.input_schema)


def outline(schema):
    return {
        "type": schema["type"],
        "enum": schema.get("enum"),
        "closed": schema.get("additionalProperties"),
        "required": schema.get("required", []),
        "items": outline(schema["items"]) if "items" in schema else None,
        "fields": {name: outline(field) for name, field in schema.get("properties", {}).items()},
    }


def expected_figures(plays):
    """Worked out from the names of the plays, without the adapter's tallies."""
    rewards = [play.reward for play in plays]
    silent = [play for play in plays if play.name in ("silent", "malformed, abandoned", "cut off")]
    figures = {
        "mean": fmean(rewards),
        "stderr": stdev(rewards) / len(rewards) ** 0.5,
        "exact_rate": rewards.count(1) / len(plays),
        "no_submission_rate": len(silent) / len(plays),
    }
    present, found = Counter(), Counter()
    for play in plays:
        answer = play.task.answer
        if "findings" in answer:
            kinds = hits = [finding["kind"] for finding in answer["findings"]]
        else:
            kinds = [exception["type"] for exception in answer["exceptions"]]
            hits = kinds if play.reward == 1 else kinds[1:]
        present.update(kinds)
        found.update([] if play in silent else hits)
    if clean := [play for play in plays if play.task.answer == {"findings": []}]:
        figures["false_alarm_rate"] = 1 / len(clean)
    else:
        figures["false_matches"] = 0
    return figures | {f"recall_{kind}": found[kind] / present[kind] for kind in present}


@pytest.mark.parametrize("environment", WITH_TOY)
def test_a_task_scores_each_play_and_reports_its_figures(environment, evaluate, with_toy, capsys):
    from fs_review.integrations.inspect_tasks import inspect_task

    settings = {"seed": 7, "scoring": "standard"}
    plays = deal(with_cut_off, environment, **settings)
    if environment == TOY.name:
        log = evaluate(plays, inspect_task(Catalog(**settings), environment), {})
        assert figures_in(log)["tills_opened"] == pytest.approx(3 / 9)
    else:
        log = evaluate(plays, task_name(environment), {"split": SPLIT} | settings)
    assert_played(plays, rewards_in(log))
    assert_schema_arrived(plays[0])
    assert log.samples[0].metadata["spec"] == plays[0].task.spec
    reported = report_on(log, capsys)
    assert reported["reward"]["mean"] == pytest.approx(figures_in(log)["mean"])
    assert reported["unanswered"] == pytest.approx(figures_in(log)["no_submission_rate"])
    assert reported["malformed"] == pytest.approx(3 / len(plays))
    for kind in (kind for kind in reported["kinds"] if kind["recall"]):
        assert kind["recall"]["mean"] == pytest.approx(figures_in(log)[f"recall_{kind['kind']}"])
    if environment in READ_AT_LEVEL_5:
        assert figures_in(log) == pytest.approx(expected_figures(plays))


def test_the_command_finds_the_task_and_its_default_split_is_generated(tmp_path):
    plays = tool_plays("fs-review", "test-3")[:3]
    assert_played(plays, rewards_in(by_command(plays, tmp_path, task_name("fs-review"), {})))


@both_environments
def test_inspect_openreward_scores_each_play(environment, server, tmp_path, capsys):
    plays = deal(with_cut_off, environment)
    parameters = {"environment": environment, "split": SPLIT}
    log = by_command(plays, tmp_path, "examples/inspect_server.py", parameters, pointed_at(server))
    assert_played(plays, rewards_in(log))
    assert report_on(log, capsys)["unanswered"] == pytest.approx(3 / len(plays))
    assert_schema_arrived(plays[0])


@both_environments
@both_ways
def test_level_5_is_played_through_its_tools(environment, served, evaluate, server, monkeypatch):
    play, task, parameters = level_5_play(environment), task_name(environment), {"split": "test-5"}
    if served:
        for name, value in pointed_at(server).items():
            monkeypatch.setenv(name, value)
        monkeypatch.chdir(EXAMPLES)
        task, parameters["environment"] = "inspect_server.py", environment
    assert_played([play], rewards_in(evaluate([play], task, parameters)))
    assert_schema_arrived(play)


def test_the_figures_count_every_epoch(evaluate):
    right = tool_plays("spreadsheet-ops")[0]

    class RightOnce(Play):
        def turn(self, number):
            return super().turn(number if self.requests[1:] == [] else 1)

    play = RightOnce("right once", right.task, right.turns, 0.25)
    log = evaluate([play], task_name("spreadsheet-ops"), {"split": SPLIT}, epochs=4, max_samples=1)
    figures = figures_in(log)
    assert (
        figures["mean"]
        == figures["exact_rate"]
        == figures[f"recall_{right.task.planted[0]}"]
        == 0.25
    )
    assert figures["no_submission_rate"] == 0.75


def test_another_solver_gets_the_prompt_and_the_tools(evaluate):
    from inspect_ai.solver import generate, system_message

    plays = tool_plays("fs-review")[:6]
    solver = [system_message("Be careful."), generate()]
    log = evaluate(plays, task_name("fs-review"), {"split": SPLIT}, solver=solver)
    assert_played(plays, rewards_in(log))


@pytest.mark.parametrize("options", [{}, {"score_on_error": True, "fail_on_error": False}])
def test_a_fault_of_ours_is_an_error_and_no_score(evaluate, monkeypatch, options):
    play = tool_plays("fs-review")[0]

    def failing(task, arguments):
        # Inspect would pass this one to the model as the tool's output.
        raise FileNotFoundError("ours")

    monkeypatch.setattr(ReviewTask, "score", failing)
    log = evaluate([play], task_name("fs-review"), {"split": SPLIT}, **options)
    (sample,) = log.samples
    assert "ours" in sample.error.message or "environment failed" in sample.error.message
    assert not sample.scores
    assert len(play.requests) == 1


@pytest.mark.parametrize("bad", [{"split": "exam"}, {"seed": -1}, {"scoring": "x"}, {"budget": 2}])
def test_a_bad_parameter_is_named(bad):
    from fs_review.integrations.inspect_tasks import spreadsheet_ops

    with pytest.raises(ValueError, match=next(iter(bad))):
        spreadsheet_ops(**bad)
