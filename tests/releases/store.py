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
ROUTES = (
    *("characters", "npcs", "missions", "obstacles", "requests", "rolls?limit=200"),
    *("scenes", "posts?limit=200", "calls", "attacks", "fight"),
)
_PLAY = """
import json, pathlib
from tests.releases.playing import play
print(json.dumps(play(pathlib.Path({folder!r}))))
"""


def contents(answer):
    """The items of a list, or a fight without its mark, which means nothing to a client."""
    return answer.get("items", {key: answer[key] for key in answer if key != "mark"})


def answers(server, campaign, token, routes=ROUTES):
    """The answer of each route, or None where there is no such thing for this person."""
    with server.client({"token": token}, campaign) as api:
        replies = {route: api.get(route) for route in routes}
    return {
        route: None if reply.status_code == 404 else contents(reply.raise_for_status().json())
        for route, reply in replies.items()
    }


def _store_campaign(folder, server, known):
    campaign, tokens = known["campaign"], known["tokens"]
    known["answers"] = {who: answers(server, campaign, token) for who, token in tokens.items()}
    folder.mkdir(exist_ok=True)
    (folder / "known.json").write_text(json.dumps(known))
    for who, token in tokens.items():
        with server.client({"token": token}, campaign) as api:
            export = api.get("export").raise_for_status().content
        (folder / ("campaign.json" if who == "gm" else f"campaign-{who}.json")).write_bytes(export)


def store(folder, installation):
    server = installation.serve()
    saga, split = json.loads(
        installation.run("shell", "-v0", "-c", _PLAY.format(folder=str(folder)))
    )
    _store_campaign(folder, server, saga)
    _store_campaign(folder / "split", server, split)
    server.stop()
    installation.run("backup", folder / "backup.quartel")
    copy = installation.folder / "copy.sqlite3"
    with closing(sqlite3.connect(installation.data / "quartel.sqlite3")) as database:
        database.execute("VACUUM INTO ?", [str(copy)])
    (folder / "quartel.sqlite3.gz").write_bytes(gzip.compress(copy.read_bytes()))


if __name__ == "__main__":
    release = HERE / sys.argv[1]
    release.mkdir()
    with tempfile.TemporaryDirectory() as scratch:
        store(release.resolve(), Installation(Path(scratch), PYTHONPATH=str(ROOT)))
