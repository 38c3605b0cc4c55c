"""The folder that `fs-review import` writes, and what opens it."""

import json
import os
import shutil
import stat
from pathlib import Path

import pytest

import fs_review
from fs_review.catalog import Catalog
from fs_review.cli import main
from fs_review.core import task_folders
from fs_review.core.sources import Source
from tests.filings.writing import Filing

TESTS = Path(__file__).parent
PAIR = [TESTS.parent / "examples" / name for name in ("ledger.csv", "settlements.csv")]
RELEASED = TESTS / "filings" / "released"


@pytest.fixture(autouse=True)
def _in_scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def books(path, company="Quill Paper Ltd", year=2024, first=1_000):
    """A balance sheet. Each year has the figures of the year before as its comparatives."""
    rows = [f"{company},,", "Balance sheet,,", f",31 December {year},31 December {year - 1}"]
    names = ["Cash", "Receivables", "Inventory", "Equipment"]
    columns = []
    for y in (year, year - 1):
        assets = [first + 731 * n + 97 * (y - 2020) * (n + 1) for n in range(len(names))]
        whole, owed = sum(assets), [411 + y + first, 205 + y % 100 * 7]
        equity = [first, whole - sum(owed) - first]
        columns.append([*assets, whole, *owed, sum(owed), *equity, sum(equity), whole])
    names += ["Total assets", "Payables", "Loans", "Total liabilities", "Share capital"]
    names += ["Retained earnings", "Total equity", "Total liabilities and equity"]
    rows += [f"{name},{a},{b}" for name, a, b in zip(names, *columns, strict=True)]
    Path(path).write_text("\n".join(rows[0 if company else 1 :]))
    return path


def run(*files, out, variants=2):
    return main(["import", *map(str, files), "--out", out, "--variants", str(variants)])


def names(folder):
    return set(os.listdir(folder))


def without_sources(folder):
    for path in Path(folder).iterdir():
        content = json.loads(path.read_text())
        del content["source"]
        path.write_text(json.dumps(content))


def test_task_files_are_their_owners_alone_and_of_one_age():
    assert run(books("a.csv"), out="books") == 0
    files = [path.stat() for path in Path("books").iterdir()]
    assert {stat.S_IMODE(file.st_mode) for file in files} == {0o600}
    assert stat.S_IMODE(os.stat("books").st_mode) == 0o700
    assert len({file.st_mtime_ns for file in files}) == 1


@pytest.mark.parametrize(
    ("first", "second", "named"),
    [
        ({}, {}, "Quill Paper Ltd"),
        ({}, {"company": "THE QUILL-PAPER COMPANY", "first": 5_555}, "THE QUILL-PAPER COMPANY"),
        ({"company": ""}, {"company": "", "year": 2025}, "the data of b.csv or a.csv"),
    ],
)
def test_one_company_or_source_is_refused_on_both_sides(capsys, first, second, named):
    assert run(books("a.csv", **first), out="train-books") == 0
    assert run(books("b.csv", **second), out="test-books") == 2
    assert f"{named} cannot be in both" in capsys.readouterr().err
    assert not Path("test-books").exists()
    assert run("b.csv", out="elsewhere/test-books") == 0
    with pytest.raises(ValueError, match=f"{named} cannot be in both test-books and train-books"):
        Catalog(task_folders=["elsewhere/test-books", "train-books"])
    assert run("b.csv", out="train-more") == 0
    Catalog(task_folders=["train-more", "train-books"])


def test_other_companies_may_be_on_either_side():
    os.mkdir("other")
    assert run(books("a.csv"), books("statements.csv", "", first=77), out="train-books") == 0
    others = books("b.csv", "Quill Ink", first=5_555), books("other/statements.csv", "", first=39)
    assert run(*others, out="test-books") == 0
    catalog = Catalog(task_folders=["train-books", "test-books"])
    assert catalog.split("fs-review", "test-books").size == 6


def test_one_ledger_is_refused_on_both_sides(capsys):
    assert run(*PAIR, out="test-books") == 0
    assert run(*PAIR, out="train-books") == 2
    assert "the data of ledger.csv and settlements.csv cannot" in capsys.readouterr().err
    without_sources("test-books")
    shutil.copytree("test-books", "train-books")
    assert main(["serve", "--port", "0", "--tasks", "train-books", "--tasks", "test-books"]) == 2
    assert "cannot be in both train-books and test-books" in capsys.readouterr().err


def test_files_that_record_no_source_are_kept_apart_and_replaced_too(capsys):
    shutil.copytree(RELEASED, "train-old")
    filing = Filing().write(Path("f.htm"))
    assert run(filing, out="test-new") == 2
    entity = json.loads(next(RELEASED.iterdir()).read_text())["task"]["statements"]["entity"]
    assert f"{entity} cannot be in both" in capsys.readouterr().err
    assert run(filing, out="train-old") == 0
    assert not names("train-old") & names(RELEASED)


@pytest.mark.parametrize("name", ["a.csv", "a corrected.csv"])
def test_corrected_books_replace_their_tasks_and_no_others(capsys, name):
    run(books("b.csv", "Other Co", first=5_555), out="books")
    run(books("a.csv", year=2023), out="books")
    others = names("books")
    run(books("a.csv"), out="books")
    assert len(names("books")) == 9
    Path(name).write_text(Path("a.csv").read_text().replace("Loans", "Bank loans"))
    assert run(name, out="books") == run(name, out="fresh") == 0
    assert names("books") == others | names("fresh")
    assert "Removed 3 from an earlier import" in capsys.readouterr().out


