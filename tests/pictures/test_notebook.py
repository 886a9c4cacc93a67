from campaigns.notebook import pages
from campaigns.notebook.pictures import illustrate_page, pictures_on
from campaigns.pictures.models import Picture
from rolls.archive.importing import import_campaign
from tests.cast import signed_in
from tests.characters.story import url
from tests.pictures.samples import THE_TABLE, seers, stored
from tests.rolls.history.saga import as_file, exported, taken_away

PAGE = {"title": "The mill", "text": "By the river.", "section": "places"}


def a_page_with(cast, picture):
    page = pages.add_page(by=cast.ana, contents=pages.Contents(**PAGE))
    illustrate_page(by=cast.gm, page_id=page.id, picture_ids=[picture.id])
    return page


def save(cast, seat, page, base, chosen, **typed):
    fields = PAGE | typed | {f"base_{name}": value for name, value in PAGE.items()}
    fields |= {"base_pictures": [p.id for p in base], "pictures": [p.id for p in chosen]}
    return signed_in(seat).post(url(cast, "notebook:edit", page.id), fields)


def test_a_pages_picture_is_shown_hidden_and_erased_with_it(cast):
    picture, fields = stored(cast.gm), PAGE | {"readers": "gm"}
    signed_in(cast.gm).post(url(cast, "notebook:add"), fields | {"pictures": picture.id})
    page = cast.campaign.notebook.get()
    assert seers(cast, picture) == {"gm"}
    assert str(picture.id) not in str(exported(cast.bia))

    pages.set_shown(by=cast.gm, page_id=page.id, is_shown=True)
    assert seers(cast, picture) == THE_TABLE
    assert picture.url in signed_in(cast.bia).get(url(cast, "notebook:page", page.id)).text

    pages.set_removed(by=cast.ana, page_id=page.id, is_removed=True)
    assert Picture.objects.exists()
    pages.erase_page(by=cast.gm, page_id=page.id)
    assert not Picture.objects.exists()


def test_a_pages_picture_comes_back_from_an_export(cast):
    picture = stored(cast.gm)
    page = a_page_with(cast, picture)
    import_campaign(user=cast.gm.user, file=as_file(taken_away(cast)))
    assert pictures_on(page) == [picture.id]


def test_two_writers_at_once_both_get_their_way_with_the_pictures(cast):
    old, anas, bias = (stored(seat) for seat in (cast.gm, cast.ana, cast.bia))
    page = a_page_with(cast, old)
    save(cast, cast.ana, page, [old], [anas])
    assert save(cast, cast.bia, page, [old], [old, bias]).status_code == 302
    assert pictures_on(page) == [anas.id, bias.id]


def test_a_clash_in_the_text_keeps_the_new_picture_in_the_editor(cast):
    old, bias = stored(cast.gm), stored(cast.bia)
    page = a_page_with(cast, old)
    save(cast, cast.ana, page, [old], [old], text="By the lake.")
    editor = save(cast, cast.bia, page, [old], [old, bias], text="By the sea.").text
    assert f'name="pictures" value="{bias.id}"' in editor
    assert pictures_on(page) == [old.id]
