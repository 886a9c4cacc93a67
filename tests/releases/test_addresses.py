"""A released route of the API, and a link that someone pasted or bookmarked, keep working."""

from uuid import uuid4

import pytest
from django.urls import is_valid_path

from config.http.api import api
from tests.releases.store import HERE

pytestmark = pytest.mark.once


def test_a_bot_finds_every_route_that_was_released():
    paths = api.get_openapi_schema()["paths"]
    routes = {f"{method.upper()} {path}" for path, methods in paths.items() for method in methods}
    assert set((HERE / "api_routes.txt").read_text().splitlines()) - routes == set()


@pytest.mark.parametrize("link", (HERE / "pasted_links.txt").read_text().splitlines())
def test_a_link_pasted_long_ago_still_leads_somewhere(link):
    assert is_valid_path(link.format(id=uuid4(), secret="a-Secret_1"))
