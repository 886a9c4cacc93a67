"""Finds what followed from a hit: its damage, and the dying rolls and deaths that came of it."""

from django.utils.translation import gettext as _

from characters.models import Character, Status
from characters.sheets.vitality import max_hit_points
from rolls.combat.kinds.death import Death
from rolls.combat.models import Harm, harms_to, vitals_of
from rolls.combat.settling import HITS
from rolls.log.gate import VOID
from rolls.models import Entry
from rolls.obstacles.models import Attack, Obstacle
from rolls.obstacles.rulings import Aftermath
from rolls.rules.dying import Change, lost_in_all


def aftermath_of(test: Obstacle, attack: Attack) -> Aftermath:
    """Finds what undoing a hit takes back. A wound stays if its victim would be dead without it."""
    entries: set[Entry] = set()
    stays = []
    for harm in Harm.objects.filter(hit=test).select_related("entry", "character"):
        fall = _fall_caused_by(harm, harm.character) if harm.character else []
        is_revived = any(entry.kind == Death.key for entry in fall)
        if harm.character and harm.character.status == Status.DEAD and not is_revived:
            stays.append(_("%(name)s stays dead, and keeps the wound.") % {"name": harm.character})
        else:
            entries |= {harm.entry, *fall}
    others_hit = attack.tests.exclude(id=test.id).filter(HITS).exists()
    if attack.damage_entry and not (stays or others_hit):
        entries.add(attack.damage_entry)
    return Aftermath(sorted(entries, key=lambda entry: entry.position), stays)


def _fall_caused_by(wound: Harm, character: Character) -> list[Entry]:
    """Returns the dying roll and the death of someone who would be standing but for this wound."""
    harms = list(harms_to(character).select_related("entry"))
    last = harms[-1].entry
    is_confirmed = last.kind == Death.key and not last.rulings.filter(kind=VOID).exists()
    death = harms.pop() if is_confirmed and character.status == Status.DEAD else None
    maximum = max_hit_points(character)
    others = [(Change(each.change), each.amount) for each in harms if each != wound]
    if lost_in_all(others, maximum) >= maximum:
        return []
    fall = [death.fate_entry_before, death.entry] if death else [vitals_of(character).fate_entry]
    return [entry for entry in fall if entry]
