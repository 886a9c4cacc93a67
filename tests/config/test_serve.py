import os
import re
import socket

import ifaddr
import pytest

from config.serving import network
from tests.live_server import wait_until

pytestmark = pytest.mark.once


def printed_links(server):
    return re.findall(r"^ +(http\S+)$", server.output, re.MULTILINE)


def test_a_first_run_serves_styled_pages_and_prints_the_owners_link(install):
    home = install()
    server = home.serve()
    (link,) = printed_links(server)
    with server.client() as client:
        page = client.get(link)
        style = client.get(re.search(r"/static/bundles/site\.\w+\.css", page.text)[0])
    assert link.startswith(server.url)
    assert 'type="password"' in page.text
    assert "immutable" in style.headers["Cache-Control"]
    assert server.output.count(link.removeprefix(server.url)) == 1, "opening it is not logged"

    assert "already running" in home.refusal("serve", "--port", "0")

    server.stop()
    manifest = home.data / "static" / "staticfiles.json"
    key, collected = (home.data / "secret-key").read_text(), manifest.stat().st_mtime_ns
    home.serve("--port", server.port)
    assert (home.data / "secret-key").read_text() == key
    assert manifest.stat().st_mtime_ns == collected


def test_the_demo_is_made_once_and_its_links_enter_as_the_gm_and_as_a_player(install):
    home = install()
    home.serve("--demo").stop()
    server = home.serve("--demo")

    roles = []
    for link in printed_links(server)[1:]:
        with server.client() as browser:
            browser.get(link)
            browser.post(link, data={"csrfmiddlewaretoken": browser.cookies["csrftoken"]})
            name = re.search(r"demo-\w+-\w+", browser.get("/").text)[0]
        roles += home.sql(
            "SELECT role FROM campaigns_member JOIN accounts_user AS account "
            f"ON account.id = user_id WHERE username = '{name}'"
        )
    assert roles == [("gm",), ("player",)]
    assert home.sql("SELECT count(*) FROM campaigns_campaign") == [(1,)]


def test_headers_without_end_are_cut_off(install):
    server = install().serve()
    with socket.create_connection(("127.0.0.1", server.port), timeout=20) as connection:
        connection.sendall(b"GET / HTTP/1.1\r\nHost: localhost\r\nA: " + b"a" * 65_536)
        assert connection.recv(4096).startswith(b"HTTP/1.1 400")


def test_a_port_in_use_is_named_in_the_terminals_language(install):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        refusal = install(LANGUAGE="pt_BR").refusal("serve", "--port", port)
    assert f"A porta {port} está em uso" in refusal


@pytest.mark.parametrize(
    ("variables", "arguments", "cause"),
    [
        ({}, ["--workers", "2"], "SQLite has one serving process"),
        ({}, ["--port", "70000"], "--port must be from 0 to 65535"),
        ({"DATABASE_URL": "mysql://ana:s3cret@127.0.0.1/x"}, [], "DATABASE_URL must look like"),
        ({"DATABASE_URL": "postgres://ana:s3cret#@:x/"}, [], "DATABASE_URL must look like"),
        ({"QUARTEL_URL": "quartel.example.org"}, [], "QUARTEL_URL must be an address"),
        ({"QUARTEL_URL": "https://example.org/quartel"}, [], "with no path"),
        ({"QUARTEL_ROLLS_PER_MINUTE": "many"}, [], "must be a whole number"),
        ({"QUARTEL_DATA_DIR": __file__}, [], "cannot keep its data"),
    ],
)
def test_a_mistake_in_starting_is_named(install, variables, arguments, cause):
    refusal = install(**variables).refusal("serve", *arguments)
    assert cause in refusal
    assert "s3cret" not in refusal


def test_a_database_that_does_not_exist_is_named(install, postgres_cluster):
    postgres_cluster.start()
    home = install(DATABASE_URL=postgres_cluster.url("misspelt"))
    assert '"misspelt" does not exist' in home.refusal("serve", "--port", "0")


def test_three_hosts_start_at_once_on_one_empty_postgresql(install):
    first = install("postgres")
    others = [install(DATABASE_URL=first.variables["DATABASE_URL"]) for _ in range(2)]
    for server in [host.launch() for host in (first, *others)]:
        server.ready()
    assert not first.sql("SELECT 1 FROM django_migrations GROUP BY app, name HAVING count(*) > 1")


def test_the_workers_of_a_killed_server_give_up_its_port(install):
    server = install("postgres").serve("--workers", "2")
    server.kill()

    def port_is_free():
        try:
            socket.create_server(("127.0.0.1", server.port)).close()
        except OSError:
            return False
        return True

    assert wait_until(port_is_free, seconds=60)


def test_lan_prints_a_code_and_answers_to_the_address_in_it(install):
    if not network.lan_addresses():
        pytest.skip("this machine is on no network")
    server = install().serve("--lan")
    address = f"{network.lan_addresses()[0]}:{server.port}"
    with server.client() as client:
        assert client.get("/healthz", headers={"Host": address}).status_code == 200
        assert client.get("/healthz", headers={"Host": "example.org"}).status_code == 400
    assert printed_links(server)[0].startswith(f"http://{address}/")
    assert "█▄▄▄█" in server.output


def test_the_wifi_address_comes_before_those_of_containers_and_vpns(monkeypatch):
    addresses = {"lo": "127.0.0.1", "docker0": "172.17.0.1", "vboxnet0": "192.168.56.1",
                 "eth0": "169.254.3.4", "wlan0": "10.0.0.7"}  # fmt: skip
    adapters = [ifaddr.Adapter(n, n, [ifaddr.IP(ip, 24, n)]) for n, ip in addresses.items()]
    monkeypatch.setattr(ifaddr, "get_adapters", lambda: adapters)
    assert network.lan_addresses() == ["10.0.0.7", "192.168.56.1", "172.17.0.1"]


def test_djangos_deployment_check_is_clean_behind_https(install):
    home = install(QUARTEL_URL="https://Quartel.example.org:443/")
    assert "no issues (2 silenced)" in home.run("check", "--deploy", "--fail-level", "WARNING")


def test_the_secret_key_is_for_its_owners_eyes(install):
    home = install()
    home.run("check")
    assert os.name == "nt" or (home.data / "secret-key").stat().st_mode & 0o077 == 0


def test_djangos_own_commands_do_not_mislead(install):
    assert install().run("--version").startswith("Quartel ")
    assert "owner's account" in install().refusal("createsuperuser")
