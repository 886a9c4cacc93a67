"""A proxy on loopback that holds each reply until it ends, as Cloudflare's quick tunnels do.

    with buffering_proxy(server) as url:
        page.goto(url)

So a stream's events, and even its headers, reach nobody while the stream stays open.
"""

import select
import socket
import threading
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit

_NOT_PASSED_ON = {"connection", "keep-alive"}


@contextmanager
def buffering_proxy(origin, *, tunnel_headers=None):
    """Gives its own address.

    `tunnel_headers` is given a request's headers and its visitor's address, and returns the headers
    that a tunnel would set. A visitor who connects from 127.0.0.N is 203.0.113.N.
    """
    with _Proxy(("127.0.0.1", 0), _Handler) as proxy:
        proxy.origin, proxy.tunnel_headers = urlsplit(origin), tunnel_headers
        threading.Thread(target=proxy.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{proxy.server_port}"
        finally:
            proxy.shutdown()


class _Proxy(ThreadingHTTPServer):
    request_queue_size = 128  # A page asks for many files at once.


class _Handler(BaseHTTPRequestHandler):
    def relay(self):
        headers = {k.lower(): v for k, v in self.headers.items() if k.lower() not in _NOT_PASSED_ON}
        if self.server.tunnel_headers:
            visitor = f"203.0.113.{self.client_address[0].rpartition('.')[2]}"
            headers |= self.server.tunnel_headers(self.headers, visitor)
        lines = [f"{self.command} {self.path} HTTP/1.1", "connection: close"]
        lines += [f"{name}: {value}" for name, value in headers.items()]
        body = self.rfile.read(int(headers.get("content-length", 0)))
        origin = self.server.origin
        try:
            with socket.create_connection((origin.hostname, origin.port)) as upstream:
                upstream.sendall("\r\n".join([*lines, "", ""]).encode("latin-1") + body)
                reply = self.whole_reply(upstream)
        except OSError:
            self.send_error(502)
            return
        with suppress(OSError):
            self.wfile.write(reply)

    do_GET = do_HEAD = do_POST = relay

    def whole_reply(self, upstream):
        """Nothing, if the visitor hangs up first."""
        reply = b""
        while self.connection not in select.select([upstream, self.connection], [], [])[0]:
            if not (piece := upstream.recv(65536)):
                return reply
            reply += piece
        return b""

    def log_message(self, *arguments):
        pass
