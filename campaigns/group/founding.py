"""Starting a campaign, and the settings that are no rule of the game."""

from collections.abc import Collection
from uuid import uuid4, uuid5

from django.utils.translation import gettext as _

from campaigns.access import require_gm, seats_of
from campaigns.accounts.models import User
from campaigns.accounts.sessions import holding
from campaigns.accounts.throttles import HOUR, Throttle
from campaigns.actions import action
from campaigns.games.files import BUILT_IN, STARTERS, shipped_file, write_game
from campaigns.games.game import Game
from campaigns.games.playing import rules_of
from campaigns.group.seats import seat_user
from campaigns.lib.refusals import Conflict, Invalid
from campaigns.lib.text import clean_line
from campaigns.models import NAME_LIMIT, Campaign, Member, Role, Ruleset
from campaigns.web.faults import game_or_refuse

FOUNDINGS = Throttle("campaigns founded by an account", 30, HOUR)


def chosen_game(ruleset: str, game_file: str = "") -> tuple[str, str]:
    """Returns a campaign's `ruleset` and `game_file`. A starter game is copied, like any file."""
    if game_file:
        return Ruleset.FILE, write_game(game_or_refuse(game_file))
    if ruleset in STARTERS:
        return Ruleset.FILE, shipped_file(ruleset)
    if ruleset not in BUILT_IN:
        raise Invalid(_("Choose one of the games."), "ruleset")
    return ruleset, ""


def numbers_of(game: Game) -> dict[str, int]:
    """Returns the budget, cap and award that a campaign starts with."""
    sheet = game.sheet
    if sheet.points is None:
        return {"budget": 32, "cap": 10, "award": 4}  # Such a game uses none of these.
    return {"budget": sheet.points, "cap": max(sheet.levels[1], 0), "award": sheet.award}


def found_campaign(
    *,
    user: User,
    name: str,
    ruleset: str = "",
    own_skills: Collection[str] = (),
    repeat_key: str = "",
    game_file: str = "",
) -> Member:
    """Returns the GM's seat. The game is a shipped one, or that of `game_file`.

    `own_skills` are keys of skills that the game offers. The same `repeat_key` with the same
    contents is a double tap, and founds one campaign.
    """
    name = _clean_name(name)
    ruleset, game_file = chosen_game(ruleset, game_file)
    game = rules_of(ruleset, game_file).game
    if set(own_skills) - set(game.offers):
        raise Invalid(_("Only the skills that the game offers can be added here."), "own_skills")
    skills = [
        {"key": key, "name": skill.name.pt, "english": skill.name.en, "group": group.id}
        for key, (skill, group) in game.offers.items()
        if key in own_skills
    ]
    contents = ascii((repeat_key, name, ruleset, skills)) + game_file
    campaign_id = uuid5(user.id, contents) if repeat_key else uuid4()
    with holding(user):
        if seat := seats_of(user).filter(campaign_id=campaign_id).first():
            return seat
        if Campaign.objects.filter(id=campaign_id).exists():
            raise Conflict(_("This form was already sent. Reload the page and try again."))
        FOUNDINGS.spend(user.id)
        campaign = Campaign.objects.create(
            id=campaign_id,
            name=name,
            ruleset=ruleset,
            game_file=game_file,
            own_skills=skills,
            **numbers_of(game),
        )
        return seat_user(campaign=campaign, user=user, role=Role.GM)


@action
def change_settings(
    *, by: Member, name: str, players_enter_dice: bool, open_permalinks: bool
) -> None:
    require_gm(by)
    campaign = by.campaign
    campaign.name = _clean_name(name)
    campaign.players_enter_dice = players_enter_dice
    campaign.open_permalinks = open_permalinks
    campaign.save(update_fields=["name", "players_enter_dice", "open_permalinks"])


def _clean_name(name: str) -> str:
    return clean_line(name, field="name", label=_("Name"), limit=NAME_LIMIT, required=True)
