"""The writing box, and what is done to a post afterwards."""

from dataclasses import replace
from uuid import UUID

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from campaigns.access import require_player
from campaigns.lib.refusals import Forbidden, Invalid
from campaigns.models import Member
from campaigns.pictures.attaching import chosen_pictures
from campaigns.web.pages import campaign_form, campaign_post, cleaned, done, id_in, link, page
from rolls.log import gate
from rolls.obstacles.forms import Data, IdList, number, text
from rolls.obstacles.schemas import RollIn
from rolls.story import calls, posts
from rolls.story.queries import posts_known_to
from rolls.story.views.addressing import require_addressed

OUT_OF_CHARACTER = "out"


def _answer_to(value: str) -> RollIn:
    request, character = map(UUID, value.split())
    return RollIn.model_validate({"request": request, "character": character})


class PostForm(forms.Form):
    to = IdList(label=gettext_lazy("Who reads it"), coerce=UUID, required=False)
    calls = IdList(label=gettext_lazy("Call on"), coerce=UUID, required=False)
    requests = IdList(label=gettext_lazy("Rolls"), coerce=_answer_to, required=False)
    everyone = forms.BooleanField(required=False)
    due = forms.DateTimeField(label=gettext_lazy("Answers are due"), required=False)
    whisper = forms.BooleanField(required=False)
    skill = text(gettext_lazy("Skill"))
    difficulty = number(gettext_lazy("Difficulty"))


class EditForm(forms.Form):
    edits = number(gettext_lazy("Edit"))


@campaign_post
def write(request: HttpRequest, member: Member) -> HttpResponse:
    draft = replace(draft_in(request, member), picture_ids=chosen_pictures(request, member))
    require_addressed(request, member, draft)
    posts.write_post(by=member, draft=draft)
    return done(request, home=link("table:table", member))


def draft_in(request: HttpRequest, member: Member) -> posts.Draft:
    """Reads the fields of the writing box, but for its pictures. It stores nothing."""
    require_player(member)
    data, is_aside = cleaned(PostForm(request.POST)), request.POST.get("as") == OUT_OF_CHARACTER
    reply_to_id = id_in(request.POST, "answers")
    return posts.Draft(
        text=request.POST.get("text", ""),
        scene_id=id_in(request.POST, "scene") or id_in(request.POST, "place"),
        character_id=None if is_aside else id_in(request.POST, "as"),
        out_of_character=is_aside,
        to=[] if data["whisper"] and not reply_to_id else None,
        to_seats=data["to"],
        reply_to_id=reply_to_id,
        calls=data["calls"],
        calls_everyone=data["everyone"],
        due_at=data["due"],
        rolls=[*data["requests"], *_skill_roll(member, data)],
    )


def _skill_roll(member: Member, data: Data) -> list[RollIn]:
    if not (data["skill"] and (test := member.campaign.rules.solo)):
        return []
    if data["difficulty"] is None:
        raise Invalid(_("Choose the difficulty of the roll that goes with the post."), "difficulty")
    terms = {"test": test.key, "skill": data["skill"], "difficulty": data["difficulty"]}
    return [RollIn.model_validate(terms)]


@campaign_form
def change(request: HttpRequest, member: Member, post_id: UUID) -> HttpResponse:
    """Lets a post's author edit it. A GM can only withdraw it."""
    post = get_object_or_404(posts_known_to(member), id=post_id)
    if request.method == "POST":
        edits, written = cleaned(EditForm(request.POST))["edits"], request.POST.get("text", "")
        posts.edit_post(by=member, post_id=post_id, text=written, seen_edits=edits)
        return done(request, home=link("table:table", member))
    if not (member.is_gm or post.by_id == member.id):
        raise Forbidden(_("Only its author or a GM can withdraw a post."))
    is_mine = post.by_id == member.id and member.plays
    (seen,) = gate.seen_all(member.viewer, [post])
    return page(
        request,
        member,
        "rolls/story/change.html",
        title=_("Edit the post") if is_mine else _("Withdraw the post"),
        post=seen,
        is_mine=is_mine,
    )


@campaign_post
def withdraw(request: HttpRequest, member: Member, post_id: UUID) -> HttpResponse:
    posts.withdraw_post(by=member, post_id=post_id)
    return done(request, home=link("table:table", member))


@campaign_post
def pass_call(request: HttpRequest, member: Member, character_id: UUID) -> HttpResponse:
    calls.pass_call(by=member, character_id=character_id, seen_post_id=id_in(request.POST, "post"))
    return done(request)


@campaign_post
def stop_waiting(request: HttpRequest, member: Member, post_id: UUID) -> HttpResponse:
    calls.stop_waiting(by=member, post_id=post_id, character_id=id_in(request.POST, "character"))
    return done(request)
