import json
from io import StringIO

import pytest
from django.core.management import call_command

from campaigns.lib.refusals import Invalid
from campaigns.models import Member
from rolls.archive.importing import import_campaign
from rolls.archive.verifying import verify
from rolls.story import posts
from rolls.story.storyline import unread_of
from tests.releases.store import HERE
from tests.rolls.history.saga import as_file, exported, taken_away
from tests.rolls.play import log_of
from tests.rolls.story.telling import recruit, say, scene_for
from tests.seeing import open_story, total_unread

BLIND = {"test": "free", "expression": "1d6", "visibility": "blind"}


@pytest.fixture
def told(cast):
    (_, cook), (_, medic) = recruit(cast, "caio"), recruit(cast, "davi")
    kept, regretted = say(cast.ana, "Corro."), say(cast.ana, "Bobagem.")
    posts.edit_post(by=cast.ana, post_id=kept.id, text="Ando.")
    posts.withdraw_post(by=cast.ana, post_id=regretted.id)
    cellar = scene_for(cast, cast.driver, cook, medic)
    say(cast.ana, "Escuto.", cast.driver, cellar, rolls=[BLIND])
    return kept


@pytest.mark.parametrize("seat", ["gm", "ana", "bia"])
def test_verify_passes_after_a_withdrawal_and_tells_an_altered_post(cast, told, seat):
    document = exported(getattr(cast, seat))
    verify(as_file(document))
    first, edit, *rest = document["texts"]
    for rows, words in (
        ([first | {"text": "Fujo."}, edit], "was changed"),
        ([first, edit | {"text": "Fujo."}], "was changed"),
        ([first | {"entry": edit["entry"]}, edit | {"entry": first["entry"]}], "was changed"),
        ([first], "is missing"),
    ):
        with pytest.raises(Invalid, match=f"post {told.id} {words}"):
            verify(as_file(document | {"texts": rows + rest}))


def test_a_fingerprint_gives_the_post_as_it_was_first_written(cast, told, tmp_path):
    (file := tmp_path / "export.json").write_text(json.dumps(exported(cast.bia)))
    call_command("verify", file, fingerprint=[told.digest[:16]], stdout=(printed := StringIO()))
    assert "Corro." in printed.getvalue()


def test_an_imported_story_has_the_same_readers(cast, told):
    def views():
        seats = Member.objects.filter(campaign=cast.campaign.id)
        return [(log_of(seat), unread_of(seat)) for seat in seats]

    before = views()
    import_campaign(user=cast.outsider.user, file=as_file(taken_away(cast)))
    assert views() == before


def test_an_altered_text_is_not_imported(cast, told):
    document = taken_away(cast)
    document["texts"][0]["text"] = "Fujo."
    with pytest.raises(Invalid, match="was changed"):
        import_campaign(user=cast.outsider.user, file=as_file(document))


def test_the_first_releases_export_opens_with_nothing_unread(cast):
    with (HERE / "0.1.0" / "campaign.json").open("rb") as file:
        gm = import_campaign(user=cast.outsider.user, file=file)
    assert open_story(gm).entries
    assert {total_unread(seat).count for seat in gm.campaign.members.all()} == {0}
