"""An unknown line refuses nothing, and no skill that a line names is dropped in silence."""

from pathlib import Path

import pytest

from tests.characters.transfer.reading import read, squad_in

LAYOUTS = Path(__file__).parent / "layouts"
LIA = {"Lia Prado": {"camuflagem": 3, "atletismo": 3, "frieza": 4}}


@pytest.mark.parametrize("file", sorted(LAYOUTS.iterdir()), ids=lambda file: file.name)
def test_lia_writes_her_sheet_her_own_way(file):
    assert squad_in(file.read_bytes()) == LIA


@pytest.mark.parametrize(
    "levels",
    [
        "3 - Camuflagem e Atletismo\n4 - Frieza",
        "Nível 3: Camuflagem, Atletismo\nNível 4: Frieza",
        "+3 Camuflagem / Atletismo; +4 Frieza",
        "3 pontos em camuflagem e atletismo, 4 em frieza",
        "1) Camuflagem 3\n2) Atletismo 3\n4 Frieza",
        "1. Camuflagem 3, 2. Atletismo 3, 3. Frieza 4",
        "02/01/2027 10:33 - Bia: Camuflagem 3\nAtletismo 3\n02/01/2027 10:34 - Bia: Frieza 4",
        "Habilidade;Inicial;Atual\nCamuflagem;1;3\nAtletismo;3;3\nFrieza;2;4",
        "Total;Bônus;Habilidade;Base\n3;0;Camuflagem;3\n3;1;Atletismo;2\n4;0;Frieza;4",
        "Habilidade;Base;Bônus\nCamuflagem;3;1\nAtletismo;3;0\nFrieza;4;0",
    ],
)
def test_lia_groups_numbers_or_tabulates_her_levels(levels):
    assert squad_in(f"Nome: Lia Prado\n{levels}") == LIA


def test_a_form_asks_for_the_surname_apart():
    assert squad_in("Nome;Sobrenome;Camuflagem;Atletismo;Frieza\nLia;Prado;3;3;4") == LIA


@pytest.mark.parametrize(
    ("lines", "warning"),
    [
        ("Signo do Personagem: 19", "“Signo do Personagem: 19” was left out."),
        ("Culinária: 3", "“Culinária: 3” was left out."),
        ("3 culinária", "“3 culinária” was left out."),
        ("Movimento: rápido", "“Movimento: rápido” was left out."),
        ("Camuflajem 3", "“Camuflajem 3” was left out. Did you mean Stealth?"),
        ("frieza 4, tiro ao alvo 2", "“tiro ao alvo 2” was left out."),
        ("frieza 4 tiro 2 medicina 0", "“tiro 2” was left out."),
        ("Habilidade;Nível\nTiro;3", "“Tiro: 3” was left out."),
        ("Habilidade;Nível;Justificativa\nTiro;3;Caçava", "“Tiro: 3: Caçava” was left out."),
        ("Habilidade;Nível\nMedicina (6);", "“Medicina (6)” was left out."),
        ("Carisma;0\nTiro;3", "“Tiro: 3” was left out."),
    ],
)
def test_an_unknown_line_is_left_out_and_the_rest_is_read(lines, warning):
    reading = read(f"Nome: Ana\nFrieza 4\n{lines}")
    assert [(each.skills, each.justifications) for each in reading.sheets] == [({"frieza": 4}, {})]
    assert [each.partition(": ")[2] for each in reading.warnings] == [warning]


@pytest.mark.parametrize(
    "text",
    [
        "Nome;Frieza;Tiro\nAna;4;3",
        "Habilidade;Ana;Bia\nTiro;3;\nFrieza;4;2",
        '{"name": "Ana", "skills": {"frieza": 4, "Tiro": 3}}',
    ],
)
def test_a_skill_of_another_table_is_left_out_of_a_squad_or_a_json(text):
    reading = read(text)
    assert reading.sheets[0].skills == {"frieza": 4}
    (warning,) = reading.warnings
    assert "Tiro" in warning and "was left out" in warning


@pytest.mark.parametrize(
    "line",
    [
        "5 - Camuflagem, e talvez Atletismo",
        "5 - Camuflagem - Atletismo",
        "Camuflagem 5, Atletismo",
        "Atletismo e Camuflagem: 5",
        "Camuflagem 5 (ou Atletismo)",
    ],
)
def test_a_skill_left_without_a_level_on_a_line_of_levels_is_pointed_out(line):
    reading = read(f"Nome: Ana\nFrieza 4\n{line}")
    assert "atletismo" not in reading.sheets[0].skills
    assert any("Atletismo" in warning for warning in reading.warnings)
