import threading
from http.client import HTTPConnection

import pytest

from rolls.notify.discord import webhook
from tests.rolls.notify.calling import stand_in_push_service
from tests.rolls.notify.discord.mock_discord import MockDiscord


@pytest.fixture(autouse=True)
def push():
    with stand_in_push_service() as service:
        yield service


@pytest.fixture(autouse=True)
def no_real_discord(monkeypatch):
    def refuse():
        pytest.fail("A test tried to reach Discord. Use the `discord` fixture.")

    monkeypatch.setattr(webhook, "connect", refuse)


@pytest.fixture
def discord(monkeypatch, no_real_discord):
    with MockDiscord() as mock:
        threading.Thread(target=mock.serve_forever, args=[0.01], daemon=True).start()
        monkeypatch.setattr(
            webhook, "connect", lambda: HTTPConnection(*mock.server_address, timeout=20)
        )
        yield mock
        mock.awake.set()
        mock.shutdown()
