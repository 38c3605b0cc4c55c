"""The tokens that each level needs: the prompt, the tool output that a solver reads, the answer.

    python -m benchmarks.tokens [--tokenizer NAME] [--tasks N]

It needs `tokenizers<1`. The solver is that of `export --format sft`.
"""

import argparse
import json
from statistics import median

from tokenizers import Tokenizer

from fs_review.catalog import Catalog
from fs_review.training.solutions import worked_solution


def parts_of(solution):
    prompt, *play, submission = solution["messages"]
    return [
        prompt["content"] + json.dumps(solution["tools"]),
        "".join(message["content"] for message in play if message["role"] == "tool"),
        json.dumps(submission["tool_calls"][0]["function"]["arguments"]),
    ]


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--tokenizer", default="HuggingFaceTB/SmolLM2-135M-Instruct")
    parser.add_argument("--tasks", type=int, default=20, help="for each level; a quarter if slow")
    parser.add_argument("--env")
    options = parser.parse_args()
    tokenizer, catalog = Tokenizer.from_pretrained(options.tokenizer), Catalog()
    for name in [options.env] if options.env else catalog.environments:
        print(f"\n{name}: median (largest)\n\n| level | prompt and tools | tool output | answer |")
        print("| --- | --- | --- | --- |")
        for split in catalog.splits(name):
            if not (split.endless and split.name.startswith("test")):
                continue
            indexes = range(max(1, options.tasks // 4) if split.slow else options.tasks)
            tasks = (catalog.task(name, split.name, index) for index in indexes)
            solved = (parts_of(worked_solution(catalog.environment(name), task)) for task in tasks)
            counts = [[len(tokenizer.encode(text)) for text in parts] for parts in solved]
            cells = (
                f"{round(median(column), -1):,.0f} ({round(max(column), -1):,})"
                if any(column)
                else "none"
                for column in zip(*counts, strict=True)
            )
            print(f"| {split.level} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
