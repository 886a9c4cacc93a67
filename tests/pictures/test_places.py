"""Portraits, briefings and the pin: a picture is as secret as what shows it."""

from base64 import b64decode
from uuid import uuid4

import pytest

from campaigns import missions
from campaigns.games.sheets import Sheet
from campaigns.lib.refusals import Invalid
from campaigns.models import Role
from campaigns.pictures.models import Picture, PictureFile
from campaigns.pictures.places import illustrate_briefing, pin_picture
from campaigns.pictures.tags import initials, portrait
from characters.points.missions import start_mission
from characters.sheets import npcs
from characters.sheets.building import start_draft
from characters.sheets.portraits import set_portrait
from rolls.archive.importing import import_campaign
from tests.cast import signed_in
from tests.characters.story import url
from tests.pictures.samples import THE_TABLE, WEBP, seers, stored
from tests.rolls.history.saga import as_file, exported, taken_away


def portrayed(by, character):
    picture = stored(by)
    set_portrait(by=by, character_id=character.id, picture_ids=[picture.id])
    return picture


def hidden_sniper(cast):
    return npcs.create_npc(by=cast.gm, name="Sniper", levels={}, hidden=True)


@pytest.mark.parametrize(
    ("name", "letters"),
    [
        ("Maria da Conceição", "MC"),
        ("tião", "T"),
        ("Cabo Sebastião Rodrigues", "SR"),
        ("Cabo Sebastião “Tião” Rodrigues", "TR"),
        ("2º Sargento Dalva", "D"),
        ("Terceiro-Sargento Conceição Lins", "CL"),
        ("Soldado 2", "S2"),
        ("Sentry 12", "S12"),
        ("“Zé” <b>", "ZB"),
        ("", "?"),
    ],
)
def test_initials(name, letters):
    assert initials(name) == letters


def test_a_player_gives_her_character_a_face_and_takes_it_away(cast, django_assert_num_queries):
    ana, picture = signed_in(cast.ana), stored(cast.ana)
    dialog = url(cast, "characters:portrait", cast.driver.id)
    ana.post(dialog, {"pictures": picture.id, f"description-{picture.id}": "Oil on her cheek"})

    assert seers(cast, picture) == THE_TABLE
    bia, driver = signed_in(cast.bia), cast.driver.id
    sheet = bia.get(url(cast, "characters:sheet", driver)).text
    assert "Oil on her cheek" in sheet
    assert picture.url in bia.get(url(cast, "characters:list")).text
    assert picture.url in bia.get(url(cast, "transfer:print", driver)).text
    cast.driver.refresh_from_db()
    with django_assert_num_queries(0):
        assert picture.url in portrait(cast.driver)

    ana.post(dialog)
    assert not PictureFile.objects.exists()
    assert 'data-initials="C"' in bia.get(url(cast, "characters:list")).text


def test_a_drafts_portrait_is_between_its_player_and_the_gm(cast):
    draft = start_draft(by=cast.ana, sheet=Sheet(name="Iracema"))
    assert seers(cast, portrayed(cast.ana, draft)) == {"ana", "gm"}


def test_an_npcs_portrait_shows_only_while_the_npc_does(cast):
    sniper = hidden_sniper(cast)
    picture = portrayed(cast.gm, sniper)
    for hidden, who in ((True, {"gm"}), (False, THE_TABLE), (True, {"gm"})):
        npcs.set_hidden(by=cast.gm, npc_id=sniper.id, hidden=hidden)
        assert seers(cast, picture) == who


def test_a_copy_of_an_npc_keeps_the_face_when_the_first_loses_it(cast):
    picture = portrayed(cast.gm, cast.sentry)
    twin = npcs.duplicate_npc(by=cast.gm, npc_id=cast.sentry.id)
    set_portrait(by=cast.gm, character_id=cast.sentry.id, picture_ids=[])
    twin.refresh_from_db()
    assert twin.portrait == picture


