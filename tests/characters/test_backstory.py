import pytest

from campaigns.games.playing import rules_of
from campaigns.games.sheets import Sheet
from campaigns.group.founding import found_campaign
from characters.models import Character
from characters.rules.passages import lost_citations, unjustified
from characters.sheets.advice import advice_on
from characters.sheets.backstory import render_markdown
from characters.sheets.builds import levels_of_build
from characters.sheets.catalogue import skills_of
from tests.characters.story import enlist, sheet_with


@pytest.mark.parametrize(
    "text",
    [
        "<script>alert(1)</script>",
        "<img src=x onerror=alert(1)>",
        "[me](javascript:alert(1))",
        "![me](https://example.org/spy.png)",
        "&lt;script&gt;alert(1)&lt;/script&gt;",
        '[me](https://example.org "a> <script>alert(1)</script>")',
    ],
)
def test_a_backstory_runs_no_script_and_loads_no_image(text):
    shown = render_markdown(text, {"<script>": text, "Radio": "me"})
    for danger in ("<script", "<img", 'href="javascript'):
        assert danger not in shown


def test_a_passage_is_highlighted_across_formatting():
    shown = render_markdown("# Recife\nShe **drove a bus** & a tram.", {"Piloting": "a bus** & a"})
    assert shown == (
        "<h3>Recife</h3>\n<p>She <strong>drove <mark>a bus</mark></strong>"
        '<mark> &amp; a</mark><span class="cited-for">Piloting</span> tram.</p>\n'
    )


def test_overlapping_passages_and_one_with_a_link_each_get_their_label():
    passages = {"A": "one two", "B": "two [three](https://example.org)"}
    shown = render_markdown("one two [three](https://example.org) four", passages)
    assert shown.count("cited-for") == 2
    assert "<mark>three</mark>" in shown
    assert "<mark> four" not in shown


@pytest.mark.parametrize(
    ("backstory", "is_lost"),
    [("She drove a bus.", False), ("She *drove*\na bus!", False), ("She drove a tram.", True)],
)
def test_a_passage_survives_formatting_but_not_rewording(backstory, is_lost):
    sheet = Sheet("I", backstory, {"pilotagem": 4}, citations={"pilotagem": "drove a bus"})
    assert bool(lost_citations(sheet)) == bool(unjustified(sheet)) == is_lost


def test_punctuation_alone_justifies_nothing():
    assert unjustified(Sheet("I", "Well.", {"frieza": 1}, citations={"frieza": "."})) == ["frieza"]


def advice(cast, sheet):
    return " ".join(each.text for each in advice_on(cast.campaign, Character(), sheet))


def test_advice_names_low_levels_empty_slots_and_gaps_and_blocks_nothing(cast):
    sheet = sheet_with({"frieza": 1, "carisma": 2, "idioma": 2, "persuasao": 1, "medicina": 5})
    said = advice(cast, sheet)

    assert "Many low levels" in said
    assert "Languages: 2 specialties" in said
    assert "21 points are not spent" in said
    nobody, no_backup = said.split("nobody good at")[1].split("no backup for")
    assert "Cryptography" in nobody
    assert "Mechanics" in no_backup
    assert "Medicine" not in nobody + no_backup
    assert enlist(cast, sheet).is_enlisted


@pytest.mark.parametrize("build", rules_of("vingador").game.builds, ids=lambda build: build.name.en)
def test_a_starting_build_spends_the_budget_and_bends_to_house_rules(cast, build):
    assert sum(build.fitted(32, 10, rules_of("vingador").scales_with(())).values()) == 32
    assert set(build.levels) <= set(skills_of(cast.campaign))
    assert "Many low" not in advice(cast, sheet_with(build.levels))
    lean = build.fitted(18, 5, rules_of("vingador").scales_with(()))
    assert (sum(lean.values()), max(lean.values())) == (18, 5)


@pytest.mark.parametrize("build", rules_of("vingador").game.builds, ids=lambda build: build.name.en)
@pytest.mark.parametrize("added", [[], ["tiro"], ["tiro", "briga"]])
def test_a_starting_build_makes_room_for_the_campaigns_own_skills(cast, build, added):
    gm = found_campaign(user=cast.gm.user, name="Montese", ruleset="vingador", own_skills=added)

    levels = levels_of_build(gm.campaign, build)

    assert (sum(levels.values()), len(levels)) == (32, 6)
    assert all(levels[key] >= 3 for key in added)
    assert list(levels.items())[:4] == list(build.levels.items())[:4]
    gm.campaign.budget = 50
    assert build.levels.items() <= levels_of_build(gm.campaign, build).items()
