"""Carries a model's chat replies to an episode, for harnesses that hand over whole messages.

Messages and their parts may be dicts or objects.
"""

import json
import re
from collections import deque
from collections.abc import Mapping
from typing import Any

from fs_review.core.episode import Episode
from fs_review.core.errors import InputError, InvalidSubmission, shown
from fs_review.core.grade import Grade
from fs_review.core.task import Task
from fs_review.core.tools import Tool

# A failed attempt may read the whole reply, so this keeps the search linear in its length.
_MOST_ATTEMPTS = 32
# Of text submissions: the first and its corrections. Each may be a whole report, so there are few.
MOST_REPLIES = 3


def respond(episode: Episode, message: object, *, in_text: bool) -> list[dict[str, str]]:
    """The messages that answer an assistant's reply. There are none if play stops with it.

    With `in_text`, the model has no submit tool, and ends its reply with that tool's arguments.
    """
    if calls := _field(message, "tool_calls"):
        answers = [_answer(episode, call) for call in calls]
        return [] if episode.result else answers
    submit = episode.tools[0]
    if not in_text or (arguments := find_submission(_text(message), submit)) is None:
        return []
    step = episode.call(submit.name, arguments)
    if step.finished or episode.malformed >= MOST_REPLIES:
        return []
    return [{"role": "user", "content": step.text}]


def grade_reply(task: Task, reply: object, *, cut_off: bool = False) -> Grade:
    """Grade text, a message or a conversation: its tool calls in order, then its last text.

    `cut_off` says that the last reply hit a limit on length. It is then no submission.
    """
    messages = _assistant_messages(reply)
    if messages and (cut_off or _says_cut_off(messages[-1])):
        messages[-1], fault = {}, "the reply was cut off"
    else:
        fault = f"the reply holds no JSON for {task.submit_tool.name}"
    with task.start() as episode:
        for number, message in enumerate(messages, 1):
            if answers := respond(episode, message, in_text=number == len(messages)):
                fault = answers[-1]["content"] if episode.malformed else fault
        return grade_of(episode, fault)


def grade_of(episode: Episode, fault: str = "no well-formed submission") -> Grade:
    result = episode.result
    if result is None or result.truncated:
        return Grade(0.0, {"invalid": result.text if result else fault})
    return Grade(episode.reward, result.details or {})


def find_submission(text: str, tool: Tool) -> object | None:
    """The last well-formed arguments of `tool` outside <think> tags, or else the last attempt.

    Only form decides which is taken, so offering several answers gains nothing.
    """
    text = text.rpartition("</think>")[2].partition("<think>")[0]
    attempts: list[object] = []
    for start in reversed(_starts_of_objects(text, tool)):
        try:
            attempts.append(json.JSONDecoder().raw_decode(text, start)[0])
        except (ValueError, RecursionError):
            attempts.append(text[start:])
            continue
        try:
            return tool.validate(attempts[-1])
        except InvalidSubmission:
            continue
    return attempts[0] if attempts else None


def _starts_of_objects(text: str, tool: Tool) -> list[int]:
    """Of the last few that hold one of the tool's fields, whichever key comes first in them."""
    names = "|".join(map(re.escape, tool.schema["properties"]))
    unclosed: list[int] = []
    starts: deque[int] = deque(maxlen=_MOST_ATTEMPTS)
    for token in re.finditer(rf'[{{}}]|"(?:{names})"\s*:', text):
        if token[0] == "{":
            unclosed.append(token.start())
        elif unclosed and token[0] == "}":
            unclosed.pop()
        elif unclosed and unclosed[-1] not in starts:
            starts.append(unclosed[-1])
    return sorted(starts)


def _answer(episode: Episode, call: object) -> dict[str, str]:
    # OpenAI's messages nest these two fields, and verifiers' do not.
    function = _field(call, "function") or call
    step = episode.call(_field(function, "name"), _field(function, "arguments"))
    return {"role": "tool", "tool_call_id": _field(call, "id"), "content": step.text}


def _assistant_messages(reply: object) -> list[object]:
    if isinstance(reply, str):
        return [{"content": reply}]
    messages = reply if isinstance(reply, list | tuple) else [] if reply is None else [reply]
    for message in messages:
        if _field(message, "role") is None:
            raise InputError(f"reply must be text or chat messages, not {shown(message)}")
    return [message for message in messages if _field(message, "role") == "assistant"]


def _says_cut_off(message: object) -> bool:
    reasons = {_field(message, "finish_reason"), _field(message, "stop_reason")}
    return bool(_field(message, "is_truncated") or reasons & {"length", "max_tokens"})


def _text(message: object) -> str:
    content = _field(message, "content") or ""
    if isinstance(content, str):
        return content
    return "".join(_field(part, "text") or "" for part in content if _field(part, "type") == "text")


def _field(record: object, name: str) -> Any:
    return record.get(name) if isinstance(record, Mapping) else getattr(record, name, None)
