"""The workpaper: one HTML file that holds no script and loads nothing."""

from collections import Counter
from html import escape
from pathlib import Path

from fs_review.core.output_files import begins_with, write_text
from fs_review.tieout.key import Break
from fs_review.tieout.markup.statements import Mark, statements_html, stylesheet
from fs_review.tieout.text import format_number
from fs_review.tieout.tie_out import TieOut

_POLICY = "default-src 'none'; style-src 'unsafe-inline'"
_IS_WORKPAPER = begins_with(rb"<!DOCTYPE html>.*<title>Tie-out workpaper: ")
_MOST_REFERENCES = 3
_LEGEND = (
    '<ul class="legend">'
    '<li><span class="figure ticked">1,250</span> ties in every sum and comparison it is in</li>'
    '<li><span class="figure broken">1,250</span> does not tie</li>'
    '<li><span class="figure involved">1,250</span> is part of a break</li>'
    '<li><span class="figure">1,250</span> was not checked</li></ul>'
)


def write_workpaper(report: TieOut, source: Path, target: Path) -> None:
    write_text(target, workpaper_html(report, source.name), is_own=_IS_WORKPAPER)


def workpaper_html(report: TieOut, source: str) -> str:
    statements = report.statements
    entity = escape(statements.entity)
    about = " · ".join(escape(text) for text in (statements.caption, source) if text)
    contents = "".join(
        f'<li><a href="#table-{position}">{escape(table.title)}</a></li>'
        for position, table in enumerate(statements.tables)
    )
    return f"""<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="{_POLICY}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Tie-out workpaper: {entity}</title>
<style>
{stylesheet()}</style>
</head>
<body>
<main class="page">
<header class="masthead">
<p class="eyebrow">Tie-out workpaper</p>
<h1>{entity}</h1>
<p class="caption">{about}</p>
</header>
<p>{escape(report.verdict())}</p>
{_summary(report)}
{_findings(report)}
<h2>Work done</h2>
{_work_done(report)}
<h2>Not checked</h2>
{_not_checked(report)}
<h2 class="new-page">Statements</h2>
<ol class="contents">{contents}</ol>
{_LEGEND}
{statements_html(statements, _marks(report))}
<footer>Made by fs-review from the figures as printed. Each rounded figure stands for an interval
of half its last digit either way, and a sum ties when the intervals overlap. Tying out tests that
the statements agree with themselves, not that they are true.</footer>
</main>
</body>
</html>
"""


def _summary(report: TieOut) -> str:
    figures = {figure for _, figure in report.statements.cells()}
    compared = {figure for tie in report.ties for figure in tie.figures()}
    counts = (
        ("Findings", len(report.findings), "bad" if report.findings else "good"),
        ("Comparisons made", len(report.ties), ""),
        ("Figures that tie", len(report.ticked), ""),
        ("Figures not checked", len(figures - compared), ""),
    )
    tiles = (f'<div class="{tone}"><dt>{name}</dt><dd>{n:,}</dd></div>' for name, n, tone in counts)
    return f'<dl class="summary">{"".join(tiles)}</dl>'


def _findings(report: TieOut) -> str:
    items = "".join(_finding(n, finding) for n, finding in enumerate(report.findings, 1))
    return f'<h2>Findings</h2>\n<ol class="findings">{items}</ol>' if items else ""


def _finding(number: int, finding: Break) -> str:
    table = finding.stated_cells[0].partition("-")[0].removeprefix("t")
    return (
        f'<li id="finding-{number}"><p class="finding-head"><span class="ref">{number}</span>'
        f"<strong>{_words(finding.kind)}</strong>"
        f'<span class="gap">Gap of {format_number(finding.difference)}</span></p>'
        f"<p>{escape(finding.workings)}.</p>"
        f'<p class="caption">Rounding explains at most {format_number(finding.tolerance)}.'
        f' <a href="#table-{table}">Go to the statement</a></p></li>\n'
    )


def _work_done(report: TieOut) -> str:
    broken = Counter(finding.kind for finding in report.findings)
    rows = "".join(
        f'<tr><th scope="row">{_words(kind)}</th><td>{escape(report.rule(kind))}</td>'
        f'<td class="count">{count:,}</td>'
        f'<td class="count {"bad" if broken[kind] else "good"}">{broken[kind] or "none"}</td>'
        "</tr>\n"
        for kind, count in report.checked.items()
    )
    return (
        '<div class="scroll" tabindex="0"><table class="checks"><thead><tr>'
        '<th scope="col">Check</th><th scope="col">It breaks when</th>'
        '<th scope="col" class="count">Made</th><th scope="col" class="count">Broken</th>'
        f"</tr></thead><tbody>\n{rows}</tbody></table></div>"
    )


def _not_checked(report: TieOut) -> str:
    gaps = "".join(f"<li>{escape(u.reason)}.</li>" for u in report.not_checked if not u.kind)
    kinds = [
        f"<li><strong>{_words(item.kind)}</strong>: {escape(item.reason)}.</li>"
        for item in report.not_checked
        if item.kind
    ]
    parts = [f'<ul class="unchecked">{gaps}</ul>'] if gaps else []
    if kinds:
        parts.append(
            f"<details><summary>{len(kinds)} kinds of check were not run</summary>"
            f'<ul class="unchecked">{"".join(kinds)}</ul></details>'
        )
    return "".join(parts) or "<p>Nothing was left out.</p>"


def _marks(report: TieOut) -> dict[str, Mark]:
    kinds: dict[object, dict[str, None]] = {}
    for tie in report.ties:
        for figure in tie.figures():
            kinds.setdefault(figure, {})[_words(tie.kind).lower()] = None
    marks = {
        cell.id: Mark("ticked", f"Tested for: {', '.join(kinds[figure])}")
        for cell, figure in report.statements.cells()
        if figure in report.ticked
    }
    stated: dict[str, list[int]] = {}
    for number, finding in enumerate(report.findings, 1):
        for cell in finding.expected_cells:
            marks[cell] = Mark("involved", f"Part of finding {number}")
        for cell in finding.stated_cells:
            stated.setdefault(cell, []).append(number)
    for cell, numbers in stated.items():
        workings = report.findings[numbers[0] - 1].workings
        marks[cell] = Mark("broken", workings, tuple(numbers[:_MOST_REFERENCES]))
    return marks


def _words(kind: str) -> str:
    words = kind.replace("_", " ").replace("rollforward", "roll-forward").capitalize()
    return words.replace("Eps ", "EPS ").replace("Oci ", "OCI ")
