"""Changing a campaign's game. It counts from now on: sheets and the log stay as they are."""

from copy import copy

from django.db.models import Q
from django.utils.translation import gettext as _

from campaigns.access import require_gm
from campaigns.actions import action
from campaigns.games.playing import Rules
from campaigns.games.skills import Skill
from campaigns.group.founding import chosen_game, numbers_of
from campaigns.lib.refusals import Conflict
from campaigns.models import Campaign, Member
from characters.models import CharacterSkill, Purchase
from characters.sheets.catalogue import groups_by_skill, skills_of
from characters.sheets.house_rules import OWN_SKILLS_LIMIT, REMOVED_SKILLS_KEPT, may_move
from characters.sheets.new_rules import keep_sheets
from rolls.checks import signals
from rolls.obstacles.models import Call

_CHANGING = (
    *("ruleset", "game_file", "own_skills", "removed_skills", "moved_skills"),
    *("budget", "cap", "award"),
)


@action
def change_game(*, by: Member, ruleset: str = "", game_file: str = "") -> list[str]:
    """Changes to a shipped game or a file's, and returns the names of the obstacles it closed."""
    require_gm(by)
    campaign = by.campaign
    changed = under_another_game(campaign, ruleset, game_file)
    keep_sheets(by, campaign, changed)
    for name in _CHANGING:
        setattr(campaign, name, getattr(changed, name))
    campaign.save()
    return _close_unplayable_obstacles(campaign)


def under_another_game(today: Campaign, ruleset: str = "", game_file: str = "") -> Campaign:
    """Gives an unsaved copy of the campaign, as it would be with that game."""
    campaign, numbers = copy(today), numbers_of(today.game)
    campaign.ruleset, campaign.game_file = chosen_game(ruleset, game_file)
    campaign.own_skills, removed = _skills_left_over(today, skills_of(today), campaign.rules)
    campaign.removed_skills = [*campaign.removed_skills, *removed][-REMOVED_SKILLS_KEPT:]
    campaign.moved_skills = {
        key: group
        for key, group in campaign.moved_skills.items()
        if key in campaign.game.skills and may_move(campaign, key, group)
    }
    # A house rule stands, unless the game's own number changed under it.
    for name, number in numbers_of(campaign.game).items():
        if number != numbers[name]:
            setattr(campaign, name, number)
    campaign.cap = max(campaign.cap, campaign.rules.sheet.start)
    return campaign


def _skills_left_over(
    campaign: Campaign, skills: dict[str, Skill], rules: Rules
) -> tuple[list[dict[str, str]], list[dict[str, str]]]:
    """Divides the skills that the new game lacks into those kept as the campaign's and the rest."""
    held = CharacterSkill.objects.filter(character__campaign=campaign)
    bought = Purchase.objects.filter(character__campaign=campaign)
    in_use = {*held.values_list("key", flat=True), *bought.values_list("skill", flat=True)}
    in_use |= {own["key"] for own in campaign.own_skills}
    group_of = groups_by_skill(campaign)
    groups, taken = rules.game.group_keys, rules.game.skills
    left = [
        {
            "key": key,
            "name": skill.name.pt,
            "english": skill.name.en,
            "group": group_of[key].id if group_of[key].id in groups else groups[-1],
        }
        for key, skill in skills.items()
        if key not in taken
    ]
    own = [skill for skill in left if skill["key"] in in_use]
    if len(own) > OWN_SKILLS_LIMIT:
        message = _(
            "The sheets have %(count)d skills that this game lacks. At most %(limit)d can stay."
        )
        raise Conflict(message % {"count": len(own), "limit": OWN_SKILLS_LIMIT}, "file")
    return own, [skill for skill in left if skill["key"] not in in_use]


def playable_under(rules: Rules) -> Q:
    """Finds the obstacles whose terms this game can roll."""
    found = Q()
    for key, rule in rules.tests.items():
        if rule.is_opposed:
            found |= Q(test=key, reactor__isnull=False, difficulty=None)
        else:
            found |= Q(test=key, reactor=None, difficulty__range=rule.test.difficulties)
    return found


def _close_unplayable_obstacles(campaign: Campaign) -> list[str]:
    unplayable = campaign.obstacles.filter(closed=False).exclude(playable_under(campaign.rules))
    in_play = unplayable.filter(Q(mission=None) | Q(mission=campaign.mission_id))
    names = list(in_play.exclude(name="").values_list("name", flat=True))
    signals.game_changed.send(None, campaign=campaign, unplayable=unplayable)
    Call.objects.filter(request__obstacle__in=unplayable).update(waiting=False)
    unplayable.update(closed=True)
    return names
