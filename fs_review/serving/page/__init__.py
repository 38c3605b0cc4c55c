"""The web page at `/`, where a person plays an episode."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from fs_review.catalog import Catalog
from fs_review.serving.tasks import Tasks

if TYPE_CHECKING:
    from fastapi import FastAPI


def add_routes(
    app: "FastAPI", *, environments: Sequence[str], catalog: Catalog, tasks: Tasks
) -> None:
    """Add the page's routes to `app`, which gets `/`, `/static/...` and `/page/...` alone.

    The first two are open; `/page/...` needs the API key. An InputError becomes a 400.
    """
    # Workers import this package to make a view, and should not pay for FastAPI.
    from fs_review.serving.page import routes

    routes.add_file_routes(app)
    routes.add_private_routes(app, environments, catalog, tasks)
