from types import SimpleNamespace

import pytest

from campaigns.models import Member, Viewer
from characters.points.missions import start_mission
from rolls.archive.importing import import_campaign
from rolls.archive.verifying import verify
from rolls.checks.free import roll_free
from rolls.history.chronicle import chronicle_of
from rolls.history.index.indexing import catch_up
from rolls.history.models import Bookmark, Posting, Tally
from rolls.log import gate
from rolls.log.places import in_scene
from rolls.obstacles import rulings
from rolls.story import posts, scenes
from rolls.story.pictures import post_pictures_known_to
from rolls.story.sharing import share_scene
from rolls.story.unread import mark_read
from tests.cast import Api, signed_in
from tests.pictures.samples import stored
from tests.rolls.history.saga import as_file, exported, found, ids, rolled, taken_away
from tests.rolls.play import log_of
from tests.rolls.story.telling import recruit, say, scene_for, texts
from tests.seeing import open_story


@pytest.fixture
def mill(cast):
    """Three went to the mill, and Bia stayed on the road."""
    gm, ana = cast.gm, cast.ana
    (_, cook), (_, medic) = recruit(cast, "caio"), recruit(cast, "davi")
    mission = start_mission(by=gm, name="Ponte")
    parting = say(gm, "You part.")
    scene = scene_for(cast, cast.driver, cook, medic, name="The mill")
    opening = say(gm, "The wheel creaks.", scene=scene, picture_ids=[stored(gm).id])
    post = say(ana, "I climb. [[1d6]]", cast.driver, scene)
    posts.edit_post(by=ana, post_id=post.id, text="I climb the ladder.")
    say(ana, "Psst. [[1d8]]", cast.driver, scene, to=[cook, medic], picture_ids=[stored(ana).id])
    with in_scene(gm, scene.id):
        roll, blind = rolled(ana, cast.driver), rolled(ana, cast.driver, visibility="blind")
        roll_free(by=gm, expression="1d6 psst", visibility="secret")
        roll_free(by=ana, expression="1d6 psst", visibility="private")
    rulings.overrule(by=gm, entry_id=blind.id, outcome="success", note="Psst")
    scenes.close_scene(by=gm, scene_id=scene.id)
    return SimpleNamespace(
        scene=scene,
        mission=mission,
        parting=parting,
        opening=opening,
        post=post,
        roll=roll,
        blind=blind,
    )


def share(cast, mill):
    return share_scene(by=cast.gm, scene_id=mill.scene.id)


def seen(member, entry):
    return gate.seen_or_404(member.viewer, member.campaign_id, entry.id)


def test_the_one_who_stayed_reads_the_shared_scene_but_not_its_secrets(cast, mill):
    assert texts(cast.bia) == ["You part."]

    answer = Api(cast.gm).post(f"scenes/{mill.scene.id}/share", {})

    assert answer.status_code == 200
    assert texts(cast.bia, scene=mill.scene.id) == ["The wheel creaks.", "I climb the ladder."]
    assert [each.post_id for each in post_pictures_known_to(cast.bia)] == [mill.opening.id]
    assert (seen(cast.bia, mill.roll).visibility, seen(cast.bia, mill.roll).number) == (
        "public",
        None,
    )
    assert "outcome" not in seen(cast.bia, mill.blind).result
    document = as_file(exported(cast.bia)).read().decode().lower()
    assert "psst" not in document
    assert '"1d8"' not in document


def test_the_story_opens_at_the_sharing_for_whoever_stayed_and_not_back_in_its_scene(cast, mill):
    mark_read(by=cast.bia, entry_id=mill.parting.id, every_scene=True)
    mark_read(by=cast.ana, entry_id=mill.parting.id, every_scene=True)
    share(cast, mill)
    sharing = cast.campaign.entries.get(kind=gate.SHARING)
    say(cast.gm, "You meet again.")
    assert open_story(cast.bia).first_unread == sharing.id
    assert open_story(cast.ana).first_unread == mill.opening.id


