"""Someone with no account is held to a pace too, since `--share` has no proxy to set one."""

from itertools import count

import pytest
from django.test import Client

from tests.cast import Api, signed_in

pytestmark = pytest.mark.once

_addresses = (f"198.51.100.{number}" for number in count(1))


@pytest.fixture
def address(settings):
    """One that no other test has used, on a server that allows three reads a minute."""
    settings.READS_PER_MINUTE = 3
    return next(_addresses)


@pytest.mark.parametrize("path", ["/sign-in/", "/no/such/page/", "/api/v1/waiting"])
def test_a_visitor_who_reads_in_a_loop_waits_and_the_others_do_not(cast, address, path):
    visitor = Client(REMOTE_ADDR=address)
    answers = [visitor.get(path) for _ in range(5)]
    assert [each.status_code == 429 for each in answers] == [False] * 3 + [True] * 2
    assert 0 < int(answers[-1]["Retry-After"]) <= 60
    assert Client(REMOTE_ADDR=next(_addresses)).get(path).status_code != 429
    assert signed_in(cast.ana).get("/", REMOTE_ADDR=address).status_code == 200


def test_made_up_tokens_count_as_their_address_and_a_real_one_there_still_works(cast, address):
    visitor = Client(REMOTE_ADDR=address)
    answers = [
        visitor.get("/api/v1/waiting", headers={"Authorization": f"Bearer {number}"})
        for number in range(5)
    ]
    assert [each.status_code for each in answers] == [401] * 3 + [429] * 2
    bot = Api(cast.gm)
    bot.client.defaults["REMOTE_ADDR"] = address
    assert bot.get("rolls").status_code == 200
