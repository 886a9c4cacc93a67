"""Sheets in games with choices, values, pools, fields and powers."""

import json

import pytest
from django.urls import reverse

from campaigns.games.sheets import Sheet
from campaigns.lib.refusals import Conflict, Forbidden, Invalid
from campaigns.models import Campaign
from campaigns.slices import state_of
from characters.models import Character
from characters.points.evolution import Proposal, approve_purchase, propose_purchase
from characters.points.missions import close_mission, start_mission
from characters.sheets import powers
from characters.sheets.building import sheet_of, start_draft, submit_sheet
from characters.sheets.house_rules import add_skill, move_skills
from characters.sheets.ledger import banked
from characters.sheets.npcs import create_npc, duplicate_npc
from characters.sheets.state import roster_of
from characters.sheets.waiting import sheets_wait_for
from characters.transfer.files import read_text
from characters.transfer.vocabulary import Vocabulary
from config.demo.any_game import troupe_for
from rolls.archive.importing import import_campaign
from rolls.obstacles.changing_game import change_game
from tests.campaigns.games.test_figures import SHEETS
from tests.campaigns.games.test_games import sample
from tests.cast import Api, make_cast, signed_in
from tests.characters.story import enlist, rewrite
from tests.rolls.history.saga import as_file, exported

pytestmark = pytest.mark.django_db

LIA = SHEETS[0]["sheet"]
GUST = {"name": "Rajada", "text": "Um vento <frio>.", "cost": {"mana": 1}, "damage": "1d4 + Saber"}


def playing(name, *changes):
    cast = make_cast("mhanan", {}, {}, {})
    change_game(by=cast.gm, game_file=changed(name, *changes))
    return cast


def changed(name, *changes):
    text = sample(name)
    for old, new in zip(changes[::2], changes[1::2], strict=True):
        assert old in text
        text = text.replace(old, new)
    return text


def url(name, character):
    return reverse(name, args=[character.campaign_id, character.id])


def read(member, name, character, **query):
    response = signed_in(member).get(url(name, character), query)
    assert response.status_code == 200
    return " ".join(response.text.split())


@pytest.fixture
def cast():
    return playing("coroa")


@pytest.fixture
def lia(cast):
    return enlist(cast, Sheet(**LIA))


@pytest.mark.parametrize("case", SHEETS, ids=lambda case: case["game"])
def test_a_sheet_sent_to_the_api_comes_back_with_its_values(case):
    api = Api(playing(case["game"]).ana)
    sent = api.post("characters", case["sheet"])
    assert sent.status_code == 201, sent.text
    found = api.get(f"characters/{sent.json()['id']}").json()
    assert (found["values"], found["hit_points"]) == (
        case["values"],
        case["pools"]["hit_points"]["max"],
    )
    assert found["powers"] == (["brasa", "unguento"] if case["game"] == "coroa" else [])
    assert found["fields"] == case["sheet"].get("fields", {})
    assert api.post("characters", found).json()["powers"] == found["powers"]


@pytest.mark.parametrize(
    ("change", "said"),
    [
        ({"choices": {}}, "Classe: choose one."),
        ({"choices": {"classe": "bardo"}}, "nothing called “bardo”"),
        ({"fields": {"signo": "leão"}}, "nothing called “signo”"),
        ({"powers": ["raio"]}, "nothing called “raio”"),
        ({"own_powers": [GUST | {"damage": "1d4 + Sabr"}]}, "“Sabr” is not a name"),
        ({"own_powers": [GUST | {"name": "BRASA"}]}, "already on the list"),
        ({"skills": {"forca": 4, "saber": 4, "vigor": 1}}, "Atributos: this sheet spends 9"),
        ({"skills": {"luta": 6, "furtividade": 6, "misticismo": 1}}, "spends 13 points"),
        ({"skills": {"forca": 5}}, "Força"),
    ],
)
def test_a_sheet_that_breaks_the_game_is_refused_with_the_cause(cast, change, said):
    with pytest.raises(Invalid, match=said):
        submit_sheet(by=cast.ana, sheet=Sheet(**LIA | change))


