from dataclasses import replace

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from campaigns.models import Receipt
from campaigns.web.pages import link
from characters.models import Character, Status
from characters.sheets.building import sheet_of
from characters.sheets.review import approve
from characters.transfer import limits
from tests.cast import make_cast, signed_in

SQUAD = "Nome;Frieza;Mecânica\nLuz;4;7\nRaio;2;"


def visit(member, name, *ids, **query):
    client = signed_in(member, accept_language="en")
    return client.get(link(f"transfer:{name}", member, *ids), query)


def preview(member, **source):
    client = signed_in(member, accept_language="en")
    return client.post(link("transfer:import", member), {"key": "once", **source})


def confirm(member, previewed, **changes):
    """Sends the preview's form as a browser would. `f0_name` stands for the field `0-name`."""
    fields = {
        field.html_name: field.value()
        for offer in previewed.context["offers"]
        for field in offer["form"]
    } | {name[1:].replace("_", "-"): value for name, value in changes.items()}
    data = {name: value for name, value in fields.items() if value} | {"key": "twice"}
    return signed_in(member, accept_language="en").post(link("transfer:confirm", member), data)


def imported():
    return Character.objects.exclude(status=Status.APPROVED)


def test_a_preview_stores_nothing_and_a_double_tap_imports_once(cast):
    previewed = preview(cast.ana, text="Nome: Luz\nFrieza 4")
    assert "Still to justify: Composure." in previewed.text
    assert not imported() and not Receipt.objects.exists()
    for _ in range(2):
        assert confirm(cast.ana, previewed, f0_name="Ana Luz").status_code == 302
    (draft,) = imported()
    assert (draft.name, draft.player, draft.status) == ("Ana Luz", cast.ana, Status.DRAFT)
    assert draft.level("frieza") == 4


def test_a_player_corrects_adds_and_removes_levels_in_the_preview(cast):
    previewed = preview(cast.ana, text="Nome: Luz\nFrieza 4\nCamuflajem 3\nCarisma 1\nIdioma 2")
    assert 'name="0-level-camuflagem" value="0"' in previewed.text
    confirm(cast.ana, previewed, f0_level_frieza="5", f0_level_camuflagem="3", f0_level_carisma="0")
    assert sheet_of(imported().get(), cast.ana).skills == {
        "frieza": 5,
        "camuflagem": 3,
        "idioma": 2,
    }


@pytest.mark.parametrize("typed", ["11", "-1", "2.5", "muita"])
def test_a_correction_that_is_no_level_names_its_skill(cast, typed):
    answer = confirm(cast.ana, preview(cast.ana, text=SQUAD), f1_level_frieza=typed)
    assert answer.status_code == 422 and "Composure: " in answer.text
    assert not imported()


def test_the_pasted_text_survives_an_error(cast):
    answer = preview(cast.ana, text="Nome: <Luz>\nFrieza 2,5")
    assert answer.status_code == 422
    assert "Nome: &lt;Luz&gt;\nFrieza 2,5</textarea>" in answer.text
    assert "Line 2" in answer.text


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "is empty"),
        (SQUAD.encode() + b"11", "Line 3"),
        (b"a" * (limits.FILE_BYTES + 1), "the limit is 2 MB"),
    ],
    ids=["empty", "bad", "oversized"],
)
def test_a_bad_or_oversized_file_writes_nothing(cast, data, cause):
    answer = preview(cast.gm, file=SimpleUploadedFile("squad.csv", data))
    assert cause in answer.context["form"].non_field_errors()[0]
    assert not imported()


def test_the_gm_picks_a_player_for_each_sheet_of_a_squad(cast):
    previewed = preview(cast.gm, text=SQUAD)
    assert "Choose who plays “Raio”" in confirm(cast.gm, previewed, f0_player=cast.ana.id).text
    for stranger in (cast.outsider, cast.spectator):
        answer = confirm(cast.gm, previewed, f0_player=cast.ana.id, f1_player=stranger.id)
        assert answer.status_code == 422
    assert not imported()
    confirm(cast.gm, previewed, f0_player=cast.ana.id, f1_player=cast.bia.id)
    assert {each.name: each.player for each in imported()} == {"Luz": cast.ana, "Raio": cast.bia}


def test_one_refused_sheet_keeps_the_whole_squad_out(cast):
    answer = confirm(cast.ana, preview(cast.ana, text=SQUAD), f1_send="on")
    assert answer.status_code == 422
    assert not imported()


