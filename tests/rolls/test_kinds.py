import json
import re
from pathlib import Path
from typing import Annotated, ClassVar

import pytest
from jinja2 import DictLoader

from campaigns.lib.refusals import Invalid
from rolls import log
from rolls.archive.importing import import_campaign
from rolls.display import drawing
from rolls.display.jinja import _environment
from rolls.display.payloads import entry_json
from rolls.log.facts import PUBLIC, SEARCHED, Facts, Unless
from rolls.log.kind import KINDS, Kind
from rolls.log.summary import Summary
from rolls.obstacles import rulings
from tests.installation import ROOT
from tests.releases import every_kind
from tests.releases.narration import narrate
from tests.rolls.history.saga import as_file, exported, found, ids, taken_away
from tests.rolls.play import log_of


@pytest.fixture
def flare(cast, monkeypatch):
    class Spotter(Facts):
        name: Annotated[str, Unless.HIDDEN] = ""
        motive: str = ""

    class Flare(Kind):
        key: ClassVar[str] = "flare"
        template: ClassVar[str] = "flare.jinja"

        colour: Annotated[str, PUBLIC, SEARCHED]
        spotters: Annotated[list[Spotter], PUBLIC]
        signal: str = ""

        def summary(self, seen):
            return Summary(f"A {self.colour} flare", quote=self.signal)

        def undo(self, by, entry):
            by.campaign.characters.filter(name="Sentinela").update(name="Dazzled")

    source = (
        '{% extends "rolls/entry.jinja" %}{% block body %}<i>{{ content.colour }}</i>{% endblock %}'
    )
    jinja = _environment()
    own = DictLoader({"flare.jinja": source}).load(jinja, "flare.jinja", jinja.globals)
    built_in = jinja.get_template
    monkeypatch.setattr(
        jinja, "get_template", lambda name, *more: own if name == own.name else built_in(name)
    )
    spotters = [Spotter(name="Tião", motive="traitor"), Spotter(name="Spy", is_hidden=True)]
    content = Flare(colour="green", spotters=spotters, signal="attack at dawn")
    yield log.append(cast.gm, log.NewEntry.of(content))
    del KINDS["flare"]


def test_a_field_with_no_mark_reaches_only_the_gm(cast, flare):
    def all_that_reaches(seat):
        (seen,) = log_of(seat)
        return f"{seen} {entry_json(seen)} {drawing.draw(seen)} {exported(seat)['entries']}"

    for secret in ("attack at dawn", "traitor", "Spy"):
        assert secret in all_that_reaches(cast.gm)
        assert secret not in all_that_reaches(cast.ana)
    assert flare.facts == {"by": "gm", "colour": "green", "spotters": [{"name": "Tião"}, {}]}


def test_a_new_kind_is_drawn_found_undone_and_imported_with_no_other_change(cast, flare):
    assert "<i>green</i>" in drawing.draw(log_of(cast.ana)[0])
    assert "Undo" in drawing.draw(log_of(cast.gm)[0])
    assert found(cast.ana, q="green") == ids(flare)
    rulings.void(by=cast.gm, entry_id=flare.id)
    assert log_of(cast.ana)[0].void
    assert cast.campaign.characters.filter(name="Dazzled").exists()
    document = taken_away(cast)
    assert exported(import_campaign(user=cast.outsider.user, file=as_file(document))) == document


def test_a_kind_with_no_undo_cannot_be_voided(cast):
    with pytest.raises(Invalid, match="cannot be voided"):
        rulings.void(by=cast.gm, entry_id=narrate(by=cast.gm, note="Fog.").id)


@pytest.mark.once
def test_every_kind_is_stored_as_the_first_release_stored_it(db, settings):
    settings.ROLLS_PER_MINUTE = 1000
    then = Path(every_kind.__file__).with_suffix(".jsonl").read_text().splitlines()
    assert list(map(json.loads, every_kind.written())) == list(map(json.loads, then))


@pytest.mark.once
def test_only_a_kind_reads_facts_by_a_string_key():
    by_key = re.compile(r"\b(facts|sealed|gm_only|result|ruling)(\.get\(\"|\[\"|__)|entry\.facts\.")
    files = [*ROOT.glob("rolls/**/*.py"), *ROOT.glob("config/demo/*.py")]
    files += [file for file in ROOT.glob("templates/rolls/**/*") if file.is_file()]
    readers = {
        f"{file.name}: {line.strip()}"
        for file in files
        if "kinds" not in file.parts
        for line in file.read_text().splitlines()
        # A part of an exported file has its own "facts".
        if by_key.search(line) and '.get("facts"' not in line and '.get("salt"' not in line
    }
    assert readers == set()
