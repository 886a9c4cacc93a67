"""The missions and sessions by which a viewer can find their way in the log."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby
from uuid import UUID

from django.utils.translation import gettext as _

from campaigns.models import Campaign, GameSession, Mission
from rolls.log.kind import Seen


@dataclass(frozen=True)
class Stretch:
    """Entries that follow each other in one round."""

    heading: str  # empty while the mission and the session stay the same
    round: int
    entries: list[Seen]

    @property
    def public_entry(self) -> Seen | None:
        return next((seen for seen in self.entries if seen.number), None)


def session_name(session: GameSession) -> str:
    return _("Session %(number)s") % {"number": session.number}


class Outline:
    """The missions that have started, which everyone knows of, and their sessions."""

    def __init__(self, campaign: Campaign) -> None:
        self._campaign = campaign

    @cached_property
    def missions(self) -> list[Mission]:
        """The missions that have started, latest first."""
        started = self._campaign.missions.exclude(started_at=None).defer("briefing", "epilogue")
        return list(started.order_by("-started_at"))

    @cached_property
    def sessions(self) -> list[tuple[Mission, list[GameSession]]]:
        by_mission: dict[UUID, list[GameSession]] = {mission.id: [] for mission in self.missions}
        for session in GameSession.objects.filter(mission__in=by_mission).defer("gm_notes"):
            by_mission[session.mission_id].append(session)
        return [(mission, by_mission[mission.id]) for mission in self.missions]

    def name_of(self, scope: UUID | None) -> str:
        """Returns the name of a mission or a session."""
        for mission, sessions in self.sessions:
            if scope == mission.id:
                return mission.name
            for session in sessions:
                if scope == session.id:
                    return f"{mission.name} · {session_name(session)}"
        return "" if scope else _("Between missions")

    def stretches(self, entries: Sequence[Seen]) -> Iterator[Stretch]:
        for scope, within in groupby(entries, lambda seen: seen.session_id or seen.mission_id):
            heading = self.name_of(scope)
            for number, run in groupby(within, lambda seen: seen.round):
                yield Stretch(heading, number, list(run))
                heading = ""
