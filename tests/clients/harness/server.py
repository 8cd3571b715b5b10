"""The mock model, which records each request and leaves the wire format to an API module."""

import json
import threading
import time
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from .apis import as_json
from .clients import PROMPT


class MockModel(ThreadingHTTPServer):
    """Asks for each of a run's tool calls in turn, and then answers "ok"."""

    def __init__(self, api, run, port=0, handler=None):
        super().__init__(("127.0.0.1", port), handler or Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.api, self.calls, self.hold = api, list(run.calls), run.hold
        self.requests = []
        self.lock = threading.Lock()

    def reply(self, path, raw):
        body = json.loads(raw)
        with self.lock:
            self.requests.append(body)
            turn = len(self.requests)
            # A request without tools is a side job, such as naming the conversation.
            call = self.calls.pop(0) if self.calls and body.get("tools") else None
        if PROMPT.encode() in raw:
            time.sleep(self.hold)
        return self.api.reply(path, body, call, turn)


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        raw = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        path = self.path.partition("?")[0]
        if path.endswith(self.server.api.PATHS):
            self.send(*self.server.reply(path, raw))
        elif path.endswith(":countTokens"):
            self.send(*as_json({"totalTokens": 1}))
        else:
            self.send_error(404)

    def send(self, content_type, text):
        data = text.encode()
        self.send_response(200)
        self.send_header("Content-Type", content_type)
        self.send_header("Content-Length", str(len(data)))
        self.end_headers()
        self.wfile.write(data)

    def log_message(self, format, *args):
        """Log nothing."""


@contextmanager
def serving(api, run, **options):
    with MockModel(api, run, **options) as model:
        threading.Thread(target=model.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield model
        finally:
            model.shutdown()
