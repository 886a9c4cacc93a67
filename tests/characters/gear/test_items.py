import io
import json
from dataclasses import replace

import pytest

from campaigns.games.files import BUILT_IN
from campaigns.lib.refusals import Conflict, Forbidden, Invalid
from campaigns.models import Campaign
from characters.gear import armoury, items
from characters.sheets.house_rules import add_skill
from characters.sheets.item_designs import ItemDesign, checked_design
from characters.sheets.npcs import duplicate_npc
from characters.transfer.belongings import checked
from characters.transfer.files import read_file
from characters.transfer.forms import ArrivalForm
from characters.transfer.importing import import_sheets
from characters.transfer.vocabulary import Vocabulary
from rolls.archive.importing import import_campaign
from rolls.obstacles import rulings
from tests.cast import Api, signed_in
from tests.rolls.combat.skirmish import last_story, url
from tests.rolls.play import log_of

RIFLE = ItemDesign(name="Rifle", skill="atletismo", damage="2d6+3", range=400, capacity=5)
GRENADES = ItemDesign(name="Grenade", quantity=3, damage="4d6", expendable=True)


def arm(cast, character, design):
    return items.add_item(by=cast.gm, character_id=character.id, design=design)


def carried(character):
    return [(item.name, item.quantity, item.ammunition) for item in items.carried_by(character)]


@pytest.mark.parametrize(
    ("change", "design", "told"),
    [
        ("give", GRENADES, "Conceição gives 2 × Grenade to Tião"),
        ("drop", GRENADES, "Conceição drops 2 × Grenade"),
        ("use", GRENADES, "Conceição uses 2 × Grenade"),
        ("reload", replace(RIFLE, ammunition=1), "Conceição reloads Rifle"),
    ],
)
def test_each_change_is_an_entry_that_undo_takes_back(cast, change, design, told):
    item = arm(cast, cast.driver, design)
    before = carried(cast.driver), carried(cast.scout)
    items.apply(cast.ana, cast.driver.id, item.id, change=change, quantity=2, to_id=cast.scout.id)
    assert carried(cast.driver) == [(design.name, 1, design.capacity)]
    assert last_story(cast.bia).verdict == told
    rulings.void(by=cast.gm, entry_id=log_of(cast.gm)[-1].id)
    assert (carried(cast.driver), carried(cast.scout)) == before


def test_a_gift_that_was_used_cannot_be_undone_until_the_use_is(cast):
    grenades = arm(cast, cast.driver, GRENADES)
    ids = {"character_id": cast.driver.id, "item_id": grenades.id}
    items.give_item(by=cast.ana, to_id=cast.scout.id, **ids)
    items.use_item(by=cast.bia, character_id=cast.scout.id, item_id=cast.scout.items.get().id)
    gift, use = log_of(cast.gm)[-2:]
    with pytest.raises(Conflict, match="used or passed on"):
        rulings.void(by=cast.gm, entry_id=gift.id)
    for entry in (use, gift):
        rulings.void(by=cast.gm, entry_id=entry.id)
    assert (carried(cast.driver), carried(cast.scout)) == ([("Grenade", 3, None)], [])
    with pytest.raises(Invalid, match="from 1 to 3, not 4"):
        items.drop_item(by=cast.ana, quantity=4, **ids)


def test_a_player_adds_rope_but_sets_no_numbers(cast):
    ana, path = Api(cast.ana), f"characters/{cast.driver.id}/items"
    for _twice in range(2):
        assert ana.post(path, {"name": "Rope"}).status_code == 201
    assert ana.post(path, {"name": "Bazooka", "damage": "9d6"}).status_code == 403
    assert carried(cast.driver) == [("Rope", 2, None)]
    ids = {"character_id": cast.driver.id, "item_id": arm(cast, cast.driver, RIFLE).id}
    with pytest.raises(Forbidden):
        items.edit_item(by=cast.ana, design=ItemDesign(name="Stick"), **ids)


@pytest.mark.parametrize(
    ("field", "value"),
    [("damage", "lots"), ("damage", "3#1d6"), ("skill", "magia"), ("range", 0), ("armour", -1)],
)
def test_a_bad_number_is_refused_by_its_name(cast, field, value):
    answer = Api(cast.gm).post(f"characters/{cast.driver.id}/items", {"name": "Gun", field: value})
    assert (answer.status_code, answer.json()["errors"][0]["field"]) == (422, field)