@pytest.mark.parametrize(("company", "kept"), [("", 0), ("Quill Paper", 0), ("Other Co", 3)])
def test_new_figures_in_the_same_file_replace_the_old_unless_the_company_differs(company, kept):
    run(books("a.csv"), out="books")
    before = names("books")
    assert run(books("a.csv", company, first=5_555), out="books") == 0
    assert len(names("books") & before) == kept


def test_a_corrected_ledger_replaces_its_tasks_and_the_next_month_does_not():
    def save(month, slip=0):
        for name, first in (("ledger.csv", 10 + slip), ("paid.csv", 10)):
            rows = [f"{name[0]}{n},{month}-{n},{n * 11 or first}.25,USD" for n in range(9)]
            Path(name).write_text("\n".join(["id,reference,amount,currency", *rows]))
        return "ledger.csv", "paid.csv"

    assert run(*save("MAR", slip=3), out="books") == run(*save("MAR"), out="books") == 0
    assert run(*save("MAR"), out="march") == run(*save("APR"), out="april") == 0
    assert names("books") == names("march")
    run(*save("APR"), out="books")
    assert names("books") == names("march") | names("april")


def test_a_sample_estimates_the_overlap_of_large_sources():
    entries = [(f"ORD-{n}", 100 + n * 7) for n in range(20_000)]
    whole, half, other = (
        Source.of(part) for part in (entries[:10_000], entries[:5_000], entries[10_000:])
    )
    assert (half.share_in(whole), other.share_in(whole)) == (1, 0)
    assert whole.share_in(half) == pytest.approx(0.5, abs=0.15)


@pytest.mark.parametrize("absent", ["absent.csv", "."])
def test_a_missing_file_among_good_ones_imports_nothing(capsys, absent):
    assert run(books("a.csv"), absent, out="books") == 2
    assert capsys.readouterr().err.startswith(f"fs-review: {absent} ")
    assert not Path("books").exists()


def test_an_import_that_stops_early_leaves_the_folder_as_it_was(monkeypatch, full_disk, capsys):
    run(books("a.csv"), out="books")
    before = names("books")
    files = books("b.csv", "Other Co", first=5_555), books("c.csv", "Third Co", first=77)
    with full_disk(1_000):
        assert run(*files, out="books") == 2
    assert "cannot write books/" in capsys.readouterr().err
    add = task_folders.Draft.add

    def add_one_file(draft, *arguments):
        if draft.names:
            raise KeyboardInterrupt
        add(draft, *arguments)

    monkeypatch.setattr(task_folders.Draft, "add", add_one_file)
    monkeypatch.setattr("sys.excepthook", None)
    for folder in ("books", "new"):
        with pytest.raises(KeyboardInterrupt):
            run(*files, out=folder)
    assert names("books") == before and not Path("new").exists()


def test_an_import_killed_while_moving_its_files_is_refused_until_the_next(monkeypatch):
    with monkeypatch.context() as killed:
        killed.setattr(task_folders, "_settle", lambda folder: None)
        run(books("a.csv"), out="books")
    first = next(Path("books").glob(".*/*.json"))
    first.rename(Path("books") / first.name)
    with pytest.raises(ValueError, match="an import into books was interrupted"):
        Catalog(task_folders=["books"])
    run(books("b.csv", "Other Co", first=5_555), out="books")
    assert Catalog(task_folders=["books"]).split("fs-review", "books").size == 6
    assert len(names("books")) == 6


@pytest.mark.parametrize("name", ["train", "test", "test-3", "train-6", "transfer-2", "train-99"])
def test_the_name_of_a_built_in_split_is_refused(capsys, name):
    assert run(books("a.csv"), out=f"d/{name}/") == 2
    assert f"{name} is the name of a built-in split" in capsys.readouterr().err
    assert not Path("d").exists()


def test_only_a_folder_that_may_be_older_than_a_level_keeps_its_name():
    shutil.copytree(RELEASED, "train-5")
    task = fs_review.load_task("fs-review", "train-5", 0, tasks="train-5")
    assert task.spec["id"] == next(RELEASED.iterdir()).stem
    assert fs_review.task_from_spec(task.spec, tasks="train-5").prompt == task.prompt
    run(books("a.csv"), out="train-books")
    os.rename("train-books", "train-4")
    with pytest.raises(ValueError, match="a split named train-4 exists already"):
        Catalog(task_folders=["train-4"])


def test_hidden_files_are_passed_over_and_a_strangers_json_is_kept(capsys):
    run(books("a.csv"), out="books")
    Path("books/._x.json").write_bytes(b"\0\5\x16\7Mac OS X")
    assert run("a.csv", out="books") == 0
    assert Catalog(task_folders=["books"]).split("fs-review", "books").size == 3
    Path("books/notes.json").write_text("{}")
    assert run("a.csv", out="books") == 2
    assert "notes.json is not a task file" in capsys.readouterr().err
    assert Path("books/notes.json").read_text() == "{}"


def test_a_task_whose_file_has_gone_is_refused_without_its_path(tmp_path):
    run(books("a.csv"), out="books")
    catalog = Catalog(task_folders=[tmp_path / "books"])
    shutil.rmtree("books")
    with pytest.raises(ValueError, match=r"^the file of task \w+ in books has been [a-z ]+$"):
        catalog.task("fs-review", "books", 0)


def test_baselines_scores_the_imported_splits_alone(capsys):
    run(books("a.csv"), out="train-books", variants=6)
    run(*PAIR, out="march")
    capsys.readouterr()
    assert main(["baselines", "--tasks", "train-books", "--tasks", "march"]) == 0
    rows = [line.replace("|", " ").split() for line in capsys.readouterr().out.splitlines()]
    scored = [row[:4] for row in rows if row[2:3] == ["1.000"]]
    assert scored[0] == ["train-books", "7", "1.000", "0.143"]
    assert [row[:2] for row in scored[1:]] == [["march", str(len(names("march")))]]
