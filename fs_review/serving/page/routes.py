"""The page's files, and the two routes that are private to it."""

from collections.abc import Sequence
from importlib.resources import files
from pathlib import PurePath

from fastapi import FastAPI, Response

from fs_review.catalog import Catalog
from fs_review.core.errors import InputError, shown
from fs_review.core.validation import LARGEST_NUMBER
from fs_review.serving.bodies import encode
from fs_review.serving.page.views import encoded_view
from fs_review.serving.refusals import Refusal
from fs_review.serving.tasks import Tasks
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


def add_private_routes(
    app: FastAPI, environments: Sequence[str], catalog: Catalog, tasks: Tasks
) -> None:
    @app.get("/page/private/splits")
    async def splits() -> Response:
        listing = {
            environment: [
                {
                    "name": split.name,
                    "type": split.type,
                    "size": split.size,
                    "level": catalog.spec(environment, split.name, 0).level,
                }
                for split in catalog.splits(environment)
                if split.size
            ]
            for environment in environments
        }
        return _reply(encode(listing))

    @app.get("/page/private/view")
    async def view(environment: str, split: str, index: str) -> Response:
        if environment not in environments:
            served = ", ".join(environments)
            detail = f"unknown environment {shown(environment)}; this server has {served}"
            raise Refusal(404, "unknown_environment", detail)
        spec = catalog.spec(environment, split, _whole_number(index))
        return _reply(await tasks.apply(spec, encoded_view))


def _whole_number(index: str) -> int:
    if not (index.isascii() and index.isdigit() and len(index) <= _MOST_DIGITS):
        raise InputError(
            f"index must be a whole number from 0 to {LARGEST_NUMBER}, not {shown(index)}"
        )
    return int(index)


def _reply(body: bytes, media_type: str = "application/json") -> Response:
    return Response(body, headers=_HEADERS, media_type=media_type)
