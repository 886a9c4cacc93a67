"""The attack dialog, opened with targets that were picked on the map."""

import re

from tests.cast import make_character, signed_in
from tests.rolls.combat.skirmish import url
from tests.rolls.combat.test_acting import GRENADE, RIFLE, arm


def dialog(cast, *targets, **query):
    query["targets"] = [each.id for each in targets]
    return signed_in(cast.ana).get(url(cast, "combat:act", cast.driver.id), query).text


def ticked(html):
    return set(re.findall(r'name="(?:item|targets)" value="([^"]+)"[^>]*checked', html))


def test_a_circle_round_a_sentry_and_a_comrade_ticks_both_and_takes_the_grenade(cast):
    arm(cast, cast.driver, RIFLE)
    grenade = arm(cast, cast.driver, GRENADE)

    html = dialog(cast, cast.sentry, cast.scout, area="on")

    assert ticked(html) == {str(each.id) for each in (grenade, cast.sentry, cast.scout)}


def test_a_tapped_comrade_comes_first_and_the_grenade_stays_in_its_pouch(cast):
    rifle = arm(cast, cast.driver, RIFLE)
    arm(cast, cast.driver, GRENADE)

    html = dialog(cast, cast.scout)

    assert ticked(html) == {str(rifle.id), str(cast.scout.id)}
    assert str(cast.sentry.id) not in html.split("Other targets")[0]


def test_aiming_at_a_hidden_sniper_by_his_id_shows_nothing_of_him(cast):
    sniper = make_character(cast.campaign, "Sniper", {}, hidden=True)

    html = dialog(cast, sniper, area="on")

    assert "Sniper" not in html
    assert not ticked(html) - {"unarmed"}
