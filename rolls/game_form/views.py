"""The pages of the game's form, which carries its game, so nothing is stored until it is saved."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.http import content_disposition_header
from django.utils.text import slugify
from django.utils.translation import get_language
from django.utils.translation import gettext as _

from campaigns.access import require_gm, signed_in_user
from campaigns.accounts.models import User
from campaigns.accounts.sessions import holding
from campaigns.accounts.throttles import QUARTER_HOUR, Throttle
from campaigns.games.faults import GameError
from campaigns.games.files import write_game
from campaigns.games.game import Game
from campaigns.group import first_steps, founding
from campaigns.group.account_views import account_form, account_post
from campaigns.lib.refusals import Invalid
from campaigns.lib.text import clean_line
from campaigns.models import NAME_LIMIT, Member
from campaigns.web.faults import cause_in_words, game_or_refuse
from campaigns.web.pages import campaign_form, done, link, page
from rolls.game_form import merging, showing, starts
from rolls.game_form.conditions import CHOICES
from rolls.game_form.effects import unseen_effects
from rolls.game_form.fields import Row
from rolls.game_form.odds import odds_table
from rolls.game_form.reading import Reader
from rolls.game_form.sample import figure_for, sample_of
from rolls.obstacles.changing_game import change_game

GAMES_CHECKED = Throttle("games checked for an account", 1000, QUARTER_HOUR)


@account_form
def new(request: HttpRequest, user: User) -> HttpResponse:
    if request.method != "POST" or "base" not in request.POST:
        context = _editor(request, _opened_on(request))
        return render(request, "rolls/game_form/new.html", context | {"title": _("Make a game")})
    game = _reader(request, in_play=False).game()
    name = request.POST.get("campaign", "")
    label = _("Name of the campaign")
    name = clean_line(name, field="campaign", label=label, limit=NAME_LIMIT, required=True)
    key = request.headers.get("Idempotency-Key") or request.POST.get("key", "")
    with holding(user):
        gm = founding.found_campaign(
            user=user, name=name, game_file=write_game(game), repeat_key=key
        )
        first_steps.begin(by=gm)
    return done(request, to=link("table:table", gm))


@campaign_form
def edit(request: HttpRequest, member: Member) -> HttpResponse:
    require_gm(member)
    if "changed" in request.POST:  # The GM has seen what it does to the sheets.
        return _change(request, member, _carried(request, "changed"), _carried(request, "opened"))
    if request.method != "POST" or "base" not in request.POST:
        current = member.campaign.game
        game = _opened_on(request) or current
        context = _editor(request, game)
        context["opened"] = "" if game == current else write_game(current)
        return page(request, member, "rolls/game_form/edit.html", title=_("The game"), **context)
    reader = _reader(request, in_play=True)
    opened = _carried(request, "opened") if request.POST.get("opened") else reader.base
    replaces = merging.REPLACE in request.POST
    return _change(request, member, reader.game(), member.campaign.game if replaces else opened)


def _change(request: HttpRequest, member: Member, game: Game, opened: Game) -> HttpResponse:
    """Keeps what was saved since the form was `opened`, and first shows what sheets will change."""
    current, closed = member.campaign.game, []
    game = merging.merged(opened, game, current)
    if game != current:
        if preview := unseen_effects(request, member, game):
            return preview
        closed = change_game(by=member, game_file=write_game(game))
    notice = _("The game is saved.")
    if closed:
        notice += " " + _("These obstacles no longer fit, and were closed: %s.") % ", ".join(closed)
    return done(request, to=link("table:rules", member), notice=notice)


@account_post
def odds(request: HttpRequest, user: User) -> HttpResponse:
    reader = _reader(request, in_play="opened" in request.POST)
    game, tables, sample_row = reader.game(), {}, reader.form["sample"]
    figure = figure_for(game, sample_row)
    for row, test in zip(reader.test_rows, game.tests, strict=True):
        try:
            tables[test.key] = row.path, odds_table(figure, test, row["at"].number(), row.language)
        except GameError as error:
            raise Invalid(f"{row['name'].value}: {cause_in_words(error)}") from error
    sample = sample_of(figure, sample_row, tables[figure.rules.main.key][1].against)
    context = {"tables": tables.values(), "sample": sample}
    return render(request, "rolls/game_form/odds.html", context)


@account_post
def download(request: HttpRequest, user: User) -> HttpResponse:
    game = _reader(request, in_play="opened" in request.POST).game()
    name = slugify(showing.text_of(game.name, get_language())) or "game"
    response = HttpResponse(write_game(game), "application/toml; charset=utf-8")
    response["Content-Disposition"] = content_disposition_header(True, f"{name}.toml") or ""
    return response


def _opened_on(request: HttpRequest) -> Game | None:
    user = signed_in_user(request)
    if request.method != "POST":
        return starts.start(user, request.GET["from"]) if "from" in request.GET else None
    if "file" not in request.FILES:
        raise Invalid(_("Choose a game's file."), "file")
    GAMES_CHECKED.spend(user.id)
    return starts.uploaded(request.FILES.getlist("file")[0])


def _carried(request: HttpRequest, field: str) -> Game:
    """Reads the game in a hidden field, whose line ends the browser has turned into CRLF."""
    return game_or_refuse(request.POST.get(field, "").replace("\r\n", "\n"))


def _reader(request: HttpRequest, *, in_play: bool) -> Reader:
    GAMES_CHECKED.spend(signed_in_user(request).id)
    return Reader(Row.of(request.POST), _carried(request, "base"), in_play=in_play)


def _editor(request: HttpRequest, game: Game | None) -> dict[str, Any]:
    language = get_language()
    context = {"starts": starts.starts(signed_in_user(request), language)}
    if not game:
        return context
    return context | {
        "game": showing.shown(game, language),
        "base": write_game(game),
        "new": showing.new_rows(game, language),
        "field": "rolls/game_form/field.html",
        "choices": CHOICES,
        "on_offer": showing.offers(language),
        "noticing": {
            "": _("No sum in particular"),
            "most": _("The highest is best, and the lowest worst"),
            "least": _("The lowest is best, and the highest worst"),
            "stated": _("Sums of my own…"),
        },
        "effects": {
            "past": _("The character gets past"),
            "trying": _("The character may try again"),
            "closed": _("That attempt is over"),
            "locked": _("It is over, and the character is locked out"),
            "again": _("The dice are thrown again"),
        },
    }
