"""The baseline: the SDK's `Server.run()` as plainly installed, with a do-nothing environment."""

import argparse
import sys

from openreward.environments import Environment, Server, tool
from openreward.environments.types import TextBlock, ToolOutput


class Nothing(Environment):
    @classmethod
    def list_splits(cls):
        return ["train"]

    @classmethod
    def list_tasks(cls, split):
        return [{}]

    def get_prompt(self):
        return [TextBlock(text="")]

    @tool
    def submit(self) -> ToolOutput:
        """End the episode."""
        return ToolOutput(blocks=[], metadata={}, reward=1.0, finished=True)


if __name__ == "__main__":
    # The SDK installs none of these, and uvicorn falls back on asyncio and h11 without them.
    sys.modules["uvloop"] = sys.modules["httptools"] = sys.modules["zttp"] = None
    parser = argparse.ArgumentParser()
    parser.add_argument("--host")
    parser.add_argument("--port", type=int)
    Server([Nothing]).run(**vars(parser.parse_args()))
