"""What the table fetches only when it is asked for."""

from uuid import UUID

from django.http import Http404, HttpRequest, HttpResponse
from django.utils.translation import gettext as _

from campaigns.access import require_player
from campaigns.models import Member
from campaigns.web.pages import campaign_form, campaign_page, done, id_in, link, page
from characters.sheets import npcs
from characters.sheets.catalogue import name_of
from characters.sheets.levels import levels_in_words, ranked_skills
from characters.sheets.roster import own_sheet
from characters.sheets.short_names import set_short_name
from characters.sheets.state import roster_of
from rolls.checks import shortcuts
from rolls.checks.state import figure_now
from rolls.checks.terms import chances_for, rolled_pools
from rolls.obstacles import attempts, obstacles
from rolls.obstacles.board import board_of


@campaign_page
def obstacle(request: HttpRequest, member: Member, obstacle_id: UUID) -> HttpResponse:
    found = obstacles.gms_obstacle(member, obstacle_id)
    if not found.name:
        raise Http404
    board = board_of(member)
    if found.id not in board.obstacle_ids:
        attempts.require_open(member.campaign, found)
    card = board.card(found.id)
    rows = [(row, board.chances_at(found.id, row.character)) for row in card.rows]
    template = "rolls/table/obstacle.html"
    return page(request, member, template, title=found.name, card=card, rows=rows, obstacle=found)


@campaign_page
def npc(request: HttpRequest, member: Member, npc_id: UUID) -> HttpResponse:
    found = npcs.gms_npc(member, npc_id)
    levels = levels_in_words(roster_of(member.campaign_id), found.id)
    template = "rolls/table/npc.html"
    return page(request, member, template, title=found.name, npc=found, levels=levels)


@campaign_form
def short_name(request: HttpRequest, member: Member, character_id: UUID) -> HttpResponse:
    character = own_sheet(member, character_id)
    if request.method == "POST":
        name = request.POST.get("short_name", "")
        set_short_name(by=member, character_id=character_id, name=name)
        return done(request, home=link("table:table", member))
    return page(
        request,
        member,
        "rolls/table/short_name.html",
        title=str(character),
        character=character,
    )


@campaign_page
def skills(request: HttpRequest, member: Member) -> HttpResponse:
    """Lists a player's skills, with their chances at one difficulty, so that a tap rolls one."""
    require_player(member)
    board, test = board_of(member), member.campaign.rules.solo
    able_ids = [who.id for who in board.own if board.rolls_for(who)]
    able = list(member.campaign.characters.filter(id__in=able_ids))
    chosen = id_in(request.GET, "character")
    character = next((who for who in able if who.id == chosen), next(iter(able), None))
    usual = {str(each): each for each in test.usual_difficulties} if test else {}
    middling = member.campaign.rules.middling_difficulty
    difficulty = usual.get(request.GET.get("difficulty", ""), middling)
    rows = []
    if character:
        figure, pools = figure_now(character), rolled_pools(member.campaign.rules)
        tested = ranked_skills(roster_of(member.campaign_id), character.id)
        tested += tuple((key, name_of(pool), figure.number(key)) for key, pool in pools.items())
        rows = [
            (*each, dict(chances_for(figure, test, each[0])).get(difficulty) if test else None)
            for each in tested
        ]
    return page(
        request,
        member,
        "rolls/table/skills.html",
        title=character.name if character else _("Roll dice"),
        character=character,
        others=[who for who in able if who != character],
        trained=[row for row in rows if row[2]],
        untrained=[row for row in rows if not row[2]],
        difficulties=list(usual.values()),
        difficulty=difficulty,
        test=test,
        rollers=able,
        kept=shortcuts.named_rolls(character) if character else [],
        recent=shortcuts.recent_rolls(member, able),
    )
