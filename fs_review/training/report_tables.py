"""A report's tables, for the terminal and the page."""

from typing import Any, NamedTuple

from fs_review.training.report import Report


class Table(NamedTuple):
    title: str
    header: list[str]
    rows: list[list[str]]


def tables_of(environment: dict[str, Any]) -> list[Table]:
    scores = [(each["split"], each) for each in environment["splits"]]
    scores += [(f"mix {each['mix']}", each) for each in environment["mixes"]]
    scores += [("all", environment)] if len(environment["splits"]) > 1 else []
    shares = ("all_equal", "malformed", "unanswered")
    tables = [
        Table(
            "Reward by split",
            ["split", "episodes", "tasks", "reward", "equal groups", "malformed", "unanswered"],
            [[name, *_counted(each), *(_share(each[s]) for s in shares)] for name, each in scores],
        ),
        Table(
            "Reward and recall by kind",
            ["kind", "episodes", "tasks", "reward", "recall"],
            [[k["kind"], *_counted(k), _interval(k["recall"])] for k in environment["kinds"]],
        ),
        Table(
            "Test against transfer",
            ["split", "test", "transfer", "test less transfer"],
            [
                [t["split"], f"{t['test']:.3f}", f"{t['transfer']:.3f}", _interval(t["gap"], "+")]
                for t in environment["transfer"]
            ],
        ),
        Table(
            "Against the other run",
            ["split", "tasks in both", "in one only", "this run", "the other", "difference"],
            [
                [
                    each["split"] or "all",
                    *(f"{each[count]:,}" for count in ("tasks", "unpaired_tasks")),
                    *(f"{each[mean]:.3f}" for mean in ("reward", "other")),
                    _interval(each["difference"], "+"),
                ]
                for each in environment["against"]
            ],
        ),
    ]
    return [table for table in tables if table.rows]


def as_text(report: Report) -> str:
    blocks = [
        "\n".join([f"{environment['environment']}: {table.title.lower()}", *_aligned(table)])
        for environment in report["environments"]
        for table in tables_of(environment)
    ]
    return "\n\n".join([*blocks, "\n".join([LEGEND, *report["notes"]])])


LEGEND = (
    "A mean over two tasks or more has its 95% interval in brackets, clustered by task. "
    "An unanswered episode counts as 0."
)


def _aligned(table: Table) -> list[str]:
    lines = [table.header, *table.rows]
    first, *widths = (max(map(len, column)) for column in zip(*lines, strict=True))
    return [
        "  ".join([name.ljust(first), *map(str.rjust, cells, widths)]) for name, *cells in lines
    ]


def _counted(row: dict[str, Any]) -> list[str]:
    return [f"{row['episodes']:,}", f"{row['tasks']:,}", _interval(row["reward"])]


def _interval(estimate: dict[str, Any] | None, sign: str = "") -> str:
    if estimate is None:
        return "-"
    mean = f"{estimate['mean']:{sign}.3f}"
    if estimate["low"] is None:
        return mean
    return f"{mean} ({estimate['low']:{sign}.3f} to {estimate['high']:{sign}.3f})"


def _share(share: float | None) -> str:
    return "-" if share is None else f"{share:.1%}"
