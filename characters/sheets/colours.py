"""A player's character gets its colour on approval, and keeps it. An NPC has none."""

from campaigns.lib.colours import free_colour, give_colours
from campaigns.models import Campaign
from characters.models import Character
from characters.sheets.short_names import living_and_dead


def give_colour(character: Character) -> None:
    if character.colour is None:
        living, dead = living_and_dead(character.campaign)
        character.colour = free_colour((e.colour for e in living), (e.colour for e in dead))
        character.save(update_fields=["colour"])


def give_everyone_a_colour(campaign: Campaign) -> None:
    """Completes an imported campaign, since an older export holds no colours."""
    living, dead = living_and_dead(campaign)
    give_colours(living + dead)
    Character.objects.bulk_update(living + dead, ["colour"], batch_size=500)