def test_a_player_takes_only_their_own_sheet_from_a_squad(cast):
    confirm(cast.bia, preview(cast.bia, text=SQUAD), f0_wanted="", f1_player=cast.ana.id)
    assert [(each.name, each.player) for each in imported()] == [("Raio", cast.bia)]


def test_a_preview_that_was_altered_is_refused(cast):
    assert confirm(cast.ana, preview(cast.ana, text=SQUAD), f0_sheet="x:y:z").status_code == 422


def test_a_veteran_comes_in_for_the_gms_approval(cast):
    levels = "".join(f"{name} 9 - anos de guerra\n" for name in ("Frieza", "Medicina", "Carisma"))
    text = f"Nome: Luz\n{levels}Atenção 9 - vigia\nPontos guardados: 3"
    confirm(cast.ana, preview(cast.ana, text=text))
    (veteran,) = imported()
    assert (veteran.status, veteran.veteran) == (Status.SUBMITTED, True)
    sheet = sheet_of(approve(by=cast.gm, character_id=veteran.id), cast.gm)
    assert (sheet.spent, sheet.unspent) == (36, 3)


def test_an_import_follows_the_house_rules(cast):
    cast.campaign.own_skills = [{"key": "tiro", "name": "Tiro", "group": "combat"}]
    cast.campaign.cap = 12
    cast.campaign.save()
    confirm(cast.ana, preview(cast.ana, text="Nome: Luz\nTiro 12"))
    assert imported().get().level("tiro") == 12


def test_a_mhanan_sheet_keeps_its_negative_bonus(db):
    cast = make_cast("mhanan", {"fr": 1}, {"fr": 1}, {"fr": 1})
    confirm(cast.ana, preview(cast.ana, text="Nome: Ará\nFR +2\nINT -1"))
    assert sheet_of(imported().get(), cast.ana).skills == {"fr": 2, "int": -1}


def test_spectators_and_outsiders_import_nothing(cast):
    assert preview(cast.spectator, text=SQUAD).status_code == 403
    assert signed_in(cast.outsider).get(link("transfer:import", cast.gm)).status_code == 404


@pytest.fixture
def with_notes(cast):
    story = "Nasceu [b]em[/b] Santos.\n\nFrieza: 9"
    Character.objects.filter(id=cast.driver.id).update(notes="Teme o mar", backstory=story)
    cast.driver.refresh_from_db()


@pytest.mark.parametrize("format", ["json", "bbcode"])
def test_export_then_import_gives_the_same_sheet(cast, with_notes, format):
    exported = visit(cast.ana, "export", cast.driver.id, format=format)
    assert 'attachment; filename="conceicao.' in exported["Content-Disposition"]
    confirm(cast.ana, preview(cast.ana, file=SimpleUploadedFile("a", exported.content)))
    original = sheet_of(cast.driver, cast.ana)
    expected = original if format == "json" else replace(original, notes="")
    assert sheet_of(imported().get(), cast.ana) == expected


def test_private_notes_reach_only_the_player_and_the_gm_and_never_a_forum(cast, with_notes):
    for member in (cast.ana, cast.gm, cast.bia, cast.spectator):
        shown = [
            "Teme o mar" in visit(member, name, cast.driver.id, **query).text
            for name, query in [
                ("print", {}),
                ("export", {"format": "json"}),
                ("export", {"format": "bbcode"}),
                ("export", {}),
            ]
        ]
        privy = member in (cast.ana, cast.gm)
        assert shown == [privy, privy, False, False]


@pytest.mark.parametrize("name", ["print", "export"])
def test_an_npcs_levels_and_anothers_draft_stay_out_of_reach(cast, name):
    Character.objects.filter(id=cast.scout.id).update(status=Status.DRAFT)
    for character in (cast.sentry, cast.scout):
        assert visit(cast.ana, name, character.id).status_code == 404
        assert visit(cast.gm, name, character.id).status_code == 200


def test_what_paper_shortens_is_whole_in_the_annex(cast):
    reason = "Aprendeu na oficina. " * 30 + "Fim do relato."
    cast.driver.skills.update(justification=reason)
    short = visit(cast.ana, "print", cast.driver.id).text
    assert "shortened" in short and "Fim do relato." not in short
    assert reason in visit(cast.ana, "print", cast.driver.id, annex="").text