def test_a_gm_who_becomes_a_player_loses_the_secret_pictures_that_she_sent(cast):
    picture = portrayed(cast.gm, hidden_sniper(cast))
    cast.gm.role = Role.PLAYER
    cast.gm.save()
    assert seers(cast, picture) == set()


def test_nobody_attaches_a_picture_that_they_may_not_see(cast):
    secret = portrayed(cast.gm, hidden_sniper(cast))
    for picture_id in (secret.id, stored(cast.bia).id, stored(cast.outsider).id, uuid4()):
        with pytest.raises(Invalid, match="is not here"):
            set_portrait(by=cast.ana, character_id=cast.driver.id, picture_ids=[picture_id])


def test_borrowing_a_picture_gives_no_right_to_describe_it(cast):
    picture = portrayed(cast.gm, cast.sentry)
    fields = {"pictures": picture.id, f"description-{picture.id}": "A fool"}
    signed_in(cast.ana).post(url(cast, "characters:portrait", cast.driver.id), fields)
    assert Picture.objects.get().description == ""


def test_a_briefings_maps_show_in_order_once_the_mission_starts(cast):
    gm, maps = signed_in(cast.gm), [stored(cast.gm) for _ in range(3)][::-1]
    fields = {"name": "The bridge", "pictures": [each.id for each in maps]}
    gm.post(url(cast, "characters:prepare_mission"), fields)
    assert seers(cast, maps[0]) == {"gm"}

    mission = start_mission(by=cast.gm, mission_id=cast.campaign.missions.get().id)

    assert seers(cast, maps[0]) == THE_TABLE
    page = signed_in(cast.bia).get(url(cast, "characters:missions")).text
    assert page.index(maps[0].url) < page.index(maps[1].url) < page.index(maps[2].url)
    edit = url(cast, "characters:edit_mission", mission.id)
    assert gm.post(edit, {"name": "Lost", "pictures": [uuid4()]}).status_code == 422
    assert cast.campaign.missions.get().name == "The bridge"
    gm.post(edit, fields | {"pictures": [maps[1].id]})
    assert list(Picture.objects.all()) == [maps[1]]


def test_pinning_shows_a_secret_picture_until_another_takes_its_place(cast):
    secret, other = portrayed(cast.gm, hidden_sniper(cast)), stored(cast.gm)
    pin_picture(by=cast.gm, picture_ids=[secret.id])
    assert seers(cast, secret) == THE_TABLE
    pin_picture(by=cast.gm, picture_ids=[other.id])
    assert (seers(cast, secret), seers(cast, other)) == ({"gm"}, THE_TABLE)


def test_an_export_holds_what_its_reader_may_see_and_the_gms_comes_back_whole(cast):
    face, secret = portrayed(cast.ana, cast.driver), portrayed(cast.gm, hidden_sniper(cast))
    plan, mission = stored(cast.gm, "The ambush"), missions.prepare(by=cast.gm, name="Next")
    illustrate_briefing(by=cast.gm, mission_id=mission.id, picture_ids=[plan.id])

    bias = exported(cast.bia)
    assert [row["id"] for row in bias["pictures"]] == [str(face.id)]
    assert [b64decode(row["data"]) for row in bias["picture_files"]] == [WEBP] * 2
    assert not any(str(each.id) in str(bias) for each in (secret, plan))

    document = taken_away(cast)
    assert not PictureFile.objects.exists()
    gm = import_campaign(user=cast.outsider.user, file=as_file(document))
    assert exported(gm) == document
    assert signed_in(gm).get(plan.url).content == WEBP


def test_the_pin_is_drawn_for_the_table_and_only_the_gm_is_offered_to_change_it(cast):
    def drawn(member):
        return signed_in(member).get(url(cast, "table:table")).text

    assert ["Pin a picture" in drawn(seat) for seat in (cast.bia, cast.gm)] == [False, True]
    picture, dialog = stored(cast.gm, "The bridge"), url(cast, "pictures:pin")
    signed_in(cast.gm).post(dialog, {"pictures": picture.id})
    assert picture.url in drawn(cast.bia)
    assert (dialog in drawn(cast.bia), dialog in drawn(cast.gm)) == (False, True)
