"""A demo's characters and scenes for a game that has none written for it."""

from itertools import cycle, islice

from django.utils.translation import get_language
from django.utils.translation import gettext as _

from campaigns.games.playing import Rules
from campaigns.games.sheets import Sheet
from config.demo.troupes import DemoObstacle, Troupe

NAMES = ("Iracema", "Borba", "Jurema", "Faísca")
SKILLS_RAISED = 4


def troupe_for(rules: Rules) -> Troupe:
    keys, sheet = list(rules.game.skills), rules.sheet
    rival, lurker = _("Sentry"), _("Lurker")
    level = sheet.npc_levels[len(sheet.npc_levels) // 2]

    def scenes(*names: str) -> list[DemoObstacle]:
        """The last is against a character, if the game has such a test."""
        return [
            DemoObstacle(name, key, against=rival)
            if not rules.solo or (rules.opposed and name == names[-1])
            else DemoObstacle(name, key, rules.middling_difficulty)
            for name, key in zip(names, cycle(keys), strict=False)
        ]

    return Troupe(
        campaign=rules.game.name.in_language(get_language()),
        sheets=[_sheet(rules, name, number) for number, name in enumerate(NAMES)],
        npcs={rival: {keys[0]: level}, lurker: {keys[-1]: level}},
        hidden_npc=lurker,
        past_mission=_("The causeway"),
        past_scenes=scenes(_("The rusted gate"), _("The cold water"), _("The patrol")),
        next_mission=_("The drowned hall"),
        briefing=_("Something is ringing the bell of the keep. Find out what."),
        next_scenes=scenes(_("The marsh"), _("The guard post")),
    )


def _sheet(rules: Rules, name: str, number: int) -> Sheet:
    """Each raises a few skills of its own in turn, the first the most, while its points last."""
    sheet, points = rules.sheet, rules.game.sheet.points
    keys = islice(cycle(rules.game.skills), number * 2, number * 2 + SKILLS_RAISED)
    levels, highest = dict.fromkeys(keys, sheet.start), sheet.levels[1]
    for step in range(min(highest - sheet.start, 5 if points is None else points)):
        for key in list(levels)[: max(SKILLS_RAISED - step // 2, 1)]:
            raised = levels | {key: levels[key] + 1}
            if points is None or sum(map(sheet.price, raised.values())) <= points:
                levels = raised
    story = (
        _("A marsh healer who is never lost.")
        if number % 2
        else _("A thief who left town in a hurry.")
    )
    reasons = dict.fromkeys(levels, story) if sheet.justified else {}
    return Sheet(name=name, backstory=story, skills=levels, justifications=reasons)
