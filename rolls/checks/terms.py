"""All that is settled before the dice fall, and the checks on who may settle it."""

from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from uuid import UUID

from django.utils.text import get_text_list
from django.utils.translation import gettext as _

from campaigns.games.figures import Figure, Footing, rule_for
from campaigns.games.playing import Rule, Rules
from campaigns.games.skills import Skill
from campaigns.lib import rows
from campaigns.lib.refusals import Forbidden, Invalid
from campaigns.lib.text import clean_line, clean_number, fold
from campaigns.models import Campaign, Member
from campaigns.slices import state_of
from characters.models import Character, Status
from characters.sheets.catalogue import name_of, skill_or_refuse
from characters.sheets.partings import memories_of
from characters.sheets.state import CharacterState, Face, Roster, roster_of, roster_slice
from rolls.checks.state import as_they_stand, health_slice, those_out
from rolls.models import Visibility
from rolls.rules.odds import chance_table

SPECIALTY_LIMIT = 60


@dataclass(frozen=True, kw_only=True)
class Terms:
    test: str
    skill: str
    difficulty: int | None = None
    bonus: int = 0
    reactor_id: UUID | None = None
    reactor_skill: str = ""  # empty: the natural opposing skill
    reactor_bonus: int = 0
    passive: bool = False
    visibility: str = ""  # empty: public, or secret for a hidden NPC
    concealed: bool | None = None  # None: only if an NPC takes part
    marginal: bool | None = None  # None: the GM decides after a tie
    specialty: str = ""
    needs_specialty: bool = False  # whoever lacks it rolls at level 0
    option: str = ""  # a key of the test's options, such as advantage
    modifier: int = 0  # added to the agent's level


def rule_in(campaign: Campaign | Roster, key: str) -> Rule:
    tests = campaign.rules.tests
    if key not in tests:
        keys = get_text_list([f"“{each}”" for each in tests], _("and"))
        raise Invalid(_("This game's tests are: %(keys)s.") % {"keys": keys}, "test")
    return tests[key]


@dataclass(frozen=True)
class Contender:
    character: CharacterState
    skill: Skill
    level: int
    bonus: int
    footing: Footing


@dataclass(frozen=True)
class Matchup:
    """Terms applied to the characters who meet under them."""

    terms: Terms
    agent: Contender
    reactor: Contender | None
    roster: Roster

    @cached_property
    def rule(self) -> Rule:
        """The test with the option and the numbers of those who roll it."""
        rule, other = rule_in(self.roster, self.terms.test), self.reactor
        return rule_for(rule, self.agent.footing, other.footing if other else None)

    @property
    def modifiers(self) -> tuple[int, int]:
        other = self.reactor.footing.level if self.reactor else self.terms.difficulty
        return self.agent.footing.level, other or 0

    @property
    def characters(self) -> list[CharacterState]:
        return [side.character for side in (self.agent, self.reactor) if side]

    @property
    def catches_a_player_unaware(self) -> bool:
        return bool(self.terms.passive and self.reactor and not self.reactor.character.is_npc)

    @property
    def visibility(self) -> str:
        agent, chosen = self.agent.character, self.terms.visibility
        if self.catches_a_player_unaware:
            is_secret = agent.is_npc or chosen == Visibility.SECRET
            return Visibility.SECRET if is_secret else Visibility.PRIVATE
        if chosen:
            return chosen
        hides = agent.hidden and all(character.is_npc for character in self.characters)
        return Visibility.SECRET if hides else Visibility.PUBLIC

    @property
    def concealed(self) -> bool:
        """Whether the sides that no player rolls are sealed."""
        if any(character.hidden for character in self.characters):
            return True
        has_npc = any(character.is_npc for character in self.characters)
        if self.reactor and not has_npc:
            return False
        return has_npc if self.terms.concealed is None else self.terms.concealed

    @property
    def players(self) -> tuple[UUID | None, ...]:
        """The seats that know of it, if it is not public."""
        if self.visibility == Visibility.SECRET:
            return ()
        aware = self.characters[:1] if self.terms.passive else self.characters
        return tuple(character.player_id for character in aware)


def in_play(by: Member, character_id: UUID | None, field: str = "character") -> CharacterState:
    """Finds a character who can act. A hidden NPC is refused as one that does not exist."""
    roster = roster_of(by.campaign_id).seen_by(by.seat)
    character = roster.characters.get(character_id) if character_id else None
    if not (character and character.is_known_to(by.seat)):
        raise Invalid(_("Choose a character of this campaign."), field)
    if character.status == Status.DEAD:
        raise Invalid(_("%(name)s is dead.") % {"name": character.name}, field)
    if character.status != Status.APPROVED:
        message = _("The GM has not approved the sheet of %(name)s yet.")
        raise Invalid(message % {"name": character.name}, field)
    return character


