"""Stores what a user of this release would have, for every later release to open.

    python -m tests.releases.store NAME

A stored release is never made again or edited: that would defeat its purpose.
"""

import gzip
import json
import sqlite3
import sys
import tempfile
from contextlib import closing
from pathlib import Path

from tests.installation import ROOT, Installation

HERE = Path(__file__).parent
ROUTES = ("characters", "missions", "obstacles", "requests", "rolls?limit=200")
_PLAY = """
import json
from tests.cast import make_cast, token_of
from tests.rolls.history.saga import play_saga

cast = make_cast()
play_saga(cast)
tokens = {"gm": token_of(cast.gm), "player": token_of(cast.bia)}
print(json.dumps({"campaign": str(cast.campaign.id), "tokens": tokens}))
"""


def answers(server, campaign, token):
    with server.client({"token": token}, campaign) as api:
        return {route: api.get(route).raise_for_status().json()["items"] for route in ROUTES}


def store(folder, installation):
    installation.run("migrate")
    known = json.loads(installation.run("shell", "-v0", "-c", _PLAY))
    campaign, tokens = known["campaign"], known["tokens"]
    server = installation.serve()
    known["answers"] = {who: answers(server, campaign, token) for who, token in tokens.items()}
    with server.client({"token": tokens["gm"]}, campaign) as api:
        (folder / "campaign.json").write_bytes(api.get("export").raise_for_status().content)
    server.stop()
    installation.run("backup", folder / "backup.quartel")
    copy = installation.folder / "copy.sqlite3"
    with closing(sqlite3.connect(installation.data / "quartel.sqlite3")) as database:
        database.execute("VACUUM INTO ?", [str(copy)])
    (folder / "quartel.sqlite3.gz").write_bytes(gzip.compress(copy.read_bytes()))
    (folder / "known.json").write_text(json.dumps(known))


if __name__ == "__main__":
    release = HERE / sys.argv[1]
    release.mkdir()
    with tempfile.TemporaryDirectory() as scratch:
        store(release.resolve(), Installation(Path(scratch), PYTHONPATH=str(ROOT)))
