"""The page's files, and the two routes that are private to it."""

import asyncio
from collections.abc import Sequence
from functools import partial
from importlib.resources import files
from pathlib import PurePath

from fastapi import FastAPI, Response

from fs_review.catalog import Catalog
from fs_review.core.environment import Split
from fs_review.core.errors import InputError, shown
from fs_review.core.spec import Spec
from fs_review.core.task import Task
from fs_review.core.validation import LARGEST_NUMBER
from fs_review.serving.bodies import encode
from fs_review.serving.refusals import Refusal
from fs_review.serving.sessions import Sessions
from fs_review.tieout.markup import stylesheet

_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
    "require-trusted-types-for 'script'; trusted-types statements"
)
_HEADERS = {
    "Content-Security-Policy": _POLICY,
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    # The scripts and the private routes must come from one release.
    "Cache-Control": "no-store",
}
_MEDIA_TYPES = {".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}
_MOST_DIGITS = len(str(LARGEST_NUMBER))


def add_file_routes(app: FastAPI) -> None:
    """Files are read once and found by name, so no request reaches the disk."""
    folder = files(__package__) / "static"
    index = (folder / "index.html").read_bytes()
    contents = {
        file.name: file.read_bytes()
        for file in folder.iterdir()
        if PurePath(file.name).suffix in _MEDIA_TYPES
    }
    contents["workpaper.css"] = stylesheet().encode()

    @app.api_route("/", methods=["GET", "HEAD"])
    async def root() -> Response:
        return _reply(index, "text/html")

    @app.api_route("/static/{name}", methods=["GET", "HEAD"])
    async def static(name: str) -> Response:
        if name not in contents:
            raise Refusal(404, "unknown_route", f"the page has no file named {shown(name)}")
        return _reply(contents[name], _MEDIA_TYPES[PurePath(name).suffix])


def add_private_routes(app: FastAPI, environments: Sequence[str], sessions: Sessions) -> None:
    catalog = sessions.tasks.catalog

    @app.get("/page/private/splits")
    async def splits() -> Response:
        listing = {name: _listing(catalog, name) for name in environments}
        idle_seconds = sessions.limits.idle_seconds
        return _reply(encode({"environments": listing, "idle_seconds": idle_seconds}))

    @app.get("/page/private/view")
    async def view(environment: str, split: str, index: str) -> Response:
        if environment not in environments:
            served = ", ".join(environments)
            detail = f"unknown environment {shown(environment)}; this server has {served}"
            raise Refusal(404, "unknown_environment", detail)
        # A mix may build tasks to choose among them.
        spec = await asyncio.to_thread(catalog.spec, environment, split, _whole_number(index))
        return _reply(await sessions.tasks.apply(spec, partial(encoded_view, spec=spec)))


def encoded_view(task: Task, spec: Spec) -> bytes:
    """`spec` may carry a mix's label, which the shared task does not."""
    tools = [
        {"name": tool.name, "description": tool.description, "input_schema": tool.input_schema}
        for tool in task.tools
    ]
    return encode({"spec": spec.to_json(), "prompt": task.prompt, "tools": tools, **task.view()})


def _listing(catalog: Catalog, name: str) -> dict[str, object]:
    environment = catalog.environment(name)

    def about(split: Split) -> str:
        if split.mix:
            return f"a mix of {', '.join(source.name for source in split.mix.sources)}"
        if split.stored:
            return "imported tasks" if split.imported else "fixed sets"
        words = environment.levels.get(split.level or 0, f"level {split.level}")
        return f"{words}, unlike any in training" if split.name.startswith("transfer") else words

    splits = [
        {
            "name": split.name,
            "type": split.type,
            "size": split.size,
            "endless": split.endless,
            "about": about(split),
        }
        for split in catalog.splits(name)
        if split.size
    ]
    return {"summary": environment.summary, "splits": splits}


def _whole_number(index: str) -> int:
    if not (index.isascii() and index.isdigit() and len(index) <= _MOST_DIGITS):
        raise InputError(
            f"index must be a whole number from 0 to {LARGEST_NUMBER}, not {shown(index)}"
        )
    return int(index)


def _reply(body: bytes, media_type: str = "application/json") -> Response:
    return Response(body, headers=_HEADERS, media_type=media_type)