def somewhere_else(name: str, field: str) -> Invalid:
    return Invalid(_("%(name)s is somewhere else.") % {"name": name}, field)


def own_in_play(by: Member, character_id: UUID | None) -> CharacterState:
    """Finds a character that this seat can roll for now: its own or, for a GM, any."""
    character = in_play(by, character_id)
    if not by.is_gm:
        if character.player_id != by.id:
            message = _("%(name)s is not your character: you can only roll for your own.")
            raise Forbidden(message % {"name": character.name}, "character")
        require_able(character.face)
    return character


def character_in_play(by: Member, character_id: UUID | None, field: str = "character") -> Character:
    """Returns the row of the character that `in_play` finds, for an action that changes it."""
    return _row_of(by, in_play(by, character_id, field))


def own_character(by: Member, character_id: UUID | None) -> Character:
    """Gives the row of the character that `own_in_play` finds."""
    return _row_of(by, own_in_play(by, character_id))


def _row_of(by: Member, character: CharacterState) -> Character:
    row = rows.get(Character, character.id)
    row.campaign = by.campaign
    return row


def require_able(character: Face) -> None:
    if why := why_unable(character):
        raise Invalid(why, "character")


def why_unable(character: Face) -> str:
    """Says why a character's player cannot roll for it now, or nothing if they can."""
    state = state_of(character.campaign_id)
    if character.id not in those_out(state):
        return ""
    health, who = state[health_slice], state[roster_slice][character.id]
    if not health.is_down(who) and (condition := health.figure(who).stopped_by):
        message = _("%(name)s cannot act (%(condition)s). Only the GM can roll for them.")
        return message % {"name": character.name, "condition": name_of(condition)}
    message = _("%(name)s is down and cannot act. Only the GM can roll for them.")
    return message % {"name": character.name}


def checked(by: Member, terms: Terms) -> Terms:
    campaign = by.campaign
    rule = rule_in(campaign, terms.test)
    check_visibility(by, terms.visibility)
    if not by.is_gm:
        _refuse_the_gms_numbers(terms)
    tested_or_refuse(campaign, terms.skill)
    check_option_and_modifier(rule, terms.option, terms.modifier)
    specialty = clean_line(
        terms.specialty, field="specialty", label=_("Specialty"), limit=SPECIALTY_LIMIT
    )
    terms = _opposed(by, rule, terms) if rule.is_opposed else _solo(rule, terms)
    marginal = terms.marginal if rule.allows_marginal else None
    return replace(terms, specialty=specialty, marginal=marginal)


def rolled_pools(rules: Rules) -> dict[str, Skill]:
    """Returns the pools that are tested as a skill is."""
    pools = (pool for pool in rules.game.pools if pool.rolled)
    return {pool.key: Skill.named(pool.key, *pool.name.pair) for pool in pools}


def tested_or_refuse(campaign: Campaign, key: str, field: str = "skill") -> Skill:
    return rolled_pools(campaign.rules).get(key) or skill_or_refuse(campaign, key, field)


def tested_in(roster: Roster, key: str) -> Skill:
    return rolled_pools(roster.rules).get(key) or roster.skill(key)


def check_option_and_modifier(rule: Rule, option: str, modifier: int) -> None:
    if option and not rule.test.options:
        raise Invalid(_("This test has no options."), "option")
    if option and option not in rule.test.options:
        keys = get_text_list([f"“{each}”" for each in rule.test.options], _("and"))
        raise Invalid(_("This test's options are: %(keys)s.") % {"keys": keys}, "option")
    if modifier and not rule.test.modifiers:
        raise Invalid(_("This test takes no modifier."), "modifier")
    if modifier:
        clean_number(modifier, field="modifier", label=_("Modifier"), allowed=rule.modifiers)


def check_visibility(by: Member, visibility: str) -> None:
    if visibility and visibility not in Visibility.values:
        raise Invalid(_("Visibility must be public, private, blind or secret."), "visibility")
    if visibility == Visibility.SECRET and not by.is_gm:
        raise Forbidden(_("Only the GM rolls in secret."), "visibility")


