"""A page that never updates still watches its reader's role, and Back has no copy of it."""

import re

import pytest

from tests.cast import signed_in
from tests.characters.story import play_mission, url

pytestmark = pytest.mark.once


@pytest.mark.parametrize("name", ["history:chronicle", "history:recap", "history:statistics"])
def test_a_page_of_the_gms_history_watches_the_role_and_is_not_stored(cast, name):
    mission = play_mission(cast)
    ids = [] if name == "history:statistics" else [mission.id]
    page = signed_in(cast.gm).get(url(cast, name, *ids))
    assert re.search(r'<p id="connection"[^>]* data-stream="/[^>]* data-role="gm"', page.text)
    assert "no-store" in page["Cache-Control"]
