"""Stands in for `cloudflared tunnel --url …`, with its edge on loopback.

Its output and its failures follow cloudflared's `quick_tunnel.go`, `signal.go` and `observer.go`.
`STAND_IN` names a mishap. It writes its process id and its edge's address in `edge.json`.
"""

import argparse
import json
import os
import signal
import sys
from datetime import UTC, datetime
from pathlib import Path

from tests.buffering_proxy import buffering_proxy

HOST = "mule-track-bridge-dawn.trycloudflare.com"


def log(message, level="INF"):
    print(f"{datetime.now(UTC):%Y-%m-%dT%H:%M:%SZ} {level} {message}", file=sys.stderr, flush=True)


def connect(*signalled):
    log("Registered tunnel connection connIndex=0 event=0 location=gru01 protocol=quic")


def crash(*signalled):
    log(f'Request failed error="EOF" dest=https://{HOST}/enter/one-time-secret/ type=http', "ERR")
    log("no more connections active and exiting", "ERR")
    os._exit(1)


def be_forgotten(*signalled):
    """Cloudflare drops a quick tunnel that was away for long, and cloudflared retries for ever."""
    for wait in ("2s", "4s"):
        cause = 'error="Unauthorized: Tunnel not found" connIndex=0 event=0'
        log(f"Register tunnel error from server side {cause}", "ERR")
        log(f"Retrying connection in up to {wait} connIndex=0 event=0")


def headers_for(sent, visitor):
    """The visitor uses HTTPS, unless the request has `X-Stand-In-Scheme: http`."""
    scheme = sent.get("X-Stand-In-Scheme", "https")
    return {
        "host": HOST,
        "cf-connecting-ip": visitor,
        "cf-visitor": f'{{"scheme":"{scheme}"}}',
        "x-forwarded-for": ",".join([*sent.get_all("X-Forwarded-For", []), visitor]),
        "x-forwarded-proto": scheme,
    }


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("command", choices=["tunnel"])
    parser.add_argument("--url", required=True)
    parser.add_argument("--config", type=argparse.FileType())
    parser.add_argument("--protocol", choices=["auto", "quic", "http2"])
    parser.add_argument("--no-autoupdate", action="store_true")
    options, mishap = parser.parse_args(), os.environ.get("STAND_IN")
    if "TUNNEL_NAME" in os.environ:
        sys.exit("A named tunnel needs an origin certificate")

    log("Quick tunnels are subject to the terms at https://www.cloudflare.com/website-terms/")
    log("Requesting new quick Tunnel on trycloudflare.com...")
    if mishap == "offline":
        sys.exit(
            'failed to request quick Tunnel: Post "https://api.trycloudflare.com/tunnel": '
            "dial tcp: lookup api.trycloudflare.com: no such host"
        )
    signal.signal(signal.SIGUSR1, connect)
    signal.signal(signal.SIGUSR2, crash)
    signal.signal(signal.SIGALRM, be_forgotten)
    # The real one waits up to 30 seconds for requests to end, and a held stream never does.
    signal.signal(signal.SIGTERM, lambda *_: log("Initiating graceful shutdown"))
    with buffering_proxy(options.url, tunnel_headers=headers_for) as edge:
        Path("edge.json").write_text(json.dumps({"process": os.getpid(), "url": edge}))
        rows = ["Your quick Tunnel has been created! Visit it at:", f"https://{HOST}"]
        border = f"+{'-' * 64}+"
        for line in (border, *(f"|  {row:<60}  |" for row in rows), border):
            log(line)
        if mishap == "firewalled":
            log('Failed to dial a quic connection error="timeout"', "ERR")
        else:
            be_forgotten()  # A new tunnel is refused too, until the edge has heard of it.
            connect()
        while True:
            signal.pause()


if __name__ == "__main__":
    main()
