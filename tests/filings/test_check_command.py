"""`fs-review check` on filings: its reports, its workpaper and its refusals."""

import gzip
import json

import pytest
from lxml import html

from fs_review.cli import main
from fs_review.readers.xbrl import document
from tests.filings.writing import Filing, Sheet

SOUND = Filing().html()


def run(capsys, *arguments):
    status = main(["check", *map(str, arguments)])
    return status, *capsys.readouterr()


def test_json_report(filing, tmp_path, capsys):
    filing.balance.row("Receivables").values[0] += 250
    status, out, _ = run(capsys, filing.write(tmp_path / "f.htm"), "--json")
    report = json.loads(out)
    assert status == 1
    assert [(f["kind"], f["difference"]) for f in report["findings"]] == [("casting_error", 250)]
    assert "Receivables 7,592" in report["findings"][0]["workings"]
    unchecked = {item["kind"] for item in report["not_checked"]}
    assert "segment_mismatch" in unchecked
    assert unchecked.isdisjoint(report["checked"])


@pytest.mark.parametrize(
    "data",
    [
        gzip.compress(SOUND.encode()),
        b"\xef\xbb\xbf" + SOUND.replace("\n", "\r\n").encode(),
        SOUND.encode("utf-16"),
        SOUND.encode("cp1252"),
        SOUND.replace("—", "&mdash;").replace("<td>$", "<td>&nbsp;$").encode(),
        f"<DOCUMENT>\n<TYPE>10-K\n<TEXT>\n<XBRL>\n{SOUND}</XBRL>\n</TEXT></DOCUMENT>".encode(),
    ],
    ids=["gzip", "bom-crlf", "utf-16", "cp1252", "named-characters", "edgar-wrapper"],
)
def test_a_filing_reads_the_same_however_it_was_saved(tmp_path, capsys, data):
    (tmp_path / "plain.htm").write_text(SOUND, encoding="utf-8")
    (tmp_path / "saved.htm").write_bytes(data)
    expected = run(capsys, tmp_path / "plain.htm")
    assert expected[0] == 0
    assert run(capsys, tmp_path / "saved.htm") == expected


def without_statements():
    filing = Filing()
    filing.sheets = [Sheet("Item 8. See Exhibit 13", [], [])]
    return filing.html().encode()


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "empty"),
        (b"<html><body>Too many requests</body></html>", "not an inline XBRL filing"),
        (SOUND.encode()[:-2000], "cut short"),
        (gzip.compress(SOUND.encode())[:-200], "cut short"),
        (b"\x1f\x8b" + bytes(40), "damaged"),
        (SOUND.replace("<hr/>", "<hr>").encode(), "not well-formed"),
        (SOUND.replace("<hr/>", "<div>" * 300 + "</div>" * 300).encode(), "256 deep"),
        (SOUND.replace("<html", '<!DOCTYPE html [<!ENTITY a "b">]><html').encode(), "entities"),
        (SOUND.replace('scale="3"', 'scale="99999"').encode(), "scale '99999'"),
        (SOUND.replace('colspan="3"', 'colspan="99999"').encode(), "500 columns"),
        (without_statements(), "by reference"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_that_cannot_be_read_exits_2_with_the_cause(tmp_path, capsys, data, cause):
    (tmp_path / "f.htm").write_bytes(data)
    status, out, error = run(capsys, tmp_path / "f.htm")
    assert (status, out) == (2, "")
    assert cause in error and "f.htm" in error


@pytest.mark.parametrize(
    ("limit", "cause"),
    [("LARGEST_FILE", "larger than"), ("LARGEST_UNZIPPED", "unzips past"), ("MOST_TAGS", "tags")],
)
def test_limits(tmp_path, capsys, monkeypatch, limit, cause):
    monkeypatch.setattr(document, limit, 500)
    (tmp_path / "f.htm.gz").write_bytes(gzip.compress(SOUND.encode()))
    status, _, error = run(capsys, tmp_path / "f.htm.gz")
    assert status == 2 and cause in error


def test_workpaper_marks_each_figure_and_stands_alone(filing, tmp_path, capsys):
    filing.entity = "<script>alert(1)</script>"
    filing.balance.row("Inventories").label = '<img src="x"> {0}'
    filing.balance.row("Receivables").values[0] += 250
    run(capsys, filing.write(tmp_path / "f.htm"), "--html", tmp_path / "w.html")
    page = html.parse(tmp_path / "w.html")

    def marked(name):
        return [node.text for node in page.xpath(f"//*[@data-cell][contains(@class, '{name}')]")]

    assert marked("broken") == ["15,670"]
    assert marked("involved") == ["5,210", "7,592", "3,118"]
    assert "14,372" in marked("ticked") and "498" not in marked("ticked")
    assert page.findtext(".//h1") == filing.entity
    assert page.xpath("//script | //link | //*[@src]") == []
    ids = {f"#{name}" for name in page.xpath("//@id")}
    assert set(page.xpath("//@href")) <= ids
    assert "url(" not in page.findtext(".//style")


def test_the_workpaper_never_overwrites_the_filing(filing, tmp_path, capsys):
    path = filing.write(tmp_path / "f.htm")
    assert run(capsys, path, "--html", path)[0] == 2
    assert path.read_text(encoding="utf-8") == SOUND
    assert "cannot write" in run(capsys, path, "--html", tmp_path / "no" / "w.html")[2]
