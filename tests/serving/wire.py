"""Plain HTTP on one connection, for requests that the real client would not send."""

import http.client
import json
import socket
import threading
import uuid
from contextlib import closing, contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple


class Response(NamedTuple):
    status: int
    headers: http.client.HTTPMessage
    body: bytes

    @property
    def json(self):
        return json.loads(self.body)

    @property
    def events(self):
        blocks = [block.split("\r\n") for block in self.body.decode().split("\r\n\r\n")]
        return [
            (lines[0].removeprefix("event: "), lines[1].removeprefix("data: "))
            for lines in blocks
            if lines[0].startswith("event: ")
        ]

    @property
    def result(self):
        return json.loads("".join(data for name, data in self.events if name in ("chunk", "end")))

    @property
    def call_id(self):
        return dict(self.events)["task_id"]

    @property
    def output(self):
        return self.result["output"]

    @property
    def text(self):
        return self.output["blocks"][0]["text"]


class Wire:
    def __init__(self, url, key=None):
        self.connection = http.client.HTTPConnection(url.removeprefix("http://"), timeout=60)
        self._headers = {"Content-Type": "application/json"} | ({"X-API-Key": key} if key else {})

    def close(self):
        self.connection.close()

    def send(self, method, path, body=None, sid=None, headers=None):
        """`body` is sent as it is if it is bytes, and as JSON otherwise."""
        if body is not None and not isinstance(body, bytes):
            body = json.dumps(body).encode()
        headers = self._headers | ({"X-Session-ID": sid} if sid else {}) | (headers or {})
        self.connection.request(method, path, body, headers)

    def receive(self):
        response = self.connection.getresponse()
        return Response(response.status, response.headers, response.read())

    def request(self, *arguments, **options):
        self.send(*arguments, **options)
        return self.receive()

    def create(self, spec, sid=None):
        return self.request("POST", "/create", {"task_spec": spec}, sid or str(uuid.uuid4()))

    def open(self, spec):
        response = self.create(spec)
        assert response.status == 200, response.body
        return response.json["sid"]

    def call(self, sid, name, arguments):
        return self.request("POST", "/call", {"name": name, "input": arguments}, sid)

    def delete(self, sid):
        return self.request("POST", "/delete", sid=sid)


@contextmanager
def losing_first_reply(url, route):
    """A proxy that hangs up in place of the first reply on `route`. Yields its URL and the loss."""
    lost = []

    class Proxy(BaseHTTPRequestHandler):
        def do_POST(self):
            body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            with closing(Wire(url)) as wire:
                reply = wire.request("POST", self.path, body, headers=dict(self.headers))
            if self.path == route and not lost:
                lost.append(reply)
                return
            self.send_response_only(reply.status)
            self.send_header("Content-Type", reply.headers["Content-Type"])
            self.end_headers()
            self.wfile.write(reply.body)

    with ThreadingHTTPServer(("127.0.0.1", 0), Proxy) as proxy:
        threading.Thread(target=proxy.serve_forever, args=(0.05,), daemon=True).start()
        yield f"http://127.0.0.1:{proxy.server_port}", lost
        proxy.shutdown()


@contextmanager
def running_app(app):
    """Serves an ASGI application from a thread, and yields its URL."""
    import uvicorn
    from sse_starlette.sse import AppStatus

    # This belongs to the event loop of any earlier server in this process.
    AppStatus.should_exit_event = None
    runner = uvicorn.Server(uvicorn.Config(app, log_config=None, http="h11", ws="none"))
    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        thread = threading.Thread(target=runner.run, args=([listener],), daemon=True)
        thread.start()
        try:
            yield f"http://127.0.0.1:{listener.getsockname()[1]}"
        finally:
            runner.should_exit = True
            thread.join()
