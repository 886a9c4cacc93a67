"""The games that the form can be opened on."""

from collections.abc import Iterator

from django.core.files.uploadedfile import UploadedFile
from django.http import Http404
from django.utils.translation import gettext as _

from campaigns.access import seats_of
from campaigns.accounts.models import User
from campaigns.games.faults import Cause, GameError
from campaigns.games.files import BUILT_IN, MAX_FILE_LENGTH, STARTERS, shipped_game
from campaigns.games.game import Game
from campaigns.lib.refusals import Invalid
from campaigns.models import Campaign, Role
from campaigns.web.faults import game_or_refuse, game_refusal
from rolls.game_form.showing import text_of

OWN_GAMES_LISTED = 10
_MOST_BYTES = 4 * MAX_FILE_LENGTH


def starts(user: User, language: str) -> Iterator[tuple[str, str, str]]:
    """Yields the key, name and summary of the shipped games, then of those that the user runs."""
    for key in (*STARTERS, *BUILT_IN):
        game = shipped_game(key)
        yield key, text_of(game.name, language), text_of(game.summary, language)
    for campaign in _run_by(user)[:OWN_GAMES_LISTED]:
        about = _("As played in %(campaign)s.") % {"campaign": campaign.name}
        yield str(campaign.id), campaign.game_name, about


def start(user: User, key: str) -> Game:
    if key in (*STARTERS, *BUILT_IN):
        return shipped_game(key)
    for campaign in _run_by(user):
        if str(campaign.id) == key:
            return campaign.game
    raise Http404


def _run_by(user: User) -> list[Campaign]:
    seats = seats_of(user).filter(role=Role.GM).exclude(campaign__game_file="")
    return [seat.campaign for seat in seats.order_by("-joined_at")]


def uploaded(file: UploadedFile) -> Game:
    if (file.size or 0) > _MOST_BYTES:
        raise game_refusal(GameError(Cause.TOO_LARGE, limit=MAX_FILE_LENGTH))
    try:
        return game_or_refuse(file.read().decode())
    except UnicodeDecodeError as error:
        message = _(
            "Line %(line)d is not UTF-8 text. Save the game's file as UTF-8, and try again."
        )
        line = error.object.count(b"\n", 0, error.start) + 1
        raise Invalid(message % {"line": line}, "file") from error
