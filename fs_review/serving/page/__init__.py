"""The web page at `/`."""

from collections.abc import Sequence

from fastapi import FastAPI

from fs_review.catalog import Catalog
from fs_review.serving.tasks import Tasks


def add_routes(
    app: FastAPI, *, environments: Sequence[str], catalog: Catalog, tasks: Tasks
) -> None:
    """Add the page's routes to `app`, which gets `/`, `/static/...` and `/page/...` alone.

    The first two are open; `/page/...` needs the API key. An InputError becomes a 400.

    `await tasks.apply(spec, function, *arguments)` gives `function(task, *arguments)` on the cached
    task. A slow task lives in a worker process, so the function must be at a module's top level,
    and its arguments and result must pickle.
    """
