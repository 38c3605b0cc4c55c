"""The single-turn environment in the classes of verifiers 0.3. Import it only if that is there."""

from typing import Any

import verifiers as vf
from datasets import Dataset

from fs_review.integrations.replies import MOST_REPLIES, correction
from fs_review.integrations.single_turn import Example, ScoresReplies, grade_example
from fs_review.reconcile.report import SUBMIT_REPORT

State = dict[str, Any]


def reward(completion: object, info: dict[str, Any]) -> float:
    return grade_example(completion, {"info": info}).reward


def well_formed(state: State) -> float:
    return float("invalid" not in state["grade"])


def exact(state: State) -> float:
    return float(state["grade"].get("exact", False))


class _Rubric(vf.Rubric):  # type: ignore[misc]
    """Grades ahead of the reward functions, because verifiers turns their exceptions into 0."""

    def __init__(self) -> None:
        super().__init__(funcs=[reward, well_formed, exact], weights=[1.0, 0.0, 0.0])

    async def score_rollout(self, state: State) -> None:
        _attach_grade(state)
        await super().score_rollout(state)

    async def score_group(self, states: list[State]) -> None:
        for state in states:
            _attach_grade(state)
        await super().score_group(states)


def _attach_grade(state: State) -> None:
    state["grade"] = grade_example(state["completion"], state).details


class VerifiersEnvironment(ScoresReplies, vf.SingleTurnEnv):  # type: ignore[misc]
    """One reply is graded. A further turn comes only to correct a malformed one."""

    def __init__(self, dataset: list[Example], eval_dataset: list[Example]) -> None:
        super().__init__(
            dataset=Dataset.from_list(dataset),
            eval_dataset=Dataset.from_list(eval_dataset),
            rubric=_Rubric(),
        )
        self.max_turns = MOST_REPLIES

    @vf.stop  # type: ignore[untyped-decorator]
    async def reply_is_final(self, state: State) -> bool:
        steps = state["trajectory"]
        return bool(steps) and correction(steps[-1]["completion"], SUBMIT_REPORT) is None

    async def env_response(self, messages: list[Any], state: State, **_: object) -> list[Any]:
        return [vf.UserMessage(content=correction(messages, SUBMIT_REPORT))]