def test_players_see_an_npcs_weapons_but_no_numbers_and_nothing_in_its_pockets(cast):
    rifle = arm(cast, cast.sentry, RIFLE)
    arm(cast, cast.sentry, ItemDesign(name="Battle plans"))
    known = Api(cast.ana).get(f"characters/{cast.sentry.id}/items").json()["items"]
    assert (known, log_of(cast.ana)) == ([{"id": str(rifle.id), "name": "Rifle"}], [])
    assert "Battle plans" in signed_in(cast.gm).get(url(cast, "characters:armoury")).text


def test_a_duplicate_npc_has_gear_of_its_own(cast):
    rifle = arm(cast, cast.sentry, RIFLE)
    twin = duplicate_npc(by=cast.gm, npc_id=cast.sentry.id)
    items.drop_item(by=cast.gm, character_id=cast.sentry.id, item_id=rifle.id)
    assert carried(twin) == [("Rifle", 1, 5)]


@pytest.mark.parametrize("game", BUILT_IN)
def test_each_built_in_game_starts_with_an_armoury_that_can_be_handed_out(db, game):
    campaign = Campaign.objects.create(name="New", ruleset=game)
    stocked = [checked_design(campaign, ItemDesign.of(i)) for i in armoury.armoury_of(campaign)]
    assert any(each.armour for each in stocked)
    assert {bool(each.skill) for each in stocked if each.damage} == {True}


def test_the_gm_changes_the_starting_list_and_what_was_handed_out_stays(cast):
    add_skill(by=cast.gm, name="Tiro", group="combat")
    rifle, second, *rest = armoury.armoury_of(cast.campaign)
    (given,) = items.hand_out(by=cast.gm, item_id=rifle.id, character_ids=[cast.driver.id])
    armoury.stock(by=cast.gm, item_id=rifle.id, design=ItemDesign(name="Garand", damage="3d6"))
    armoury.unstock(by=cast.gm, item_id=second.id)
    names = [item.name for item in armoury.armoury_of(cast.campaign)]
    assert names == ["Garand", *(item.name for item in rest)]
    given.refresh_from_db()
    assert (given.name, given.skill, given.damage) == ("Rifle", "tiro", "2d6+3")


def test_gear_is_on_the_sheet_on_paper_and_in_the_forum_post_beside_the_old_text(cast):
    cast.driver.equipment = "A photograph\nof home"
    cast.driver.save()
    arm(cast, cast.driver, RIFLE)
    for route in ("characters:sheet", "transfer:print", "transfer:export"):
        page = signed_in(cast.bia).get(url(cast, route, cast.driver.id)).text
        assert "damage 2d6+3 · range 400 m · ammunition 5/5" in page, route
        assert "A photograph\nof home" in page, route


@pytest.mark.parametrize(("seat", "damage"), [("gm", "2d6+3"), ("ana", "")])
def test_a_sheet_file_brings_its_items_and_for_a_gm_their_numbers(cast, seat, damage):
    arm(cast, cast.driver, RIFLE)
    member, address = getattr(cast, seat), url(cast, "transfer:export", cast.driver.id)
    file = signed_in(member).get(address, {"format": "json"}).content
    reading = read_file(file, Vocabulary(cast.campaign))
    luggage = checked(member, reading.belongings[0], [])
    offer = ArrivalForm.offering(reading.sheets[0], 0, member, [cast.ana], "ana", luggage)
    form = ArrivalForm(offer.initial | {"wanted": True}, member=member, seats=[cast.ana])
    assert form.is_valid()
    (twin,) = import_sheets(by=member, arrivals=[form.arrival()])
    assert [(item.name, item.damage) for item in twin.items.all()] == [("Rifle", damage)]


def test_an_export_holds_all_gear_for_the_gm_and_no_npcs_for_a_player(cast):
    arm(cast, cast.driver, RIFLE)
    arm(cast, cast.sentry, GRENADES)
    assert b"Grenade" not in (known := b"".join(Api(cast.ana).get("export").streaming_content))
    assert [item["damage"] for item in json.loads(known)["items"]] == ["2d6+3"]
    file = io.BytesIO(b"".join(Api(cast.gm).get("export").streaming_content))
    cast.campaign.delete()
    gm = import_campaign(user=cast.outsider.user, file=file)
    rulings.void(by=gm, entry_id=log_of(gm)[-1].id)
    assert (carried(cast.driver), carried(cast.sentry)) == ([("Rifle", 1, 5)], [])
