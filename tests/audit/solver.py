"""Solves fs-audit with unlimited hours, from the prompt and the four tools alone."""

import re
from itertools import count
from pathlib import Path

UNLIMITED = 10_000
PROGRAM = Path(__file__).with_name("solver_program.py").read_text()
AT_A_TIME = 20_000


def solve(prompt, call):
    """`call` runs a tool and returns its text. The result is the submit tool's arguments."""

    def run(code):
        text = call("run_python", {"code": code})
        assert not text.startswith("Error"), text
        return text

    year_end = re.search(r"The year ends on ([\d-]{10})", prompt)[1]
    series = re.findall(r"\b([A-Z]{2}) for (\w+)[,.]", prompt)
    run(PROGRAM)
    for offset in count(0, AT_A_TIME):
        if int(run(f"vouch_all({offset}, {AT_A_TIME}, {year_end!r})")) < AT_A_TIME:
            break
    run("\n".join(f"trace_all({prefix!r}, {kind!r}, {year_end!r})" for prefix, kind in series))
    return {"variable": "lines"}


def reward(task):
    with task.start() as episode:
        answer = solve(task.prompt, lambda name, arguments: episode.call(name, arguments).text)
        return episode.call("submit_adjustments", answer).reward
