"""The auditor for level 6. It knows what terms mean, and reads each report's layout afresh."""

from . import across, prose, sums
from .reading import read_report

RULES = (*sums.RULES, *across.RULES, *prose.RULES)


def solve(prompt, call):
    report = read_report(prompt, call)
    return {
        "findings": [
            {"kind": kind, "difference": float(gap), "explanation": rule.__name__}
            for rule in RULES
            for kind, gap in filter(None, rule(report))
            if kind in report.kinds
        ]
    }
