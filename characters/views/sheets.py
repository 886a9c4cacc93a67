"""The list of sheets, a sheet's own page, and its way through review."""

from uuid import UUID

from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _

from campaigns.access import require_gm
from campaigns.models import Member, Role
from campaigns.slices import state_of
from campaigns.web.pages import campaign_form, campaign_page, campaign_post, done, link, page
from characters.models import Character, Status
from characters.points.traits import open_groups
from characters.sheets import building, edits, review
from characters.sheets.advice import advice_on
from characters.sheets.backstory import render_markdown
from characters.sheets.catalogue import scales_of, skill_names
from characters.sheets.ledger import Kind, with_banks
from characters.sheets.partings import as_last_seen, hide_unknown_deaths
from characters.sheets.profile import profile_of
from characters.sheets.roster import is_privy, own_sheet, sheets_known_to
from characters.sheets.skill_lines import cited_passages, skill_lines
from characters.sheets.vitality import figure_of, max_hit_points
from characters.sheets.waiting import sheets_wait_for
from characters.transfer.paper import paper_of
from characters.views.dialogs import parse_id, posted_count
from characters.views.gear import gear_of
from characters.views.powers import proposals_of

BEST_SKILLS_SHOWN = 4


@campaign_page
def sheet_list(request: HttpRequest, member: Member) -> HttpResponse:
    known = with_banks(sheets_known_to(member)).select_related("player").prefetch_related("skills")
    names = skill_names(member.campaign)
    files = [
        (character, _best_skills(character, names)) for character in as_last_seen(member, known)
    ]
    files.sort(key=lambda file: file[0].player_id != member.id)
    return page(
        request,
        member,
        "characters/list.html",
        rules=member.campaign.rules.sheet,
        living=[file for file in files if file[0].status != Status.DEAD],
        fallen=[file for file in files if file[0].status == Status.DEAD],
        waiting=sheets_wait_for(state_of(member.campaign_id), member.seat),
        players=member.campaign.members.filter(role=Role.PLAYER).exclude(user=None),
    )


@campaign_page
def mine(_request: HttpRequest, member: Member) -> HttpResponse:
    """Leads to the member's own sheet: the builder until it is sent, and the list for several."""
    own = list(member.characters.values_list("id", "status"))
    current = [(who, status) for who, status in own if status != Status.DEAD] or own[-1:]
    if len(current) != 1:
        must_make_one = not current and member.role == Role.PLAYER
        address = link("characters:new" if must_make_one else "characters:list", member)
    else:
        who, status = current[0]
        is_being_written = status in (Status.DRAFT, Status.RETURNED)
        address = link("characters:edit" if is_being_written else "characters:sheet", member, who)
    return HttpResponseRedirect(address)


def _best_skills(character: Character, names: dict[str, str]) -> list[tuple[str, int]]:
    levels = [(name, level) for key, name in names.items() if (level := character.level(key))]
    return sorted(levels, key=lambda each: -each[1])[:BEST_SKILLS_SHOWN]


