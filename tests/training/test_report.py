"""`fs-review report`."""

import json

import pytest

from fs_review.cli import main
from fs_review.training.intervals import mean_of, share_of
from tests.harnesses.plays import SPLIT, load_task
from tests.servers import running_server, wait_until
from tests.training.simulated import SHAPES, coverage


def line(index, reward, split="test-6", found=None, label=None, **facts):
    """As the server writes it. No reward is an abandoned episode."""
    spec = {"format": 1, "environment": "fs-review", "split": split, "index": index}
    ending = {"event": "abandoned", "outcome": "abandoned"}
    if reward is not None:
        ending = {"event": "episode", "outcome": "graded", "reward": reward}
    by_kind = {kind: {"planted": 1, "found": n} for kind, n in (found or {}).items()}
    start = {"format": 1, "time": "2026-03-02T09:15:04.118+00:00"}
    spec |= {"mix": label} if label else {}
    return json.dumps(start | ending | {"spec": spec, "by_kind": by_kind, "malformed": 0} | facts)


@pytest.fixture
def log(tmp_path):
    def write(*lines, name="run.jsonl", end="\n"):
        (tmp_path / name).write_text("\n".join(lines) + end)
        return tmp_path / name

    return write


@pytest.fixture
def report(capsys):
    def run(*arguments):
        assert main(["report", *map(str, arguments), "--json"]) == 0
        result = json.loads(capsys.readouterr().out)
        return result["environments"][0] | {"notes": " ".join(result["notes"])}

    return run


def test_the_figures_of_a_small_run(log, report):
    result = report(
        log(
            line(0, 1.0, found={"a": 1}),
            line(0, 1.0, found={"a": 1}, malformed=2),
            line(1, 0.5, found={"a": 1, "b": 0}, label="mine"),
            line(1, None, found={"a": 0, "b": 0}, label="mine"),
            line(2, 1.0),
            line(0, 0.0, "transfer-6", {"b": 0}, outcome="call_limit"),
            line(3, None, prompted=False),
            line(4, None, outcome="stopped"),
        )
    )
    test, _ = result["splits"]
    figures = ("episodes", "tasks", "groups", "all_equal", "malformed", "unanswered")
    assert [test[name] for name in figures] == [5, 3, 2, 0.5, 0.2, 0.2]
    assert test["reward"]["low"] < test["reward"]["mean"] == 0.7 < test["reward"]["high"]
    assert result["unanswered"] == pytest.approx(2 / 6) and "left out: 2" in result["notes"]
    kinds = {
        k["kind"]: (k["reward"]["mean"], k["recall"] and k["recall"]["mean"])
        for k in result["kinds"]
    }
    assert kinds == {"(clean)": (1, None), "a": (0.625, 0.75), "b": (pytest.approx(0.5 / 3), 0)}
    assert [(m["mix"], m["reward"]["mean"]) for m in result["mixes"]] == [("mine", 0.25)]
    assert [(t["test"], t["transfer"], t["gap"]["mean"]) for t in result["transfer"]] == [
        (0.7, 0, 0.7)
    ]


def test_copies_of_an_episode_do_not_narrow_its_interval(log, report):
    lines = [line(index, float(index % 3 == 0)) for index in range(30)]
    assert report(log(*lines * 8))["reward"] == pytest.approx(report(log(*lines))["reward"])


def test_a_paired_comparison_sees_a_gain_that_the_spread_of_tasks_hides(log, report):
    before = log(*(line(i, i / 25) for i in range(21)), name="before.jsonl")
    after = log(*(line(i, i / 25 + 0.04 + i % 2 / 50, label="m") for i in range(20)))
    result = report(after, "--against", before)
    overall = result["against"][0]
    assert (overall["tasks"], overall["unpaired_tasks"]) == (20, 1)
    assert overall["difference"]["mean"] == pytest.approx(0.05)
    assert overall["difference"]["low"] > 0.04 and result["reward"]["low"] < overall["other"]
    assert "share no task" in report(after, "--against", log(line(99, 1.0), name="x"))["notes"]


