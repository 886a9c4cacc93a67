import pytest

from campaigns.lib.refusals import Invalid
from rolls.combat import props
from rolls.combat.props import Design, Strike
from rolls.obstacles.rulings import void
from tests.rolls.combat.skirmish import battle, borrow, last_story, table_of
from tests.rolls.play import dice, log_of


def make(cast, name="Door", hidden=False, **design):
    design = Design(name=name, **{"dno": 18, "ip": 1, "maker": 2} | design)
    return props.make_prop(by=cast.gm, design=design, hidden=hidden)


def strike(cast, prop, amount, replaces_id=None, **how):
    blow = Strike(amount=str(amount), **how)
    return props.strike_prop(by=cast.gm, prop_id=prop.id, strike=blow, replaces_id=replaces_id)


def left(cast):
    return [prop.dno_left for prop in battle(cast.gm).props]


def test_a_door_takes_an_axe_then_fire_and_breaks_with_the_arithmetic_shown(mhanan):
    door = make(mhanan, weakness="fire")
    with dice((4, 5)):
        strike(mhanan, door, "2d6")
    assert last_story(mhanan.ana).lines == ("Door: 9 − IP 3 = 6. DNO 20 → 14.",)
    strike(mhanan, door, 9, blow="magical", exploits_weakness=True)
    story = last_story(mhanan.ana)
    assert story.lines == ("Door: 9 × 2 − IP 3 = 15. DNO 14 → 0.",)
    assert (story.title, story.verdict) == ("Magical damage", "Destroyed: Door")
    assert "In pieces" in table_of(mhanan.ana)


def test_a_collision_harms_each_object_by_its_own_figures_and_one_undo_mends_both(mhanan):
    cart, wall = make(mhanan, "Cart", vulnerable_to=["collision"]), make(mhanan, "Wall", ip=6)
    crash = strike(mhanan, cart, 10, blow="collision", other_id=wall.id)
    assert left(mhanan) == [3, 18]
    void(by=mhanan.gm, entry_id=crash.id)
    assert left(mhanan) == [20, 20]


def test_the_gm_edits_the_final_damage_after_the_dice_fell(mhanan):
    door = make(mhanan)
    first = strike(mhanan, door, 9)
    strike(mhanan, door, 9, final=11, replaces_id=first.id)
    assert last_story(mhanan.ana).lines == (
        "Door: 9 − IP 3 = 6, and the GM makes it 11. DNO 20 → 9.",
    )
    assert (left(mhanan), log_of(mhanan.ana)[0].void) == ([9], True)


def test_a_collision_needs_a_second_object_that_players_know_as_well_as_the_first(mhanan):
    door, ram = make(mhanan), make(mhanan, "Ram", hidden=True)
    with pytest.raises(Invalid, match="the other object"):
        strike(mhanan, door, 5, blow="collision", other_id=door.id)
    with pytest.raises(Invalid, match="Reveal “Ram” first"):
        strike(mhanan, door, 5, blow="collision", other_id=ram.id)


def test_a_repair_makes_an_object_whole(mhanan):
    door = make(mhanan)
    strike(mhanan, door, 99)
    design = Design(name="Door", dno=30)
    props.edit_prop(by=mhanan.gm, prop_id=door.id, design=design, repaired=True)
    assert left(mhanan) == [30]


@pytest.mark.parametrize(
    "design", [{"name": " "}, {"dno": 0}, {"ip": -1}, {"maker": 100}, {"vulnerable_to": ["x"]}]
)
def test_an_impossible_object_is_refused(mhanan, design):
    with pytest.raises(Invalid):
        make(mhanan, **design)


def test_scenery_is_there_only_while_it_is_borrowed(borrower):
    door = make(borrower)
    borrow(borrower, scenery=False)
    assert "Door" not in table_of(borrower.ana)
    for refused in (lambda: make(borrower), lambda: strike(borrower, door, 5)):
        with pytest.raises(Invalid, match="does not use “Scenery”"):
            refused()
