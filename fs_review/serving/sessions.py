"""The open sessions: how many there may be, and how long an idle one lives."""

import asyncio
import time

from fs_review.core.spec import Spec
from fs_review.serving.adapter import Adapter
from fs_review.serving.episodes import Episode, Services
from fs_review.serving.refusals import Refusal
from fs_review.serving.sdk import SdkServer

_CLOSINGS_IN_ONE_TURN = 100


class Sessions:
    def __init__(self, services: Services, sdk: SdkServer) -> None:
        self._services = services
        self._sdk = sdk
        self._episodes: dict[str, Episode] = {}

    def __len__(self) -> int:
        return len(self._episodes)

    async def open(self, sid: str, adapter: type[Adapter], spec: Spec) -> None:
        most = self._services.limits.max_sessions
        if sid in self._episodes:
            raise Refusal(400, "bad_request", "Session already exists")
        if len(self._episodes) >= most:
            raise Refusal(
                503, "sessions", f"the server has its limit of {most} sessions; try again later"
            )
        episode = Episode(sid, self._services.tasks.acquire(spec), self._services)
        self._episodes[sid] = episode
        try:
            await episode.build()
        except Exception:
            if self._episodes.get(sid) is episode:
                self.close(sid, "unopened")
            raise
        if self._episodes.get(sid) is episode:
            self._sdk.add_session(sid, adapter(spec.to_json(), episode.lease.summary))

    def touch(self, sid: str) -> Episode:
        episode = self._episodes.get(sid)
        if episode is None:
            raise Refusal(
                404,
                "unknown_session",
                "Active environment not found: the session was deleted, lay idle for over "
                f"{self._services.limits.idle_seconds} s, or belongs to another server process",
            )
        episode.last_seen = time.monotonic()
        return episode

    async def ready(self, sid: str) -> Episode:
        """The session's episode with its task built, for a client that did not await /create."""
        while not (episode := self.touch(sid)).lease.built:
            await asyncio.sleep(0.02)
        return episode

    def close(self, sid: str, outcome: str = "abandoned") -> None:
        if episode := self._episodes.pop(sid, None):
            self._sdk.remove_session(sid)
            episode.close(outcome)

    async def expire_idle(self) -> None:
        idle_seconds = self._services.limits.idle_seconds
        while True:
            await asyncio.sleep(min(5, idle_seconds / 4))
            cutoff = time.monotonic() - idle_seconds
            idle = [episode for episode in self._episodes.values() if episode.last_seen < cutoff]
            for count, episode in enumerate(idle, start=1):
                still_open = self._episodes.get(episode.sid) is episode
                if still_open and episode.last_seen < cutoff and not episode.in_flight:
                    self.close(episode.sid, "expired")
                if count % _CLOSINGS_IN_ONE_TURN == 0:
                    await asyncio.sleep(0)
