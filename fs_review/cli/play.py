"""`fs-review play`: one episode in a folder, for an agent that has its own shell."""

import argparse
import json
import os
import socket
import sys
from contextlib import chdir, suppress
from pathlib import Path

from fs_review.cli import play_tool
from fs_review.cli.options import Commands, add_catalog_options, add_split_arguments, open_catalog
from fs_review.core.episode import ERROR_PREFIX, Episode, Step
from fs_review.core.errors import InputError, shown
from fs_review.core.output_files import writing_to
from fs_review.core.spec import DEFAULT_SEED
from fs_review.core.task import Task

_SEED_VARIABLE = "FS_REVIEW_SEED"
_LONGEST_CALL_MIB = 32
# The tool sends its whole call at once, so only a broken caller takes this long.
_PATIENCE_SECONDS = 30


def register(commands: Commands) -> None:
    parser = commands.add_parser("play", help="hold one episode in a folder, for a shell agent")
    add_split_arguments(parser)
    parser.add_argument("index", metavar="INDEX", type=int)
    parser.add_argument("folder", metavar="DIR", type=Path, help="a new or empty folder")
    add_catalog_options(parser)
    parser.epilog = (
        f"The arguments rebuild the key, and an agent can list processes. Give an unpublished "
        f"seed in {_SEED_VARIABLE}, and run the agent as another user or in a container."
    )
    parser.set_defaults(run=_run, seed=None)


def _run(options: argparse.Namespace) -> int:
    folder: Path = options.folder
    if not hasattr(socket, "AF_UNIX"):
        raise InputError("play needs Unix sockets; on Windows, run it under WSL")
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise InputError(f"{folder} is not an empty folder; name a new one")
    if options.seed is None:
        options.seed = _seed_from_environment()
    task = open_catalog(options).task(options.environment, options.split, options.index)
    with socket.socket(socket.AF_UNIX) as listener, task.start() as episode:
        with writing_to(folder):
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            with chdir(folder):
                listener.bind(play_tool.SOCKET)
                listener.listen()
                _lay_out(task)
        print(f"The task is in {folder / 'TASK.md'}. Waiting for its answer.", file=sys.stderr)
        try:
            last = _serve(listener, episode)
        finally:
            (folder / play_tool.SOCKET).unlink(missing_ok=True)
    print(json.dumps({"reward": last.reward, "calls": episode.calls, "details": last.details}))
    return 0


def _seed_from_environment() -> int:
    text = os.environ.pop(_SEED_VARIABLE, "").strip()
    if text and not (text.isascii() and text.isdecimal() and len(text) < 20):
        raise InputError(f"{_SEED_VARIABLE} must be a whole number, not {shown(text)}")
    return int(text or DEFAULT_SEED)


def _lay_out(task: Task) -> None:
    """TASK.md comes last, so that whoever waits for it finds the rest."""
    tables = {f"{name}.csv": text for name, text in task.free_data().items()}
    script = Path(play_tool.__file__).read_text(encoding="utf-8")
    for name, text in {**tables, "tool": script, ".TASK.md": _briefing(task, [*tables])}.items():
        with open(name, "x", encoding="utf-8", newline="", opener=_owner_only) as file:
            file.write(text)
    os.chmod("tool", 0o700)
    os.rename(".TASK.md", "TASK.md")


def _owner_only(name: str, flags: int) -> int:
    return os.open(name, flags, 0o600)


def _briefing(task: Task, files: list[str]) -> str:
    parts = [
        task.prompt,
        "## Working in this folder",
        "Call a tool with `./tool NAME 'JSON'`, or give the JSON on stdin. The first valid call "
        f"of {task.submit_tool.name} is graded, and ends the episode.",
    ]
    if files:
        parts.append(f"The free data is also here, for your own programs: {', '.join(files)}.")
    for tool in task.tools:
        parts += [f"### {tool.name}", tool.description, f"```json\n{json.dumps(tool.schema)}\n```"]
    return "\n\n".join(parts) + "\n"


def _serve(listener: socket.socket, episode: Episode) -> Step:
    while episode.result is None:
        connection, _ = listener.accept()
        connection.settimeout(_PATIENCE_SECONDS)
        # A caller that goes away loses its own reply, and nothing else.
        with connection, connection.makefile("rb") as lines, suppress(OSError):
            line = lines.readline(_LONGEST_CALL_MIB << 20)
            while not line.endswith(b"\n") and lines.readline(1 << 20)[-1:] not in (b"", b"\n"):
                pass
            step = _answer(line, episode)
            connection.sendall(json.dumps([step.text, step.error is not None]).encode())
    return episode.result


def _answer(line: bytes, episode: Episode) -> Step:
    if not line.endswith(b"\n"):
        return Step(f"{ERROR_PREFIX}a call may be at most {_LONGEST_CALL_MIB} MiB.", error="limit")
    try:
        name, text = map(str, json.loads(line))
        arguments = json.loads(text.strip() or "{}")
    except (ValueError, TypeError, RecursionError) as error:
        return Step(f"{ERROR_PREFIX}the arguments are not JSON: {error}", error="bad_arguments")
    return episode.call(name, arguments)
