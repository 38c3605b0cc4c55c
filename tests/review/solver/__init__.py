"""An auditor for fs-review that sees only what an agent sees: the prompt and the reading tools.

It shares no code with the package, so a full score shows that the prompt states every graded
convention. It reports every break under every kind, so a full score also shows that the key
accepts every true answer.
"""

from . import annual, casting, narrative, notes, primary, rollforwards
from .reading import read_report

__all__ = ["solve"]

RULES = (*casting.RULES, *rollforwards.RULES, *primary.RULES, *notes.RULES, *narrative.RULES)


def solve(prompt, call):
    """Return the arguments of submit_findings. `call(name, arguments)` runs a reading tool."""
    if "\n- note_reference_error: " in prompt:
        return annual.solve(prompt, call)
    report = read_report(prompt, call)
    return {
        "findings": [
            {"kind": tie.kind, "difference": float(tie.gap), "explanation": tie.where}
            for rule in RULES
            for tie in rule(report)
            if tie and tie.kind in report.kinds and tie.is_broken(report.rounded)
        ]
    }
