"""Start a real server on a free loopback port, for tests and benchmarks.

with running_server("--env", "spreadsheet-ops") as server:
    client.environments.get(name="spreadsheet-ops", base_url=server.url)
"""

import json
import os
import re
import subprocess
import sys
import tempfile
import time
import urllib.request
from contextlib import contextmanager
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
SERVER_PY = (sys.executable, str(ROOT / "server.py"))
# Nothing listens on the discard port, so a call meant for OpenReward's platform fails at once.
LOCAL_ONLY = {
    "OPENREWARD_DISABLE_UPDATE_CHECK": "1",
    "OPENREWARD_API_URL": "http://127.0.0.1:9",
    "OPENREWARD_SESSION_URL": "http://127.0.0.1:9",
    "NO_PROXY": "127.0.0.1,localhost",
    "no_proxy": "127.0.0.1,localhost",
}


def wait_until(condition, what, seconds=60):
    """The first true value of `condition()`."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"waited {seconds} s for {what}")
        time.sleep(0.02)
    return value


class RunningServer:
    def __init__(self, process, folder, api_key):
        self.process = process
        self._folder = folder
        self._api_key = api_key
        self._url = None

    @property
    def url(self):
        """Waits for the server to start, so several can start at once."""
        self._url = self._url or wait_until(self._announced_url, "the server to start", 180)
        return self._url

    @property
    def stderr(self):
        return (self._folder / "stderr").read_text()

    def log(self):
        """The events logged so far."""
        lines = (self._folder / "stdout").read_text().split("\n")[:-1]
        return [json.loads(line) for line in lines]

    def logged(self, sid):
        """Waits for the first event of a session, and returns all of them so far."""
        return wait_until(lambda: [e for e in self.log() if e.get("session") == sid], "a log line")

    def metric(self, name, **labels):
        """The sum of a metric's samples that have these labels."""
        from prometheus_client.parser import text_string_to_metric_families

        request = urllib.request.Request(f"{self.url}/metrics", None, {"X-API-Key": self._api_key})
        with urllib.request.urlopen(request) as response:
            families = text_string_to_metric_families(response.read().decode())
        samples = (sample for family in families for sample in family.samples)
        return sum(
            s.value for s in samples if s.name == name and labels.items() <= s.labels.items()
        )

    def _announced_url(self):
        if self.process.poll() is not None:
            raise RuntimeError(f"the server stopped at start:\n{self.stderr}")
        found = re.search(r" on (http://127\.0\.0\.1:\d+)\s", self.stderr)
        return found and found[1]


@contextmanager
def running_server(*flags, command=SERVER_PY, env=None, cwd=None, host="127.0.0.1", stdout=None):
    """`env` adds variables. A `--port` among the flags overrides the free one."""
    flags = ("--host", host, *flags) if host else flags
    variables = os.environ | LOCAL_ONLY | (env or {})
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        with open(folder / "stdout", "w") as log, open(folder / "stderr", "w") as stderr:
            process = subprocess.Popen(
                [*command, "--port", "0", *map(str, flags)],
                stdout=log if stdout is None else stdout,
                stderr=stderr,
                env=variables,
                cwd=cwd,
            )
        try:
            yield RunningServer(process, folder, variables.get("FS_REVIEW_API_KEY", ""))
        finally:
            # A test of the clean stop sends its own signal; the rest need not wait for one.
            process.kill()
            process.wait()
