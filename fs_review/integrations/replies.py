"""Grading of a model's text reply, for harnesses that give it no tools."""

import json
import re
from collections import deque
from collections.abc import Mapping
from typing import Any

from fs_review.core.episode import ERROR_PREFIX
from fs_review.core.errors import InputError, InvalidSubmission, shown
from fs_review.core.grade import Grade
from fs_review.core.task import Task
from fs_review.core.tools import Tool

# A failed attempt may read the whole reply, so this keeps the search linear in its length.
_MOST_ATTEMPTS = 32
# The first reply and its corrections. Each may be a whole report, so there are few.
MOST_REPLIES = 3


class _NoSubmission(InvalidSubmission):
    """The reply does not try to submit, which is the same as calling no tool."""


def grade_reply(task: Task, reply: object) -> Grade:
    """Grade a final reply. One with no well-formed submission scores 0."""
    try:
        arguments = find_submission(reply_text(reply), task.submit_tool)
    except InvalidSubmission as error:
        return Grade(0.0, {"invalid": str(error)})
    return task.grade(arguments)


def correction(reply: object, tool: Tool) -> str | None:
    """The answer to a malformed submission, from its form alone. None if the reply is final."""
    try:
        find_submission(reply_text(reply), tool)
    except _NoSubmission:
        return None
    except InvalidSubmission as error:
        fault = str(error).rstrip(".")
        return f"{ERROR_PREFIX}{fault}. Nothing was graded; send the whole JSON object again."
    return None


def reply_text(reply: object) -> str:
    """The text of a string, a message, or a conversation's last assistant message.

    Messages and their parts may be dicts or objects.
    """
    if isinstance(reply, str):
        return reply
    messages = reply if isinstance(reply, list | tuple) else [] if reply is None else [reply]
    for message in reversed(messages):
        if (role := _field(message, "role")) is None:
            raise InputError(f"reply must be text or chat messages, not {shown(message)}")
        if role == "assistant":
            content = _field(message, "content") or ""
            if isinstance(content, str):
                return content
            return "".join(_field(p, "text") or "" for p in content if _field(p, "type") == "text")
    return ""


def find_submission(text: str, tool: Tool) -> dict[str, Any]:
    """The last well-formed arguments of `tool` outside <think> tags, bare or fenced.

    Only form decides which is taken, so offering several answers gains nothing.
    """
    text = text.rpartition("</think>")[2].partition("<think>")[0]
    names = "|".join(map(re.escape, tool.schema["properties"]))
    starts = deque(re.finditer(rf'\{{\s*"(?:{names})"\s*:', text), maxlen=_MOST_ATTEMPTS)
    faults = []
    for start in reversed(starts):
        try:
            return tool.validate(json.JSONDecoder().raw_decode(text, start.start())[0])
        except InvalidSubmission as error:
            faults.append(str(error))
        except (ValueError, RecursionError):
            faults.append("the reply's JSON cannot be parsed")
    if faults:
        raise InvalidSubmission(faults[0])
    raise _NoSubmission(f"the reply holds no JSON for {tool.name}")


def _field(record: object, name: str) -> Any:
    return record.get(name) if isinstance(record, Mapping) else getattr(record, name, None)
