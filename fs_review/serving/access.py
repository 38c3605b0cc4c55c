"""Who may ask the server anything."""

import hmac
import os
import re
from dataclasses import dataclass

from fs_review.serving.exchange import Exchange
from fs_review.serving.refusals import Refusal

LARGEST_HEAD = 64 * 1024
_LOOPBACK = re.compile(rb"(localhost|127\.0\.0\.1|\[::1\])(:\d+)?")


@dataclass(frozen=True, slots=True)
class Access:
    api_key: str | None
    # A web page can reach a loopback port, directly or by pointing its own name there.
    local_only: bool

    def require(self, exchange: Exchange, *, needs_key: bool) -> None:
        scope, headers = exchange.scope, exchange.headers
        # The HTTP parser bounds a head only while it is incomplete.
        size = sum(len(name) + len(value) + 4 for name, value in scope["headers"])
        if size + len(scope["raw_path"]) + len(scope["query_string"]) > LARGEST_HEAD:
            raise Refusal(400, "head_size", f"the request's headers are over {LARGEST_HEAD} bytes")
        if self.local_only:
            host = headers.get(b"host", b"").lower()
            own = b"http://" + host
            if not _LOOPBACK.fullmatch(host) or headers.get(b"origin", own).lower() != own:
                detail = "this server has imported tasks and no key, so it answers only localhost"
                raise Refusal(403, "foreign", detail)
        if self.api_key and needs_key:
            given = headers.get(b"x-api-key", b"")
            if not hmac.compare_digest(given, os.fsencode(self.api_key)):
                raise Refusal(401, "api_key", "this server needs its API key in X-API-Key")
