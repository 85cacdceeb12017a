"""An OpenAI-compatible server on loopback, whose answers a test scripts."""

import json
import threading
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple

HANG, DROP = "hang", "drop"
TRICKLE_HEAD, TRICKLE_BODY = (
    b"HTTP/1.1 200 OK\r\nX-Wait: ",
    b"HTTP/1.1 200 OK\r\nContent-Length: 99999\r\n\r\n",
)
USAGE = {"prompt_tokens": 100, "completion_tokens": 10}


class Answer(NamedTuple):
    body: object
    status: int = 200
    headers: tuple = ()


def completion(content=None, calls=(), finish_reason="stop", usage=USAGE, **more):
    """`calls` are (name, arguments), the arguments as a dict or as the very text to send."""
    message = {"role": "assistant", "content": content, **more}
    if calls:
        message["tool_calls"] = [
            {
                "id": f"id-{name}-{position}",
                "type": "function",
                "function": {"name": name, "arguments": sent if isinstance(sent, str) else json.dumps(sent)},
            }
            for position, (name, sent) in enumerate(calls)
        ]
    choice = {"index": 0, "message": message, "finish_reason": finish_reason}
    return Answer({"choices": [choice], "usage": usage})


def streamed(answer):
    """A completion as server-sent events."""
    [choice] = answer.body["choices"]
    calls = [call | {"index": index} for index, call in enumerate(choice["message"].get("tool_calls", ()))]
    delta = choice["message"] | ({"tool_calls": calls} if calls else {})
    choices = [{"index": 0, "delta": delta, "finish_reason": choice["finish_reason"]}]
    chunk = answer.body | {"object": "chat.completion.chunk", "choices": choices}
    events = f"data: {json.dumps(chunk)}\n\ndata: [DONE]\n\n"
    return Answer(events.encode(), headers=(("Content-Type", "text/event-stream"),))


def failure(status, message="It failed.", retry_after="0.001"):
    return Answer({"error": {"message": message}}, status, (("Retry-After", retry_after),))


def solve_lockers(request):
    """The next step towards opening the right locker."""
    messages = request["messages"]
    results = [json.loads(message["content"]) for message in messages if message["role"] == "tool"]
    if any("opened" in result for result in results):
        return completion("Done.")
    if lockers := [result["locker"] for result in results if "locker" in result]:
        return completion(calls=[("open_locker", {"number": lockers[0]})])
    return completion(calls=[("find_parcel", {"name": "guest"})])


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.heard.append(f"{self.path} {self.headers}")
        self._send(Answer({"data": []}))

    def do_POST(self):
        server = self.server
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        server.requests.append(request)
        server.keys.add(self.headers["Authorization"])
        server.headers = self.headers
        server.heard.append(f"{self.path} {self.headers}")
        answer = server.script.pop(0) if server.script else server.then(request)
        if answer == HANG:
            server.hanging.release()
            server.closing.wait()
        elif answer in (TRICKLE_HEAD, TRICKLE_BODY):
            self._trickle(answer)
        elif answer != DROP:
            self._send(answer)

    def _trickle(self, start):
        try:
            self.wfile.write(start)
            while not self.server.closing.wait(0.02):
                self.wfile.write(b" ")
        except ConnectionError:
            self.server.hung_up.set()

    def _send(self, answer):
        body = answer.body if isinstance(answer.body, bytes) else json.dumps(answer.body).encode()
        with suppress(ConnectionError):
            self.send_response(answer.status)
            headers = {
                "Content-Type": "application/json",
                "Content-Length": len(body),
                **dict(answer.headers),
            }
            for header in headers.items():
                self.send_header(*header)
            self.end_headers()
            self.wfile.write(body)

    def log_message(self, *_):
        pass


@contextmanager
def serving(*script, then=solve_lockers):
    """Give the scripted answers in order, and after them whatever `then` makes of a request."""
    with ThreadingHTTPServer(("127.0.0.1", 0), _Handler) as server:
        server.script, server.then, server.requests, server.keys = list(script), then, [], set()
        server.closing, server.hanging = threading.Event(), threading.Semaphore(0)
        server.hung_up, server.heard = threading.Event(), []
        server.url = f"http://127.0.0.1:{server.server_port}/v1"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield server
        finally:
            server.closing.set()
            server.shutdown()
