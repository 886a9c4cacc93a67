"""The form makes and edits all that format 2 has."""

import json
from html import unescape
from pathlib import Path

import pytest
from django.utils.html import strip_tags

from campaigns.games.files import read_game, shipped_file, shipped_game
from tests.cast import signed_in
from tests.rolls.game_form.filling import GameForm
from tests.rolls.game_form.test_game_form import game_of, made, opened, upload

pytestmark = pytest.mark.once

SAMPLES = Path(__file__).parents[2] / "campaigns/games/samples"
PORTUGUESE = {"accept_language": "pt-BR"}


@pytest.fixture
def gm(cast):
    return signed_in(cast.gm, hx_request="true")


def row(path, **fields):
    return {f"{path}.{name}": value for name, value in fields.items()}


def refusal(gm, key, changes, without=(), **headers):
    form = opened(gm, key, **headers).posted(changes, without)
    response = gm.post("/games/file/", form, headers=headers)
    assert response.status_code == 422
    return unescape(response.text)


@pytest.mark.parametrize("language", ["en", "pt-BR"])
@pytest.mark.parametrize("file", sorted(SAMPLES.glob("*.toml")), ids=lambda file: file.stem)
def test_an_opened_file_loses_nothing(gm, file, language):
    form = GameForm(upload(gm, file.read_bytes(), accept_language=language))
    saved = gm.post("/games/file/", form.posted()).text
    assert read_game(saved) == read_game(file.read_text("utf-8"))


def test_a_plain_game_gains_a_class_mana_a_spell_and_a_condition(gm):
    changes = (
        row("choices.a", name="Classe")
        | row("choices.a.options.a", name="Bruxa", sets="Dom 4, sangue: -1", powers="brasa viva")
        | row("values.a", name="Defesa", formula="10 + Reflexos")
        | row("pools.a", name="Mana", max="dom * 2", starts="full", refills="rest", rolled="on")
        | row("conditions.a", name="Tonto", modifier="-2", skills="Luta, Mana", option="Com azar")
        | row("powers.a", name="Brasa viva", cost="3 Mana, PV 1", skill="Saber", gives="Tonto")
        | row("powers.a", damage="2d6 + nível", text="Queima.")
        | row("fields.a", name="Aparência", long="on")
        | row("groups.1", lowest="-1", highest="4", start="0", points="8", costs="nível + 1")
        | {"groups.0.rests": "on", "groups.0.skills.3.base": "Força", "sheet.defence": "defesa"}
        | row("tests.0", own="1d20 + nível + base", least="-5", most="5")
        | row("tests.0.options.a", name="Com azar", own="2d20kl1 + nível")
        | row("tests.1.options.a", name="Com azar", own="2d20kl1")
    )
    game = made(gm, changes=changes, **PORTUGUESE)
    (witch,), (spell,), (dizzy,) = game.choices[0].options, game.powers, game.conditions
    assert (game.format, game.sheet.defence, game.skills["luta"].base) == (2, "defesa", "forca")
    assert (witch.numbers, witch.powers) == ({"dom": 4, "sangue": -1}, ("brasa viva",))
    assert spell.cost == {"mana": 3, "hit_points": 1}
    assert (spell.skill, spell.gives, spell.damage) == ("saber", "tonto", "2d6 + nível")
    assert (dizzy.modifier, dizzy.skills, dizzy.option) == (-2, ("luta", "mana"), "com-azar")
    assert [list(test.options) for test in game.tests] == [["com-azar"]] * 2
    assert (game.pools[0].refills, game.pools[0].rolled, game.fields[0].long) == (
        "rest",
        True,
        True,
    )
    assert (game.scale(game.groups[1]).price(2), game.tests[0].modifiers) == (5, (-5, 5))


def test_a_test_that_names_a_skill_makes_the_game_format_2(gm):
    game = made(gm, changes={"tests.0.own": "1d20 + level + Vigour / 2"})
    assert game.format == 2 and ("vigour", "vigor") in game.tests[0].sheet_names


def test_formulas_are_shown_in_the_gms_language(gm):
    english, portuguese = opened(gm, "embers").fields, opened(gm, "embers", **PORTUGUESE).fields
    assert english["tests.0.own"] == "1d20 + level + base + Tier / 2"
    assert portuguese["tests.0.own"] == "1d20 + nível + base + Patamar / 2"
    assert (english["powers.0.damage"], english["powers.0.cost"]) == ("2d8 + Strength", "Mana 1")
    when = "own.highest == 6 and not other.total > level"
    file = shipped_file("twenty").replace("own.natural == 20", when).encode()
    shown = GameForm(upload(gm, file, **PORTUGUESE)).fields["tests.0.outcomes.0.when"]
    assert shown == "maior == 6 e não alvo > nível"


