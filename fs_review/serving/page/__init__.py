"""The web page at `/`, where a person plays an episode."""

from collections.abc import Sequence

from fastapi import FastAPI

from fs_review.serving.page import routes
from fs_review.serving.sessions import Sessions


def add_routes(app: FastAPI, *, environments: Sequence[str], sessions: Sessions) -> None:
    """Add the page's routes to `app`, which gets `/`, `/static/...` and `/page/...`.

    The first two are open; `/page/...` needs the API key. An InputError becomes a 400.
    """
    routes.add_file_routes(app)
    routes.add_private_routes(app, environments, sessions)
