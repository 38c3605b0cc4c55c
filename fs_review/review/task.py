"""A review task: statements, a prompt and a key."""

from collections.abc import Sequence
from copy import copy
from typing import Any

from fs_review.core.grade import Grade
from fs_review.core.spec import Spec
from fs_review.core.task import Task
from fs_review.review.prompt import Brief, instructions
from fs_review.review.reading import READING_TOOLS, run_reading_tool
from fs_review.review.score import KindGrader, grade_findings, parse_findings, submit_findings
from fs_review.tieout.checks import CHECKS
from fs_review.tieout.key import Defect, json_number
from fs_review.tieout.markup import statements_html
from fs_review.tieout.model import Statements


class ReviewTask(Task):
    def __init__(
        self,
        spec: Spec,
        statements: Statements,
        prompt: str,
        kinds: Sequence[str],
        defects: Sequence[Defect],
        *,
        kind_grader: KindGrader | None = None,
        brief: Brief | None = None,
        profile: str | None = None,
    ) -> None:
        super().__init__(spec)
        self.statements = statements
        # The kinds that the prompt lists.
        self.kinds = tuple(kinds)
        self.submit_tool = submit_findings(self.kinds)
        self.profile = profile
        self.defects = tuple(defects)
        # Set where the kind alone decides, as in the fixed sets.
        self.kind_grader = kind_grader
        self.by_kind_alone = kind_grader is not None
        self.working_tools = READING_TOOLS if brief and brief.through_tools else ()
        # As text, since checks cannot be pickled. An imported task keeps only its prompt.
        self._instructions = instructions(brief) if brief else prompt
        self._rules = (brief or Brief(tuple(CHECKS[k] for k in kinds if k in CHECKS), None)).rules
        self._prompt = prompt

    @property
    def prompt(self) -> str:
        return self._prompt

    @property
    def answer(self) -> dict[str, Any]:
        return {
            "findings": [
                {"kind": defect.kind, "difference": json_number(defect.breaks[0].difference)}
                for defect in self.defects
            ]
        }

    @property
    def planted(self) -> tuple[str, ...]:
        return tuple(defect.kind for defect in self.defects)

    def score(self, submission: dict[str, Any]) -> Grade:
        findings = parse_findings(submission)
        grade = grade_findings(findings, self.defects, by_kind_alone=self.by_kind_alone)
        if self.kind_grader is None:
            return grade
        reward = self.kind_grader([finding.kind for finding in findings], list(self.planted))
        return Grade(float(reward), grade.details)

    def run_tool(self, name: str, arguments: dict[str, Any]) -> str:
        return run_reading_tool(self.statements, name, arguments)

    def for_episodes(self) -> Task:
        if self.working_tools:
            return self
        lean = copy(self)
        lean.statements = Statements(self.statements.entity, [])
        return lean

    def view(self) -> dict[str, Any]:
        return {
            "script": "review",
            "rules": self._instructions,
            "kinds": dict.fromkeys(self.kinds, "") | self._rules,
            "by_kind_alone": self.by_kind_alone,
            "entity": self.statements.entity,
            "caption": self.statements.caption,
            "statements": statements_html(self.statements),
        }

    def workings(self) -> str:
        lines = []
        for number, defect in enumerate(self.defects, 1):
            lines.append(f"{number}. {defect.cause or defect.kind}")
            lines += [f"   - {broken.kind}: {broken.workings}" for broken in defect.breaks]
        return "\n".join(lines) or "Everything ties out."
