from rolls.log import gate
from tests.random_games.faults import Fault
from tests.random_games.invariants.base import Invariant


class SharingGivesTheStoryAndNoSecret(Invariant):
    """Each player gains every post of a shared scene, and nothing whispered or from elsewhere."""

    def before(self, move):
        if move.route == "story:share_scene":
            self._known = {seat: self._known_to(seat) for seat in self.game.players}

    def after(self, step):
        if step.move.route != "story:share_scene" or not step.entries:
            return
        (sharing,) = step.entries
        scene = self.game.campaign.entries.filter(scene=sharing.facts["shared_scene"])
        for seat, before in self._known.items():
            known = self._known_to(seat)
            if not set(scene.filter(kind="post")) <= known:
                raise Fault("A shared scene lacks a post", seat.name)
            for entry in known - before - {sharing}:
                origin = entry.subject or entry
                is_whispered = (origin.post or origin).kind == "whisper"
                is_withheld = origin.player_id or "secret" in (entry.visibility, origin.visibility)
                if is_whispered or is_withheld or origin not in scene:
                    raise Fault(f"Sharing a scene tells of a secret {entry.kind}", seat.name)

    def _known_to(self, seat):
        return set(gate.entries_known_to(seat.member.viewer, self.game.campaign.id))
