import io
import json
from contextlib import suppress
from datetime import timedelta

import pytest
from django.apps import apps
from django.db import transaction
from django.urls import reverse
from django.utils import timezone

from campaigns.group.front_page import write_front_page
from campaigns.group.invitations import invite
from campaigns.lib.refusals import Refusal
from campaigns.models import Campaign, Member
from characters.models import Character
from rolls.archive.importing import import_campaign
from rolls.archive.reading import VERSION
from rolls.archive.rows import shape_of
from rolls.archive.tables import CAMPAIGN, LEFT_OUT, TABLES
from rolls.archive.verifying import verify
from rolls.checks.free import roll_free
from rolls.combat.models import Blast
from rolls.history.index.indexing import campaigns_behind
from rolls.maps.editing import set_map
from rolls.maps.looks import note_look
from rolls.maps.moving import move
from rolls.models import Entry
from rolls.notify import absences
from rolls.notify.discord.hooks import save_hook
from rolls.obstacles.models import Attack
from rolls.story import prepared_posts, scenes, sharing, unread
from tests.cast import signed_in
from tests.characters.story import rewrite, url
from tests.pictures.samples import stored
from tests.rolls.combat.skirmish import attack
from tests.rolls.history.saga import as_file, exported, forged, found, taken_away
from tests.rolls.story.telling import say, scene_for


def upload(member, file):
    file.name = "export.json"
    return signed_in(member).post(reverse("history:import"), {"file": file})


def belongs_to_a_campaign(model, passed=()):
    parents = {field.related_model for field in model._meta.fields if field.is_relation}
    further = parents - {model, *passed}
    return model is Campaign or any(belongs_to_a_campaign(p, (*passed, model)) for p in further)


def test_every_model_of_a_campaign_is_exported_or_listed_as_left_out():
    listed = {Entry, *LEFT_OUT, *(table.model for table in (CAMPAIGN, *TABLES))}
    assert set(filter(belongs_to_a_campaign, apps.get_models())) == listed
    for table in (CAMPAIGN, *TABLES):
        assert all(table.narrowed.get(field.name) or shape_of(field) for field in table.fields)


def _play_by_post(cast):
    first = say(cast.gm, "@Tião?")
    second = say(cast.gm, calls=[cast.scout], due_at=timezone.now() + timedelta(days=300))
    unread.mark_read(by=cast.ana, entry_id=first.id)
    unread.mark_read_ahead(by=cast.bia, entry_ids=[second.id])
    absences.go_away(by=cast.bia, until=timezone.localdate() + timedelta(days=365))
    loft, calling = scene_for(cast, cast.driver), prepared_posts.Calling([cast.driver.id], days=2)
    prepared_posts.prepare_post(by=cast.gm, scene_id=loft.id, text="Well?", calling=calling)
    loft.progress_clocks.create(name="Alarm", size=6, ticks=2, hidden=True)
    say(cast.gm, scene=loft)
    scenes.close_scene(by=cast.gm, scene_id=loft.id)
    sharing.share_scene(by=cast.gm, scene_id=loft.id)
    pictures = list(cast.campaign.pictures.values_list("id", flat=True)[:1])
    write_front_page(by=cast.gm, premise="Italy, 1944.", pace="daily", picture_ids=pictures)


def _play_on_a_map(cast):
    road, sign = scene_for(cast, name="The road", prepared=True), stored(cast.gm)
    prepared_posts.prepare_post(by=cast.gm, scene_id=road.id, text="Go.", picture_ids=[sign.id])
    set_map(by=cast.gm, scene_id=road.id, picture_id=None)
    move(by=cast.gm, scene_id=road.id, thing_id=cast.driver.id, x=2, y=3)
    scenes.open_scene(by=cast.gm, scene_id=road.id)
    note_look(by=cast.ana, scene_id=road.id)
    Blast.objects.create(attack=Attack.objects.first(), caught=[str(cast.sentry.id)])