RENAMED = {
    "groups.0.skills.0": "Rank",
    "groups.1.skills.0": "Might",
    "values.0.name": "Guard",
    "pools.0.name": "Heat",
    "conditions.2.name": "Tied",
    "powers.0.name": "Smash",
}


def test_what_is_renamed_is_followed_everywhere(gm):
    game = made(gm, "embers", RENAMED)
    assert (game.skills["luta"].base, game.sheet.defence) == ("might", "guard")
    assert (game.powers[0].damage, game.powers[0].cost) == ("2d8 + might", {"heat": 1})
    assert (game.powers[3].gives, game.choices[0].options[0].powers[0]) == ("tied", "smash")
    assert game.tests[0].options["vantagem"].own == "2d20kh1 + nível + base + rank / 2"


def test_in_mid_campaign_what_is_renamed_keeps_its_key(cast, gm):
    form = GameForm(gm.get(f"/c/{cast.campaign.id}/game/", {"from": "embers"}))
    game = read_game(gm.post("/games/file/", form.posted(RENAMED)).text)
    before = shipped_game("embers")
    for kind in ("values", "pools", "conditions", "powers"):
        assert [each.key for each in getattr(game, kind)] == [e.key for e in getattr(before, kind)]
    assert game.pools[0].name.en == "Heat" and game_of(cast) == shipped_game("vingador")


def test_what_is_removed_leaves_whatever_gave_or_spent_it(gm):
    game = made(gm, "embers", without=["powers.0", "pools.0", "conditions.2"])
    assert game.choices[0].options[0].powers == ("tomar folego",)
    assert not any(power.cost or power.gives == "enredado" for power in game.powers)


def test_a_condition_that_loses_its_last_skill_does_not_spread_to_all(gm):
    gone = ["groups.0.skills.0", "groups.0.skills.3"]
    changes = {"sheet.hit_points": "6", "pools.1.max": "3", "powers.5.text": "."}
    words = refusal(gm, "dust", changes, gone)
    assert 'data-field="conditions.1.skills">Cowed › Only in tests of' in words


@pytest.mark.parametrize(
    ("field", "typed", "words"),
    [
        ("powers.0.cost", "Mana", "“Mana” needs a name and a whole number"),
        ("powers.0.cost", "Mana 1, mana 2", "“mana 2” is there twice."),
        ("powers.0.cost", "Rage 1", "“Rage”"),
        ("powers.0.gives", "Sad", "Battering blow › Condition that it gives: "),
        ("powers.0.name", "", "Powers › Name: fill this in."),
        ("pools.0.max", "", "Mana › The most that it holds: fill this in."),
        ("pools.0.refills", "often", "Mana › It goes back to that: "),
        ("values.0.formula", "10 + Defence", "Defence › Formula: "),
        ("groups.1.highest", "", "Highest level: fill this in."),
        ("groups.2.skills.0.base", "Luck", "Fighting › Rests on: "),
        ("tests.0.options.0.own", "2d20kh1 +", "Check › Advantage: at position"),
    ],
)
def test_a_refusal_names_the_part_and_its_field(gm, field, typed, words):
    answer = refusal(gm, "embers", {field: typed})
    assert f'data-field="{field}"' in answer and words in answer


def test_the_sample_character_follows_the_form(gm):
    def sample(changes):
        page = gm.post("/games/odds/", opened(gm, "embers").posted(changes)).text
        return " ".join(strip_tags(page.replace("<", " <").split("sample-sheet")[1]).split())

    levels = {f"sample.levels.{key}": "2" for key in ("vigor", "saber", "forca", "luta")}
    warden = sample(levels)
    assert "Hit points 20 Mana 5" in warden and "Fighting 65.0%" in warden
    changes = {"sample.choices.classe": "brasante", "pools.0.max": "aura * 3", "tests.0.at": "10"}
    kindler = sample(levels | changes)
    assert "Hit points 12 Mana 15" in kindler and "Fighting 75.0%" in kindler
    assert "Spark" in kindler and "Spark" not in warden


def test_a_game_of_five_hundred_spells_is_saved(gm):
    spells = "".join(f'\n[[powers]]\nname = "Magia {n}"\nheals = "1d6"' for n in range(491))
    file = shipped_file("embers") + spells
    fields = GameForm(upload(gm, file.encode())).posted()
    rows = {name: fields.pop(name) for name in list(fields) if "." in name}
    saved = gm.post("/games/file/", fields | {"rows": json.dumps(rows)})
    assert read_game(saved.text) == read_game(file)
    assert gm.post("/games/file/", fields | {"rows": "[1]"}).status_code == 422