def _refuse_the_gms_numbers(terms: Terms) -> None:
    if terms.bonus or terms.reactor_bonus:
        raise Forbidden(_("Only the GM gives a bonus."), "bonus")
    if terms.passive:
        raise Forbidden(_("Only the GM calls a reactor passive."), "passive")
    if terms.concealed is not None or terms.marginal is not None or terms.needs_specialty:
        raise Forbidden(_("Only the GM can do this."))


def _solo(rule: Rule, terms: Terms) -> Terms:
    if terms.difficulty is None:
        raise Invalid(_("Choose a difficulty."), "difficulty")
    allowed = rule.difficulties
    clean_number(terms.difficulty, field="difficulty", label=_("Difficulty"), allowed=allowed)
    if terms.reactor_id or terms.bonus or terms.reactor_bonus or terms.passive:
        raise Invalid(_("A test against a difficulty has no reactor and no bonus."), "test")
    return terms


def _opposed(by: Member, rule: Rule, terms: Terms) -> Terms:
    if terms.difficulty is not None:
        raise Invalid(_("A test against a character has no difficulty."), "difficulty")
    for field, bonus in (("bonus", terms.bonus), ("reactor_bonus", terms.reactor_bonus)):
        clean_number(bonus, field=field, label=_("Bonus"), allowed=rule.bonuses)
    if terms.bonus and terms.reactor_bonus:
        raise Invalid(_("The bonus goes to one side, not to both."), "bonus")
    if not terms.reactor_id:
        raise Invalid(_("Choose who reacts."), "reactor")
    reactor = in_play(by, terms.reactor_id, "reactor")
    if reactor.is_npc and reactor.id in memories_of(by):
        raise somewhere_else(reactor.name, "reactor")
    if terms.passive and not reactor.is_npc and terms.visibility == Visibility.BLIND:
        message = _("Everyone hears of a blind roll, and so would the unaware player.")
        raise Invalid(message, "visibility")
    key = terms.reactor_skill or _opposing_skill(by, terms.skill, reactor)
    tested_or_refuse(by.campaign, key, "reactor_skill")
    return replace(terms, reactor_skill=key)


def _opposing_skill(by: Member, key: str, reactor: CharacterState) -> str:
    """Returns the reactor's best natural defence, or the same skill where there is none."""
    natural = tested_or_refuse(by.campaign, key).opposed_by or (key,)
    # Told to a player, an NPC's better defence would say something of its levels.
    return max(natural, key=reactor.level) if by.is_gm or not reactor.is_npc else natural[0]


def matchup_now(campaign_id: UUID, terms: Terms, agent_id: UUID) -> Matchup:
    return matchup(as_they_stand(state_of(campaign_id)), terms, agent_id)


def matchup(roster: Roster, terms: Terms, agent_id: UUID) -> Matchup:
    """Applies terms to an agent. Use a roster from `as_they_stand`, so that conditions count."""
    rule, agent, reactor = rule_in(roster, terms.test), roster[agent_id], None
    if terms.reactor_id == agent_id:
        raise Invalid(_("%(name)s cannot be on both sides.") % {"name": agent.name}, "reactor")
    figure, key = agent.figure, terms.skill
    if terms.needs_specialty and not _has_specialty(agent, terms):
        figure = replace(figure, levels={**figure.levels, key: 0})
    # An obstacle outlives an option that the game has since lost.
    option = terms.option if terms.option in rule.test.options else ""
    own = figure.footing(rule, key, option=option, modifier=terms.modifier, bonus=terms.bonus)
    first = Contender(agent, tested_in(roster, key), figure.number(key), terms.bonus, own)
    if terms.reactor_id:
        other, key, bonus = roster[terms.reactor_id], terms.reactor_skill, terms.reactor_bonus
        footing = other.figure.footing(rule, key, bonus=bonus)
        reactor = Contender(other, tested_in(roster, key), other.figure.number(key), bonus, footing)
    return Matchup(terms, first, reactor, roster)


def chances_for(
    figure: Figure, rule: Rule, skill: str, option: str = "", modifier: int = 0
) -> list[tuple[int, Fraction | None]]:
    """Returns each usual difficulty, with the chance that this character passes it."""
    own = figure.footing(rule, skill, option=option, modifier=modifier)
    usual = tuple(rule.usual_difficulties)
    chances = chance_table(rule_for(rule, own), (own.level,), usual)[own.level]
    return list(zip(usual, chances, strict=True))


def _has_specialty(character: CharacterState, terms: Terms) -> bool:
    if character.is_npc or not terms.specialty:
        return True
    return fold(terms.specialty) in map(fold, character.specialties.get(terms.skill, ()))
