"""A covered part's pixels, which are blue here, reach a player by no route."""

import io
from base64 import b64decode
from itertools import product
from random import Random

import pytest
from PIL import Image, ImageChops

from campaigns.lib.refusals import Invalid
from campaigns.models import Campaign
from campaigns.pictures.converting import convert
from campaigns.pictures.places import pin_picture
from campaigns.pictures.storing import store_picture
from campaigns.slices import forget_everything
from characters.sheets.portraits import set_portrait
from rolls.archive.importing import import_campaign
from rolls.maps import editing
from rolls.rules import ground
from tests.cast import Api, signed_in
from tests.pictures.samples import RED, encoded, flag, opened, seers, stored
from tests.rolls.history.saga import as_file, exported
from tests.rolls.maps.field import cover, light, map_of, mapped, seen_by, stand
from tests.rolls.story.telling import say


def bluest(image):
    """The most blue in any pixel. Red and the paint have about 30, and blue has 220."""
    return image.convert("RGB").getextrema()[2][1]


@pytest.fixture
def plan(cast):
    return stored(cast.gm, "The mill")


@pytest.fixture
def mill(cast, plan):
    scene = mapped(cast, picture=plan)
    cover(cast, scene, 20, 0, 40, 26.67)
    return scene


@pytest.mark.parametrize("format", ["PNG", "JPEG"])
def test_no_size_of_a_covered_picture_has_a_trace_of_blue_at_its_edge(cast, format):
    def covered(image):
        picture = store_picture(by=cast.gm, converted=convert(encoded(image, format)))
        scene = mapped(cast, picture=picture)
        cover(cast, scene, 20, 0, 40, 20)
        return f"{picture.url}?", f"{map_of(cast.ana, scene).json()['url']}&"

    half_blue, (all_red, _) = (
        covered(flag((1410, 705))),
        covered(Image.new("RGB", (1410, 705), RED)),
    )
    for address, size in product(half_blue, ("full", "page", "square")):
        image, other = (
            opened(signed_in(cast.ana).get(f"{each}size={size}")) for each in (address, all_red)
        )
        assert max(most for _, most in ImageChops.difference(image, other).getextrema()) < 10
        assert image.getpixel((5, 5))[0] > 200, "the rest is still there"
        assert bluest(opened(signed_in(cast.gm).get(f"{address}size={size}"))) > 200


def test_the_same_picture_pinned_and_posted_is_covered_there_too(cast, plan):
    pin_picture(by=cast.gm, picture_ids=[plan.id])
    say(cast.gm, picture_ids=[plan.id])
    cover(cast, mapped(cast, cast.driver, picture=plan), 20, 0, 40, 26.67)
    for member in (cast.ana, cast.bia, cast.spectator):
        assert bluest(opened(Api(member).client.get(plan.url))) < 50


def test_a_copy_in_preparation_changes_nothing_for_those_who_play_the_original(cast, plan, mill):
    before = signed_in(cast.ana).get(plan.url)
    cover(cast, mapped(cast, picture=plan, prepared=True))
    assert signed_in(cast.ana).get(plan.url)["ETag"] == before["ETag"]


def test_a_browsers_copy_from_before_the_cover_is_not_confirmed(cast, plan):
    scene = mapped(cast, picture=plan)
    old = map_of(cast.ana, scene).json()["url"]
    tag = signed_in(cast.ana).get(old)["ETag"]
    assert signed_in(cast.ana).get(old, headers={"If-None-Match": tag}).status_code == 304
    cover(cast, scene)
    assert map_of(cast.ana, scene).json()["url"] != old
    assert bluest(opened(signed_in(cast.ana).get(old, headers={"If-None-Match": tag}))) < 50


def test_a_prepared_map_is_the_gms_and_a_removed_one_takes_its_picture_along(cast, plan):
    scene = mapped(cast, picture=plan, prepared=True)
    assert seers(cast, plan) == {"gm"}
    editing.remove_map(by=cast.gm, scene_id=scene.id)
    assert seers(cast, plan) == set()


def test_a_player_cannot_keep_the_picture_by_posting_it_or_wearing_it(cast, plan, mill):
    with pytest.raises(Invalid, match="covered parts"):
        say(cast.ana, picture_ids=[plan.id])
    with pytest.raises(Invalid, match="covered parts"):
        set_portrait(by=cast.ana, character_id=cast.driver.id, picture_ids=[plan.id])


def test_a_players_export_has_only_the_pixels_and_places_that_she_sees(cast, mill, sniper):
    for who, x in ((cast.driver, 15), (sniper, 16), (cast.sentry, 21), (cast.scout, 1)):
        stand(cast.gm, mill, who, x)
    light(cast, mill, "fog")
    mapped(cast, prepared=True)
    document = exported(cast.ana)
    assert [each["character"] for each in document["positions"]] == [str(cast.driver.id)]
    assert [each["scene"] for each in document["maps"]] == [str(mill.id)]
    files = [Image.open(io.BytesIO(b64decode(each["data"]))) for each in document["picture_files"]]
    assert [bluest(each) < 50 for each in files] == [True, True]


def test_a_player_exports_from_a_server_that_has_just_started(transactional_db, cast, road):
    forget_everything()
    assert len(exported(cast.ana)["positions"]) == 3


def test_the_gms_export_brings_the_map_back_whole(cast, plan, mill, sniper):
    stand(cast.gm, mill, sniper, 30.5)
    document, before = exported(cast.gm), map_of(cast.gm, mill).json()
    Campaign.objects.filter(id=cast.campaign.id).delete()
    for table, column, value in (("maps", "width", 0), ("maps", "covers", [[5, 5, 1, 1]]),
                                 ("positions", "x", ground.PARTS + 1)):  # fmt: skip
        spoilt = document | {table: [document[table][0] | {column: value}]}
        with pytest.raises(Invalid, match=column):
            import_campaign(user=cast.gm.user, file=as_file(spoilt))
    gm = import_campaign(user=cast.gm.user, file=as_file(document))
    assert map_of(gm, mill).json() == before
    assert seen_by(gm, mill) == {"Sniper": (30.5, 10)}
    assert bluest(opened(signed_in(gm).get(plan.url))) > 200


def test_whatever_the_gm_covers_and_uncovers_the_last_stroke_over_a_point_decides():
    luck, covers, strokes = Random(1), [], []
    for _ in range(60):
        (left, right), (top, bottom) = (sorted(luck.sample(range(0, 42, 2), 2)) for _ in "xy")
        area, is_covered = ground.Area(left, top, right, bottom), luck.random() < 0.5
        covers = (ground.cover if is_covered else ground.uncover)(covers, area)
        strokes.insert(0, (area, is_covered))
    for point in map(ground.Point._make, product(range(1, 40, 2), repeat=2)):
        wanted = next((is_covered for area, is_covered in strokes if area.holds(point)), False)
        assert sum(each.holds(point) for each in covers) == wanted
