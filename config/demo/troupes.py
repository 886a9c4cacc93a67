"""The demo's invented characters and scenes, for each game."""

from dataclasses import dataclass

from django.utils.translation import gettext as _
from django.utils.translation import pgettext

from campaigns.games.sheets import Sheet
from rolls.combat.props import Design


@dataclass(frozen=True)
class DemoObstacle:
    name: str
    skill: str
    difficulty: int | None = None
    against: str = ""  # an NPC's name
    bonus: int = 0
    passive: bool = False


@dataclass(frozen=True)
class Troupe:
    campaign: str
    sheets: list[Sheet]
    npcs: dict[str, dict[str, int]]
    hidden_npc: str
    past_mission: str
    past_scenes: list[DemoObstacle]
    next_mission: str
    briefing: str
    next_scenes: list[DemoObstacle]
    next_props: tuple[Design, ...] = ()


def _soldier(name: str, rank: str, *life: tuple[str, dict[str, int]], **specialties: str) -> Sheet:
    """Makes a soldier's sheet, in which each sentence of `life` justifies the skills beside it."""
    return Sheet(
        name=name,
        rank=rank,
        nationality=_("Brazilian"),
        backstory=" ".join(sentence for sentence, _levels in life),
        skills={key: level for _sentence, levels in life for key, level in levels.items()},
        citations={key: sentence for sentence, levels in life for key in levels},
        specialties={key: names.split(", ") for key, names in specialties.items()},
    )


def vingador() -> Troupe:
    sentry, officer, sniper = _("Sentry"), _("Captured officer"), _("Sniper")
    sheets = [
        _soldier(
            "Conceição",
            _("Corporal"),
            (_("She grew up in her father's garage, by the docks of Santos."), {"mecanica": 7}),
            (
                _("At fifteen she drove whatever came in for repair."),
                {"pilotagem": 4, "atencao": 4},
            ),
            (
                _("Night runs up the mountain road, with no lights, taught her to keep calm."),
                {"frieza": 4, "camuflagem": 3, "resistencia": 3, "atletismo": 2},
            ),
            (
                _("She mended ships' radios, and learnt to haggle with their crews."),
                {"radiocomunicacao": 3, "idioma": 2},
            ),
            pilotagem=_("jeep, truck, motorcycle, launch"),
            idioma=_("Italian, German"),
        ),
        _soldier(
            "Tião",
            pgettext("rank", "Private"),
            (
                _("He tracked jaguars for the ranches, and they never heard him coming."),
                {"camuflagem": 8, "atencao": 7, "investigacao": 4},
            ),
            (
                _("He has slept more nights in the open than under a roof."),
                {"sobrevivencia": 4, "resistencia": 4, "atletismo": 5},
            ),
            sobrevivencia=_("swamp, forest, mountain, farmland"),
        ),
        _soldier(
            "Olga",
            _("Lieutenant"),
            (
                _("For six years she ran the night ward of a charity hospital."),
                {"medicina": 8, "frieza": 6, "resistencia": 4, "atencao": 4},
            ),
            (
                _("Patients told her what they hid from the doctors."),
                {"carisma": 5, "interrogatorio": 5},
            ),
        ),
        _soldier(
            "Amadeu",
            _("Sergeant"),
            (
                _("A railway telegraphist, he set cipher puzzles for a Sunday paper."),
                {"radiocomunicacao": 8, "criptografia": 7, "raciocinio": 5, "atencao": 3},
            ),
            (
                _("He talked his way into the army, and can drive a little."),
                {"persuasao": 5, "frieza": 2, "pilotagem": 2},
            ),
            pilotagem=_("truck, locomotive"),
        ),
    ]
    return Troupe(
        campaign=_("Winter in the Apennines"),
        sheets=sheets,
        npcs={
            sentry: {"atencao": 3},
            officer: {"frieza": 5, "raciocinio": 4},
            sniper: {"camuflagem": 6, "atencao": 5},
        },
        hidden_npc=sniper,
        past_mission=_("The mule track"),
        past_scenes=[
            DemoObstacle(_("The frozen slope"), "atletismo", 2),
            DemoObstacle(_("The patrol"), "camuflagem", against=sentry, passive=True),
            DemoObstacle(_("The minefield"), "atencao", 4),
            DemoObstacle(_("A night in the snow"), "resistencia", 3),
        ],
        next_mission=_("The bridge at dawn"),
        briefing=_(
            "Cross the marsh by jeep, slip past the guard post and reach the bridge by dawn."
        ),
        next_scenes=[
            DemoObstacle(_("The marsh"), "pilotagem", 3),
            DemoObstacle(_("The guard post"), "camuflagem", against=sentry, bonus=2, passive=True),
        ],
    )


def mhanan() -> Troupe:
    ogre, sorcerer, lurker = _("Ogre"), _("Sorcerer"), _("Lurker")
    heroes = (
        ("Iracema", _("A caravan guard who trusts her axe."), (3, 2, -1), 16, 9),
        ("Borba", _("A scholar of dead spells, and short of breath."), (-1, 0, 4), 9, 6),
        ("Jurema", _("A marsh healer who is never lost."), (0, 2, 2), 12, 9),
        ("Faísca", _("A thief who left town in a hurry."), (1, 1, 1), 11, 12),
    )
    return Troupe(
        campaign=_("The sunken keep"),
        sheets=[
            Sheet(
                name=name,
                backstory=story,
                skills=dict(zip(("fr", "con", "int"), bonuses, strict=True)),
                hit_points=hit_points,
                movement=movement,
            )
            for name, story, bonuses, hit_points, movement in heroes
        ],
        npcs={ogre: {"fr": 4, "con": 3, "int": -2}, sorcerer: {"int": 3}, lurker: {"fr": 2}},
        hidden_npc=lurker,
        past_mission=_("The causeway"),
        past_scenes=[
            DemoObstacle(_("The rusted gate"), "fr", 9),
            DemoObstacle(_("The binding spell"), "int", against=sorcerer),
            DemoObstacle(_("The cold water"), "con", 8),
        ],
        next_mission=_("The drowned hall"),
        briefing=_("Something is ringing the bell of the keep. Find out what."),
        next_scenes=[
            DemoObstacle(_("The runes on the door"), "int", 10),
            DemoObstacle(_("Wrestling the ogre"), "fr", against=ogre),
        ],
        next_props=(Design(name=_("Oak door"), dno=15, ip=2, maker=1, weakness=_("fire")),),
    )


TROUPES = {"vingador": vingador, "mhanan": mhanan}