def test_a_campaign_comes_back_the_same_and_play_goes_on(cast, saga):
    rewrite(cast.driver, rank="Cabo")
    attack(cast, cast.scout, cast.sentry)
    _play_by_post(cast)
    _play_on_a_map(cast)
    document = taken_away(cast)
    assert [table.name for table in TABLES if not document[table.name]] == []

    answer = upload(cast.outsider, as_file(document))

    assert answer.url == url(cast, "campaigns:people")
    (gm,) = Member.objects.filter(campaign=cast.campaign.id).exclude(user=None)
    assert (gm.id, gm.user, gm.is_gm) == (cast.gm.id, cast.outsider.user, True)
    assert exported(gm) == document
    assert not campaigns_behind().exists()
    assert found(gm, q="gestapo") == [str(saga.secret.id)]
    roll_free(by=gm, expression="1d6")
    assert verify(as_file(exported(gm)))[0].count == len(document["entries"]) + 1


def test_secrets_of_the_installation_stay_out(cast):
    token = "t" * 68
    save_hook(by=cast.gm, address=f"https://discord.com/api/webhooks/{'1' * 18}/{token}", site="")
    invitation = invite(by=cast.gm)
    text = json.dumps(exported(cast.gm))
    assert not [secret for secret in (token, invitation.id, '"user"') if str(secret) in text]


def refused(cast, file, words, status=422):
    before = [model.objects.count() for model in (Campaign, Member, Character, Entry)]
    answer = upload(cast.outsider, file)
    assert (answer.status_code, words in answer.text) == (status, True), answer.context["problems"]
    assert [model.objects.count() for model in (Campaign, Member, Character, Entry)] == before


def test_a_campaign_that_is_here_already_and_a_players_export_are_refused(cast, saga):
    refused(cast, as_file(exported(cast.gm)), "already here", 409)
    refused(cast, as_file(exported(cast.bia)), "a player&#x27;s export")


