from random import Random

from django.db.models import Q

from characters.models import Character
from rolls.combat.models import Prop
from rolls.log import gate
from rolls.models import Scene
from rolls.obstacles.models import Call, Obstacle
from rolls.story.models import Placement, ProgressClock
from tests.random_games.faults import ID, Fault, difference
from tests.random_games.invariants.base import Invariant, facts_of

# One of these is fetched before and after each step that is meant to be secret.
OTHER_PAGES = (
    "/",
    "/c/{campaign}/history/",
    "/c/{campaign}/history/statistics/",
    "/c/{campaign}/history/export.json",
    "/c/{campaign}/sheets/",
    "/c/{campaign}/missions/",
    "/c/{campaign}/roll/skills/",
    "/c/{campaign}/roll/?character={character}&skill={skill}",
    "/c/{campaign}/fighters/{character}/act/",
)
# By route: whether the form, as it was filled in, is the GM's own business.
PREPARATIONS = {
    "characters:prepare_mission": lambda move: True,
    "combat:new_prop": lambda move: move.value("hidden"),
    "story:bestiary": lambda move: move.value("hidden"),
    "story:scene_bestiary": lambda move: move.value("hidden"),
    "story:new_clock": lambda move: move.value("hidden"),
    "story:roll_on_notes": lambda move: move.value("secret"),
    "story:new_scene": lambda move: move.value("prepared"),
    "story:prepared_post": lambda move: True,
    "table:new_npc": lambda move: move.value("hidden"),
    "table:notes": lambda move: True,
    "table:prepare": lambda move: not move.value("reveal"),
}
# What lands in the scene on screen, and so is known only to its cast.
IN_THE_SCENE = {"story:write", "story:writing", "table:ask", "table:roll", "table:roll_free"}
# What moves the play of the scene on screen, even where it writes no entry.
ON_ITS_STAGE = {
    "combat:condition",
    "combat:end",
    "combat:new_prop",
    "combat:previous_turn",
    "combat:time",
    "table:next_round",
}
# These may end a fight apart, and also bring people together or take them out of a cast.
PARTINGS = {"story:cast", "story:close_scene", "story:new_scene"}
OF_A_FIGHT = {"damage", "healing", "breakage", "gear", "dying", "death", "fight_event", "effect"}
OF_A_HIT = {"damage", "damage_roll", "breakage"}
ABOUT_FIGHTERS = {"initiative", "damage", "healing", "dying", "death"}


