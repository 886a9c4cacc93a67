"""The port that the server listens on, and the addresses that reach it."""

import errno
import socket
from ipaddress import IPv4Address

import ifaddr
from django.core.management import CommandError
from django.utils.translation import gettext as _

EVERY_ADDRESS = ("0.0.0.0", "::")
# Containers, virtual machines and VPNs: a phone in the same room is on none of them.
_VIRTUAL = ("docker", "br-", "veth", "vir", "vbox", "vmnet", "vmware", "hyper-v", "tun", "wg")


def listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    both = host == "::" and socket.has_dualstack_ipv6()
    names = {"host": host, "port": port}
    try:
        listener = socket.create_server((host, port), family=family, dualstack_ipv6=both)
    except (OSError, TypeError) as error:
        if getattr(error, "errno", None) == errno.EADDRINUSE:
            message = _(
                "Port %(port)d is in use. Stop what uses it, or choose another with --port."
            )
        else:
            message = _("Could not listen on %(host)s, port %(port)d: %(cause)s")
        raise CommandError(message % (names | {"cause": error})) from error
    # Connections inherit it. Without it a small answer can wait 40 ms for the one before.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def local_url(listener: socket.socket) -> str:
    """Returns the address at which a program on this machine reaches the server."""
    host, port = listener.getsockname()[:2]
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    return f"http://{names_for(host)[0]}:{port}"


def lan_addresses() -> list[str]:
    """Returns this machine's IPv4 addresses, with the likeliest for a phone first."""
    ranked = []
    for adapter in ifaddr.get_adapters():
        is_virtual = any(word in adapter.nice_name.lower() for word in _VIRTUAL)
        for address in (IPv4Address(each.ip) for each in adapter.ips if each.is_IPv4):
            if not (address.is_loopback or address.is_link_local):
                is_home = str(address).startswith("192.168.")
                ranked.append((is_virtual, not address.is_private, not is_home, str(address)))
    return [rank[-1] for rank in sorted(ranked)]


def names_for(host: str) -> list[str]:
    """Returns the names of a server that listens on `host`. The first is the one to show."""
    if host not in EVERY_ADDRESS:
        return [f"[{host}]" if ":" in host else host]
    machine = socket.gethostname().lower()
    return [*lan_addresses(), "127.0.0.1", machine, f"{machine}.local"]
