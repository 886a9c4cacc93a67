"""Short ways to set up a fight and to look at it."""

from django.urls import reverse

from characters.sheets.house_rules import set_borrowing
from rolls.checks.terms import Terms
from rolls.combat import attacks, turns, wounds
from rolls.combat.battle import battle_of
from rolls.display.storytelling import summary_of
from rolls.obstacles.requests import Asking
from tests.cast import make_cast, signed_in
from tests.rolls.play import log_of


def make_mhanan_cast():
    """Everyone has 10 hit points and moves 9."""
    return make_cast("mhanan", driver={"fr": 3, "int": 1}, scout={"int": 4}, sentry={"int": 2})


def borrow(cast, dying=True, visibility=True, scenery=True):
    set_borrowing(by=cast.gm, dying=dying, visibility=visibility, scenery=scenery)


def battle(member):
    member.campaign.refresh_from_db()
    return battle_of(member)


def seen(member, character):
    return battle(member).wounds[character.id]


def order(member):
    return [fighter.character.name for fighter in battle(member).order]


def whose_turn(member):
    return battle(member).current.first.character.name


def fight(cast, *throws, **options):
    """Each throw is a character and its faces."""
    dice = {character.id: faces for character, faces in throws}
    turns.roll_initiative(by=cast.gm, character_ids=list(dice), dice=dice, **options)


def hurt(cast, character, amount, **options):
    return wounds.hurt(by=cast.gm, character_id=character.id, amount=str(amount), **options)


def heal(cast, character, amount):
    return wounds.heal(by=cast.gm, character_id=character.id, amount=str(amount))


def attack(cast, attacker, target, *, terms=None, dice=None, shot=None):
    """With dice the GM rolls it now; without, the player is asked."""
    usual = {"vingador": ("goal", "atletismo", 2), "mhanan": ("check", "fr", 8)}
    test, skill, difficulty = usual[cast.campaign.ruleset]
    return attacks.attack(
        by=cast.gm,
        target_id=target.id,
        terms=terms or Terms(test=test, skill=skill, difficulty=difficulty),
        asking=Asking(character_ids=[attacker.id], roll_now=bool(dice), dice=dice),
        shot=shot,
    )


def last_story(member):
    return summary_of(log_of(member)[-1])


def url(cast, name, *ids):
    return reverse(name, args=[cast.campaign.id, *ids])


def table_of(member):
    page = signed_in(member).get(reverse("table:table", args=[member.campaign_id]))
    return " ".join(page.text.split())
