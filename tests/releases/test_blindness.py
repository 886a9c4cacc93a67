"""Releases stored blindness in a column of its own, and it is now a condition."""

import gzip
import sqlite3
from contextlib import closing
from uuid import UUID

import pytest

from tests.releases.store import HERE
from tests.releases.test_stored import known_of

RELEASE = HERE / "0.2.0"


@pytest.mark.once
def test_an_npc_who_was_blind_in_an_old_database_is_still_blind(install):
    known, installation = known_of(RELEASE), install()
    sighted, blinded = (each["character"] for each in known["answers"]["gm"]["fight"]["order"])
    installation.data.mkdir()
    file = installation.data / "quartel.sqlite3"
    file.write_bytes(gzip.decompress((RELEASE / "quartel.sqlite3.gz").read_bytes()))
    with closing(sqlite3.connect(file)) as database, database:
        blinding = "UPDATE combat_vitals SET blind = 1 WHERE character_id = ?"
        assert database.execute(blinding, [UUID(blinded).hex]).rowcount == 1

    with installation.serve().client({"token": known["tokens"]["gm"]}, known["campaign"]) as api:
        npcs = {npc["id"]: npc for npc in api.get("npcs").json()["items"]}
        assert npcs[blinded]["conditions"] == ["blind"]
        assert api.get(f"characters/{sighted}").json()["conditions"] == []