def test_only_the_sheets_own_points_are_banked_and_they_can_raise_an_attribute(cast, lia):
    assert banked(lia) == 12 - 8
    cast.campaign.trusts_purchases = True
    cast.campaign.save()
    propose_purchase(by=cast.ana, character_id=lia.id, proposal=Proposal("destreza", 3, "Fugiu."))
    rank = propose_purchase(by=cast.ana, character_id=lia.id, proposal=Proposal("patamar", 6, "X"))
    assert (banked(lia), rank.state, rank.cost) == (3, "proposed", 0)
    approve_purchase(by=cast.gm, purchase_id=rank.id)
    assert roster_of(cast.campaign.id)[lia.id].figure.values == {"defesa": 16}
    with pytest.raises(Invalid, match="Saber"):
        propose_purchase(by=cast.ana, character_id=lia.id, proposal=Proposal("saber", 5, "Leu."))


def test_a_witch_is_whole_on_her_sheet_in_print_in_her_record_and_at_the_debrief(cast, lia):
    close_mission(by=cast.gm, mission_id=start_mission(by=cast.gm, name="A ponte").id, dead=[])
    for name in ("characters:sheet", "transfer:print"):
        page = read(cast.bia, name, lia)
        for said in (
            "Bruxa",
            "Mana",
            "Defesa",
            "Idade",
            "3 Mana · test of Misticismo · 2d6 + Saber",
        ):
            assert said in page
    debrief = signed_in(cast.ana).get(reverse("debrief:latest", args=[cast.campaign.id])).text
    for page in (read(cast.bia, "characters:record", lia), debrief):
        assert "<dt>Defesa</dt><dd>14</dd>" in page


def test_the_builder_answers_each_save_with_the_values_and_powers_that_follow(cast):
    draft = start_draft(by=cast.ana)
    typed = {"revision": 1, "choices.classe": "bruxa", "skills.saber": 3, "fields.idade": "19"}
    answer = signed_in(cast.ana).post(url("characters:edit", draft), typed, HTTP_HX_REQUEST="true")
    assert "<dt>Mana</dt><dd>7</dd>" in answer.json()["redrawn"]["numbers"]
    assert "Unguento" in answer.json()["redrawn"]["power-rows"]
    assert answer.json()["stored"]["fields.idade"] == "19"


def test_after_approval_a_player_changes_her_age_but_not_her_class(cast, lia):
    rewrite(lia, choices={"classe": "soldado"}, fields={"idade": "20"})
    lia.refresh_from_db()
    assert lia.choices == {"classe": "bruxa"}
    assert list(lia.edits.values_list("skill", "before", "after")) == [("Idade", "19", "20")]


def test_a_power_of_her_own_waits_for_the_gm_and_only_then_is_hers(cast, lia):
    def hers():
        return list(roster_of(cast.campaign.id)[lia.id].figure.powers)

    def waits():
        return [each.text for each in sheets_wait_for(state_of(cast.campaign.id), cast.gm.seat)]

    assert powers.add_power(by=cast.ana, character_id=lia.id, own=GUST)
    with pytest.raises(Conflict):
        powers.add_power(by=cast.ana, character_id=lia.id, own=GUST)
    with pytest.raises(Forbidden):
        powers.answer_power(by=cast.ana, character_id=lia.id, key="rajada", approved=True)
    assert (hers(), waits()) == (["brasa", "unguento"], ["Review a new power of Lia"])
    assert "Rajada" not in read(cast.bia, "characters:sheet", lia)

    powers.answer_power(by=cast.gm, character_id=lia.id, key="rajada", approved=False)
    assert 'value="1d4 + Saber"' in read(cast.ana, "characters:powers", lia)
    powers.add_power(by=cast.ana, character_id=lia.id, own=GUST | {"damage": "1d4"})
    powers.answer_power(by=cast.gm, character_id=lia.id, key="rajada", approved=True)
    assert (hers(), waits()) == (["brasa", "unguento", "rajada"], [])
    assert "Um vento &lt;frio&gt;." in read(cast.bia, "characters:sheet", lia)
    assert "Rajada" in read(cast.ana, "characters:record", lia)


def test_an_npcs_class_and_powers_are_the_gms_and_go_to_its_twin(cast):
    npc = create_npc(by=cast.gm, name="Velha", levels={"patamar": 9}, choices={"classe": "bruxa"})
    powers.add_power(by=cast.gm, character_id=npc.id, own=GUST)
    twin = duplicate_npc(by=cast.gm, npc_id=npc.id)
    figure = roster_of(cast.campaign.id)[twin.id].figure
    assert (figure.maximum("mana"), list(figure.powers)[-1]) == (36, "rajada")
    assert Api(cast.gm).get("npcs").json()["items"][-1]["values"] == {"defesa": 14}
    assert set(Api(cast.ana).get("npcs").json()["items"][-1]) == {"id", "name"}
    assert signed_in(cast.ana).get(url("characters:powers", npc)).status_code == 404


