"""The real ASGI application in a thread, on the test database."""

import socket
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import httpx
import uvicorn
from django.conf import settings

from config.asgi import application
from config.serving.protocol import BoundedProtocol
from tests.cast import signed_in


@contextmanager
def serving(listener=None):
    listener = listener or socket.create_server(("127.0.0.1", 0))
    config = uvicorn.Config(application, http=BoundedProtocol, log_config=None, access_log=False)
    server = uvicorn.Server(config)
    thread = threading.Thread(target=server.run, args=([listener],), daemon=True)
    thread.start()
    wait_until(lambda: server.started)
    try:
        yield f"http://127.0.0.1:{listener.getsockname()[1]}"
    finally:
        server.should_exit = True
        application.stop_streams()
        thread.join(timeout=20)


def wait_until(condition, seconds=20):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.02)
    return result


def session_cookie(member):
    return signed_in(member).cookies[settings.SESSION_COOKIE_NAME].value


def http_as(member, url):
    """An HTTP client that is signed in, and passes the CSRF check."""
    csrf = "a" * 32
    cookies = {settings.SESSION_COOKIE_NAME: session_cookie(member), "csrftoken": csrf}
    return httpx.Client(
        base_url=url, cookies=cookies, headers={"X-CSRFToken": csrf}, timeout=30, trust_env=False
    )


def at_once(send, times=20):
    """Calls `send` from many threads at the same moment, and returns the results."""
    barrier = threading.Barrier(times)

    def together(_):
        barrier.wait()
        return send()

    with ThreadPoolExecutor(times) as pool:
        return list(pool.map(together, range(times)))