@campaign_page
def sheet(
    request: HttpRequest,
    member: Member,
    character_id: UUID,
    template: str = "characters/sheet.html",
) -> HttpResponse:
    campaign = member.campaign
    known = sheets_known_to(member).select_related("player").prefetch_related("skills")
    (character,) = as_last_seen(member, [get_object_or_404(known, id=character_id)])
    written = building.sheet_of(character, member)
    lines = skill_lines(campaign, written)
    is_told = is_privy(member, character)
    comments = {row.key: row.review_comment if is_told else "" for row in character.skills.all()}
    in_order = character.participations.order_by("mission__number", "mission__started_at")
    parts = list(in_order.select_related("mission"))
    hide_unknown_deaths(member, parts)
    may_act = member.plays and is_told
    is_active = may_act and character.status == Status.APPROVED
    is_left_out = campaign.mission_id not in [None, *(part.mission_id for part in parts)]
    is_dead = character.status == Status.DEAD
    return page(
        request,
        member,
        template,
        character=character,
        sheet=written,
        rules=campaign.rules.sheet,
        lines=[line for line in lines if line.is_bought or not line.group.players_add],
        open_groups=open_groups(campaign),
        bought=[(line, comments[line.key]) for line in lines if line.is_bought],
        backstory=render_markdown(written.backstory, cited_passages(lines)),
        hit_points=max_hit_points(character),
        advice=advice_on(campaign, character, written) if may_act and not is_dead else [],
        parts=parts,
        death=character.ledger.filter(kind=Kind.DEATH).last() if is_dead else None,
        may_act=may_act,
        may_roll=is_active,
        is_newcomer=character.player_id == member.id
        and character.status in (Status.SUBMITTED, Status.APPROVED)
        and not (parts or written.unspent),
        may_join=is_active and is_left_out and not character.player_left,
        commented=review.commented_skills(character) if is_told else [],
        has_comments=is_told and bool(character.review_comment or any(comments.values())),
        edits=edits.latest_edits(character, only_waiting=True) if member.is_gm else [],
        imported_points=scales_of(campaign).spent(character.imported_levels),
        profile=profile_of(campaign, figure_of(character), written.fields),
        may_choose_powers=may_act
        and campaign.game.takes_powers
        and not is_dead
        and (member.is_gm or character.status != Status.SUBMITTED),
        changes_since_import=review.changes_since_import(character, written),
        reviews=member.is_gm and character.status == Status.SUBMITTED,
        **proposals_of(member, character),
        **gear_of(member, character),
        **paper_of(member, character, written),
    )


@campaign_post
def answer(request: HttpRequest, member: Member, character_id: UUID) -> HttpResponse:
    """Approves a sheet or returns it to its player, as the GM's review form says."""
    by_skill = {key: request.POST.get(f"comment.{key}", "") for key in skill_names(member.campaign)}
    comment = request.POST.get("comment", "")
    back = link("table:table", member) if member.campaign.first_steps else ""
    if request.POST.get("verdict") == "return":
        review.return_sheet(
            by=member, character_id=character_id, comment=comment, by_skill=by_skill
        )
        return done(request, to=back, notice=_("Sheet returned to its player."))
    revision = posted_count(request, "revision")
    character = review.approve(
        by=member, character_id=character_id, revision=revision, comment=comment, by_skill=by_skill
    )
    return done(request, to=back, notice=_("%(name)s is in the squad.") % {"name": character})


@campaign_post
def edits_seen(request: HttpRequest, member: Member, character_id: UUID) -> HttpResponse:
    revision = posted_count(request, "revision")
    edits.mark_seen(by=member, character_id=character_id, revision=revision)
    return done(request)


@campaign_post
def take_back(request: HttpRequest, member: Member, character_id: UUID) -> HttpResponse:
    building.take_back(by=member, character_id=character_id)
    return done(request, to=link("characters:edit", member, character_id))


@campaign_form
def discard(request: HttpRequest, member: Member, character_id: UUID) -> HttpResponse:
    if request.method == "POST":
        building.discard_draft(by=member, character_id=character_id)
        return done(request, to=link("characters:list", member), notice=_("Sheet discarded."))
    title = _("Discard the sheet of %(name)s?") % {"name": own_sheet(member, character_id)}
    return page(request, member, "characters/discard.html", title=title)


@campaign_form
def hand_over(request: HttpRequest, member: Member, character_id: UUID) -> HttpResponse:
    character = own_sheet(member, character_id)
    require_gm(member)
    if request.method == "POST":
        player_id = parse_id(request.POST.get("player", ""), "player")
        building.hand_over(by=member, character_id=character_id, player_id=player_id)
        home = link("characters:sheet", member, character_id)
        return done(request, home=home, notice=_("Sheet handed over."))
    return page(
        request,
        member,
        "characters/hand_over.html",
        title=_("Who plays %(name)s?") % {"name": character},
        character=character,
        seats=member.campaign.members.exclude(role=Role.SPECTATOR).exclude(user=None),
    )