@pytest.mark.parametrize("kind", ["json", "bbcode"])
def test_an_exported_witch_is_read_back(cast, lia, kind):
    if kind == "json":
        powers.add_power(by=cast.gm, character_id=lia.id, own=GUST)
    text = signed_in(cast.ana).get(url("transfer:export", lia), {"format": kind}).text
    reading = read_text(text, Vocabulary(cast.gm.campaign))
    again = start_draft(by=cast.ana, sheet=reading.sheets[0])
    was, now = (sheet_of(Character.objects.get(id=each.id), cast.ana) for each in (lia, again))
    parts = ("skills", "choices", "fields", "powers", "own_powers")
    assert [getattr(now, part) for part in parts] == [getattr(was, part) for part in parts]
    assert reading.warnings == []
    assert kind == "bbcode" or json.loads(text)["version"] == 2


@pytest.mark.parametrize(
    "text",
    [
        "Nome: Zé\nIdade do Personagem: 19\nAparência: alto, magro\nFrieza: 4",
        "Nome;Idade;Aparência;Frieza;Atenção\nZé;19;alto, magro;4;0",
        '{"name": "Zé", "idade": 19, "aparência": "alto, magro", "skills": {"frieza": 4}}',
    ],
)
def test_age_and_looks_come_in_as_fields_in_any_game(text):
    cast = make_cast()
    reading = read_text(text, Vocabulary(cast.campaign))
    assert (reading.sheets[0].fields, reading.warnings) == (
        {"idade": "19", "aparencia": "alto, magro"},
        [],
    )
    draft = start_draft(by=cast.ana, sheet=reading.sheets[0])
    assert 'name="fields.aparencia"' in read(cast.ana, "characters:edit", draft)


def test_the_rules_page_lists_the_games_parts(cast):
    page = signed_in(cast.ana).get(reverse("table:rules", args=[cast.campaign.id])).text
    for said in (
        "sangue 6 · dom 4 · Brasa · Unguento",
        "10 + Destreza + Patamar / 2",
        "dom × Patamar + Saber",
        "−2 in every test",
        "2d20kh1 + level + base + Patamar / 2",
        "heals 1d8 + 1",
    ):
        assert said in page


def test_a_skill_does_not_move_to_a_group_with_other_levels(cast):
    with pytest.raises(Invalid, match="other levels"):
        move_skills(by=cast.gm, groups={"luta": "atributos"})


def test_an_exported_campaign_brings_back_every_part_of_a_sheet(cast, lia):
    powers.add_power(by=cast.gm, character_id=lia.id, own=GUST)
    powers.add_power(by=cast.ana, character_id=lia.id, own={"name": {"pt": "Véu", "en": "Veil"}})
    parts = ("choices", "fields", "own_powers", "proposed_powers")
    had = Character.objects.values(*parts).get(id=lia.id)
    document, user = exported(cast.gm), cast.gm.user
    assert "Véu" not in json.dumps(exported(cast.bia), ensure_ascii=False)
    Campaign.objects.filter(id=cast.campaign.id).delete()
    seat = import_campaign(user=user, file=as_file(document))
    assert seat.campaign.characters.values(*parts).get(name="Lia") == had


def test_a_spell_of_mhanan_can_be_written_out_as_a_house_rule():
    cast = make_cast("mhanan", {}, {}, {})
    key = add_skill(by=cast.gm, name="Fagulha", group=cast.campaign.game.groups[-1].id)
    spell = {"name": "Fagulha", "skill": key, "damage": "1d6 + nível"}
    powers.add_power(by=cast.gm, character_id=cast.driver.id, own=spell)
    page = read(cast.ana, "characters:powers", cast.driver)
    assert "test of Fagulha · 1d6 + level of damage" in page and "house rule" in page


@pytest.mark.parametrize("name", ["coroa", "porao"])
def test_a_demos_sheets_keep_to_each_budget_and_make_each_choice(name):
    cast = playing(name)
    for sheet in troupe_for(cast.gm.campaign.rules).sheets:
        assert sheet.skills and enlist(cast, sheet).status == "approved"
