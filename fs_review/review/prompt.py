"""The prompt. Its rules come from the list of checks, so it cannot drift from the key."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from fs_review.tieout.checks import Check
from fs_review.tieout.model import Statements
from fs_review.tieout.text import render_heading, render_statements


@dataclass(frozen=True, slots=True)
class Brief:
    """What the agent is told about a set, apart from the statements themselves."""

    checks: tuple[Check, ...]
    # The most defects that the set can hold, or None to leave that unsaid.
    most_defects: int | None
    # The four small statements: the rules are short, and every other tie holds.
    small: bool = False
    rounded: bool = False
    by_kind_alone: bool = False
    # The statements are read through tools, and the prompt leaves them out.
    through_tools: bool = False
    # Last year's statements are among the sections.
    with_published: bool = False
    # Further conventions, one line each.
    conventions: tuple[str, ...] = ()

    @property
    def kinds(self) -> tuple[str, ...]:
        return tuple(check.kind for check in self.checks)

    @property
    def rules(self) -> dict[str, str]:
        return {c.kind: f"{c.small_rule if self.small else c.rule}." for c in self.checks}


_TOOLS = (
    "The annual report is not printed here. Use list_sections, read_section and search_report to"
    " read it, and calculate for exact arithmetic."
)
_PUBLISHED = (
    " Last year's published statements are among its sections: they are the reference for the"
    " comparatives, and hold no defect."
)
_AS_PRINTED = (
    "Use every figure as printed: check a total against the printed subtotals that feed it, not"
    " against the lines behind them, and where a rule compares a total with another table, take the"
    " printed total even if it does not add up."
)
_SCOPE = (
    "Apply each rule to every year and column, but skip one for"
    " which a figure that the rule needs, such as an opening balance, is not printed. Report"
    " nothing that no rule covers."
)
_SIGNS = (
    "A blank cell is nil. A figure in brackets or with a minus sign is negative. One table may"
    " print as a deduction what another prints as a positive amount; that is no defect."
)
_EXACT = "Amounts are exact, so they must agree to the last digit."
_ROUNDED = (
    "Each amount is rounded on its own. Allow half of the last digit for each figure in a check:"
    " five lines and their total may be 3 apart. Every defect is well beyond that, and your"
    " difference gets the same allowance."
)
_RATIOS = (
    "A per-share amount or a rate may differ from your recomputation by one in its last digit, and"
    " so may your difference. Give that in the figure's own unit: 0.12 for a per-share amount, 2.5"
    " for percentage points."
)
_RATIO_KINDS = ("eps_error", "dividends_per_share_error", "tax_rate_error")


def write_prompt(statements: Statements, brief: Brief) -> str:
    tools = _TOOLS + _PUBLISHED * brief.with_published
    body = f"{render_heading(statements)}\n\n{tools}" if brief.through_tools else None
    return "\n\n".join(
        [
            "You are the auditor of the financial statements below. Read them as one interlinked"
            " whole, and report what does not tie out.",
            body or render_statements(statements),
            instructions(brief),
        ]
    )


@lru_cache(maxsize=32)
def instructions(brief: Brief) -> str:
    return "\n\n".join(
        [
            f"# Kinds of defect\n{_bullets(_rules(brief))}",
            f"# Conventions\n{_bullets(_conventions(brief))}",
            f"# Your answer\n{_answer_format(brief)}",
        ]
    )


def _rules(brief: Brief) -> list[str]:
    return [f"{kind}: {rule}" for kind, rule in brief.rules.items()]


def _conventions(brief: Brief) -> list[str]:
    lines = ["The statements may be clean."]
    if brief.most_defects is not None:
        plural = "s" if brief.most_defects > 1 else ""
        lines[0] += f" They hold at most {brief.most_defects} defect{plural}."
    if brief.small:
        lines.append("A figure in brackets or with a minus sign is negative.")
    else:
        lines += [_AS_PRINTED, _SCOPE, _SIGNS]
    lines.append(_ROUNDED if brief.rounded else _EXACT)
    if any(kind in brief.kinds for kind in _RATIO_KINDS):
        lines.append(_RATIOS)
    return [*lines, *brief.conventions]


def _answer_format(brief: Brief) -> str:
    lines = [
        "Call submit_findings once, with arguments of this form:",
        '{"findings": [{"kind": "<a kind listed above>", "difference": <number>,'
        ' "explanation": "<optional, never graded>"}]}',
        'If everything ties out, send {"findings": []}.',
        "`difference` is the size of the gap between the two sides of the rule, in the units"
        " printed; its sign is ignored. "
        + (
            "Only the kind is graded."
            if brief.by_kind_alone
            else "A finding counts only if both its kind and its difference are right."
        ),
    ]
    if not brief.small:
        lines.append(
            "One defect can break several rules. Reporting any one of those breaks finds it, and"
            " reporting more of them costs nothing."
        )
    lines.append("Your score is F1 over the defects: misses and false findings both lower it.")
    return "\n".join(lines)


def _bullets(lines: Sequence[str]) -> str:
    return "\n".join(f"- {line}" for line in lines)
