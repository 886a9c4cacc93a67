import pytest

from tests.characters.transfer.reading import MHANAN, only_sheet, read, refusal_of, squad_in

BOTH = {"frieza": 4, "mecanica": 7}


@pytest.mark.parametrize(
    "text",
    [
        "Frieza: 4/10\nMecânica: 7 / 10",
        "Frieza 4 de 10; Mecânica 7 pontos",
        "Composure = 4\nMechanics = 7",
        "- **Frieza:** 4\n- **Mecânica**: __7__\n**Carisma:**\n**Idioma: **",
        "• Frieza – 4\n• Mecânica — 7",
        "1. Frieza 4\n2) Mecânica 7",
        "1 - Frieza: 4\n2 - Mecânica: 7",
        "4 - Frieza\n7 - Mecânica",
        "1 - Atenção\n2 - Frieza: 4\n3 - Carisma:\n4 - Mecânica: 7\n5) Idioma: -",
        "Frieza 4\nMecânica 7\n5) Medicina:",
        "4 - Frieza 7 - Mecânica",
        "Frieza\nNível: 4\nMecânica\nNível: 7",
        "Frieza: ⭐️⭐️⭐️⭐️\nMecânica ● ● ● ● ● ● ● ○ ○ ○",
        "Frieza (4) - 2 anos de trincheira\nMecânica (10) - 7 pontos",
        "4 pontos em frieza e 7 em mecânica",
        "+4 frieza +7 mecanica",
        "4 frieza 7 mecanica",
        "frieza 4 mecanica 7",
        "frieza4 mecanica7",
        "frieza-4, mecanica-7",
        "frieza 4,mecanica 7.",
        "frieza 4 / mecanica 7",
        "frieza 4 | mecanica 7",
        "frieza 4 - mecanica 7",
        "Frieza: 4 ⭐\nMecânica: 7⭐",
        "Frieza (4)\nMecânica [7]",
        "Frieza nível 4\nMecânica (nv. 7)",
        "Frieza: quatro\nMecânica: sete",
        "Frieza ●●●●○○○○○○\nMecânica ●●●●●●●○○○",
        "Frieza: 4,0\nMecânica: 7.00",
        "Frieza：４\nMecânica:\u00a07",
        "🧊 Frieza: 4\n🔧 Mecânica: 7 ✅",
        "Frieza\t4\nMecânica:\t\t7",
        "Frieza\n4\nMecânica\n\n7",
        "Atenção: __   Frieza: 4   Carisma: -   Mecânica: 7   Idioma:",
        "Frieza____4\nMecânica ----- 7",
        "Frieza -> 4\nMecânica => 7",
        "## Habilidades Sociais (4 pontos)\n> Frieza 4\nProfissionais: 7\nMecânica 7\nTotal 11",
        "Habilidades: frieza 4, mecânica 7",
        "Sociais e Mentais: Frieza 4\nProfissionais - Mecânica 7",
        "Frieza 4\nMecânica 7\nfrieza 4\nMedicina: -\nCarisma:\nIdioma 0",
        "[quote][code]Frieza 4\nMecânica 7[/code][/quote]",
        "[LIST=1][*]Frieza: 4[*]Mecânica: 7[/LIST]",
        "[b:1x2y]Frieza[/b:1x2y]: 4\n[spoiler=Profissionais]Mecânica 7[/spoiler]",
        "<p><b>Frieza:</b>&nbsp;4<br>Mec&acirc;nica: 7</p>",
    ],
)
def test_levels_typed_any_which_way(text):
    reading = read(f"Nome: Ana\n{text}")
    assert [sheet.skills for sheet in reading.sheets] == [BOTH]
    assert reading.warnings == []


@pytest.mark.parametrize(
    "text",
    [
        "NOME DO PERSONAGEM = Ana Luz\nfrieza 4, mecanica 7",
        "nome Ana Luz\nfrieza 4, mecanica 7",
        "Nome:\nAna Luz\nfrieza 4, mecanica 7",
        "**Name**: Ana Luz\nfrieza 4, mecanica 7",
        "frieza 4, mecanica 7\nNome: Ana Luz",
        "Nome: Ana Luz, frieza 4, mecanica 7",
        "Nome: Ana Luz frieza 4 mecanica 7",
        "Nome: Ana Luz   Idade: 27\nfrieza 4, mecanica 7",
        "Nome: Ana Luz | Patente: Cabo\nNome do jogador: Bia\nfrieza 4, mecanica 7",
        "Ficha de Ana Luz\nfrieza 4, mecanica 7",
        "Ficha - Ana Luz\nfrieza 4, mecanica 7",
        "# Ana Luz\nfrieza 4, mecanica 7",
        "Ana Luz: frieza 4, mecanica 7",
        "Ana Luz, frieza 4, mecanica 7",
        "Operação Inverno\nNome: Ana Luz\nfrieza 4, mecanica 7",
    ],
)
def test_the_name_is_found_wherever_it_stands(text):
    assert squad_in(text) == {"Ana Luz": BOTH}


