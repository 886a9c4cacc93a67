import pytest

from campaigns.group import seats
from campaigns.group.founding import found_campaign
from campaigns.lib.refusals import Invalid, Throttled, TooLarge
from campaigns.models import Campaign
from characters.sheets.catalogue import skills_of
from tests.campaigns.doors import at
from tests.cast import signed_in
from tests.live_server import at_once, http_as

MONTESE = {"name": "Montese", "ruleset": "vingador"}


def test_a_player_founds_a_campaign_and_is_shown_the_first_step(cast):
    response = signed_in(cast.ana).post("/campaigns/new/", MONTESE, follow=True)

    campaign = Campaign.objects.get(name="Montese")
    assert campaign.members.get().is_gm
    assert campaign.own_skills == []
    assert "Write the premise" in response.text


def test_tiro_is_added_only_when_ticked_and_only_to_vingador_negro(cast):
    ana = signed_in(cast.ana)
    ana.post("/campaigns/new/", MONTESE | {"own_skills": ["tiro"]})
    ana.post("/campaigns/new/", {"name": "Dunas", "ruleset": "mhanan", "own_skills": ["tiro"]})

    skills = skills_of(Campaign.objects.get(name="Montese"))
    assert skills["tiro"].name.en == "Shooting" and "briga" not in skills
    assert Campaign.objects.get(name="Dunas").own_skills == []


@pytest.mark.parametrize(
    "fault", [{"name": " "}, {"name": "x" * 81}, {"ruleset": "chess"}, {"own_skills": ["magia"]}]
)
def test_a_campaign_that_makes_no_sense_is_refused(cast, fault):
    with pytest.raises(Invalid) as refusal:
        found_campaign(user=cast.ana.user, **(MONTESE | fault))

    assert [problem.field for problem in refusal.value.problems] == list(fault)


def test_twenty_taps_found_one_campaign(server, cast):
    with http_as(cast.ana, server) as http:
        answers = at_once(lambda: http.post("/campaigns/new/", data=MONTESE | {"key": "k"}))

    assert len({answer.headers["Location"] for answer in answers}) == 1
    assert Campaign.objects.get(name="Montese").members.count() == 1


def test_one_person_is_in_only_so_many_campaigns(cast, monkeypatch):
    monkeypatch.setattr(seats, "CAMPAIGN_LIMIT", 1)

    with pytest.raises(TooLarge):
        found_campaign(user=cast.ana.user, **MONTESE)
    assert not Campaign.objects.filter(name="Montese").exists()


def test_founding_is_throttled(cast):
    for _ in range(30):
        found_campaign(user=cast.ana.user, **MONTESE)

    with pytest.raises(Throttled):
        found_campaign(user=cast.ana.user, **MONTESE)


def test_the_gm_renames_the_campaign_and_switches_its_settings(cast):
    gm, campaign = signed_in(cast.gm), cast.campaign

    gm.post(at(cast.gm, "settings/"), {"name": "Montese", "players_enter_dice": "on"})
    campaign.refresh_from_db()
    assert campaign.name == "Montese"
    assert (campaign.players_enter_dice, campaign.open_permalinks) == (True, False)

    gm.post(at(cast.gm, "settings/"), {"name": "Montese", "open_permalinks": "on"})
    campaign.refresh_from_db()
    assert (campaign.players_enter_dice, campaign.open_permalinks) == (False, True)
