"""The services of compose.yaml as plain processes, since no container engine runs in the tests.

Commands, variables and the Caddyfile are the real ones. Volumes become folders, ports become free
ones, and Caddy signs its own certificate.
"""

import json
import os
import re
import shutil
import ssl
import subprocess
import sys
from contextlib import suppress

import httpx
import yaml

from tests.installation import ROOT, Installation
from tests.live_server import wait_until
from tests.postgres import free_port, programs

# No public authority signs such a name, so Caddy would ask none even without `local_certs`.
DOMAIN = "quartel.localhost"
ON_LOOPBACK = """
    local_certs
    skip_install_trust
    default_bind 127.0.0.1
    http_port {plain_port}
    https_port {port}
"""
# PostgreSQL refuses to run as root.
POSTGRES_USER = "nobody" if os.geteuid() == 0 else None


def services():
    text = (ROOT / "compose.yaml").read_text()
    return yaml.safe_load(re.sub(r"\$\{QUARTEL_DOMAIN\b.*?\}", DOMAIN, text))["services"]


def instruction(name):
    """What follows the Dockerfile's one instruction of that name."""
    text = (ROOT / "Dockerfile").read_text().replace("\\\n", "")
    (rest,) = re.findall(rf"^{name} (.*)", text, re.MULTILINE)
    return rest


class Composed:
    def __init__(self, folder):
        self.folder, self.services = folder, services()
        self.port, self.plain_port, self.upstream = free_port(), free_port(), str(free_port())
        self.caddy = self.postgres = None
        folder.chmod(0o755)
        for volume in ("socket", "database"):
            (folder / volume).mkdir()
            shutil.chown(folder / volume, POSTGRES_USER or os.geteuid())
        self.home = Installation(folder, **self._variables("quartel"))
        data = re.search(r"QUARTEL_DATA_DIR=(\S+)", instruction("ENV"))[1]
        self.home.variables["QUARTEL_DATA_DIR"] = self._on_this_machine("quartel", data)
        self.home.variables["PGPORT"] = str(free_port())

    def up(self):
        self.start_postgres()
        self.start_quartel()
        self._start_caddy()

    def down(self):
        self.home.close()
        for process in filter(None, (self.caddy, self.postgres)):
            process.terminate()
            process.wait()

    def start_postgres(self):
        """Does what the image's entry point does with the service's variables."""
        service, given = self.services["postgres"], self._variables("postgres")
        data, sockets = (
            self._on_this_machine("postgres", path)
            for path in ("/var/lib/postgresql/data", "/var/run/postgresql")
        )
        variables = {"PATH": str(programs()), "PGDATA": data, "PGHOST": sockets}
        variables |= {"PGUSER": given["POSTGRES_USER"], "PGPORT": self.home.variables["PGPORT"]}
        there = {"env": variables, "user": POSTGRES_USER, "cwd": self.folder}
        if is_new := not (self.folder / "database" / "PG_VERSION").exists():
            initdb = ["initdb", "--no-sync", "--username", given["POSTGRES_USER"]]
            initdb += ["--auth-host", given["POSTGRES_HOST_AUTH_METHOD"]]
            subprocess.run([*initdb, *given["POSTGRES_INITDB_ARGS"].split()], check=True, **there)
        self.postgres = subprocess.Popen([*service["command"], "-k", sockets], **there)
        wait_until(lambda: subprocess.call(service["healthcheck"]["test"][1:], **there) == 0)
        if is_new:
            subprocess.run(["createdb", given["POSTGRES_DB"]], check=True, **there)

    def launch_quartel(self):
        program, command, *flags = self.services["quartel"]["command"]
        assert (program, command) == ("quartel", "serve")
        return self.home.launch(*flags, "--port", self.upstream)

    def start_quartel(self):
        self.quartel = self.launch_quartel().ready()

    def is_healthy(self):
        python, *check = json.loads(instruction("HEALTHCHECK").partition(" CMD ")[2])
        assert python == "python"
        folder = self._on_this_machine("quartel", instruction("WORKDIR"))
        return subprocess.call([sys.executable, *check], cwd=folder) == 0

    def browser(self, source="127.0.0.1"):
        """A browser at the domain, from that address."""
        port = self.port

        class ToCaddy(httpx.HTTPTransport):
            def handle_request(self, request):
                url = request.url.copy_with(host="127.0.0.1", port=port)
                again = httpx.Request(request.method, url, headers=request.headers)
                again.stream = request.stream
                again.extensions = request.extensions | {"sni_hostname": DOMAIN}
                return super().handle_request(again)

        authority = self.folder / "certificates/caddy/pki/authorities/local/root.crt"
        trust = ssl.create_default_context(cafile=authority)
        return httpx.Client(
            base_url=f"https://{DOMAIN}",
            transport=ToCaddy(verify=trust, local_address=source),
            headers={"Origin": f"https://{DOMAIN}", "Accept-Language": "en"},
            timeout=15,  # Shorter than a stream's heartbeat, so an event held back is a failure.
        )

    def _start_caddy(self):
        text = (ROOT / self._mounts("caddy")["/etc/caddy/Caddyfile"]).read_text()
        upstream = f"127.0.0.1:{self.services['quartel']['command'][-1]}\n"
        assert upstream in text and "\tadmin off\n" in text
        text = text.replace(upstream, f"127.0.0.1:{self.upstream}\n")
        text = text.replace("\tadmin off\n", "\tadmin off" + ON_LOOPBACK.format(**vars(self)))
        (self.folder / "Caddyfile").write_text(text)
        variables = self._variables("caddy") | {
            "HOME": str(self.folder),
            "XDG_DATA_HOME": self._on_this_machine("caddy", "/data"),
        }
        with (self.folder / "caddy.log").open("a") as log:
            self.caddy = subprocess.Popen(
                [shutil.which("caddy"), "run"], cwd=self.folder, env=variables, stderr=log
            )
        wait_until(self._has_certificate)

    def _has_certificate(self):
        assert self.caddy.poll() is None, (self.folder / "caddy.log").read_text()
        with suppress(OSError, httpx.TransportError), self.browser() as browser:
            return browser.get("/healthz").is_success

    def _mounts(self, service):
        pairs = (volume.split(":")[:2] for volume in self.services[service]["volumes"])
        return {target: source for source, target in pairs}

    def _on_this_machine(self, service, path):
        return str(self.folder / self._mounts(service)[path])

    def _variables(self, service):
        """The service's variables, with the folder that stands for each volume that they name."""
        mounted = "|".join(self._mounts(service))
        return {
            name: re.sub(mounted, lambda path: self._on_this_machine(service, path[0]), value)
            for name, value in self.services[service]["environment"].items()
        }
