import pytest
from django.test import Client

from campaigns.group.front_page import write_front_page
from campaigns.lib.refusals import Invalid, TooLarge
from campaigns.models import Campaign
from campaigns.pictures.models import Picture
from campaigns.state import campaign_slice, state_for
from rolls.archive.importing import import_campaign
from tests.campaigns.doors import at, invitation_path, join
from tests.cast import signed_in
from tests.pictures.samples import THE_TABLE, seers, stored
from tests.rolls.history.saga import as_file, taken_away


def write(cast, premise="Italy, **1944**. <Mud>", pace="daily", pictures=()):
    ids = [each.id for each in pictures]
    write_front_page(by=cast.gm, premise=premise, pace=pace, picture_ids=ids)


def test_an_invited_player_reads_the_front_page_before_making_a_character(cast, client):
    write(cast, pictures=[picture := stored(cast.gm)])
    invitation = invitation_path(cast.gm)
    assert "Italy" not in Client().get(invitation).text

    landing = join(invitation, "Caio", client=client).url

    assert landing == at(cast.gm, "about/")
    page = client.get(landing).text
    for shown in ("<strong>1944</strong>. &lt;Mud&gt;", "By post, every day", "Make a character"):
        assert shown in page
    assert client.get(picture.url).status_code == 200
    assert "Make a character" not in signed_in(cast.ana).get(landing).text


@pytest.mark.parametrize(
    ("pace", "by_post"), [("", False), ("live", False), ("daily", True), ("weekly", True)]
)
def test_the_pace_says_whether_the_group_plays_by_post(cast, pace, by_post):
    write(cast, pace=pace)
    assert state_for(cast.ana)[campaign_slice].plays_by_post is by_post


def test_a_gm_who_changes_only_the_pace_keeps_what_another_wrote_meanwhile(cast):
    write(cast, "Newer.", pictures=[picture := stored(cast.gm)])
    form = {"premise": "Older.", "initial-premise": "Older.", "pace": "live", "initial-pace": ""}

    signed_in(cast.gm).post(at(cast.gm, "about/edit/"), form)

    campaign = Campaign.objects.get(id=cast.campaign.id)
    assert (campaign.premise, campaign.pace) == ("Newer.", "live")
    assert seers(cast, picture) == THE_TABLE


def test_a_picture_that_is_taken_off_the_front_page_is_erased(cast):
    write(cast, pictures=[picture := stored(cast.gm)])
    signed_in(cast.gm).post(at(cast.gm, "about/edit/"), {"initial-pictures": picture.id})
    assert not Picture.objects.exists()


def test_a_front_page_past_its_limits_is_refused(cast):
    with pytest.raises(Invalid, match="Premise"):
        write(cast, "a" * 10_001)
    with pytest.raises(TooLarge, match="pictures"):
        write(cast, pictures=[stored(cast.gm), stored(cast.gm)])
    with pytest.raises(Invalid, match="paces"):
        write(cast, pace="hourly")


def test_the_front_page_moves_with_its_campaign(cast):
    write(cast, "Italy.", "weekly", [stored(cast.gm)])
    import_campaign(user=cast.outsider.user, file=as_file(taken_away(cast)))
    moved = Campaign.objects.get(id=cast.campaign.id)
    assert (moved.premise, moved.pace, moved.front_pictures.count()) == ("Italy.", "weekly", 1)
