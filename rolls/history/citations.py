"""A search for `#8` or for a fingerprint. Each names one entry, so the index holds neither."""

import re

from django.db.models import Q

from campaigns.models import Member
from rolls.log import chain, gate

_NUMBER = re.compile(r"#\s*([0-9]{1,9})")
_FINGERPRINT = re.compile(rf"\b[0-9a-f]{{{chain.FINGERPRINT_LENGTH}}}\b")


def cited_in(member: Member, query: str) -> int | None:
    """Returns the cited entry's position as a bit, or None if the query is only words."""
    if number := _NUMBER.fullmatch(query.strip()):
        cited = Q(known__in=[True], link=int(number[1]))
    elif fingerprint := _FINGERPRINT.search(query.lower()):
        cited = Q(digest__startswith=fingerprint[0]) & (Q() if member.is_gm else Q(known=True))
    else:
        return None
    found = member.campaign.entries.filter(cited)
    for kind, own, of_subject in found.values_list("kind", "position", "subject__position")[:1]:
        return 1 << (of_subject if kind == gate.REVEAL and of_subject else own)
    return 0
