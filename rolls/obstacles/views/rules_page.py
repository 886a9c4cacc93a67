from django.http import HttpRequest, HttpResponse
from django.utils.translation import get_language

from campaigns.games.formulas import faults
from campaigns.models import Member
from campaigns.web.pages import campaign_page, page
from characters.sheets.catalogue import groups_by_skill, name_of, skills_of
from rolls.obstacles import rulebook
from rolls.obstacles.rulebook_parts import listed_parts


@campaign_page
def rules(request: HttpRequest, member: Member) -> HttpResponse:
    campaign = member.campaign
    skills = skills_of(campaign)
    group_of, official = groups_by_skill(campaign), campaign.game.skills
    credit = campaign.game.credit or campaign.game.summary
    return page(
        request,
        member,
        "rolls/rules/page.html",
        credit=credit.in_language(get_language()) if credit else "",
        chapters=(chapters := rulebook.chapters(campaign)),
        standings={passage.standing for chapter in chapters for passage in chapter.passages},
        listed_parts=listed_parts(campaign),
        plays_with=rulebook.plays_with(campaign),
        odds_tables=rulebook.odds_tables(campaign),
        has_opposed=any(skill.opposed_by for skill in skills.values()),
        skills=[
            {
                "key": key,
                "name": name_of(skill),
                "group": name_of(group_of[key]),
                "opposed_by": [name_of(skills[other]) for other in skill.opposed_by],
                "is_house": key not in official or key in campaign.moved_skills,
            }
            for key, skill in skills.items()
        ],
        limits={
            "dice": faults.MAX_DICE,
            "sides": faults.MAX_SIDES,
            "terms": faults.MAX_TERMS,
            "length": faults.MAX_LENGTH,
            "explosions": faults.MAX_EXPLOSIONS,
        },
    )
