"""Refuses an import that holds what no action allows and no constraint forbids.

Pages and actions count on the absence of such things.
"""

from collections.abc import Iterator
from typing import Any

from django.db.models import Count, F, Max, Q, QuerySet

from campaigns.games.playing import built_in_rules
from campaigns.models import Campaign, GameSession
from characters.models import LastSeen, LedgerEntry, Participation, Purchase, Status
from rolls.archive.rows import wrong
from rolls.checks.kinds.game_test import FROZEN_TEST
from rolls.log.gate import SHARING
from rolls.models import EDIT, KINDS_WITH_TEXT, WITHDRAWAL, Scene, SharedEntry
from rolls.obstacles.changing_game import playable_under
from rolls.obstacles.models import Attempt, Call
from rolls.story.models import PostCall

_ENLISTED = (Status.APPROVED, Status.DEAD)


def require_coherent(campaign: Campaign) -> None:
    groups = [*campaign.moved_skills.values(), *(own["group"] for own in campaign.own_skills)]
    if not set(groups) <= set(campaign.game.group_keys):
        raise wrong("campaign", "own_skills")
    if campaign.clocks.filter(round__lte=F("rounds_before_mission")).exists():
        raise wrong("clocks", "round")
    running = campaign.missions.filter(closed_at=None).exclude(started_at=None)
    if campaign.mission != running.first():
        raise wrong("campaign", "mission")
    if campaign.session and campaign.session.mission != campaign.mission:
        raise wrong("campaign", "session")
    parts = (_of_the_squad, _of_the_table, _of_the_story)
    for table, column, rows in (found for part in parts for found in part(campaign)):
        if rows.exists():
            raise wrong(table, column)


def _of_the_squad(campaign: Campaign) -> Iterator[tuple[str, str, QuerySet[Any]]]:
    unstarted = campaign.missions.filter(started_at=None)
    yield "missions", "started_at", unstarted.exclude(closed_at=None)
    yield "sessions", "mission", GameSession.objects.filter(mission__in=unstarted)
    yield "sessions", "number", _misnumbered(campaign.missions.all(), "sessions")
    yield "ledger", "number", _misnumbered(campaign.characters.all(), "ledger")
    yield (
        "characters",
        "status",
        campaign.characters.filter(player=None).exclude(status__in=_ENLISTED),
    )
    dead = campaign.characters.filter(status=Status.DEAD).exclude(player=None)
    yield "characters", "status", dead.exclude(ledger__kind=LedgerEntry.Kind.DEATH)
    ledger = LedgerEntry.objects.filter(character__campaign=campaign)
    yield "ledger", "purchase", ledger.filter(kind=LedgerEntry.Kind.PURCHASE, purchase=None)
    for table, model in (("participations", Participation), ("purchases", Purchase)):
        rows = model.objects.filter(character__campaign=campaign)
        yield table, "character", rows.filter(character__player=None)
        yield table, "mission", rows.filter(mission__in=unstarted)


def _misnumbered(owners: QuerySet[Any], rows: str) -> QuerySet[Any]:
    counted: QuerySet[Any] = owners.annotate(
        count=Count(rows), last=Max(f"{rows}__number", default=0)
    )
    return counted.exclude(count=F("last"))


def _of_the_table(campaign: Campaign) -> Iterator[tuple[str, str, QuerySet[Any]]]:
    # One that a change of game closed may name a test that the game has lost.
    of_another_game = Q(closed=True) & (Q(reactor=None) ^ Q(difficulty=None))
    sound = campaign.obstacles.filter(playable_under(campaign.rules) | of_another_game)
    sound = sound.filter(Q(reactor=None) | Q(reactor__status__in=_ENLISTED))
    yield "obstacles", "test", campaign.obstacles.exclude(id__in=sound.values("id"))
    yield "attacks", "id", campaign.attacks.filter(targets=None, skill="")
    duels = campaign.obstacles.exclude(attack=None).exclude(reactor=None)
    aimed = duels.filter(attack__targets__character=F("reactor"))
    yield "obstacles", "reactor", duels.exclude(id__in=aimed.values("id"))
    calls = Call.objects.filter(character__campaign=campaign)
    yield "calls", "character", calls.filter(character=F("request__obstacle__reactor"))
    attempts = Attempt.objects.filter(obstacle__campaign=campaign)
    yield "attempts", "entry", attempts.exclude(entry__kind__in=[*built_in_rules(), FROZEN_TEST])
    yield "entries", "subject", campaign.entries.filter(subject__position__gte=F("position"))


def _of_the_story(campaign: Campaign) -> Iterator[tuple[str, str, QuerySet[Any]]]:
    prepared = campaign.scenes.filter(status=Scene.Status.PREPARED)
    yield "story_scenes", "status", campaign.entries.filter(scene__in=prepared)
    apart = campaign.scenes.filter(status=Scene.Status.OPEN, has_cast=True).values("id")
    for table, things in (("characters", campaign.characters), ("props", campaign.props)):
        yield table, "apart_in", things.exclude(apart_in=None).exclude(apart_in__in=apart)
    seen = LastSeen.objects.filter(character__campaign=campaign)
    parted = campaign.characters.exclude(apart_in=None)
    yield "last_seen", "character", seen.filter(character__apart_in=None)
    yield "last_seen", "seat", parted.exclude(id__in=seen.filter(seat=None).values("character"))
    calls = PostCall.objects.filter(character__campaign=campaign)
    yield "post_calls", "post", calls.exclude(post__kind__in=KINDS_WITH_TEXT)
    shared = SharedEntry.objects.filter(entry__campaign=campaign)
    yield "shared_entries", "share", shared.exclude(share__kind=SHARING)
    yield "shared_entries", "entry", shared.filter(entry__position__gte=F("share__position"))
    about_posts = campaign.entries.filter(kind__in=(EDIT, WITHDRAWAL))
    yield "entries", "subject", about_posts.exclude(subject__kind__in=KINDS_WITH_TEXT)
    yield "entries", "post", campaign.entries.filter(post__position__gte=F("position"))
