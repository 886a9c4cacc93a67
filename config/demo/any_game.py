"""A demo's characters and scenes for a game that has none written for it."""

from itertools import cycle, islice

from django.utils.translation import get_language
from django.utils.translation import gettext as _

from campaigns.games.playing import Rules
from campaigns.games.scales import SHEET_BUDGET
from campaigns.games.sheets import Sheet
from config.demo.troupes import DemoObstacle, Troupe

NAMES = ("Iracema", "Borba", "Jurema", "Faísca")
SKILLS_RAISED = 4


def troupe_for(rules: Rules) -> Troupe:
    keys = list(rules.game.skills)
    rival, lurker = _("Sentry"), _("Lurker")

    def middling(key: str) -> dict[str, int]:
        levels = rules.scale_of(key).npc_levels
        return {key: levels[len(levels) // 2]}

    def scenes(*names: str) -> list[DemoObstacle]:
        """Returns the demo's obstacles. The last is a contest, if the game has such a test."""
        return [
            DemoObstacle(name, key, against=rival)
            if not rules.solo or (rules.opposed and name == names[-1])
            else DemoObstacle(name, key, rules.middling_difficulty)
            for name, key in zip(names, cycle(keys), strict=False)
        ]

    return Troupe(
        campaign=rules.game.name.in_language(get_language()),
        sheets=[_sheet(rules, name, number) for number, name in enumerate(NAMES)],
        npcs={rival: middling(keys[0]), lurker: middling(keys[-1])},
        hidden_npc=lurker,
        past_mission=_("The causeway"),
        past_scenes=scenes(_("The rusted gate"), _("The cold water"), _("The patrol")),
        next_mission=_("The drowned hall"),
        briefing=_("Something is ringing the bell of the keep. Find out what."),
        next_scenes=scenes(_("The marsh"), _("The guard post")),
    )


def _sheet(rules: Rules, name: str, number: int) -> Sheet:
    """Makes a sheet that raises a few skills of its own, the first the most, within its points."""
    game, scales = rules.game, rules.scales_with(())
    budgets = {group.id: group.points for group in game.groups} | {SHEET_BUDGET: game.sheet.points}
    levels: dict[str, int] = {}
    for scale in dict.fromkeys(scales.by_skill.values()):
        alike = [key for key in game.skills if scales[key] == scale]
        points = None if scale.budget is None else budgets[scale.budget]
        keys = list(dict.fromkeys(islice(cycle(alike), number * 2, number * 2 + SKILLS_RAISED)))
        for step in range(min(scale.highest - scale.start, 5 if points is None else points)):
            for key in keys[: max(SKILLS_RAISED - step // 2, 1)]:
                raised = levels | {key: levels.get(key, scale.start) + 1}
                if points is None or scales.spent(raised, scale.budget or SHEET_BUDGET) <= points:
                    levels = raised
    choices = {each.key: each.options[number % len(each.options)].key for each in game.choices}
    story = (
        _("A marsh healer who is never lost.")
        if number % 2
        else _("A thief who left town in a hurry.")
    )
    reasons = dict.fromkeys(levels, story) if game.sheet.justified else {}
    return Sheet(name=name, backstory=story, skills=levels, justifications=reasons, choices=choices)
