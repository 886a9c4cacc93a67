"""Discord's certificate is checked by the system, and a failure to reach it is explained."""

import shutil
import ssl
import subprocess
import threading
from functools import partial
from http.client import HTTPSConnection

import pytest
import truststore

from rolls.notify.discord import webhook
from rolls.notify.push import service
from tests.rolls.notify.discord.mock_discord import ADDRESS, MockDiscord

pytestmark = pytest.mark.once
SELF_SIGNED = (
    "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 1 "
    "-subj /CN=mock -addext subjectAltName=IP:127.0.0.1 -keyout key.pem -out certificate.pem"
)


@pytest.fixture
def discord_over_tls(tmp_path, monkeypatch):
    if not shutil.which("openssl"):
        pytest.skip("openssl is missing: install it (apt install openssl)")
    subprocess.run(SELF_SIGNED.split(), cwd=tmp_path, check=True, capture_output=True)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(tmp_path / "certificate.pem", tmp_path / "key.pem")
    with MockDiscord() as mock:
        mock.socket = context.wrap_socket(mock.socket, server_side=True)
        threading.Thread(target=mock.serve_forever, args=(0.01,), daemon=True).start()

        def connect():
            return HTTPSConnection(*mock.server_address, context=webhook.system_trust())

        monkeypatch.setattr(webhook, "connect", connect)
        yield mock
        mock.shutdown()


@pytest.mark.parametrize("unopened", [webhook.connect, partial(service.connect, "push.invalid")])
def test_the_system_checks_the_certificate_since_python_may_have_no_roots(unopened):
    context = unopened()._context
    assert isinstance(context, truststore.SSLContext)
    assert context.check_hostname and context.verify_mode == ssl.CERT_REQUIRED


def test_a_trusted_certificate_lets_the_post_through(discord_over_tls, tmp_path, monkeypatch):
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "certificate.pem"))
    assert not webhook.send(webhook.path_in(ADDRESS), "Olá").trouble
    assert discord_over_tls.posted == ["Olá"]


def test_an_untrusted_certificate_is_logged_without_the_webhooks_secret(discord_over_tls, caplog):
    assert webhook.send(webhook.path_in(ADDRESS), "Olá").trouble == "unreachable"
    assert not discord_over_tls.calls
    assert "certificate verify failed" in caplog.text
    assert ADDRESS.rpartition("/")[2] not in caplog.text
