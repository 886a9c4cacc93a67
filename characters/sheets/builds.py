"""A game's starting builds, as they suit one campaign."""

from campaigns.games.game import Build
from campaigns.models import Campaign
from characters.sheets.catalogue import groups_by_skill, scales_of


def levels_of_build(campaign: Campaign, build: Build) -> dict[str, int]:
    """Fits a build to the campaign's budget and cap, and to the skills that it has added.

    Those take the levels of the build's last third, whose skills keep only what points are left.
    """
    scales, groups = scales_of(campaign), groups_by_skill(campaign)
    added = [own["key"] for own in campaign.own_skills if not groups[own["key"]].players_add]
    levels = list(build.levels.items())
    kept = len(levels) - min(len(added), len(levels) // 3)
    newcomers = [
        (key, level)
        for key, (displaced, level) in zip(added, levels[kept:], strict=False)
        if scales[key] == scales[displaced]
    ]
    adapted = dict([*levels[:kept], *newcomers, *levels[kept:]])
    return build.model_copy(update={"levels": adapted}).fitted(
        campaign.budget, campaign.cap, scales
    )
