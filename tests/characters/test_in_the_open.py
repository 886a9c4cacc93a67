"""An approved sheet changes only where the GM can see it."""

from datetime import timedelta

import pytest
from django.db.models import F

from campaigns.group.seats import vacate
from campaigns.lib.refusals import Conflict, Invalid
from characters.points.corrections import correct_sheet, undo_entry
from characters.points.deaths import record_death, undo_death
from characters.points.evolution import approve_purchase
from characters.points.missions import close_mission, join_mission, start_mission
from characters.sheets import house_rules
from characters.sheets.building import hand_over, send_for_approval, sheet_of, start_draft
from characters.sheets.ledger import Kind, banked
from characters.sheets.review import approve
from characters.transfer.importing import Arrival, import_sheets
from tests.cast import signed_in
from tests.characters.story import buy, enlist, play_mission, propose, rewrite, sheet_with, url
from tests.seeing import waiting_for


def seen_by(cast, seat, name, *ids):
    return signed_in(seat).get(url(cast, name, *ids)).text


def errands(cast):
    return [each.text for each in waiting_for(cast.gm)]


def drives(character, *vehicles):
    rewrite(character, specialties={"pilotagem": list(vehicles)})


def an_hour_passes(character):
    character.edits.update(at=F("at") - timedelta(hours=1))


def set_points(cast, cap=10, trusts=False):
    house_rules.set_points(by=cast.gm, budget=32, cap=cap, award=4, trusts_purchases=trusts)


def test_the_gm_is_told_of_a_swapped_specialty_and_a_blanked_backstory(cast):
    iracema = enlist(cast, sheet_with(specialties={"pilotagem": ["jipe"]}))
    start_mission(by=cast.gm, name="Ponte")
    drives(iracema, "tan")
    drives(iracema, "tanque")
    rewrite(iracema, backstory="")

    assert errands(cast) == ["See what changed on the sheet of Iracema"]
    assert iracema.edits.count() == 2
    sheet = seen_by(cast, cast.gm, "characters:sheet", iracema.id)
    assert "jipe" in sheet and "She drove a bus." in sheet

    seen = url(cast, "characters:edits_seen", iracema.id)
    iracema.refresh_from_db()
    assert signed_in(cast.gm).post(seen, {"revision": iracema.revision - 1}).status_code == 409
    signed_in(cast.gm).post(seen, {"revision": iracema.revision})

    assert errands(cast) == []
    assert "She drove a bus." in seen_by(cast, cast.gm, "characters:record", iracema.id)
    assert "She drove a bus." not in seen_by(cast, cast.bia, "characters:record", iracema.id)


def test_filling_an_empty_slot_is_free_but_swapping_it_later_is_not(cast):
    iracema = enlist(cast, sheet_with(specialties={"pilotagem": ["jipe"]}))
    drives(iracema, "jipe", "tan")
    drives(iracema, "jipe", "tanque")
    rewrite(iracema, equipment="A map", notes="Trust nobody")
    assert errands(cast) == []

    an_hour_passes(iracema)
    drives(iracema, "jipe", "barco")

    assert len(errands(cast)) == 1


def test_a_slip_of_the_finger_leaves_no_trace_but_a_swap_for_one_scene_does(cast):
    iracema = enlist(cast, sheet_with(specialties={"pilotagem": ["jipe"]}))
    drives(iracema, "jip")
    drives(iracema, "jipe")
    assert not iracema.edits.exists()

    drives(iracema, "tanque")
    an_hour_passes(iracema)
    drives(iracema, "jipe")

    assert "tanque" in seen_by(cast, cast.gm, "characters:sheet", iracema.id)


def test_a_death_recorded_after_the_close_can_be_put_in_that_mission_and_undone(cast):
    mission = play_mission(cast)
    assert "In “Ponte”" in seen_by(cast, cast.gm, "characters:death", cast.scout.id)

    for _ in range(2):
        address = url(cast, "characters:death", cast.scout.id)
        signed_in(cast.gm).post(address, {"mission": mission.id})
        assert banked(cast.scout) == 0
        assert seen_by(cast, cast.gm, "debrief:latest").count("Survived") == 1

        undo_death(by=cast.gm, character_id=cast.scout.id)
        assert banked(cast.scout) == 4
        assert seen_by(cast, cast.gm, "debrief:latest").count("Award: 4 points") == 2


def test_a_late_death_waits_for_the_spent_award_to_be_refunded(cast):
    mission = play_mission(cast)
    buy(cast, cast.scout, "frieza", 1)
    with pytest.raises(Invalid, match="already spent"):
        record_death(by=cast.gm, character_id=cast.scout.id, mission_id=mission.id)


def test_undoing_a_late_death_does_not_pay_an_award_that_the_gm_had_taken(cast):
    mission = play_mission(cast)
    undo_entry(by=cast.gm, entry_id=cast.scout.ledger.get(kind=Kind.AWARD).id)
    record_death(by=cast.gm, character_id=cast.scout.id, mission_id=mission.id)
    undo_death(by=cast.gm, character_id=cast.scout.id)
    assert banked(cast.scout) == 0