def test_a_cut_off_line_and_what_an_older_log_lacks_are_named(log, report):
    older = json.loads(line(0, 1.0))
    del older["by_kind"], older["malformed"]
    path = log(json.dumps(older), "Serving on port 8080", "", line(1, 1.0)[:70], end="")
    result = report(path, path)
    assert (result["episodes"], result["malformed"], result["kinds"]) == (1, None, [])
    for words in ("line 4 is cut off", "from line 2", "no abandoned episodes"):
        assert words in result["notes"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("a,b\n1,2", "there is no episode"),
        (line(0, 1.0, format=2), "line 1 has format 2"),
        (line(0, 7.0), "line 1: reward must be less"),
        (line(0, float("nan")), "line 1: reward"),
        (line(0, 1.0, spec=[]), "line 1: spec"),
        (None, "cannot read"),
    ],
    ids=range(6),
)
def test_a_file_that_is_no_log_is_refused_with_the_cause(log, text, cause, tmp_path, capsys):
    assert main(["report", str(log(text) if text else tmp_path / "absent")]) == 2
    assert cause in capsys.readouterr().err


def test_the_table_shows_each_split_with_its_interval(log, capsys):
    assert main(["report", str(log(*(line(i, float(i < 5)) for i in range(10))))]) == 0
    (row,) = (each for each in capsys.readouterr().out.splitlines() if each.startswith("test-6"))
    assert " ".join(row.split()) == "test-6 10 10 0.500 (0.199 to 0.801) - 0.0% 0.0%"


def test_students_interval_is_the_textbooks_and_a_perfect_score_is_not_certain():
    estimate = mean_of(lambda: ((1, value) for value in range(1, 11)))
    assert (estimate.low, estimate.high) == pytest.approx((3.334, 7.666), abs=1e-3)
    perfect = share_of(lambda: [(8, 8)] * 20)
    assert 0.8 < perfect.low < 0.85 and perfect.high == pytest.approx(1)


@pytest.mark.integration
def test_intervals_cover_the_truth_95_times_in_100():
    assert all(0.93 <= share <= 0.97 for share in coverage(SHAPES["20 tasks x 8"], 2000).values())


@pytest.mark.integration
def test_the_page_holds_its_plots_and_keeps_names_as_text(log, tmp_path):
    from lxml import html

    name, page = "<script>$\\x$", tmp_path / "page.html"
    path = log(*(line(i, i % 2 / 1, name, {name: i % 2}) for i in range(40)))
    for _ in range(2):
        assert main(["report", str(path), "--html", str(page)]) == 0
    tree = html.fromstring(page.read_text())
    assert tree.xpath("//img/@alt") == ["Reward over the run", "Recall by kind"]
    assert all(source.startswith("data:") for source in tree.xpath("//@src | //@href"))
    assert not tree.xpath("//script") and name in tree.xpath("//td/text()")
    assert main(["report", str(path), "--html", str(path)]) == 2


@pytest.mark.integration
def test_the_real_servers_log_counts_an_abandoned_episode(client, log, report):
    task = next(t for i in range(9) if (t := load_task("fs-review", SPLIT, i)).planted)
    with running_server() as server:
        hosted = client.environments.get(name="fs-review", base_url=server.url)
        for submissions in ([task.answer], [{}, task.answer], [{}], []):
            with hosted.session(split=SPLIT, index=task.spec["index"]) as session:
                session.get_prompt()
                for arguments in submissions:
                    session.call_tool("submit_findings", arguments)
        wait_until(lambda: len(server.log()) == 4, "the log")
        result = report(log(*map(json.dumps, server.log())))
    assert [result[name] for name in ("malformed", "unanswered", "notes")] == [0.5, 0.5, ""]
    assert result["reward"]["mean"] == result["kinds"][0]["recall"]["mean"] == 0.5
