import json

from django.db import connection

from campaigns.models import Campaign
from rolls.archive.importing import import_campaign
from rolls.archive.verifying import verify
from tests.random_games.faults import Fault
from tests.random_games.invariants.base import Invariant
from tests.rolls.history.saga import as_file, exported


class TheExportComesBack(Invariant):
    """Every seat's export verifies, and the GM's imports to the same game. It ends the campaign."""

    def at_the_end(self):
        connection.check_constraints()
        documents = [exported(seat.member) for seat in self.game.seats]
        for document in documents:
            verify(as_file(document))
        Campaign.objects.filter(id=self.game.campaign.id).delete()
        seat = import_campaign(user=self.game.gm.member.user, file=as_file(documents[0]))
        before, after = documents[0], exported(seat)
        for key in before.keys() | after.keys():
            if before.get(key) != after.get(key):
                rows = (json.dumps(each.get(key))[:1500] for each in (before, after))
                raise Fault(f"“{key}” changes in an import", "\n".join(rows))
