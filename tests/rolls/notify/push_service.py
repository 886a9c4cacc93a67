"""A stand-in for the browsers' push services, on loopback, and the devices behind it."""

import json
import os
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from uuid import uuid4

import http_ece
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat
from django.urls import reverse
from django.utils.http import urlsafe_base64_decode, urlsafe_base64_encode

from tests.cast import signed_in


def claims_in(headers):
    return json.loads(urlsafe_base64_decode(headers["Authorization"].split(".")[1]))


class Device:
    """A browser with keys of its own. Only they open what the service holds for it."""

    def __init__(self, service, client=None):
        self.service, self.client, self.path = service, client, f"/fcm/send/{uuid4().hex}"
        self._key, self._auth = ec.generate_private_key(ec.SECP256R1()), os.urandom(16)
        point = self._key.public_key().public_bytes(Encoding.X962, PublicFormat.UncompressedPoint)
        self.subscription = {
            "endpoint": f"https://fcm.googleapis.com{self.path}",
            "p256dh": urlsafe_base64_encode(point),
            "auth": urlsafe_base64_encode(self._auth),
        }

    def subscribe(self, **changes):
        return self.client.post(reverse("notify:subscribe"), self.subscription | changes)

    def open(self, body):
        return json.loads(http_ece.decrypt(body, private_key=self._key, auth_secret=self._auth))

    @property
    def received(self):
        return [self.open(body) for path, body in self.service.accepted if path == self.path]

    @property
    def texts(self):
        return [notification["body"] for notification in self.received]


class PushService(ThreadingHTTPServer):
    """Answers with `replies`, each (status, headers), and then with 201."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.replies, self.calls, self.accepted = [], [], []
        self.hangs_for, self.awake = set(), threading.Event()

    def device_of(self, member, **headers):
        device = Device(self, signed_in(member, **headers))
        assert device.subscribe().status_code == 204
        return device


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"]))
        self.server.calls.append(self.headers)
        if self.path in self.server.hangs_for:
            self.server.awake.wait(30)
            return
        status, headers = self.server.replies.pop(0) if self.server.replies else (201, {})
        subject = claims_in(self.headers)["sub"]
        if not subject.startswith(("mailto:", "https:")) or "localhost" in subject:
            status = 403  # Apple's BadJwtToken
        if status == 201:
            self.server.accepted.append((self.path, body))
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()

    def log_message(self, *arguments):
        pass