def test_a_name_without_a_label_or_no_name_at_all_is_pointed_out():
    assert read("Ana Luz\nfrieza 4").warnings == ["Line 1: “Ana Luz” was taken as the name."]
    assert read("\nfrieza 4").warnings == ["Line 2: this sheet has no name."]


@pytest.mark.parametrize(
    "text",
    [
        "Nome: Ana\nFrieza 4\nHistória: Calma.\n\nNome: Bia\nFrieza 2\nMedicina 6",
        "[b]Ana[/b]\nFrieza 4\n[hr]\n[b]Bia[/b]\nFrieza 2\nMedicina 6",
        "Ana: frieza 4\nBia: frieza 2, medicina 6",
        '[spoiler="Ana"]Frieza 4[/spoiler][spoiler="Bia"]Frieza 2, Medicina 6[/spoiler]',
    ],
)
def test_a_post_may_hold_several_characters(text):
    assert squad_in(text) == {"Ana": {"frieza": 4}, "Bia": {"frieza": 2, "medicina": 6}}


@pytest.mark.parametrize(
    "prose",
    [
        "Estudou medicina 1 semestre.",
        "Medicina 1 semestre antes de desistir",
        "Gosta de medicina, 3 vezes por semana, e de rádio.",
        "Passou 2 anos na resistência, 3 na prisão.",
        "Resistência 1944 era o nome do jornal",
        "Rádio: nunca teve um",
    ],
)
@pytest.mark.parametrize("story", ["História:\n{}\n{}", "História: {}\n{}", "{1}\nHistória\n{0}"])
def test_a_story_that_mentions_a_skill_and_a_number_gives_no_level(prose, story):
    sheet = only_sheet("Nome: Ana\n" + story.format(prose, "Frieza: 4"))
    assert (sheet.skills, sheet.backstory) == ({"frieza": 4}, prose)


@pytest.mark.parametrize(
    "prose",
    ["Estudou medicina 1 semestre.", "Medicina 1 semestre só", "Ela estudou medicina por 2"],
)
def test_prose_outside_the_story_is_left_out_with_a_warning(prose):
    reading = read(f"Nome: Ana\nFrieza 4\n{prose}")
    assert reading.sheets[0].skills == {"frieza": 4}
    assert reading.warnings[0].startswith(f"Line 3: “{prose}”")


def test_a_radio_in_the_equipment_is_not_a_skill():
    reading = read("Nome: Ana\nEquipamento:\n- Faca 2\n- Rádio 1\n\nFrieza 4")
    (sheet,) = reading.sheets
    assert (sheet.skills, sheet.equipment) == ({"frieza": 4}, "- Faca 2\n- Rádio 1")
    assert "Line 4: “Rádio 1” was read as part of" in reading.warnings[0]


@pytest.mark.parametrize("text", ["História: Nasceu.\n", "Equipamento: fuzil, cantil"])
@pytest.mark.parametrize("line", ["Camuflajem: 3", "Tiro 5", "Pilotagem 3 jipe"])
def test_what_may_be_a_level_does_not_sink_into_the_text_above_unnoticed(text, line):
    (warning,) = read(f"Nome: Ana\n{text}\n{line}\nFrieza 4").warnings
    assert f"“{line}” was read as part of" in warning


def test_an_unknown_skill_in_the_first_line_after_a_story_is_pointed_out():
    reading = read("Nome: Ana\nHistória: Nasceu.\n\nCamuflagem 3, tiro 4\nFrieza 2")
    assert reading.sheets[0].skills == {"camuflagem": 3, "frieza": 2}
    assert reading.warnings == ["Line 4: “tiro 4” was left out."]


def test_struck_out_levels_are_left_out_with_a_warning():
    reading = read("Nome: Ana\n[s]Medicina: 3[/s]\nFrieza ~~2~~ 4\nMecânica 7\nIdioma <del>1</del>")
    assert (reading.sheets[0].skills, len(reading.warnings)) == (BOTH, 3)


