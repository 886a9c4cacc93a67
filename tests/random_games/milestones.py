"""The turns of a split party's story, which no count of routes shows that a run has played."""

from characters.models import Status

MILESTONES = {"a split", "a wound apart", "a death apart", "a reunion", "a scene shared"}


def whereabouts(campaign):
    """Maps each living character of a player to the scene where it is apart, or to None."""
    living = campaign.characters.filter(status=Status.APPROVED).exclude(player=None)
    return dict(living.values_list("id", "apart_in"))


def milestones_in(step, before, after):
    """Names what a step did, given the `whereabouts` before it and after it."""
    apart = {who for who, scene in before.items() if scene}
    kinds = {entry.kind for entry in step.entries}
    wounded_in = {entry.scene_id for entry in step.entries if entry.kind == "damage"}
    happened = {
        "a split": any(after.get(who) for who in before.keys() - apart),
        "a wound apart": any(before[who] in wounded_in for who in apart),
        "a death apart": "death" in kinds and apart - after.keys(),
        "a reunion": any(not after[who] for who in apart & after.keys()),
        "a scene shared": "sharing" in kinds,
    }
    return [name for name in MILESTONES if happened[name]]
