"""Shows the GM what a change of game does to each sheet, before it is saved."""

import hashlib

from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext as _
from django_htmx.http import reswap, retarget

from campaigns.games.files import write_game
from campaigns.games.game import Game
from campaigns.models import Member
from campaigns.web.pages import page
from characters.sheets.new_rules import effects_on_sheets
from rolls.obstacles.changing_game import under_another_game


def unseen_effects(request: HttpRequest, member: Member, game: Game) -> HttpResponse | None:
    """Gives the dialog, unless no sheet changes or the GM has just seen these very changes."""
    campaign, file = member.campaign, write_game(game)
    effects = effects_on_sheets(campaign, under_another_game(campaign, game_file=file))
    seen = hashlib.sha256(repr(effects).encode()).hexdigest()
    if not effects or request.POST.get("seen") == seen:
        return None
    dialog = page(
        request,
        member,
        "rolls/game_form/effects.html",
        title=_("What this does to the sheets"),
        effects=effects,
        seen=seen,
        changed=file,
        opened=write_game(campaign.game),
    )
    return retarget(reswap(dialog, "innerHTML"), "#dialog")
