"""Stands in for the `tailscale` command and its daemon, with the Funnel's edge on loopback.

It follows Tailscale's `cmd/tailscale/cli/serve_v2.go` and `funnel.go`, and `ipn/ipnlocal/serve.go`.
`tailscale.json` says how the machine stands, and may change while it runs. It takes only commands
that leave the machine's saved settings alone.
"""

import argparse
import json
import os
import signal
import sys
import time
from pathlib import Path

from tests.buffering_proxy import buffering_proxy

NAME = "velho-notebook.tail4f2a1.ts.net"
CONSENT = "https://login.tailscale.com/f/funnel?node=nQ7aBc1CNTRL"
USUAL = {
    "daemon": True,
    "backend": "Running",
    "online": True,
    "name": NAME,
    "funnel": "allowed",  # or "asks", which waits for consent, or "asks and ends", or "denied"
    "https": True,
    "operator": True,
    "shields": False,
    "serve": {},  # the saved ServeConfig
}
EDGE = Path("edge.json")


def machine():
    return USUAL | json.loads(Path("tailscale.json").read_text())


def headers_for(sent, visitor):
    """Tailscale replaces these, and passes on the rest, Host too, as the visitor sent them."""
    return {
        "x-forwarded-for": visitor,
        "x-forwarded-host": sent["Host"],
        "x-forwarded-proto": "https",
        "tailscale-funnel-request": "?1",
    }


def status():
    now = machine()
    name = "" if now["backend"] == "NeedsLogin" else f"{now['name']}."
    return {"BackendState": now["backend"], "Self": {"DNSName": name, "Online": now["online"]}}


def require_funnel():
    if not machine()["https"]:
        sys.exit("Funnel not available; HTTPS must be enabled. See https://tailscale.com/s/https.")
    if machine()["funnel"] == "denied":
        sys.exit('Funnel not available; "funnel" node attribute not set.')
    if machine()["funnel"] != "allowed":
        print(
            f"\nFunnel is not enabled on your tailnet.\nTo enable, visit:\n\n         {CONSENT}\n"
        )
        if machine()["funnel"] == "asks and ends":
            sys.exit(0)
        while machine()["funnel"] == "asks":
            time.sleep(0.1)
        print("Success.")


def funnel(port, target):
    require_funnel()
    now = machine()
    configs = [now["serve"], *now["serve"].get("Foreground", {}).values()]
    if any(str(port) in config.get("TCP", {}) for config in configs):
        sys.exit(f"sending serve config: listener already exists for port {port}")
    if not now["operator"]:
        sys.exit("sending serve config: Access denied: serve config denied")
    if now["shields"]:
        sys.exit("Unable to turn on Funnel while shields-up is enabled")
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    with buffering_proxy(target, tunnel_headers=headers_for) as edge:
        try:
            EDGE.write_text(json.dumps({"process": os.getpid(), "url": edge, "port": port}))
            address = f"https://{now['name']}{'' if port == 443 else f':{port}'}/"
            print(f"Available on the internet:\n\n{address}\n|-- proxy {target}\n")
            print("Press Ctrl+C to exit.")
            # It ends with the daemon, and notices nothing else.
            while machine()["daemon"]:
                time.sleep(0.1)
        finally:
            EDGE.unlink()


def main():
    sys.stdout.reconfigure(line_buffering=True)
    if not machine()["daemon"]:
        sys.exit("failed to connect to local tailscaled; it doesn't appear to be running")
    if sys.argv[1:] == ["status", "--json", "--peers=false"]:
        print(json.dumps(status()))
    elif sys.argv[1:] == ["serve", "status", "--json"]:
        print(json.dumps(machine()["serve"]))
    else:
        parser = argparse.ArgumentParser()
        parser.add_argument("command", choices=["funnel"])
        parser.add_argument("--https", type=int, choices=[443, 8443, 10000], default=443)
        parser.add_argument("target")
        options = parser.parse_args()
        funnel(options.https, options.target)
