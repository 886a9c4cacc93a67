"""Keeps one demo campaign for each language, so that restarting `serve --demo` adds no more."""

from pathlib import Path

from django.conf import settings
from django.utils.translation import get_language

from campaigns.access import live_seats
from campaigns.accounts.models import User
from config.demo.campaign import make_demo
from config.demo.story import tell_story


def demo_accounts() -> list[User]:
    """Returns the demo's GM and a player. A new demo is made if either has lost its seat."""
    note: Path = settings.DATA_DIR / f"demo-seats-{get_language()}"
    if (from_first_release := note.with_name("demo-seats")).exists():
        from_first_release.replace(note)
    if note.exists() and len(accounts := _still_seated(note)) == 2:
        return accounts
    demo = make_demo()
    tell_story(demo)
    people = (demo.gm, demo.players[0])
    note.write_text("\n".join(f"{demo.campaign.id} {person.user.id}" for person in people))
    return _still_seated(note)


def _still_seated(note: Path) -> list[User]:
    pairs = map(str.split, note.read_text().splitlines())
    return [
        seat.user
        for campaign_id, user_id in pairs
        for seat in live_seats().filter(campaign_id=campaign_id, user_id=user_id)
        if seat.user
    ]
