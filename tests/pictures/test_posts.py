import pytest

from campaigns.lib.refusals import Invalid, TooLarge
from campaigns.pictures.models import Picture
from campaigns.pictures.places import pin_picture
from characters.sheets import npcs
from rolls.archive.importing import import_campaign
from rolls.display.drawing import draw
from rolls.log import gate
from rolls.story import posts, prepared_posts
from tests.cast import Api
from tests.pictures.samples import THE_TABLE, seers, stored
from tests.pictures.test_places import hidden_sniper, portrayed
from tests.rolls.history.saga import as_file, exported, taken_away
from tests.rolls.story.telling import drawn, listed, say, scene_for


def show(by, text="Look.", **more):
    picture = stored(by, "A <b>map</b>")
    return say(by, text, picture_ids=[picture.id], **more), picture


def test_a_post_shows_its_pictures_in_order_and_needs_no_words(cast):
    pictures = [stored(cast.ana, "A <b>map</b>") for _ in range(2)][::-1]
    draft = {"text": "", "pictures": [str(each.id) for each in pictures]}
    post = Api(cast.ana).post("posts", draft).json()

    assert [(p["id"], p["url"]) for p in post["pictures"]] == [(str(p.id), p.url) for p in pictures]
    assert listed(cast.bia) == [post]
    assert seers(cast, pictures[0]) == THE_TABLE
    assert 'alt="A &lt;b&gt;map&lt;/b&gt;"' in drawn(cast.bia, cast.campaign.entries.get())
    with pytest.raises(Invalid, match="fill this in"):
        say(cast.ana, "")


def test_a_picture_in_a_whisper_or_a_scene_stays_with_its_readers(cast):
    _, whispered = show(cast.ana, to=[])
    _, in_the_cellar = show(cast.gm, scene=scene_for(cast, cast.driver))
    for picture in (whispered, in_the_cellar):
        assert seers(cast, picture) == {"gm", "ana"}
        assert str(picture.id) in str(exported(cast.ana))
        assert str(picture.id) not in str(exported(cast.bia))
        with pytest.raises(Invalid, match="is not here"):
            say(cast.bia, picture_ids=[picture.id])
    assert listed(cast.bia) == []


def test_eleven_pictures_are_too_many_for_a_post(cast):
    with pytest.raises(TooLarge, match="10"):
        say(cast.ana, picture_ids=[stored(cast.ana).id for _ in range(11)])
    assert listed(cast.ana) == []


def test_a_withdrawn_post_takes_its_picture_off_the_pin(cast):
    post, picture = show(cast.ana)
    pin_picture(by=cast.gm, picture_ids=[picture.id])
    posts.withdraw_post(by=cast.ana, post_id=post.id)
    assert not Picture.objects.filter(id=picture.id).exists()


def test_a_withdrawn_post_takes_its_pictures_unless_something_else_shows_them(cast):
    face, own = portrayed(cast.ana, cast.driver), stored(cast.ana)
    post = say(cast.ana, picture_ids=[face.id, own.id])
    posts.edit_post(by=cast.ana, post_id=post.id, text="")
    assert len(listed(cast.bia)[0]["pictures"]) == 2

    posts.withdraw_post(by=cast.gm, post_id=post.id)

    assert listed(cast.bia)[0]["pictures"] == []
    assert list(Picture.objects.all()) == [face]


def test_a_prepared_posts_picture_is_the_gms_until_it_is_released(cast):
    scene, kept, dropped = scene_for(cast), stored(cast.gm), stored(cast.gm)
    ready, spare = (
        prepared_posts.prepare_post(by=cast.gm, scene_id=scene.id, text="", picture_ids=[each.id])
        for each in (kept, dropped)
    )
    prepared_posts.rewrite_prepared(by=cast.gm, prepared_id=ready.id, text="The bridge.")
    assert seers(cast, kept) == {"gm"}

    prepared_posts.release(by=cast.gm, prepared_id=ready.id)
    prepared_posts.discard_prepared(by=cast.gm, prepared_id=spare.id)

    assert seers(cast, kept) == THE_TABLE
    assert list(Picture.objects.all()) == [kept]


def test_a_post_has_its_speakers_face_unless_that_would_tell_of_a_hidden_npc(cast):
    sniper = hidden_sniper(cast)
    face = portrayed(cast.gm, sniper).url
    as_someone = say(cast.gm, character=sniper)
    npcs.set_hidden(by=cast.gm, npc_id=sniper.id, hidden=False)
    by_name = say(cast.gm, character=sniper)
    assert face in drawn(cast.gm, as_someone)
    assert face not in drawn(cast.bia, as_someone)
    assert face in drawn(cast.bia, by_name)

    npcs.set_hidden(by=cast.gm, npc_id=sniper.id, hidden=True)
    assert face not in drawn(cast.bia, by_name)


def test_a_visitor_to_a_permalink_is_offered_no_picture(cast):
    portrayed(cast.ana, cast.driver)
    post, _ = show(cast.ana, character=cast.driver)
    seen = gate.seen_or_404(cast.bia.viewer, cast.campaign.id, post.id)
    assert (draw(seen).count("<img"), draw(seen, is_visitor=True).count("<img")) == (2, 0)


def test_many_posts_with_pictures_take_no_query_each(cast, django_assert_max_num_queries):
    portrayed(cast.ana, cast.driver)
    for _ in range(6):
        show(cast.ana, character=cast.driver)
    with django_assert_max_num_queries(6):
        page = "".join(map(draw, gate.seen_all(cast.bia.viewer, cast.campaign.entries.all())))
    assert page.count("<img") == 12


def test_posts_of_pictures_alone_come_back_from_an_export(cast):
    _, picture = show(cast.ana, text="")
    ready = {"scene_id": scene_for(cast).id, "text": "", "picture_ids": [picture.id]}
    prepared_posts.prepare_post(by=cast.gm, **ready)
    document = taken_away(cast)
    assert exported(import_campaign(user=cast.outsider.user, file=as_file(document))) == document
