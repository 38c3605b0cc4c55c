"""`fs-review import` on filings, and the tasks that it stores."""

import json
import re
from pathlib import Path
from statistics import fmean

import pytest

import fs_review
from fs_review.catalog import Catalog
from fs_review.cli import main
from fs_review.core.spec import Spec
from fs_review.core.task_files import write_task_file
from fs_review.readers import read_statements
from fs_review.review.excerpt import copy_of, excerpts
from fs_review.review.importing import make_tasks
from fs_review.review.redrawing import Redrawer, Redrawn
from fs_review.review.stored import open_stored, store_task
from fs_review.tieout.checks import find_ties
from fs_review.tieout.text import render_statements
from tests.filings import shortcuts
from tests.filings.solver import solve
from tests.filings.writing import Filing
from tests.servers import running_server

RELEASED = Path(__file__).parent / "released"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    root = tmp_path_factory.mktemp("import")
    assert main(["import", str(Filing().write(root / "f.htm")), "--out", str(root / "real")]) == 0
    return root / "real"


@pytest.fixture(scope="module")
def tasks(folder):
    count = len(list(folder.iterdir()))
    return [fs_review.load_task("fs-review", "real", i, tasks=folder) for i in range(count)]


def test_one_task_in_seven_is_clean(tasks):
    assert (len(tasks), sum(not task.defects for task in tasks)) == (14, 2)
    assert len({task.prompt for task in tasks}) == 14


def test_the_key_is_every_break_in_the_printed_figures(tasks):
    for task in tasks:
        assert render_statements(task.statements) in task.prompt
        broken = [tie for tie in find_ties(task.statements) if tie.is_broken()]
        findings = [{"kind": tie.kind, "difference": float(abs(tie.gap()))} for tie in broken]
        assert task.grade({"findings": findings}).reward == 1.0
        assert task.grade(task.answer).reward == 1.0
        assert task.grade({"findings": []}).reward == (0.0 if broken else 1.0)


def test_no_word_tells_a_variant_from_its_clean_task(tasks):
    def words(task):
        return re.sub(r"\(?\d[\d,.]*\)?", "#", task.prompt.replace(task.statements.entity, ""))

    assert {words(task) for task in tasks} == {words(task) for task in tasks if not task.defects}


def test_each_task_has_its_own_name_dates_and_figures(folder, tasks):
    source = read_statements(folder.parent / "f.htm")
    selections = {shortcuts.shape(each): each for each in excerpts(source)}
    everyone = [source, *(task.statements for task in tasks)]
    assert len({each.entity for each in everyone}) == 15
    assert len({each.tables[0].columns[0].label for each in everyone}) == 15
    assert not any(source.entity.split()[0] in task.prompt for task in tasks)
    kept = [
        survivor
        for task in tasks
        for survivor in shortcuts.survivors(task, selections[shortcuts.shape(task.statements)])
    ]
    assert all(fmean(column) < 0.02 for column in zip(*kept, strict=True))


def shortcut_means(tasks, source):
    earned = list(shortcuts.rewards(tasks, list(excerpts(source))))
    return {way: fmean(each[way] for each in earned) for way in earned[0]}


def test_neither_siblings_nor_the_source_give_a_task_away(folder, tasks):
    means = shortcut_means(tasks, read_statements(folder.parent / "f.htm"))
    assert max(means.values()) <= 0.2, means


def test_those_shortcuts_would_beat_one_common_factor(folder, monkeypatch):
    def scaled(redrawer, draws):
        statements, factor = copy_of(redrawer._statements), draws.between(2, 9)
        for table in statements.tables:
            for line in table.lines:
                for figure in filter(None, line.figures):
                    figure.value *= 1 if "eps" in (line.role or "") else factor
        return Redrawn(statements, factor * 1_000)

    monkeypatch.setattr(Redrawer, "draw", scaled)
    source = read_statements(folder.parent / "f.htm")
    spec = Spec("fs-review", "real", id="any")
    means = shortcut_means([open_stored(spec, t) for t in make_tasks(source, "", 6, 1)], source)
    assert min(means["vote on ratios"], means["lookup of ratios"]) > 0.6


def test_a_solver_that_reads_only_the_prompt_scores_1(tasks):
    assert [task.grade(solve(task.prompt)).reward for task in tasks] == [1] * 14


@pytest.mark.integration
def test_the_solver_scores_1_on_a_workbook_with_notes(tmp_path):
    workbook = Path(__file__).parents[2] / "examples" / "statements.xlsx"
    main(["import", str(workbook), "--out", str(tmp_path / "books")])
    catalog = Catalog(task_folders=[tmp_path / "books"])
    for task in (catalog.task("fs-review", "books", index) for index in range(14)):
        assert task.grade(solve(task.prompt)).reward == 1


