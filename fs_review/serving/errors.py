"""The one place where an exception becomes a reply."""

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from starlette.middleware import Middleware
from starlette.types import ASGIApp, Receive, Scope, Send

from fs_review.core.errors import InputError
from fs_review.serving.bodies import encode
from fs_review.serving.refusals import Refusal, malformed
from fs_review.serving.telemetry import Telemetry


class Errors:
    def __init__(self, app: ASGIApp, telemetry: Telemetry) -> None:
        self._app = app
        self._telemetry = telemetry

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        try:
            return await self._app(scope, receive, send)
        except Refusal as error:
            refusal = error
        except InputError as error:
            refusal = Refusal(400, "bad_request", str(error))
        except Exception as error:
            refusal = self._telemetry.fault(error, route=scope["path"])
        self._telemetry.refusals.labels(refusal.reason).inc()
        body = encode({"detail": refusal.detail})
        response = Response(body, refusal.status, refusal.headers, "application/json")
        return await response(scope, receive, send)


def answer_errors(app: FastAPI, telemetry: Telemetry) -> None:
    # Innermost, or the application's own middleware would turn each exception into a bare 500.
    app.user_middleware.append(Middleware(Errors, telemetry))
    app.exception_handler(RequestValidationError)(_refuse_malformed)


async def _refuse_malformed(_: Request, error: RequestValidationError) -> Response:
    raise malformed(error.errors(), within=())
