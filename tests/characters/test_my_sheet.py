from characters.models import Character, Status
from characters.sheets.building import send_for_approval, start_draft
from tests.cast import signed_in
from tests.characters.story import sheet_with, url


def my_sheet(cast, member):
    return signed_in(member).get(url(cast, "characters:mine"))["Location"]


def test_my_sheet_follows_a_player_from_nothing_to_a_sent_sheet(cast):
    Character.objects.filter(player=cast.ana).update(player=cast.bia)
    assert my_sheet(cast, cast.ana) == url(cast, "characters:new")
    draft = start_draft(by=cast.ana, sheet=sheet_with())
    assert my_sheet(cast, cast.ana) == url(cast, "characters:edit", draft.id)
    send_for_approval(by=cast.ana, character_id=draft.id)
    assert my_sheet(cast, cast.ana) == url(cast, "characters:sheet", draft.id)


def test_a_fallen_character_is_my_sheet_until_another_is_begun(cast):
    Character.objects.filter(id=cast.driver.id).update(status=Status.DEAD)
    assert my_sheet(cast, cast.ana) == url(cast, "characters:sheet", cast.driver.id)
    draft = start_draft(by=cast.ana)
    assert my_sheet(cast, cast.ana) == url(cast, "characters:edit", draft.id)


def test_whoever_has_several_sheets_or_needs_none_gets_the_list(cast):
    start_draft(by=cast.ana)
    for member in (cast.ana, cast.gm, cast.spectator):
        assert my_sheet(cast, member) == url(cast, "characters:list")
