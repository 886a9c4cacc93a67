from unittest import mock

import pytest

from rolls.archive.importing import import_campaign
from rolls.combat import dying, sight
from rolls.obstacles import rulings
from tests.cast import signed_in
from tests.rolls.combat.secret_play import a_fight_with_and_without_the_hidden
from tests.rolls.combat.skirmish import hurt, url
from tests.rolls.history.saga import as_file, exported, found, taken_away
from tests.rolls.play import log_of


@pytest.fixture
def fought(cast):
    """Every kind of entry that a fight writes, and each secret roll revealed."""
    stage = mock.Mock(cast=cast, variant=True, either=lambda plain, varied: varied)
    a_fight_with_and_without_the_hidden(stage)
    for blind in (True, False):
        sight.set_blind(by=cast.gm, character_id=cast.scout.id, blind=blind)
    hurt(cast, cast.scout, 30)
    dying.rule_fate(by=cast.gm, character_id=cast.scout.id, fate="days", duration=2)
    for seen in log_of(cast.gm):
        if seen.can_reveal and "sides" in seen.facts:
            rulings.reveal(by=cast.gm, entry_id=seen.id)


def test_a_fight_is_told_by_the_history_and_survives_an_export(cast, fought):
    gm = signed_in(cast.gm)
    for name in ("log", "statistics", "csv", "copy_round"):
        assert gm.get(url(cast, f"history:{name}")).status_code == 200
    for seen in log_of(cast.spectator):
        assert gm.get(url(cast, "history:copy_entry", seen.id)).status_code == 200
    strikes = {str(seen.id) for seen in log_of(cast.ana) if seen.kind == "breakage"}
    assert set(found(cast.ana, q="gate")) == strikes != set()

    document = taken_away(cast)
    owner = import_campaign(user=cast.outsider.user, file=as_file(document))
    assert exported(owner) == document
