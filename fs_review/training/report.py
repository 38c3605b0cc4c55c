"""The figures of a run, as the JSON object that `report --json` prints."""

from functools import partial
from typing import Any

from fs_review.training.intervals import Estimate, gap_between, mean_of, share_of
from fs_review.training.runs import CLEAN, Runs

Report = dict[str, Any]

FORMAT = 1
_MOST_POINTS, _LEAST_IN_POINT = 40, 8

_PAIRS = """
SELECT avg(reward) FILTER (WHERE run = 0) AS ours, avg(reward) FILTER (WHERE run = 1) AS theirs
FROM episodes WHERE environment = ? AND split = ifnull(?, split) GROUP BY task
"""


def report_of(runs: Runs, *, paired: bool) -> Report:
    runs.group_by_task()
    names = runs.rows("SELECT DISTINCT environment FROM tasks WHERE run = 0 ORDER BY 1")
    environments = [_environment(runs, name, paired) for (name,) in list(names)]
    if paired and not any(each["against"] for each in environments):
        runs.notes.append("The two runs share no task, so nothing could be compared.")
    return {"format": FORMAT, "environments": environments, "notes": runs.notes}


def _environment(runs: Runs, name: str, paired: bool) -> dict[str, Any]:
    def values_of(column: str) -> list[str]:
        found = f"SELECT DISTINCT {column} FROM tasks WHERE run = 0 AND environment = ? ORDER BY 1"
        return [value for (value,) in runs.rows(found, name) if value]

    splits = values_of("split")
    kinds = runs.rows("SELECT DISTINCT kind FROM kinds WHERE environment = ? ORDER BY 1", name)
    compared = (_against(runs, name, split) for split in (None, *splits)) if paired else ()
    return {
        "environment": name,
        **_scores(runs, name, "environment", name),
        "splits": [{"split": each} | _scores(runs, name, "split", each) for each in splits],
        "mixes": [{"mix": each} | _scores(runs, name, "mix", each) for each in values_of("mix")],
        "kinds": [_kind(runs, name, kind) for (kind,) in list(kinds)],
        "transfer": [
            _transfer(runs, name, test, split)
            for split in splits
            if split.startswith("transfer-")
            and (test := split.replace("transfer", "test", 1)) in splits
        ],
        "against": [row for row in compared if row],
        "over_the_run": _over_the_run(runs, name),
    }


def _reward(runs: Runs, environment: str, column: str, value: str) -> Estimate:
    tasks = f"""SELECT sum(episodes), total(reward) FROM tasks
        WHERE run = 0 AND environment = ? AND {column} = ? GROUP BY task"""
    return share_of(partial(runs.rows, tasks, environment, value))


def _scores(runs: Runs, environment: str, column: str, value: str) -> dict[str, Any]:
    totals = f"""SELECT sum(episodes), sum(unanswered), total(malformed), sum(known),
        sum(episodes > 1), sum(episodes > 1 AND all_equal)
        FROM tasks WHERE run = 0 AND environment = ? AND {column} = ?"""
    ((episodes, unanswered, malformed, known, groups, equal),) = runs.rows(
        totals, environment, value
    )
    reward = _reward(runs, environment, column, value)
    return {
        "episodes": episodes,
        "tasks": reward.tasks,
        "reward": reward.to_json(),
        "groups": groups,
        "all_equal": equal / groups if groups else None,
        "malformed": malformed / known if known else None,
        "unanswered": unanswered / episodes,
    }


def _kind(runs: Runs, environment: str, kind: str) -> dict[str, Any]:
    def select(columns: str) -> Any:
        found = f"SELECT {columns} FROM kinds WHERE environment = ? AND kind = ?"
        return runs.rows(found, environment, kind)

    ((episodes, planted),) = select("sum(episodes), sum(planted)")
    reward = share_of(partial(select, "episodes, reward"))
    return {
        "kind": kind,
        "episodes": episodes,
        "tasks": reward.tasks,
        "planted": planted,
        "reward": reward.to_json(),
        "recall": None if kind == CLEAN else share_of(partial(select, "planted, found")).to_json(),
    }


def _transfer(runs: Runs, environment: str, test: str, transfer: str) -> dict[str, Any]:
    known, new = (_reward(runs, environment, "split", split) for split in (test, transfer))
    gap = gap_between(known, new).to_json()
    return {"split": transfer, "test": known.mean, "transfer": new.mean, "gap": gap}


def _against(runs: Runs, environment: str, split: str | None) -> dict[str, Any] | None:
    """Over the tasks that both runs played, each with the same weight."""

    def select(columns: str, of: str = "ours + theirs NOT NULL") -> Any:
        return runs.rows(f"SELECT {columns} FROM ({_PAIRS}) WHERE {of}", environment, split)

    ((tasks, ours, theirs),) = select("count(*), avg(ours), avg(theirs)")
    if not tasks:
        return None
    ((unpaired,),) = select("count(*)", of="ours + theirs IS NULL")
    return {
        "split": split,
        "tasks": tasks,
        "unpaired_tasks": unpaired,
        "reward": ours,
        "other": theirs,
        "difference": mean_of(partial(select, "1, ours - theirs")).to_json(),
    }


def _over_the_run(runs: Runs, environment: str) -> list[dict[str, Any]]:
    """By split, since a curriculum holds the overall mean steady while the policy improves."""
    own = "FROM episodes WHERE run = 0 AND environment = ?"
    ((episodes,),) = runs.rows(f"SELECT count(*) {own}", environment)
    length = max(_LEAST_IN_POINT, -(-episodes // _MOST_POINTS))
    stretches = f"""SELECT split, stretch, count(*), avg(reward) FROM (
        SELECT split, reward, (row_number() OVER (ORDER BY time) - 1) / {length} AS stretch {own})
        GROUP BY 1, 2 ORDER BY 1, 2"""
    return [
        {"split": split, "until": min(episodes, (n + 1) * length), "episodes": count, "mean": mean}
        for split, n, count, mean in runs.rows(stretches, environment)
    ]
