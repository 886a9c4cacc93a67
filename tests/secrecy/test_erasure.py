"""What is erased for good is in no table, so no later backup has it and no repeat returns it."""

from django.apps import apps

from campaigns.notebook import pages
from campaigns.notebook.pages import Contents
from rolls.story import posts
from tests.cast import Api, signed_in
from tests.pictures.samples import send

KEY = {"Idempotency-Key": "once"}


def tables_with(word):
    return [
        model._meta.db_table
        for model in apps.get_models()
        if word in str(list(model._base_manager.values_list()))
    ]


def test_a_page_erased_after_a_clash_leaves_no_word(cast):
    page = pages.add_page(by=cast.ana, contents=Contents("Ada", "A zebra."))
    typed = {"title": "Ada", "section": "people", "text": "A horse."}
    fields = typed | {f"base_{name}": value for name, value in typed.items()}
    fields["base_text"] = "A mule."

    def save():
        address = f"/c/{cast.campaign.id}/notebook/{page.id}/edit/"
        return signed_in(cast.bia).post(address, fields, headers=KEY)

    assert "zebra" in save().text
    pages.set_removed(by=cast.gm, page_id=page.id, is_removed=True)
    pages.erase_page(by=cast.gm, page_id=page.id)

    assert tables_with("zebra") == []
    assert save().status_code == 404


def test_a_picture_withdrawn_with_its_post_leaves_no_description(cast):
    picture = send(cast.ana, query="?description=zebra", **KEY).json()
    assert send(cast.ana, query="?description=zebra", **KEY).json() == picture
    post = Api(cast.ana).post("posts", {"text": "Look.", "pictures": [picture["id"]]}, **KEY).json()
    assert post["pictures"][0]["description"] == "zebra"

    posts.withdraw_post(by=cast.ana, post_id=post["id"])

    assert tables_with("zebra") == []
    assert send(cast.ana, **KEY).status_code == 404
