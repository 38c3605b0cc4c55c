"""A scripted model behind an OpenAI-compatible endpoint on loopback."""

import json
import threading
from contextlib import contextmanager
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@dataclass
class CutOff:
    """A turn that ends at the limit on length."""

    turn: object


def text_of(message):
    content = message.get("content") or ""
    return content if isinstance(content, str) else "".join(part["text"] for part in content)


def assistant_message(turn, number):
    """A turn is text, or a list of (tool, arguments). Arguments given as text go out unchanged."""
    if isinstance(turn, str):
        return {"role": "assistant", "content": turn}
    calls = [
        {
            "id": f"call_{number}_{position}",
            "type": "function",
            "function": {
                "name": name,
                "arguments": arguments if isinstance(arguments, str) else json.dumps(arguments),
            },
        }
        for position, (name, arguments) in enumerate(turn)
    ]
    return {"role": "assistant", "content": None, "tool_calls": calls}


def as_text(turn):
    """As a model writes it, in Qwen's chat template."""
    if isinstance(turn, CutOff):
        return as_text(turn.turn) + " ~" * 5000
    if isinstance(turn, str):
        return turn
    calls = (json.dumps({"name": name, "arguments": arguments}) for name, arguments in turn)
    return "\n".join(f"<tool_call>\n{call}\n</tool_call>" for call in calls)


def _as_stream(completion):
    (choice,) = completion["choices"]
    delta = choice.pop("message")
    for position, call in enumerate(delta.get("tool_calls", [])):
        call["index"] = position
    chunk = completion | {"object": "chat.completion.chunk", "choices": [choice | {"delta": delta}]}
    return f"data: {json.dumps(chunk)}\n\ndata: [DONE]\n\n"


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        messages = request["messages"]
        prompt = next(text_of(message) for message in messages if message["role"] == "user")
        play = self.server.plays.get(prompt)
        if play is None or self.path != "/v1/chat/completions":
            error = {"message": f"no script for {self.path}: {prompt[:200]}"}
            self._reply(400, json.dumps({"error": error}))
            return
        play.requests.append(request)
        number = sum(message["role"] == "assistant" for message in messages)
        turn = play.turn(number)
        cut_off = isinstance(turn, CutOff)
        message = assistant_message(turn.turn if cut_off else turn, number)
        reason = "length" if cut_off else "tool_calls" if "tool_calls" in message else "stop"
        completion = {
            "id": "scripted",
            "object": "chat.completion",
            "created": 0,
            "model": request["model"],
            "choices": [{"index": 0, "finish_reason": reason, "message": message}],
            "usage": {"prompt_tokens": 1, "completion_tokens": 1, "total_tokens": 2},
        }
        if request.get("stream"):
            self._reply(200, _as_stream(completion), "text/event-stream")
        else:
            self._reply(200, json.dumps(completion))

    def _reply(self, status, text, content_type="application/json"):
        data = text.encode()
        self.send_response(status)
        self.send_header("Content-Type", content_type)
        self.send_header("Content-Length", str(len(data)))
        self.end_headers()
        self.wfile.write(data)

    def log_message(self, *_):
        pass


class _Server(ThreadingHTTPServer):
    request_queue_size = 128


@contextmanager
def scripted_model(plays):
    """Yields the base URL. A play is found by its prompt, so a prompt must arrive exact."""
    with _Server(("127.0.0.1", 0), _Handler) as server:
        server.plays = {play.task.prompt: play for play in plays}
        assert len(server.plays) == len(plays), "two plays have the same prompt"
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/v1"
        finally:
            server.shutdown()
