"""A fourth environment that no host has heard of, with a tool that has state.

`python -m tests.toy` serves it beside the others.
"""

import sys

from fs_review.core.environment import Environment, level_splits
from fs_review.core.grade import Grade
from fs_review.core.task import Task
from fs_review.core.tools import Tool, closed_object
from fs_review.environments import built_in

SUBMIT = Tool(
    "submit_count",
    "Say how many coins each till holds.",
    closed_object(counts={"type": "array", "items": {"type": "integer"}}),
)
# Its optional fields give the harnesses every type to map.
OPEN = Tool(
    "open_till",
    "Count the next till. Each call past the last till halves the reward.",
    closed_object(
        *("loudly", "lamp", "hand", "note", "clerk", "trays"),
        loudly={"type": "boolean"},
        lamp={"type": "number"},
        hand={"type": "string", "enum": ["left", "right"]},
        note={"type": ["string", "null"]},
        clerk=closed_object(name={"type": "string"}),
        trays={"type": "array", "items": {"type": "array", "items": {"type": "string"}}},
    ),
    stateful=True,
)
# Of this process's episodes.
still_open = set()


class Shop:
    def __init__(self, counts):
        self.counts, self.opened = counts, 0
        still_open.add(self)

    def run_tool(self, name, arguments):
        self.opened += 1
        return f"Till {self.opened}: {(self.counts[self.opened - 1 :] or [0])[0]}"

    def score(self, submission):
        given, true = submission["counts"], self.counts
        found = sum(a == b for a, b in zip(given, true, strict=False))
        reward = found / max(len(given), len(true)) / 2 ** max(0, self.opened - len(true))
        by_kind = {"till": {"planted": len(true), "found": found}}
        return Grade(reward, {"opened": self.opened, "by_kind": by_kind})

    def close(self):
        still_open.discard(self)


class TillTask(Task):
    submit_tool, working_tools = SUBMIT, (OPEN,)

    def __init__(self, spec):
        super().__init__(spec)
        draws = spec.stream("tills")
        self._shop, *self._counts = (draws.below(10**9) for _ in range(3))

    @property
    def prompt(self):
        return f"Shop {self._shop} has 2 tills. Use open_till, then submit_count."

    @property
    def answer(self):
        return {"counts": list(self._counts)}

    @property
    def planted(self):
        return ("till", "till")

    def score(self, submission):
        shop = self.workspace()
        shop.close()
        return shop.score(submission)

    def workings(self):
        return "Each till was counted."

    def workspace(self):
        return Shop(self._counts)


def count_each_till(task, episode):
    return {"counts": [int(episode.call("open_till", {}).text.split()[-1]) for _ in range(2)]}


def tills_opened(details):
    return details["opened"]


TOY = Environment(
    name="toy-tills",
    summary="Count the coins in a shop's tills.",
    submit_tool=SUBMIT,
    splits=tuple(level_splits(1)),
    generate=TillTask,
    baselines={"count": count_each_till},
    metrics={"tills_opened": tills_opened},
)


def environments():
    """What adding its one line to fs_review/environments.py would give."""
    return (*built_in(), TOY)


if __name__ == "__main__":
    from fs_review.cli.serve import serve
    from tests import toy

    sys.exit(serve(toy.environments))
