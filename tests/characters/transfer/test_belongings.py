"""A sheet's JSON carries its portrait, kept rolls and own traits to another campaign."""

import io
import json
import random

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from PIL import Image

from campaigns.group.founding import found_campaign
from campaigns.pictures.converting import convert
from campaigns.pictures.models import Picture
from campaigns.pictures.storing import store_picture
from characters.points.traits import add_trait
from characters.sheets.building import start_draft
from characters.sheets.catalogue import skills_of
from characters.sheets.portraits import set_portrait
from rolls.checks.shortcuts import keep_roll
from tests.cast import make_cast
from tests.characters.transfer.test_screens import confirm, preview, visit
from tests.pictures.samples import encoded, flag


def exported(member, character):
    return visit(member, "export", character.id, format="json").content


def previewed(member, file):
    data = json.dumps(file).encode() if isinstance(file, dict) else file
    return preview(member, file=SimpleUploadedFile("sheet.json", data))


def arrived(member, shown):
    assert confirm(member, shown, f0_player=member.id).status_code == 302
    member.campaign.refresh_from_db()
    return member.campaign.characters.latest("created_at")


def portray(cast, image):
    picture = store_picture(by=cast.ana, converted=convert(encoded(image)), description="De boina")
    set_portrait(by=cast.ana, character_id=cast.driver.id, picture_ids=[picture.id])


def test_the_portrait_and_the_kept_rolls_come_with_the_sheet(cast):
    portray(cast, flag())
    keep_roll(by=cast.ana, character_id=cast.driver.id, name="Sorte", expression="2d6+frieza")
    shown = previewed(cast.bia, exported(cast.ana, cast.driver))
    assert Picture.objects.count() == 1
    twin = arrived(cast.bia, shown)
    cast.driver.refresh_from_db()
    assert twin.named_rolls == cast.driver.named_rolls != []
    assert twin.portrait_id != cast.driver.portrait_id
    assert (twin.portrait.description, twin.portrait.by) == ("De boina", cast.bia)
    image = Image.open(io.BytesIO(twin.portrait.files.get(size="full").data))
    assert image.size == (120, 80) and image.getpixel((5, 5))[0] > 200


def test_a_heavy_photo_travels_in_a_size_that_the_importer_takes(cast):
    portray(cast, Image.frombytes("RGB", (900, 900), random.Random(1).randbytes(900 * 900 * 3)))
    assert arrived(cast.ana, previewed(cast.ana, exported(cast.ana, cast.driver))).portrait


def test_another_players_download_has_no_kept_rolls(cast):
    keep_roll(by=cast.ana, character_id=cast.driver.id, name="Trapaça", expression="2d6")
    assert "Trapaça" not in exported(cast.bia, cast.driver).decode()


@pytest.mark.parametrize("data", ["AAAA", "not base64 é"])
def test_a_damaged_portrait_and_an_unknown_roll_are_left_out_with_their_causes(cast, data):
    rolls = [{"name": "Mira", "dice": "2d6+tiro"}, {"name": "Sorte", "dice": "1d6"}]
    shown = previewed(cast.ana, {"name": "Luz", "kept_rolls": rolls, "portrait": {"data": data}})
    *_, roll, portrait = shown.context["warnings"]
    assert roll.startswith("“Mira” was left out. At position")
    assert portrait.startswith("“Portrait” was left out. This ")
    luz = arrived(cast.ana, shown)
    assert (luz.named_rolls, luz.portrait) == (rolls[1:], None)


@pytest.fixture
def mage(db):
    """A Mhanan sheet with a spell, as JSON, and the GM of another Mhanan campaign."""
    cast = make_cast("mhanan", {"fr": 1}, {"fr": 1}, {"fr": 1})
    draft = start_draft(by=cast.ana)
    add_trait(by=cast.ana, character_id=draft.id, name="Névoa fria", group="spells", level=2)
    keep_roll(by=cast.ana, character_id=draft.id, name="Gelo", expression="2d6+Névoa fria")
    other = found_campaign(user=cast.ana.user, name="Outra mesa", ruleset="mhanan")
    return json.loads(exported(cast.ana, draft)), other


def test_a_spell_joins_another_mhanan_campaign_once(mage):
    file, gm = mage
    shown = previewed(gm, file)
    assert "Névoa fria is new here" in shown.text
    gm.campaign.refresh_from_db()
    assert gm.campaign.own_skills == []
    first = arrived(gm, shown)
    second = arrived(gm, previewed(gm, file))
    assert gm.campaign.own_skills == [
        {"key": "nevoa-fria", "name": "Névoa fria", "group": "spells"}
    ]
    assert first != second and first.level("nevoa-fria") == second.level("nevoa-fria") == 2
    assert first.named_rolls == file["sheets"][0]["kept_rolls"]


def test_a_file_that_has_only_the_spells_key_still_brings_it(mage):
    file, gm = mage
    del file["sheets"][0]["own_skills"], file["sheets"][0]["kept_rolls"]
    assert arrived(gm, previewed(gm, file)).level("nevoa-fria") == 2
    assert skills_of(gm.campaign)["nevoa-fria"].name.pt == "Nevoa fria"


def test_a_file_adds_no_skill_to_a_group_that_only_the_gm_changes(cast):
    own = [{"key": "tiro", "name": "Tiro", "group": "combat"}]
    shown = previewed(cast.ana, {"name": "Luz", "skills": {"tiro": 3}, "own_skills": own})
    assert "“tiro: 3” was left out." in shown.text
    arrived(cast.ana, shown)
    assert cast.ana.campaign.own_skills == []
