"""Checks that a stored entry still gives its digest, since a host could have edited the row."""

from campaigns.models import Viewer
from rolls.log import chain, gate
from rolls.log.kind import kind_of
from rolls.models import Entry, EntryText


def is_intact(viewer: Viewer, entry: Entry) -> bool:
    """Checks the digests of an entry, of its texts, and of the rulings that the viewer sees."""
    rulings = gate.rulings_on([entry])[entry.id]
    gate.load_shares(rulings)
    rulings = [each for each in rulings if gate.may_know(viewer, each)]
    texts = EntryText.objects.filter(post=entry).values_list(
        "entry__kind", "entry__facts", "salt", "text"
    )
    return all(map(_gives_its_digest, [entry, *rulings])) and all(
        kind_of(kind).model_validate(facts).commits_to(chain.text_digest(salt, text))
        for kind, facts, salt, text in texts
    )


def _gives_its_digest(entry: Entry) -> bool:
    its_chain = Entry.objects.filter(campaign=entry.campaign_id, known__in=[entry.known])
    previous = its_chain.filter(link=entry.link - 1).values_list("digest", flat=True).first()
    return entry.digest == chain.link(
        previous or chain.genesis(entry.campaign_id, known=entry.known),
        entry.record(),
        chain.commitment(entry.sealed_salt, entry.sealed),
        chain.commitment(entry.gm_only_salt, entry.gm_only),
    )