def test_a_story_keeps_its_paragraphs_and_chapters():
    story = "Capítulo 1\n\nNasceu.\nIdade: pouca.\nVida: dura.\nVida 3 vezes\n\nA Guerra\n\nFoi."
    assert only_sheet(f"Nome: Ana\nFrieza 4\n[b]História[/b]\n{story}").backstory == story


def test_notes_beside_a_level_are_justifications_and_specialties():
    sheet = only_sheet(
        "Medicina 3 - estudou mecânica 2 anos, turma 2\n"
        "Frieza: 4 (sobreviveu a um naufrágio)\n"
        "Pilotagem (jipe e caminhão): 2 — dirigia para o pai\n"
        "Carisma 2, cantava no rádio\n"
        "Idioma 1\nEspecialidades: alemão\nJustificativa: a avó, de Blumenau\n"
        "Atenção 1\n\nJustificativas\nAtenção: era vigia"
    )
    assert sheet.justifications == {
        "medicina": "estudou mecânica 2 anos, turma 2",
        "frieza": "sobreviveu a um naufrágio",
        "pilotagem": "dirigia para o pai",
        "carisma": "cantava no rádio",
        "idioma": "a avó, de Blumenau",
        "atencao": "era vigia",
    }
    assert sheet.specialties == {"pilotagem": ["jipe", "caminhão"], "idioma": ["alemão"]}
    assert sheet.spent == 13


@pytest.mark.parametrize(
    "text",
    ["Idioma 2 [russo, tupi]", "Idioma 2 - russo e tupi", "Idiomas: russo, tupi\nIdioma: 2"],
)
def test_specialties_without_round_brackets(text):
    assert only_sheet(text).specialties == {"idioma": ["russo", "tupi"]}


@pytest.mark.parametrize(
    ("line", "named"),
    [
        ("Medicina: 2,5", "“2,5”"),
        ("carisma 1, medicina 2.5", "“2.5”"),
        ("Medicina: 2, 5", "“2, 5”"),
        ("Medicina: .5", "“.5”"),
        ("Medicina 11", "“11”"),
        ("Medicina -1", "“-1”"),
        ("Medicina: −1", "“−1”"),
        ("Medicina: 1/2", "“1/2”"),
        ("Medicina: 3 ou 4", "“3 ou 4”"),
        ("Medicina: 2 -> 3", "“2 -> 3”"),
        ("Medicina 3+1", "“3+1”"),
        ("Medicina: 2d6", "“2d6”"),
        ("Medicina: muita", "“muita”"),
        ("Medicina: ***", "“***”"),
        ("• Medicina •••", "“•••”"),
        ("Medicina: ✔", "“✔”"),
        ("Medicina: " + "9" * 5000, "“999"),
        ("Frieza 5", "is 5 here, but 4 before (Line 2)"),
        ("Medi\x00cina 3", "U+0000"),
    ],
    ids=lambda text: ascii(text[:30]),
)
def test_a_bad_line_is_named_with_its_value(line, named):
    (problem,) = refusal_of(f"Nome: Ana\nFrieza 4\n{line}\n").problems
    assert problem.message.startswith("Line 3")
    assert named in problem.message


def test_every_bad_line_is_named_at_once():
    problems = refusal_of("[spoiler=História]a\nb[/spoiler]\nMedicina 11\nFrieza 2,5").problems
    assert [problem.message[:6] for problem in problems] == ["Line 3", "Line 4"]


def test_a_wrong_total_and_a_veteran_are_pointed_out():
    reading = read("Nome: Ana\nFrieza 10, Medicina 10, Carisma 10, Idioma 6\nTotal: 32")
    assert reading.warnings == [
        "Line 3: the total says 32, but the levels add up to 36.",
        "Line 1: 36 points are more than the 32 of a new character.",
    ]


def test_mhanan_has_negative_bonuses_and_the_campaigns_own_traits():
    sheet = only_sheet(
        "Nome: Ará\nForça +2, CON -1, INT−3\narco longo: 4\nPV 14\nDeslocamento: 6 m", MHANAN
    )
    assert sheet.skills == {"fr": 2, "con": -1, "int": -3, "arco": 4}
    assert (sheet.hit_points, sheet.movement) == (14, 6)


def test_a_dash_that_may_be_a_minus_is_not_guessed_in_mhanan():
    assert "to show the sign" in str(refusal_of("FR - 1", MHANAN))