def test_the_gate_says_the_same_of_a_row_and_in_a_query(cast, mill):
    share(cast, mill)
    rows = list(cast.campaign.entries.all())
    gate.load_shares(rows)
    for viewer in (Viewer(), cast.ana.viewer, cast.bia.viewer):
        known = gate.entries_known_to(viewer, cast.campaign.id)
        assert set(known) == {row for row in rows if gate.may_know(viewer, row)}


def test_search_and_statistics_take_the_scene_in_once(cast, mill):
    def index():
        catch_up(cast.campaign.id)
        postings = {
            bytes(key): bytes(bits) for key, bits in Posting.objects.values_list("key", "bits")
        }
        return postings, {(t.scope, t.audience): t.counts for t in Tally.objects.all() if t.counts}

    assert found(cast.bia, q="ladder") == []
    share(cast, mill)

    assert found(cast.bia, q="ladder") == found(cast.ana, q="ladder") == ids(mill.post)
    assert found(cast.bia, q="psst") == []
    caught_up = index()
    assert caught_up[1][cast.campaign.id, "table"][f"{cast.driver.id}|luck|tries"] == 1
    Bookmark.objects.update(version=0)
    assert index() == caught_up


def test_the_chronicle_has_the_scene_for_all(cast, mill):
    share(cast, mill)
    _, chapter = chronicle_of(cast.bia, mill.mission).chapters
    assert (chapter.scene.name, chapter.is_secret) == ("The mill", False)
    assert chapter.paragraphs[0].text == "The wheel creaks."


def test_what_is_done_to_a_shared_entry_later_reaches_the_table(cast, mill):
    share(cast, mill)
    posts.withdraw_post(by=cast.ana, post_id=mill.post.id)
    rulings.void(by=cast.gm, entry_id=mill.roll.id)
    reveal = rulings.reveal(by=cast.gm, entry_id=mill.blind.id)

    assert seen(cast.bia, mill.post).content.withdrawn
    assert seen(cast.bia, mill.roll).void
    assert seen(cast.bia, mill.blind).result["outcome"] == "success"
    assert reveal.known
    assert not seen(cast.gm, mill.roll).can_reveal
    for seat in (cast.gm, cast.ana, cast.bia):
        fingerprint = mill.parting.digest[:16]
        assert fingerprint in verify(as_file(exported(seat)), [fingerprint])[1]


def test_an_imported_campaign_keeps_what_was_shared(cast, mill):
    share(cast, mill)
    before = log_of(cast.bia)
    import_campaign(user=cast.outsider.user, file=as_file(taken_away(cast)))
    assert log_of(Member.objects.get(id=cast.bia.id)) == before


def test_a_scene_opened_again_is_apart_until_it_is_shared_again(cast, mill):
    def is_offered():
        table = signed_in(cast.gm).get(f"/c/{cast.campaign.id}/", {"scene": mill.scene.id})
        return f"{mill.scene.id}/share/" in table.text

    assert is_offered()
    share(cast, mill)
    share(cast, mill)
    assert not is_offered()
    assert cast.campaign.entries.filter(kind=gate.SHARING).count() == 1
    scenes.open_scene(by=cast.gm, scene_id=mill.scene.id)
    say(cast.gm, "A trapdoor.", scene=mill.scene)
    assert Api(cast.gm).post(f"scenes/{mill.scene.id}/share", {}).status_code == 409
    scenes.close_scene(by=cast.gm, scene_id=mill.scene.id)
    assert "A trapdoor." not in texts(cast.bia)
    assert is_offered()
    share(cast, mill)
    assert "A trapdoor." in texts(cast.bia)


def test_a_scene_that_never_had_a_cast_has_nothing_to_share(cast):
    road = scene_for(cast)
    scenes.close_scene(by=cast.gm, scene_id=road.id)
    assert Api(cast.gm).post(f"scenes/{road.id}/share", {}).status_code == 409


def test_a_reply_to_a_shared_post_is_for_the_table_and_quotes_it(cast, mill):
    share(cast, mill)
    reply = say(cast.bia, "So that is what happened.", reply_to_id=mill.opening.id)
    assert reply.known
    assert seen(cast.bia, reply).quoted.id == mill.opening.id