class SecretsLeaveNoTrace(Invariant):
    """A secret step sends nothing to an uninvolved player, and changes none of their pages.

    A step is secret if its form says so, if all that it writes in the log is, or if it only
    changes something that stays hidden.
    """

    def before(self, move):
        self._tables = {seat: seat.tab.content for seat in self.game.players}
        self._outsiders = self._outsiders_of(move)
        self._hidden = self._hidden_among(ID.findall(move.address)[1:])
        self._left_behind = [] if self._outsiders else self._left_behind_by(move)
        self._outsiders = self._outsiders or self._left_behind
        self._places = self._whereabouts(move)
        self._watched, self._calls = None, self._count_calls()
        if move.is_offered and (suspects := self.game.players if self._hidden else self._outsiders):
            luck = Random(self.game.steps)
            seat, address = luck.choice(suspects), luck.choice(OTHER_PAGES)
            path = self._path(seat, address)
            self._watched = seat, address, path, self._fetch(seat, path)

    def after(self, step):
        outsiders = self._outsiders or self._outsiders_after(step)
        if self._left_behind:  # One who leaves a fight may walk into their scene.
            outsiders = [seat for seat in self._left_behind_by(step.move) if seat in outsiders]
        # Whoever sees how a thing stands sees it mended, but is not sent the ruling.
        onlookers = outsiders if self._mends_what_was_revealed(step) else self._latecomers_to(step)
        if any(b"event: entry" in step.sent[seat] for seat in outsiders if seat in onlookers):
            raise Fault("A secret ruling is sent to another player")
        outsiders = [seat for seat in outsiders if seat not in onlookers]
        if self._moves_something_in_sight(step.move):
            return
        for seat in outsiders:
            if sent := step.sent[seat]:
                change = difference(self._tables[seat], seat.tab.content)
                details = f"{seat.name} was sent:\n{change or sent.decode()[:900]}"
                raise Fault(f"A secret {step.move.route} reaches another player", details)
        if self._watched and self._watched[0] in outsiders:
            seat, address, path, page = self._watched
            if lines := difference(page, self._fetch(seat, path)):
                raise Fault(f"A secret step changes {address}", f"For {seat.name}:\n{lines}")

    def _whereabouts(self, move):
        """The stage of each NPC and object, and whether it is hidden, if the step may move it."""
        if not (move.seat.is_gm and move.route in ("combat:act", "combat:end")):
            return {}
        things = self.game.campaign.characters.filter(player=None), self.game.campaign.props
        rows = (row for each in things for row in each.values_list("id", "apart_in", "hidden"))
        return {id: (stage, hidden) for id, stage, hidden in rows}

    def _moves_something_in_sight(self, move):
        """A target may be drawn into a scene apart, and a fight's end sends NPCs to theirs."""
        after = self._whereabouts(move)
        return any(
            stage != after[id][0] and not (hidden and after[id][1])
            for id, (stage, hidden) in self._places.items()
            if id in after
        )

    def _count_calls(self):
        return Call.objects.filter(character__campaign=self.game.campaign).count()

    def _path(self, seat, address):
        campaign = self.game.campaign
        own = campaign.characters.filter(player=seat.member).order_by("created_at").last()
        skill = campaign.rules.noticing_skill
        return address.format(campaign=campaign.id, character=own and own.id, skill=skill)

    def _fetch(self, seat, path):
        return seat.get(path).getvalue().decode()

    def _outsiders_of(self, move):
        """The players from whom the form itself keeps the step."""
        if move.value("reload"):
            return []
        if move.route.startswith("maps:") and (outsiders := self._off_the_map(move)):
            return outsiders
        if move.route in PREPARATIONS and PREPARATIONS[move.route](move):
            return self.game.players
        is_secret = move.value("visibility") == "secret" and move.route in IN_THE_SCENE
        if is_secret or move.route in ("story:read", "story:read_ahead"):
            return self._all_but({move.seat.member.id})
        if answered := move.value("answers"):
            (post,) = (each for each in self.game.log if str(each.id) == answered)
            if post.kind == "whisper":
                return self._all_but({*post.seats, *self._named_in(move)})
            if not move.value("whisper"):  # It goes to its post's readers, and not to this scene.
                return []
        if move.value("whisper") or move.value("visibility") in ("private", "secret"):
            return self._all_but(self._named_in(move))
        scene = move.value("scene") if move.route in IN_THE_SCENE | ON_ITS_STAGE else ""
        if move.route == "table:ask":  # It goes where its characters are, and its entries say so.
            asked = Character.objects.filter(id__in=ID.findall(str(move.filled.values)))
            scene = "" if scene and asked.exclude(apart_in=scene).exists() else scene
        if scene and Scene.objects.filter(id=scene, has_cast=True).exists():
            cast = Placement.objects.filter(scene=scene, has_left=False)
            return self._all_but(set(cast.values_list("character__player", flat=True)))
        return []

    def _off_the_map(self, move):
        """The players from whom a step on a map is kept."""
        scene = Scene.objects.filter(id__in=ID.findall(move.address)[1:]).first()
        if move.route == "maps:look" or self._hidden_among(ID.findall(move.value("thing"))):
            return self.game.players
        if scene and scene.has_cast:
            cast = scene.placements.filter(has_left=False)
            return self._all_but(set(cast.values_list("character__player", flat=True)))
        return []

    def _left_behind_by(self, move):
        """The players outside the scene of the character whom a fight's step is about."""
        ids = ID.findall(move.address)[1:]
        if move.route == "combat:next_turn" and move.value("seen"):
            ids = ID.findall(move.value("seen"))
        if not move.route.startswith(("combat:", "characters:item", "characters:death")):
            return []
        apart = Character.objects.filter(id__in=ids).exclude(apart_in=None)
        cast = Placement.objects.filter(scene__in=apart.values("apart_in"), has_left=False)
        seats = set(cast.values_list("character__player", flat=True))
        return self._all_but(seats) if seats else []

    def _outsiders_after(self, step):
        # A request that waits for players is as open as its terms, whatever was rolled at once.
        if step.move.route in PARTINGS or self._count_calls() > self._calls:
            return []
        gate.load_shares(step.entries)
        if step.entries and not any(map(gate.is_for_the_table, step.entries)):
            readers = {seat for entry in step.entries for seat in entry.seats}
            attackers = self._attackers() if _kinds(step) & OF_A_HIT else set()
            return self._all_but(readers | self._named_in(step.move) | attackers)
        if any(each.kind == "void" and each.subject.known for each in step.entries):
            return []  # What the table saw before a thing was hidden is corrected in its sight.
        deals_with_others = step.move.route == "combat:act" or step.move.value("change") == "give"
        if self._hidden and not deals_with_others and self._hidden_among(self._hidden):
            return self._all_but(self._named_in(step.move) | self._attackers())
        return []

    def _mends_what_was_revealed(self, step):
        """The harm to an NPC or an object was secret, but the table now sees how it stands."""
        subjects = (each.subject for each in step.entries if each.subject_id)
        wounds = (each for each in subjects if each.kind in OF_A_FIGHT and not each.known)
        ids = [id for each in wounds for id in ID.findall(f"{each.facts} {each.gm_only}")]
        things = Character.objects.filter(player=None), Prop.objects.all()
        return ids and any(each.filter(id__in=ids, hidden=False).exists() for each in things)

    def _latecomers_to(self, step):
        """The players who have since met those whom a ruling on an entry apart is about."""
        apart = [each.subject for each in step.entries if each.subject_id and each.subject.readers]
        scenes, ids = [e.scene_id for e in apart], ID.findall(str([e.facts for e in apart]))
        over = Q(has_cast=False) | Q(status=Scene.Status.CLOSED)
        come_back = Character.objects.filter(id__in=ids, apart_in=None, hidden=False)
        if apart and (Scene.objects.filter(over, id__in=scenes).exists() or come_back.exists()):
            return self.game.players
        cast = Placement.objects.filter(scene__in=scenes, has_left=False)
        seats = set(cast.values_list("character__player", flat=True))
        return [seat for seat in self.game.players if seat.member.id in seats]

    def _attackers(self):
        """Whoever attacked what is now out of their sight learns when the GM is done with that."""
        attacks = self.game.campaign.attacks
        return {
            player
            for target in ("targets__character", "prop_targets__prop")
            for player, here, there, hidden in attacks.values_list(
                "attacker__player", "attacker__apart_in", f"{target}__apart_in", f"{target}__hidden"
            )
            if hidden is not None and (hidden or here != there)
        }

    def _named_in(self, move):
        """The seat that moves, and those whose ids, characters or attacks are in the form."""
        ids = ID.findall(f"{move.address} {move.filled.values}")
        players = Character.objects.filter(id__in=ids).values_list("player", flat=True)
        named = (seat.member.id for seat in self.game.players if str(seat.member.id) in ids)
        attacks = self.game.campaign.attacks.filter(id__in=ids if "allow" in move.route else ())
        attackers = attacks.values_list("attacker__player", flat=True)
        return {move.seat.member.id, *players, *named, *attackers}

    def _all_but(self, seat_ids):
        return [seat for seat in self.game.players if seat.member.id not in seat_ids]

    def _hidden_among(self, ids):
        if not ids:
            return []
        first, *others = (
            rows.filter(id__in=ids).order_by().values_list("id", flat=True)
            for rows in (
                Character.objects.filter(hidden=True),
                Prop.objects.filter(hidden=True),
                ProgressClock.objects.filter(hidden=True),
                Obstacle.objects.filter(revealed=False).exclude(name=""),
                Scene.objects.filter(status=Scene.Status.PREPARED),
            )
        )
        return list(first.union(*others))


class HiddenNpcsStayOutOfTheLog(Invariant):
    """A step may be public, and yet keep back the entries that are only about a hidden NPC."""

    def after(self, step):
        for entry in (each for each in step.entries if each.known and each.kind in ABOUT_FIGHTERS):
            ids = {side.get("character") for side in facts_of(entry)["sides"]}
            if ids and Character.objects.filter(id__in=ids, hidden=True).exists():
                raise Fault(f"The table knows of a hidden NPC's {entry.kind}", str(entry.id))


def _kinds(step):
    """The kinds of entry that a step wrote, or ruled on."""
    return {(entry.subject or entry).kind for entry in step.entries}
