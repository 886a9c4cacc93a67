"""A stand-in for Discord on loopback, which follows the documentation of its webhooks."""

import json
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import count
from urllib.parse import parse_qs

ADDRESS = f"https://discord.com/api/webhooks/{'1' * 18}/{'t' * 68}"


class MockDiscord(ThreadingHTTPServer):
    """Answers with `replies`, each (status, headers, body), and then as Discord does.

    A message is known only to the webhook that sent it, and only in its own thread.
    """

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.replies, self.calls = [], []
        self.messages, self.ids = {}, count(10**18)
        self.awake = threading.Event()
        self.awake.set()

    @property
    def posted(self):
        """What the channel shows now."""
        return list(self.messages.values())


class _Handler(BaseHTTPRequestHandler):
    def handle_call(self):
        message = json.loads(self.rfile.read(int(self.headers.get("Content-Length", 0))) or "{}")
        replies = self.server.replies
        status, headers, body = replies.pop(0) if replies else (200, {}, {})
        self.server.calls.append((self.path, message))
        self.server.awake.wait(30)
        if status == 200:
            status, body = self._carry_out(message)
        with suppress(ConnectionError):  # The caller may have stopped waiting.
            self._reply(status, headers, body)

    do_POST = do_PATCH = do_DELETE = handle_call

    def _carry_out(self, message):
        path, _, query = self.path.partition("?")
        hook, _, message_id = path.partition("/messages/")
        options, messages = parse_qs(query), self.server.messages
        if self.command == "POST":
            message_id = str(next(self.server.ids))
        key = (hook, *options.get("thread_id", []), message_id)
        if self.command != "POST" and key not in messages:
            return 404, {"message": "Unknown Message", "code": 10008}
        if self.command == "DELETE":
            del messages[key]
            return 204, None
        messages[key] = message["content"]
        if self.command == "POST" and options.get("wait") != ["true"]:
            return 204, None
        return 200, {"type": 0, "content": message["content"], "id": message_id}

    def _reply(self, status, headers, body):
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()
        if body is not None:
            self.wfile.write(json.dumps(body).encode())

    def log_message(self, *arguments):
        pass
