"""The GM calls on characters, and each call waits until that character's player posts."""

from collections.abc import Sequence
from uuid import UUID

from django.db.models import Exists, OuterRef
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _

from campaigns.access import require_gm
from campaigns.actions import action
from campaigns.lib import sql
from campaigns.lib.refusals import Forbidden, Invalid
from campaigns.models import Member
from characters.models import Character, Status
from characters.sheets.state import Face
from rolls.log.places import Place
from rolls.models import Entry, EntryText, Scene
from rolls.story.models import PostCall
from rolls.story.queries import players_characters, posts_known_to


@action
def stop_waiting(*, by: Member, post_id: UUID, character_id: UUID | None = None) -> None:
    """For one character of that post or, with none named, for all."""
    post = get_object_or_404(posts_known_to(by), id=post_id)
    require_gm(by)
    calls = PostCall.objects.filter(post=post, answer=None)
    if character_id:
        calls = calls.filter(character=get_object_or_404(by.campaign.characters, id=character_id))
    calls.delete()


def callable_by(by: Member, character_ids: Sequence[UUID], place: Place) -> list[Character]:
    if character_ids and not by.is_gm:
        raise Forbidden(_("Only the GM calls on characters."), "calls")
    characters = players_characters(by, character_ids, "calls")
    for character in characters:
        if character.status == Status.DEAD:
            raise Invalid(_("%(name)s is dead.") % {"name": character.name}, "calls")
    place.require_present([character.player_id for character in characters], "calls")
    return characters


def make(post: Entry, characters: Sequence[Character]) -> None:
    PostCall.objects.bulk_create(PostCall(post=post, character=each) for each in characters)


def settle_with(by: Member, post: Entry, speaker: Face | None) -> None:
    """A post in character answers for that character, and any other for all of the player's."""
    query = """
        SELECT waiting.id, who.id
        FROM story_postcall waiting JOIN characters_character who ON who.id = character_id
        WHERE answer_id IS NULL AND who.player_id = %(seat)s"""
    unanswered = sql.select(tuple[UUID, UUID], query, seat=by.id)
    answered = [call for call, who in unanswered if not speaker or who == speaker.id]
    if answered:
        PostCall.objects.filter(id__in=answered).update(answer=post)


def forget(withdrawn: Entry) -> None:
    """It calls on nobody. What it answered waits again, unless its author has posted since."""
    PostCall.objects.filter(post=withdrawn).delete()
    answered = PostCall.objects.filter(answer=withdrawn)
    if answered.exists():
        later = Entry.objects.filter(by=withdrawn.by_id, at__gt=withdrawn.at).order_by("at")
        standing = later.filter(Exists(EntryText.objects.filter(post=OuterRef("pk"))))
        answered.update(answer=standing.first())
        waiting = PostCall.objects.filter(answer=None, character__player=withdrawn.by_id)
        waiting.filter(post__scene__status=Scene.Status.CLOSED).delete()
