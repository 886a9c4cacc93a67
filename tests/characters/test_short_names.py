from dataclasses import replace

import pytest

from campaigns.lib.refusals import Invalid
from characters.points.deaths import record_death, undo_death
from characters.sheets import building, review
from characters.sheets.short_names import set_short_name
from rolls.obstacles.board import board_of
from tests.cast import make_character


def called(character):
    character.refresh_from_db()
    return character.short_name


def rename(cast, character, name):
    character.refresh_from_db()
    sheet = replace(building.sheet_of(character, cast.gm), name=name)
    building.save_sheet(
        by=cast.gm, character_id=character.id, revision=character.revision, sheet=sheet
    )


def enlist(cast, name, short_name=""):
    sheet = replace(building.sheet_of(cast.driver, cast.gm), name=name)
    sent = building.submit_sheet(by=cast.bia, sheet=sheet)
    set_short_name(by=cast.bia, character_id=sent.id, name=short_name)
    return sent


def approve(cast, sent):
    return review.approve(by=cast.gm, character_id=sent.id)


def test_a_death_passes_no_short_name_on(cast):
    namesake = make_character(cast.campaign, "Tião Pereira", {}, cast.ana)
    record_death(by=cast.gm, character_id=cast.scout.id)
    assert {each.id: each.short_name for each in board_of(cast.gm).squad}[namesake.id] == "Pereira"
    recruit = approve(cast, enlist(cast, "Tião Macedo"))
    with pytest.raises(Invalid, match="Tião already goes by that name"):
        set_short_name(by=cast.bia, character_id=recruit.id, name="tiao")
    undo_death(by=cast.gm, character_id=cast.scout.id)
    assert [called(each) for each in (cast.scout, namesake, recruit)] == [
        "Tião",
        "Pereira",
        "Macedo",
    ]


def test_a_recruit_approved_later_takes_nobodys_short_name(cast):
    first, second = enlist(cast, "José Lima", "Zé"), enlist(cast, "José Alves", "Zé")
    approve(cast, second)
    approve(cast, first)
    assert (called(second), called(first)) == ("Zé", "José")


def test_a_corrected_name_corrects_the_short_name_unless_it_was_chosen(cast):
    rename(cast, cast.scout, "Sebastião Rocha")
    assert called(cast.scout) == "Sebastião"
    set_short_name(by=cast.bia, character_id=cast.scout.id, name="Tatu")
    rename(cast, cast.scout, "Conceição Rocha")
    assert called(cast.scout) == "Tatu"
    set_short_name(by=cast.bia, character_id=cast.scout.id, name="")
    assert (called(cast.scout), called(cast.driver)) == ("Rocha", "Conceição")
