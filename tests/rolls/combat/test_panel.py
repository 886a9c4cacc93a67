"""A fight as its pages play it: where its entries land, and what each step pushes."""

from characters.gear import armoury
from rolls.combat import acting, damage, turns
from rolls.display.storytelling import summary_of
from rolls.obstacles import rulings
from rolls.story import pieces
from tests.cast import make_character, signed_in
from tests.open_pages import hearing, open_page, pushed_to
from tests.rolls.combat.skirmish import battle, fight, hurt, last_story, order, url
from tests.rolls.combat.test_acting import GRENADE, RIFLE, arm, shoot, shots_left
from tests.rolls.play import HIGH, LOW, MIDDLE, dice, log_of
from tests.rolls.story.telling import scene_for


def post(cast, member, route, *ids, status=204, **form):
    address = url(cast, route if ":" in route else f"combat:{route}", *ids)
    answer = signed_in(member).post(address, form, headers={"HX-Request": "true"})
    assert answer.status_code == status, answer.text
    return answer


def guards(cast, **options):
    return [make_character(cast.campaign, f"Guard {n}", {}, **options) for n in range(1, 7)]


def test_an_attack_in_the_cellar_stays_there_while_the_gm_reads_another_scene(cast):
    arm(cast, cast.driver, RIFLE)
    cellar, yard = scene_for(cast, cast.driver), scene_for(cast, name="The yard")
    pieces.add_piece(by=cast.gm, scene_id=cellar.id, npc_id=cast.sentry.id)
    known, outside = len(log_of(cast.ana)), len(log_of(cast.bia))
    post(cast, cast.ana, "act", cast.driver.id, target=cast.sentry.id, scene=cellar.id)
    attack = cast.campaign.attacks.get()
    with dice(HIGH, LOW, (3, 4)):
        post(cast, cast.gm, "allow_attack", attack.id, difficulty=2, scene=yard.id)
        post(cast, cast.ana, "deal_damage", attack.id)
    post(cast, cast.gm, "deal_damage", attack.id, scene=yard.id)

    assert len(log_of(cast.ana)) - known == 3
    assert cast.campaign.entries.filter(scene=cellar).exclude(kind="scene").count() == 3
    assert len(log_of(cast.bia)) == outside


def test_nobody_outside_the_cellar_is_shot_from_it_but_they_learn_of_their_own_wounds(cast):
    cellar = scene_for(cast, cast.driver)
    pieces.add_piece(by=cast.gm, scene_id=cellar.id, npc_id=cast.sentry.id)
    post(cast, cast.gm, "act", cast.sentry.id, target=cast.scout.id, scene=cellar.id, status=422)
    post(cast, cast.gm, "fighter", cast.scout.id, amount=2, scene=cellar.id)
    post(cast, cast.gm, "fighter", cast.driver.id, amount=3, scene=cellar.id)
    assert last_story(cast.bia).verdict == "Tião takes 2"
    assert last_story(cast.ana).verdict == "Conceição takes 3"


def test_the_gm_reveals_the_guards_keeps_the_sniper_hidden_and_sets_the_difficulty(cast):
    six, yard = guards(cast, hidden=True), scene_for(cast, name="The yard")
    sniper = make_character(cast.campaign, "Sniper", {}, hidden=True)
    assert "Guard × 6" in signed_in(cast.gm).get(url(cast, "combat:initiative")).text
    joining = [each.id for each in (*six[:5], sniper)]
    reveal = " ".join(str(each.id) for each in six)
    terms = {"terms": "true", "difficulty": 4, "scene": yard.id}
    post(cast, cast.gm, "initiative", characters=joining, reveal=reveal, **terms)

    assert sorted(order(cast.ana)) == [each.name for each in six[:5]]
    assert battle(cast.gm).fight.difficulty == 4
    assert {each.scene for each in cast.campaign.entries.filter(kind="initiative")} == {yard}


def test_a_tapped_target_overrides_the_ticks_and_reloading_keeps_the_dialog_open(cast):
    rifle, first = arm(cast, cast.driver, RIFLE), guards(cast)[0]
    post(cast, cast.ana, "act", cast.driver.id, target=cast.sentry.id, targets=first.id)
    assert cast.campaign.attacks.get().targets.get().character == cast.sentry
    assert "2/2" in post(cast, cast.ana, "act", cast.driver.id, reload=rifle.id, status=200).text
    assert shots_left(rifle) == 2


def test_six_alike_are_armed_with_one_tick(cast):
    six, rifle = guards(cast), armoury.armoury_of(cast.campaign)[0]
    assert "Guard × 6" in signed_in(cast.gm).get(url(cast, "characters:hand_out", rifle.id)).text
    ticks = [" ".join(str(each.id) for each in six), six[0].id]
    post(cast, cast.gm, "characters:hand_out", rifle.id, characters=ticks)
    assert [each.items.get().quantity for each in six] == [1] * 6


def test_a_ruling_that_the_sentry_hit_is_bad_news(cast):
    (missed,) = shoot(cast.gm, cast.sentry, cast.driver, throw=(LOW, HIGH)).entries
    rulings.overrule(by=cast.gm, entry_id=missed.id, outcome="success")
    told = summary_of(log_of(cast.ana)[-1])
    assert (told.verdict, told.tone) == ("The attack hits", "bad")


def test_no_step_of_a_fight_pushes_over_6_kb(cast):
    six, grenade = guards(cast), arm(cast, cast.driver, GRENADE)
    throws = (cast.driver, HIGH), *((each, MIDDLE) for each in six), (cast.scout, LOW)
    fight(cast, *throws, group_alike=True)
    acting.set_terms(by=cast.gm, difficulty=2, applies_damage=False)
    screens = [open_page(seat, url(cast, "table:table")) for seat in (cast.gm, cast.ana, cast.bia)]
    pushed_to(screens)

    def deal(by):
        damage.deal_damage(by=by, attack_id=cast.campaign.attacks.get().id)

    for step in (
        lambda: shoot(cast.ana, cast.driver, *six[:3], item=grenade),
        lambda: deal(cast.ana),
        lambda: deal(cast.gm),
        lambda: turns.next_turn(by=cast.ana),
        lambda: hurt(cast, cast.scout, 2),
        lambda: turns.next_turn(by=cast.gm),
    ):
        with hearing() as heard:
            step()
        sizes = [len(frame) for frame in pushed_to(screens, heard)]
        assert 0 < max(sizes) <= 6000