def test_a_death_between_missions_is_not_among_the_last_missions_fallen(cast):
    mission = play_mission(cast)
    record_death(by=cast.gm, character_id=cast.scout.id, reason="Malaria")
    assert "Malaria" not in seen_by(cast, cast.gm, "history:recap", mission.id)


def test_training_waits_for_the_gm_even_at_a_trusted_table(cast):
    play_mission(cast)
    set_points(cast, trusts=True)
    assert propose(cast.driver, "medicina", 1, teacher_id=cast.scout.id).state == "proposed"
    assert propose(cast.driver, "criptografia", 1, course="By post").state == "proposed"
    assert propose(cast.driver, "frieza", 5).state == "approved"


def test_a_waiting_purchase_whose_skill_became_professional_needs_a_teacher(cast):
    play_mission(cast)
    purchase = propose(cast.driver, "pilotagem", 5)
    house_rules.move_skills(by=cast.gm, groups={"pilotagem": "professional"})

    with pytest.raises(Invalid, match="needs training"):
        approve_purchase(by=cast.gm, purchase_id=purchase.id)
    debrief = seen_by(cast, cast.gm, "debrief:latest")
    assert "Piloting needs training" in debrief
    assert url(cast, "characters:approve_purchase", purchase.id) not in debrief


def test_the_gm_sees_what_a_veteran_changed_since_the_import(cast):
    brought = dict.fromkeys(["frieza", "carisma", "atencao", "medicina"], 10)
    veteran = start_draft(by=cast.ana, sheet=sheet_with(brought), veteran=True)
    grown = sheet_with(brought | dict.fromkeys(["atletismo", "mecanica", "camuflagem"], 10))
    rewrite(veteran, skills=grown.skills, justifications=grown.justifications)
    send_for_approval(by=cast.ana, character_id=veteran.id)

    review = seen_by(cast, cast.gm, "characters:sheet", veteran.id)

    assert "came with 40 points" in review and "Athletics 0 → 10" in review


def test_a_level_above_a_lowered_cap_can_be_corrected_and_put_back_but_not_raised(cast):
    iracema = enlist(cast, sheet_with({"frieza": 9}))
    set_points(cast, cap=6)
    change = {"by": cast.gm, "character_id": iracema.id, "reason": "Misread"}
    for level in (8, 9):
        correct_sheet(**change, levels={"frieza": level})
        assert iracema.level("frieza") == level
    with pytest.raises(Invalid, match="from 0 to 9"):
        correct_sheet(**change, levels={"frieza": 10})


def test_a_campaign_takes_its_own_export_of_a_level_above_its_lowered_cap(cast):
    iracema = enlist(cast, sheet_with({"frieza": 8}))
    set_points(cast, cap=6)
    ana = signed_in(cast.ana)
    text = ana.get(url(cast, "transfer:export", iracema.id), {"format": "json"}).text

    preview = ana.post(url(cast, "transfer:import"), {"text": text})
    assert preview.status_code == 200 and "Veteran" in preview.text
    (twin,) = import_sheets(by=cast.ana, arrivals=[Arrival(sheet_of(iracema, cast.ana), send=True)])

    assert approve(by=cast.gm, character_id=twin.id).level("frieza") == 8
    with pytest.raises(Invalid, match="from 0 to 8"):
        import_sheets(by=cast.ana, arrivals=[Arrival(sheet_with({"frieza": 9}), send=True)])


def test_a_removed_skill_keeps_its_name_in_the_record(cast):
    mission = play_mission(cast)
    key = house_rules.add_skill(by=cast.gm, name="Tiro de Precisão", group="combat")
    buy(cast, cast.driver, key, 1)
    correct_sheet(by=cast.gm, character_id=cast.driver.id, levels={key: 0}, reason="Dropped")
    house_rules.remove_skill(by=cast.gm, key=key)

    for page in (
        ("characters:record", cast.driver.id),
        ("debrief:latest",),
        ("history:recap", mission.id),
    ):
        assert "Tiro de Precisão" in seen_by(cast, cast.gm, *page), page


def test_a_character_whose_player_left_is_marked_and_stays_behind_until_handed_over(cast):
    vacate(cast.bia)
    for page in (("characters:list",), ("characters:sheet", cast.scout.id), ("table:table",)):
        assert "Player left" in seen_by(cast, cast.gm, *page), page

    mission = start_mission(by=cast.gm, name="Ponte")

    assert [part.character for part in mission.participations.all()] == [cast.driver]
    join = url(cast, "characters:join_mission", cast.scout.id)
    for page in (("characters:missions",), ("characters:sheet", cast.scout.id), ("table:table",)):
        assert join not in seen_by(cast, cast.gm, *page), page
    with pytest.raises(Conflict, match="has left"):
        join_mission(by=cast.gm, character_id=cast.scout.id)
    hand_over(by=cast.gm, character_id=cast.scout.id, player_id=cast.ana.id)
    join_mission(by=cast.ana, character_id=cast.scout.id)


def test_a_character_whose_player_leaves_in_mid_mission_is_not_asked_but_is_paid(cast):
    mission = start_mission(by=cast.gm, name="Ponte")
    vacate(cast.bia)
    assert signed_in(cast.gm).get(url(cast, "table:ask")).context["chosen"] == [cast.driver.id]
    close_mission(by=cast.gm, mission_id=mission.id)
    assert banked(cast.scout) == 4