def test_a_truncated_file_and_a_newer_one_are_refused_whole(cast, saga):
    document = taken_away(cast)
    whole = json.dumps(document).encode()
    for length in (0, 1, 300, len(whole) // 3, len(whole) - 300, len(whole) - 1):
        refused(cast, io.BytesIO(whole[:length]), "cut short")
    refused(cast, as_file(document | {"version": VERSION + 1}), "newer release")
    refused(cast, as_file({"format": "quartel-campaign", "version": VERSION + 1}), "newer release")
    refused(cast, as_file(document | {"entries": document["entries"][:-1]}), "missing")


@pytest.mark.parametrize(
    "file",
    [
        b"[]",
        b"\xff\xfe{",
        b'{"a":' * 50_000,
        b'{"a":' + b"[" * 50_000,
        b'{"version":1e999}',
        b"{}{}",
    ],
    ids=range(6),
)
def test_what_is_no_export_is_refused(cast, file):
    refused(cast, io.BytesIO(file), "not a Quartel export")


def test_no_row_may_point_into_another_campaign_or_take_one_of_its_ids(cast, saga):
    document = taken_away(cast)
    stranger = Character.objects.create(campaign=cast.outsider.campaign, name="Stranger")

    def with_first(table, **changes):
        return document | {table: [document[table][0] | changes, *document[table][1:]]}

    refused(cast, as_file(with_first("characters", player=str(cast.outsider.id))), "“player”")
    refused(cast, as_file(with_first("skills", character=str(stranger.id))), "“character”")
    refused(cast, as_file(with_first("missions", campaign=str(stranger.campaign_id))), "“campaign”")
    refused(cast, as_file(with_first("seats", user=str(cast.outsider.user_id))), "“user”")
    twin = document["characters"][0] | {"id": str(stranger.id)}
    refused(cast, as_file(document | {"characters": [*document["characters"], twin]}), "taken")
    refused(cast, as_file(forged(with_first("entries", by=str(cast.outsider.id)))), "“by”")
    assert Character.objects.get(id=stranger.id).name == "Stranger"


@pytest.mark.parametrize(
    "changes",
    [
        {"kind": "séance"},
        {"facts": {"by": "gm"}},
        {"round": 2**40},
        {"at": "9999-12-31T23:59:59+00:00", "local_time": "9999-12-31T23:59:59+00:00"},
        {"sealed": {"commitment": "0" * 64}},
        {"sealed": {"salt": "0" * 32, "facts": {"note": "\x00"}}},
        {"sealed": {"salt": "0" * 32, "facts": {"weight": 1e20}}},
        {"gm_only": {"salt": "0" * 32, "facts": {"sides": [{"dice": "six"}]}}},
        {"gm_only": {"salt": "0" * 32, "facts": {"hits": [{"prop": "the door"}]}}},
    ],
    ids=str,
)
def test_a_sound_chain_of_nonsense_is_refused(cast, saga, changes):
    document = taken_away(cast)
    document["entries"][0] |= changes
    refused(cast, as_file(forged(document)), "cannot show")


def pages_of(cast, document):
    """Every page that an import feeds."""
    names = ["table:table", "table:rules", "characters:list", "characters:missions"]
    names += ["characters:house_rules", "campaigns:people", "debrief:latest"]
    names += [f"history:{name}" for name in ("log", "statistics", "csv", "export", "copy_round")]
    yield from ["/", *(url(cast, name) for name in names)]
    for row in document["missions"]:
        yield from (url(cast, name, row["id"]) for name in ("history:recap", "debrief:mission"))
    for row in document["characters"]:
        yield from (url(cast, f"characters:{name}", row["id"]) for name in ("sheet", "record"))
    for row in document["requests"]:
        yield from (
            url(cast, name, row["id"]) for name in ("table:request", "history:copy_request")
        )


def opens_or_is_refused(cast, document, addresses):
    """Tells whether it was taken. The test client raises what would have been a 500."""
    with transaction.atomic(), suppress(Refusal):
        try:
            gm = import_campaign(user=cast.outsider.user, file=as_file(document))
            Member.objects.filter(id=cast.bia.id).update(user=cast.bia.user)
            for client in map(signed_in, (gm, cast.bia)):
                for address in addresses:
                    client.get(address).getvalue()
            return True
        finally:
            transaction.set_rollback(True)
    return False


@pytest.mark.parametrize(
    "table, column, value",
    [
        ("campaign", "own_skills", [{"key": "x"}]),
        ("campaign", "moved_skills", {"atencao": "traits"}),
        ("campaign", "ruleset", "mhanan"),
        ("campaign", "mission", None),
        ("clocks", "round", 0),
        ("seats", "role", "player"),
        ("missions", "started_at", None),
        ("characters", "name", "x" * 81),
        ("characters", "movement", 2**70),
        ("skills", "specialties", [7]),
        ("purchases", "cited_rolls", ["x"]),
        ("ledger", "number", 99),
        ("obstacles", "test", "contest"),
        ("obstacles", "difficulty", None),
        ("attempts", "standing", "sitting"),
        ("calls", "hands", {"agent": 3}),
        ("vitals", "fate", "doomed"),
        ("requests", "obstacle", "5722b8d2-9447-4a09-858a-63351e787990"),
    ],
)
def test_a_row_that_no_action_could_have_made_is_refused(cast, saga, table, column, value):
    document = taken_away(cast)
    row = document[table] if table == "campaign" else document[table][0]
    row[column] = value
    assert not opens_or_is_refused(cast, document, [])


def test_every_page_of_an_imported_campaign_opens(cast, saga):
    document = taken_away(cast)
    assert opens_or_is_refused(cast, document, list(pages_of(cast, document)))


def test_importing_needs_an_account_and_a_file(cast, client):
    assert client.post(reverse("history:import")).url.startswith("/sign-in/")
    answer = signed_in(cast.ana).post(reverse("history:import"))
    assert (answer.status_code, "Choose the file" in answer.text) == (422, True)


_IMPORT = """
from campaigns.accounts.models import User
from rolls.archive.exporting import export
from rolls.archive.importing import import_campaign

with open({source!r}, "rb") as file:
    gm = import_campaign(user=User.objects.create(username="host"), file=file)
with open({copy!r}, "wb") as file:
    file.writelines(export(gm))
"""


@pytest.mark.once
def test_exported_from_sqlite_and_imported_on_postgres_it_is_the_same(
    cast, saga, install, tmp_path
):
    source, copy, document = tmp_path / "source.json", tmp_path / "copy.json", exported(cast.gm)
    source.write_text(json.dumps(document))
    postgres = install("postgres")
    postgres.run("migrate")

    postgres.run("shell", "-c", _IMPORT.format(source=str(source), copy=str(copy)))

    assert json.loads(copy.read_text()) == document
    assert str(saga.blind.id) in postgres.run(
        "verify", copy, "--fingerprint", saga.blind.digest[:16]
    )
