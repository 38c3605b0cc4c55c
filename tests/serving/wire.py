"""Plain HTTP on one connection, for requests that the real client would not send."""

import http.client
import json
import uuid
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
