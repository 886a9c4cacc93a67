"""Finding the posts, scenes and characters that the story's actions are about."""

from collections.abc import Sequence
from uuid import UUID

from django.db.models import BooleanField, Func, QuerySet
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _

from campaigns.access import require_gm
from campaigns.lib.refusals import Invalid
from campaigns.models import Member
from characters.models import Character
from characters.sheets.roster import sheets_known_to
from rolls.log import gate
from rolls.log.places import scenes_known_to
from rolls.models import POST_KINDS, Entry, Scene

MAX_NAMED = 100


def is_a_post(kinds: Sequence[str] = POST_KINDS) -> Func:
    """Builds the condition on `kind` word for word, or SQLite would not use its partial index."""
    listed = ", ".join(f"'{kind}'" for kind in kinds)
    return Func("kind", template=f"%(expressions)s IN ({listed})", output_field=BooleanField())


def posts_known_to(member: Member, kinds: Sequence[str] = POST_KINDS) -> QuerySet[Entry]:
    return gate.entries_known_to(member.viewer, member.campaign_id).filter(is_a_post(kinds))


def players_characters(by: Member, ids: Sequence[UUID], field: str) -> list[Character]:
    """Finds players' characters by id, in order and each once. Dead ones count too."""
    if not ids:
        return []
    if len(ids) > MAX_NAMED:
        raise Invalid(_("Choose at most %(limit)d characters.") % {"limit": MAX_NAMED}, field)
    found = {each.id: each for each in sheets_known_to(by).filter(id__in=ids) if each.is_enlisted}
    if set(ids) - set(found):
        raise Invalid(_("Choose among the players' characters of this campaign."), field)
    return [found[each] for each in dict.fromkeys(ids)]


def gms_scene(by: Member, scene_id: UUID) -> Scene:
    """Finds a scene for a GM. A player gets a 403 if they know of it, and otherwise a 404."""
    scene: Scene = get_object_or_404(scenes_known_to(by), id=scene_id)
    require_gm(by)
    return scene
