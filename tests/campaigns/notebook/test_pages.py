import html
import re

import pytest

from campaigns.notebook import pages
from campaigns.notebook.models import Page
from campaigns.notebook.pages import Contents
from rolls.archive.importing import import_campaign
from tests.cast import signed_in
from tests.characters.story import url
from tests.rolls.history.saga import as_file, exported, taken_away


def written(by, title="Dona Ada", text="Tem um forno.\n\nMora na ponte.", **options):
    return pages.add_page(by=by, contents=Contents(title, text), **options)


def rewritten(by, page, text):
    base = Contents.of(Page.objects.get(id=page.id))
    pages.edit_page(by=by, page_id=page.id, base=base, contents=Contents(base.title, text))


def seen(cast, member, name, *ids):
    return signed_in(member).get(url(cast, f"notebook:{name}", *ids))


class Editor:
    """The form as one person has it open."""

    def __init__(self, cast, member, page):
        self.client, self.address = signed_in(member), url(cast, "notebook:edit", page.id)
        self._read(self.client.get(self.address))

    def _read(self, answer):
        fields = re.findall(r'name="(base_\w+|title)" value="([^"]*)"', answer.text)
        fields += re.findall(r'(?s)name="(text)".*?>(.*?)</textarea>', answer.text)
        self.fields = {name: html.unescape(value) for name, value in fields}

    def save(self, old="", new="", **changes):
        fields = self.fields | {"section": self.fields["base_section"]} | changes
        fields["text"] = fields["text"].replace(old, new)
        sent = {name: value.replace("\n", "\r\n") for name, value in fields.items()}
        answer = self.client.post(self.address, sent)
        if answer.status_code == 200:
            self._read(answer)
        return answer


def text_of(page):
    return Page.objects.get(id=page.id).text


def test_a_player_writes_a_page_that_the_whole_table_reads(cast):
    fields = {"title": "O moinho", "section": "places", "text": "**Minado** <b>já</b>"}
    address = signed_in(cast.ana).post(url(cast, "notebook:add"), fields).url

    assert "<strong>Minado</strong> &lt;b&gt;já" in signed_in(cast.spectator).get(address).text
    assert re.search(r"(?s)Places.*O moinho", seen(cast, cast.bia, "list").text)


def test_two_who_edit_at_once_both_keep_their_words(cast):
    page = written(cast.ana)
    ana, bia = Editor(cast, cast.ana, page), Editor(cast, cast.bia, page)

    ana.save("forno", "moinho", title="Ada Rossi")
    answer = bia.save("ponte", "praça")

    assert text_of(page) == "Tem um moinho.\n\nMora na praça."
    shown = bia.client.get(answer.url).text
    assert "<h1>Ada Rossi</h1>" in shown and "what someone else wrote meanwhile" in shown


def test_whoever_changes_the_same_words_second_is_shown_both_and_chooses(cast):
    page = written(cast.ana)
    ana, bia = Editor(cast, cast.ana, page), Editor(cast, cast.bia, page)
    ana.save("forno", "moinho", title="Ada Rossi")

    clash = bia.save("forno", "rádio", title="Ada Bianchi")

    assert clash.context["clashes"] == [
        ("Ada Rossi", "Ada Bianchi"),
        ("Tem um moinho.", "Tem um rádio."),
    ]
    assert text_of(page) == "Tem um moinho.\n\nMora na ponte."
    Editor(cast, cast.ana, page).save("ponte", "praça")
    assert bia.save().status_code == 302
    assert text_of(page) == "Tem um moinho.\nTem um rádio.\n\nMora na praça."


def test_text_that_someone_wiped_is_in_the_earlier_versions(cast, monkeypatch):
    monkeypatch.setattr(pages, "VERSIONS_KEPT", 2)
    page = written(cast.ana, text="oldest")
    for text in ("older", "O cofre: 4-18-3", ""):
        rewritten(cast.bia, page, text)

    shown = seen(cast, cast.ana, "page", page.id).text

    assert "O cofre: 4-18-3" in shown and "older" in shown and "oldest" not in shown


def test_a_page_removed_while_someone_writes_comes_back_with_their_text(cast):
    page = written(cast.ana)
    bia = Editor(cast, cast.bia, page)
    signed_in(cast.ana).post(url(cast, "notebook:remove", page.id))
    assert seen(cast, cast.ana, "list").context["removed"] == [page]

    bia.save("forno", "rádio")

    assert seen(cast, cast.ana, "list").context["removed"] == []
    assert "rádio" in text_of(page)
    assert signed_in(cast.gm).post(url(cast, "notebook:erase", page.id)).status_code == 409


def test_the_table_is_shown_a_gms_page_without_what_was_struck_from_it(cast):
    page = written(cast.gm, text="A traitor.", is_shown=False)
    rewritten(cast.gm, page, "A baker.")
    assert seen(cast, cast.ana, "page", page.id).status_code == 404
    assert "Dona Ada" not in seen(cast, cast.ana, "list").text + str(exported(cast.ana))

    signed_in(cast.gm).post(url(cast, "notebook:show", page.id), {"readers": "table"})

    for shown in (seen(cast, cast.ana, "page", page.id).text, str(exported(cast.ana))):
        assert "A baker." in shown and "traitor" not in shown
    assert "A traitor." in seen(cast, cast.gm, "page", page.id).text


def test_the_gms_pages_take_none_of_the_tables_room(cast, monkeypatch):
    monkeypatch.setattr(pages, "PAGE_LIMIT", 1)
    written(cast.gm, is_shown=False)
    written(cast.ana)
    with pytest.raises(pages.TooLarge):
        written(cast.ana)


def test_two_edits_that_together_pass_the_limit_are_refused_by_name(cast):
    page = written(cast.ana)
    ana, bia = Editor(cast, cast.ana, page), Editor(cast, cast.bia, page)
    ana.save("forno", "a" * 15_000)

    answer = bia.save("ponte", "b" * 15_000)

    assert answer.status_code == 422 and "With what ana saved meanwhile" in answer.text


def test_the_notebook_moves_with_its_campaign(cast):
    rewritten(cast.bia, written(cast.ana), "Fugiu.")
    written(cast.gm, "O espião", is_shown=False)
    document = taken_away(cast)

    import_campaign(user=cast.gm.user, file=as_file(document))

    ada, spy = Page.objects.order_by("title")
    assert (ada.text, ada.by.name, spy.is_shown) == ("Fugiu.", "bia", False)
    assert ada.versions.get().text.startswith("Tem um forno.")
