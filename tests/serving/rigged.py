"""The real server, with an environment that does on demand what real ones seldom do.

Run it as `python -m tests.serving.rigged`. Its level 1 is built in the server's process, and its
level 2 in a worker.
"""

import os
import sys
import time
from pathlib import Path

from fs_review import Grade
from fs_review.core.environment import Environment, level_splits
from fs_review.core.task import Stateless, Task
from fs_review.core.tools import ItemLimit, Tool, closed_object

COMMAND = (sys.executable, "-m", "tests.serving.rigged")
QUICK, SLOW = 1, 2
UNBUILDABLE = 13
# Its build waits at the gate that this variable names.
GATED, GATE_VARIABLE = 14, "RIGGED_GATE"
SECRET = "the key is cash_mismatch"
TEXT = {"type": "string"}
NOTES = ItemLimit("max_notes", 5, "notes in a submission", ("notes",))


def spec(level, index=0):
    fields = {"environment": "rigged", "split": f"test-{level}", "index": index}
    return {"format": 1, **fields, "seed": 1729, "generator": 1}


def submit_tool(**more):
    properties = {"fail": {"type": "boolean"}, "gate": TEXT, **more}
    return Tool("submit", "Submit.", closed_object(*properties, **properties), (NOTES,))


def wait_at(gate):
    Path(gate, f"reached-{os.getpid()}-{time.monotonic_ns()}").touch()
    while not Path(gate, "open").exists():
        time.sleep(0.01)


class Gate:
    """The test's side of `wait_at`."""

    def __init__(self, folder):
        self.folder = folder
        self.arguments = {"gate": str(folder)}

    def reached(self):
        """The process of each call or build that has reached it."""
        return [int(path.name.split("-")[1]) for path in self.folder.glob("reached-*")]

    def open(self):
        (self.folder / "open").touch()


class RiggedTask(Task):
    submit_tool = submit_tool(notes={"type": "array", "items": TEXT})
    working_tools = (
        Tool("echo", "Say it back.", closed_object(text=TEXT)),
        Tool("wait", "Wait at a gate.", closed_object(gate=TEXT)),
        Tool("hold", "Keep a file until the episode closes.", closed_object(path=TEXT), (), True),
    )
    planted = ("slip", "slip", "gap")
    prompt = ""

    def __init__(self, spec):
        super().__init__(spec)
        if spec.index == UNBUILDABLE:
            raise KeyError(SECRET)
        if spec.index == GATED:
            wait_at(os.environ[GATE_VARIABLE])
        print("a stray print", flush=True)
        self.prompt = f"Built by {os.getpid()}"

    @property
    def answer(self):
        return {}

    def workspace(self):
        return Holder(self)

    def score(self, submission):
        if submission.get("fail"):
            raise KeyError(SECRET)
        if "gate" in submission:
            wait_at(submission["gate"])
        by_kind = {"slip": {"planted": 2, "found": 1}, "gap": {"planted": 1, "found": 1}}
        return Grade(0.75, {"by_kind": by_kind, "copy": id(self), "notes": submission.get("notes")})

    def run_tool(self, name, arguments):
        if name == "wait":
            wait_at(arguments["gate"])
        return arguments.get("text", "done")

    def workings(self):
        return SECRET


class Holder(Stateless):
    def __init__(self, task):
        self.score = task.score
        self._task = task
        self._held = []

    def run_tool(self, name, arguments):
        if name == "hold":
            self._held.append(Path(arguments["path"]))
            self._held[-1].touch()
        return self._task.run_tool(name, arguments)

    def close(self):
        while self._held:
            self._held.pop().unlink()


RIGGED = Environment(
    name="rigged",
    summary="Does as a test asks.",
    submit_tool=submit_tool(notes={"type": "array", "items": TEXT}, widest=TEXT),
    splits=(*level_splits(QUICK), *level_splits(SLOW, slow=True)),
    generate=RiggedTask,
)

if __name__ == "__main__":
    from fs_review.cli.serve import serve

    sys.exit(serve(lambda: [RIGGED]))
