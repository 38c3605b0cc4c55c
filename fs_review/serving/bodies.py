"""JSON in and out: bodies are parsed within the depth limit, and replies are plain ASCII."""

import json
from typing import Any

from fs_review.serving.refusals import Refusal, malformed

# ASCII output survives lone surrogates, which a client can send and a message may quote.
_encode = json.JSONEncoder(separators=(",", ":"), allow_nan=False).encode


class PastLimit(Refusal):
    """The body is JSON, but more than the server reads."""

    def __init__(self, detail: str) -> None:
        super().__init__(400, "json_limit", detail)


def encode(value: object) -> bytes:
    return _encode(value).encode()


def parse(body: bytes, max_depth: int) -> Any:
    if not body:
        raise malformed([{"type": "missing", "loc": [], "msg": "Field required"}])
    too_deep = f"the JSON is nested more than {max_depth} deep"
    try:
        value = json.loads(body)
    except (json.JSONDecodeError, UnicodeDecodeError) as error:
        place = error.pos if isinstance(error, json.JSONDecodeError) else error.start
        fault = {"type": "json_invalid", "loc": [place], "msg": "JSON decode error"}
        raise malformed([fault]) from None
    except RecursionError:
        raise PastLimit(too_deep) from None
    except ValueError:
        raise PastLimit("a number in the JSON has too many digits") from None
    if body.count(b"[") + body.count(b"{") > max_depth and _deeper_than(value, max_depth):
        raise PastLimit(too_deep)
    return value


def _deeper_than(value: object, depth: int) -> bool:
    level: list[Any] = [[value]]
    for _ in range(depth + 1):
        level = [
            child
            for parent in level
            for child in (parent.values() if type(parent) is dict else parent)
            if type(child) is dict or type(child) is list
        ]
        if not level:
            return False
    return True
