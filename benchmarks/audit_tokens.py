"""The tokens that solving fs-audit's level 1 reads: python -m benchmarks.audit_tokens

It needs `tokenizers<1`. The solver has only the four tools, so it reads the books through queries.
"""

import json
from statistics import fmean, median

from tokenizers import Tokenizer

import fs_review
from tests.audit import frugal_solver

TASKS = 12


def read_and_earned(index):
    task = fs_review.load_task("fs-audit", "test-1", index)
    with task.start() as episode:
        tools = [[tool.name, tool.description, tool.input_schema] for tool in episode.tools]
        read = [task.prompt, json.dumps(tools)]

        def call(name, arguments):
            read.append(episode.call(name, arguments).text)
            return read[-1]

        reward = task.grade(frugal_solver.solve(task.prompt, call)).reward
    return "".join(read), reward


def main():
    tokenizer = Tokenizer.from_pretrained("HuggingFaceTB/SmolLM2-135M-Instruct")
    texts, rewards = zip(*map(read_and_earned, range(TASKS)), strict=True)
    counts = [len(tokenizer.encode(text)) for text in texts]
    print(f"median {median(counts):.0f}, largest {max(counts)}; mean reward {fmean(rewards):.3f}")


if __name__ == "__main__":
    main()
