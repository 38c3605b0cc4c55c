"""What a tool call does to a task. Nothing here has state, so any process can run it."""

from dataclasses import dataclass
from itertools import islice
from typing import Any

from fs_review.core.episode import ERROR_PREFIX
from fs_review.core.errors import InvalidSubmission
from fs_review.core.task import Task
from fs_review.serving.bodies import encode, parse
from fs_review.serving.limits import Limits

# The same for every grade: the key goes in the metadata, which the model does not see.
_GRADED = "Submission received. The episode is over."
_MOST_FIELDS = 8
_LONGEST_FIELD = 200


@dataclass(frozen=True, slots=True)
class Outcome:
    """A tool result as it goes on the wire. One with a reward ends the episode."""

    result: bytes
    reward: float | None = None


def output(text: str, reward: float | None = None, metadata: object = None) -> Outcome:
    body = {
        "blocks": [text_block(text)],
        "metadata": metadata,
        "reward": reward,
        "finished": reward is not None,
    }
    return Outcome(encode({"ok": True, "output": body}), reward)


def not_run(reason: str, error: str) -> Outcome:
    """A result that the OpenReward client raises as ToolCallError."""
    return Outcome(encode({"ok": False, "error": error, "reason": reason}))


def text_block(text: str) -> dict[str, Any]:
    return {"text": text, "detail": None, "type": "text"}


def run_call(task: Task, name: str, arguments: dict[str, Any], limits: Limits) -> Outcome:
    if name != task.submit_tool.name:
        return output(task.call(name, arguments))
    try:
        _require_within_limits(arguments, limits)
        grade = task.grade(arguments)
    except InvalidSubmission as error:
        # Ordinary output: a harness takes an SDK validation error for the failure of a whole run.
        fault = str(error).rstrip(".")
        return output(f"{ERROR_PREFIX}{fault}. Nothing was graded; call {name} again.")
    return output(_GRADED, grade.reward, grade.details)


def run_unparsed_call(task: Task, body: bytes, limits: Limits) -> Outcome:
    """For a worker, to which a checked body travels faster than its parsed form."""
    call = parse(body, limits.max_depth)
    return run_call(task, call["name"], call["input"], limits)


def envelope(call: object) -> object:
    """A call's own fields without their contents: enough to check its form, and always small."""
    if not isinstance(call, dict):
        return _emptied(call)
    fields = islice(call.items(), _MOST_FIELDS)
    return {name[:_LONGEST_FIELD]: _emptied(value) for name, value in fields}


def parse_envelope(body: bytes, max_depth: int) -> object:
    return envelope(parse(body, max_depth))


def _emptied(value: object) -> object:
    if isinstance(value, str):
        return value[:_LONGEST_FIELD]
    return type(value)() if isinstance(value, dict | list) else value


def _require_within_limits(arguments: dict[str, Any], limits: Limits) -> None:
    for name in ("findings", "rows", "totals", "exceptions"):
        most = limits.max_findings if name == "findings" else limits.max_rows
        if isinstance(items := arguments.get(name), list) and len(items) > most:
            raise InvalidSubmission(f"{name} may hold at most {most} items")