def test_the_prompt_prints_and_names_only_what_is_checked(tasks):
    for task in tasks:
        ties = find_ties(task.statements)
        assert set(re.findall(r"^- ([a-z_]+): ", task.prompt, re.M)) == {t.kind for t in ties}
        assert "Interest paid" not in task.prompt and "Supplemental" not in task.prompt
        assert "| Restricted cash |" in task.prompt
        assert "“Equipment, at cost” − “Less: accumulated depreciation”" in task.prompt


def test_the_scope_lists_every_kind_that_can_be_in_the_key(tasks):
    """The prompt forbids reporting what its list leaves out."""
    for task in tasks:
        scope = task.prompt.partition("the whole scope")[2]
        listed = set(re.findall(r"(?:[Uu]nder|or) ([a-z]+_[a-z_]+)\b", scope))
        assert listed == {tie.kind for tie in find_ties(task.statements)}
        assert "“Total assets” = “Total liabilities and" in scope


def test_an_amount_printed_twice_and_never_compared_is_never_parted(tmp_path):
    path = Filing().write(tmp_path / "f.htm")
    main(["import", str(path), "--out", str(tmp_path / "many"), "--variants", "30"])
    compared = 0
    for file in (tmp_path / "many").iterdir():
        prompt = json.loads(file.read_text())["task"]["prompt"]
        if declared := re.findall(r"^\| Dividends \|.* (\S+) \|$", prompt, re.M):
            paid = re.search(r"^\| Dividends paid \| (\S+) \| (\S+) \|", prompt, re.M)
            assert declared == [paid[2], paid[1]]
            compared += 1
    assert compared > 10


def test_the_same_seed_gives_the_same_files(folder, tmp_path):
    def names(*options):
        out = tmp_path / f"out{len(options)}"
        main(["import", str(folder.parent / "f.htm"), "--out", str(out), *options])
        return {path.name for path in out.iterdir()}

    first = {path.name for path in folder.iterdir()}
    assert names() == first
    assert not names("--seed", "7") & first


def test_a_filing_that_does_not_tie_is_skipped_with_the_reason(filing, tmp_path, capsys):
    sound = filing.write(tmp_path / "sound.htm")
    filing.income.row("Revenue").values[0] += 900
    (tmp_path / "empty.htm").touch()
    files = [str(filing.write(tmp_path / "wrong.htm")), str(tmp_path / "empty.htm")]
    assert main(["import", *files, "--out", str(tmp_path / "none")]) == 2
    assert not (tmp_path / "none").exists()
    assert (
        main(["import", *files, str(sound), "--out", str(tmp_path / "some"), "--variants", "1"])
        == 0
    )
    out = capsys.readouterr().out
    assert "wrong.htm: it does not tie out (casting_error)" in out
    assert "empty.htm: " in out and "from 1 of 3 files" in out


@pytest.mark.integration
def test_the_folder_is_served_as_a_split(folder, tasks, client):
    with running_server("--env", "fs-review", "--tasks", folder) as server:
        environment = client.environments.get(name="fs-review", base_url=server.url)
        listed = environment.list_tasks("real")
        assert len(listed) == len(tasks)
        with environment.session(listed[5]) as session:
            assert session.get_prompt()[0].text == tasks[5].prompt
            assert session.call_tool("submit_findings", tasks[5].answer).reward == 1.0


def test_a_task_file_of_version_1_opens_as_it_was_written():
    """Never write this file again: it stands for the files that users hold."""
    task = fs_review.load_task("fs-review", "released", 0, tasks=RELEASED)
    stored = json.loads(next(RELEASED.iterdir()).read_text())["task"]
    assert task.prompt == stored["prompt"]
    assert task.answer == {
        "findings": [
            {"kind": "casting_error", "difference": 8455},
            {"kind": "eps_error", "difference": 0.14},
        ]
    }
    assert task.grade(task.answer).reward == 1.0
    assert store_task(task.statements, task.prompt, task.kinds, task.defects) == stored
    assert task.statements.tables[0].lines[1].figures[0].value == 5210


@pytest.mark.parametrize(
    ("payload", "cause"), [({"version": 2}, "has version 2"), ({"version": 1}, "is damaged")]
)
def test_a_payload_that_this_release_cannot_read_is_refused(tmp_path, payload, cause):
    write_task_file(tmp_path / "odd", "fs-review", payload)
    with pytest.raises(ValueError, match=cause):
        fs_review.load_task("fs-review", "odd", 0, tasks=tmp_path / "odd")
