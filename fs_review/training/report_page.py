"""A report as one HTML page that needs no other file, and no script."""

import base64
import io
from html import escape
from itertools import groupby
from operator import itemgetter
from typing import TYPE_CHECKING, Any

from fs_review.core.extras import require_extra
from fs_review.training.report import Report
from fs_review.training.report_tables import LEGEND, Table, tables_of

if TYPE_CHECKING:
    from matplotlib.axes import Axes

OPENING = '<!doctype html>\n<meta name="generator" content="fs-review report">\n'
_HEAD = """<html lang="en"><meta charset="utf-8"><title>fs-review report</title>
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy"
  content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<style>
body { font: 15px/1.5 system-ui, sans-serif; color: #1c2430; max-width: 62rem; margin: 2rem auto;
  padding: 0 1rem; }
h2 { margin-top: 2.5rem; border-bottom: 2px solid #1c2430; }
div { overflow-x: auto; }
table { border-collapse: collapse; font-variant-numeric: tabular-nums; }
th, td { padding: .25rem .7rem; border-bottom: 1px solid #d8dde4; text-align: right;
  white-space: nowrap; }
th:first-child, td:first-child { text-align: left; padding-left: 0; }
img { display: block; max-width: 100%; margin-top: 1.5rem; }
li { color: #8a4b00; }
</style>
<h1>fs-review report</h1>
"""
_MOST_KINDS_PLOTTED = 100


def as_page(report: Report) -> str:
    require_extra("training", "matplotlib")
    notes = "".join(f"<li>{escape(note)}</li>" for note in report["notes"])
    parts = [f"{OPENING}{_HEAD}<p>{LEGEND}</p>", f"<ul>{notes}</ul>" if notes else ""]
    for environment in report["environments"]:
        first, *others = map(_table, tables_of(environment))
        parts += [f"<h2>{escape(environment['environment'])}</h2>", first]
        parts.append(_reward_over_the_run(environment["over_the_run"]))
        if kinds := [kind for kind in environment["kinds"] if kind["recall"]]:
            parts.append(_recall_by_kind(kinds))
        parts += others
    return "\n".join(parts) + "\n</html>\n"


def _table(table: Table) -> str:
    def row(tag: str, cells: list[str]) -> str:
        return f"<tr>{''.join(f'<{tag}>{escape(cell)}</{tag}>' for cell in cells)}</tr>"

    rows = "\n".join([row("th", table.header), *(row("td", cells) for cells in table.rows)])
    return f"<h3>{table.title}</h3><div><table>{rows}</table></div>"


def _reward_over_the_run(points: list[dict[str, Any]]) -> str:
    axes = _axes(3.6)
    names, lines = [], []
    for split, own in groupby(points, itemgetter("split")):
        until, means = zip(*((point["until"], point["mean"]) for point in own), strict=True)
        lines += axes.plot(until, means, marker="o", markersize=3)
        names.append(_literal(split))
    axes.set(xlabel="episodes played", ylabel="mean reward", ylim=(-0.03, 1.03))
    axes.set_xlim(left=0)
    axes.legend(lines, names, loc="upper left", bbox_to_anchor=(1, 1), frameon=False)
    return _image(axes, "Reward over the run")


def _recall_by_kind(kinds: list[dict[str, Any]]) -> str:
    kinds = sorted(kinds, key=lambda kind: kind["recall"]["mean"])[:_MOST_KINDS_PLOTTED]
    axes = _axes(1.1 + 0.24 * len(kinds))
    recalls = [kind["recall"] for kind in kinds]
    axes.barh(range(len(kinds)), [recall["mean"] for recall in recalls], color="#8fb4d9")
    for position, recall in enumerate(recalls):
        if recall["low"] is not None:
            axes.hlines(position, recall["low"], recall["high"], color="#1c2430", linewidth=1)
    axes.set_yticks(range(len(kinds)), [_literal(kind["kind"]) for kind in kinds])
    axes.set(
        xlabel="share found, with its 95% interval", xlim=(0, 1), ylim=(-0.7, len(kinds) - 0.3)
    )
    return _image(axes, "Recall by kind")


def _axes(height: float) -> "Axes":
    from matplotlib.figure import Figure

    axes = Figure(figsize=(9, height), layout="constrained").add_subplot()
    axes.spines[["top", "right"]].set_visible(False)
    return axes


def _image(axes: "Axes", title: str) -> str:
    axes.set_title(title, loc="left", fontweight="bold")
    figure = axes.get_figure(root=True)
    assert figure is not None
    figure.savefig(drawing := io.BytesIO(), format="svg", metadata={"Date": None})
    data = base64.b64encode(drawing.getvalue()).decode()
    return f'<img alt="{title}" src="data:image/svg+xml;base64,{data}">'


def _literal(text: str) -> str:
    """matplotlib reads what is between dollar signs as a formula."""
    return text[:60].replace("$", r"\$")
