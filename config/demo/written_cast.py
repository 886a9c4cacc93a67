"""The troupe of a game whose file in `stories/` has a `cast`."""

from django.utils.translation import get_language

from campaigns.games.playing import Rules
from campaigns.games.sheets import Sheet
from config.demo.script import Cast, Mission
from config.demo.troupes import DemoObstacle, Troupe


def troupe_of(cast: Cast, rules: Rules) -> Troupe:
    language = get_language()
    rival, hidden = (npc.name.in_language(language) for npc in (cast.rival, cast.hidden))

    def scenes(mission: Mission) -> list[DemoObstacle]:
        return [
            DemoObstacle(each.name.in_language(language), each.skill, against=rival)
            if each.is_a_contest
            else DemoObstacle(
                each.name.in_language(language), each.skill, rules.middling_difficulty
            )
            for each in mission.obstacles
        ]

    return Troupe(
        campaign=rules.game.name.in_language(language),
        sheets=[
            Sheet(
                name=hero.name,
                backstory=hero.backstory.in_language(language),
                skills=hero.levels,
                choices=hero.choices,
            )
            for hero in cast.heroes
        ],
        npcs={rival: cast.rival.levels, hidden: cast.hidden.levels},
        hidden_npc=hidden,
        past_mission=cast.past.name.in_language(language),
        past_scenes=scenes(cast.past),
        next_mission=cast.next.name.in_language(language),
        briefing=rules.game.summary.in_language(language) if rules.game.summary else "",
        next_scenes=scenes(cast.next),
    )
