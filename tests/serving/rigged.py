"""The real server, with tasks that do on demand what real ones seldom do.

Run it as `python -m tests.serving.rigged`. A spec with the seed `SEED` gives a rigged task: in the
server's process at level 1, and in a worker at level 5.
"""

import os
import sys
import time
from pathlib import Path

from fs_review import Grade
from fs_review.catalog import Catalog
from fs_review.core.task import Task
from fs_review.core.tools import Tool
from tests.environments import ENVIRONMENTS

COMMAND = (sys.executable, "-m", "tests.serving.rigged")
SEED = 666
UNBUILDABLE = 13
SECRET = "the key is cash_mismatch"


def spec(level, index=0):
    fields = {"environment": "fs-review", "split": f"test-{level}", "index": index}
    return {"format": 1, **fields, "seed": SEED, "generator": 1}


class RiggedTask(Task):
    submit_tool = ENVIRONMENTS["fs-review"].submit_tool
    working_tools = tuple(
        Tool(name, name, {"type": "object", "properties": {}, "required": []})
        for name in ("echo", "pid", "wait")
    )
    prompt = "Do as you like."

    @property
    def answer(self):
        return {"findings": []}

    def grade(self, arguments):
        if arguments.get("fail"):
            raise KeyError(SECRET)
        if "started" in arguments:
            self.run_tool("wait", arguments)
        return Grade(1.0, {"pid": os.getpid()})

    def run_tool(self, name, arguments):
        if name == "wait":
            Path(arguments["started"]).touch()
            while not Path(arguments["release"]).exists():
                time.sleep(0.01)
        return str(os.getpid()) if name == "pid" else arguments.get("text", "done")

    planted = ()

    def score(self, submission):
        return self.grade(submission)

    def workings(self):
        return SECRET


class RiggedCatalog(Catalog):
    def build(self, spec):
        if spec.seed != SEED:
            return super().build(spec)
        if spec.index == UNBUILDABLE:
            raise KeyError(SECRET)
        return RiggedTask(spec)


if __name__ == "__main__":
    from fs_review.cli import options, serve

    # By its full name, which a worker can import.
    from tests.serving import rigged

    options.Catalog = rigged.RiggedCatalog
    sys.exit(serve.serve(lambda: list(ENVIRONMENTS.values())))
