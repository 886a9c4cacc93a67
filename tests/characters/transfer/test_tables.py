import io
import zipfile

import pytest

from campaigns.lib.refusals import TooLarge
from characters.transfer import limits
from tests.characters.transfer.reading import only_sheet, read, refusal_of, squad_in, xlsx

ANA = {"Ana": {"frieza": 4, "mecanica": 7}}
SQUAD = ANA | {"Bia": {"frieza": 2}}
ONE_CHARACTER = [
    "Nome;Ana\nFrieza;4\nMecânica;7",
    "Nome:;Ana;Idade:;27\n;;;\nFrieza:;4;;\nMecânica:;7;;",
    "Ana;Nome\nNível;Habilidade\n4;Frieza\n7;Mecânica",
    "Nome: Ana\nGrupo;Habilidade;Nível\nSociais;Frieza;4\nProfissionais;Mecânica;7\n;Total;11",
    ";;\n;Nome;Ana\n;Combate;\n;Camuflagem;\n;Sociais e Mentais;\n;Frieza;4\n;Mecânica;7",
    "Nome;Ana\nCombate;;Profissionais;;Sociais;\nAtenção;;Mecânica;7;Frieza;4\nAtletismo;;Idioma;;;",
    "Nome;Ana\nHabilidade;Nível;;Habilidade;Nível\nFrieza;4;;Mecânica;7",
    "Nome;Ana\nCombate;Nível;Sociais;Nível\nMecânica;7;Frieza;4",
    "Nome;Ana\n#;Habilidade;Nível;Custo\n1;Frieza;4;4\n2;Mecânica;7;7",
    "Nome;Ana\nNome;Nível\nFrieza;4\nMecânica;7",
    "Nome;Ana\nFrieza;Mecânica\n4;7",
    "Habilidade;Ana\nFrieza;4\nMecânica;7",
    "Campo;Valor\nNome;Ana\nFrieza;4\nMecânica;7",
    "Character;Ana\nSkill;Level\nComposure;4.00E+00\nMechanics;7/10",
    "Nome;Ana\n1;Atenção;\n2;Frieza;4\n3;Carisma;\n4;Mecânica;7",
    "Nome;Ana\n4;Frieza;0;Medicina\n;Carisma;7;Mecânica",
    "Nome;Ana\nHabilidade;Bônus;Nível\nFrieza;1;4\nMecânica;0;7",
    "Nome;Ana\nHabilidade;Nível (inicial);Nível (atual)\nFrieza;2;4\nMecânica;7;7",
    "Nome;Rui;Ana;Léo\nFrieza;;4;\nMecânica;;7;",
    "Exportado em;25/12/2026\nLinhas;2\n\nNome;Ana\nHabilidade;Nível\nFrieza;4\nMecânica;7",
]
SQUADS = [
    "Nome;Frieza;Mecânica\nAna;4;7\nBia;2;",
    "Cobra\n\n;Sociais;Profissionais\nNome;Frieza;Mecânica\nAna;4;7\n;;\nBia;2;-\nTotal;6;7",
    "Mecânica;Frieza;Jogador;Personagem;Total\n7;4;Rui;Ana;11\n0;2;Léo;Bia;2",
    "Pelotão 3;;\nNome;Frieza;Mecânica\nAna;4;7\nBia;2;\nObs;conferido;",
    ";Frieza;Mecânica\nAna;4;7\nBia;2;0",
    "Nome;Frieza (0-10);Mecânica (0-10)\n;pontos;pontos\nAna;4;7\nBia;2;",
    "Nome;Ana;Bia\nFrieza;4;2\nMecânica;7;",
    "Habilidade;Ana;Bia;Total\nSociais;;;\nFrieza;4;2;6\nMecânica;7;0;7\nTotal;11;2;13",
    ";Ana;Bia\nFrieza;4;2\nMecânica;7;",
    "Grupo;Habilidade;Ana;Bia\nSociais;Frieza;4;2\nProfissionais;Mecânica;7;",
    "Nome;Habilidade;Nível\nAna;Frieza;4\n;Mecânica;7\nBia;Frieza;2",
    "Nome;Habilidade;Nível\nAna;Frieza;4\nBia;Frieza;2\nAna;Mecânica;7",
    "Nome;Ana\nHabilidade;Nível\nFrieza;4\nMecânica;7\n\nNome;Bia\nHabilidade;Nível\nFrieza;2",
    "Nome;Ana;;Nome;Bia\nFrieza;4;;Frieza;2\nMecânica;7;;Mecânica;",
    "Nome;Ana;;Nome;Bia\nMecânica;7;;Frieza;2\nFrieza;4;;Carisma;",
    "Habilidade;Ana;Bia\nFrieza;4;2\n;;\nHabilidade;Ana;Bia\nMecânica;7;",
    "Habilidade;Ana;Bia\nMecânica;7;0\nHabilidade;Ana;Bia\nFrieza;4;2",
    "Nome;Ana;Bia\nSociais;Nível;Nível\nFrieza;4;2\nMecânica;7;",
    "Nome;Habilidades [Frieza];Habilidades [Mecânica]\nAna;4;7\nBia;2;",
]


def rows_in(table):
    return [line.split(";") for line in table.split("\n")]


def joined(table, row, cell, between=""):
    return "".join(row % between.join(cell % each for each in cells) for cells in rows_in(table))


FORMS = {
    "semicolons": lambda table: table,
    "commas": lambda table: table.replace(";", ","),
    "tabs": lambda table: table.replace(";", "\t"),
    "in one cell": lambda table: joined(table, '"%s"\n', "%s", ","),
    "declared": lambda table: "sep=;\n" + table,
    "quoted": lambda table: joined(table, "%s,\r\n", '"%s"', ", "),
    "markdown": lambda table: joined(table, "| %s |\n", "%s", " | ").replace(
        "\n", "\n|--|:-:|\n", 1
    ),
    "bbcode": lambda table: f"[table]{joined(table, '[tr]%s[/tr]', '[td][b]%s[/b][/td]')}[/table]",
}


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize(
    "table", ONE_CHARACTER + SQUADS, ids=range(99)[: len(ONE_CHARACTER + SQUADS)]
)
def test_any_layout_with_any_separator(table, form):
    assert squad_in(FORMS[form](table)) == (SQUAD if table in SQUADS else ANA)


@pytest.mark.parametrize(("tables", "each"), [(ONE_CHARACTER, ANA), (SQUADS, SQUAD)])
def test_every_layout_in_a_workbook(tables, each):
    book = xlsx({f"Plan{number}": rows_in(table) for number, table in enumerate(tables)})
    expected = [*each.items()] * len(tables)
    assert [(sheet.name, sheet.skills) for sheet in read(book).sheets] == expected


@pytest.mark.parametrize(
    "table",
    [
        "Nome;Ana\nHabilidade;Nível;Especialidades;Justificativa\n"
        'Pilotagem;2;"jipe; lancha";"Dirigia,\npara o pai"\nHistória;"Nasceu.\n\nFrieza: 9"',
        "Nome,Pilotagem,Especialidades,Justificativa de Pilotagem,História\n"
        'Ana,2,"jipe, lancha","Dirigia,\npara o pai","Nasceu.\n\nFrieza: 9"',
    ],
)
def test_columns_for_justification_specialties_and_story(table):
    sheet = only_sheet(table)
    assert sheet.skills == {"pilotagem": 2}
    assert sheet.specialties == {"pilotagem": ["jipe", "lancha"]}
    assert sheet.justifications == {"pilotagem": "Dirigia,\npara o pai"}
    assert sheet.backstory == "Nasceu.\n\nFrieza: 9"


def test_a_last_row_of_maximums_is_left_out_with_a_warning():
    reading = read("Nome;Frieza\nAna;4\nBia;2\nMáximo;4")
    assert (len(reading.sheets), reading.warnings) == (2, ["Line 4: “Máximo;4” was left out."])


def test_a_character_may_be_called_max():
    assert list(squad_in("Nome;Frieza\nMáximo;4\nBia;2")) == ["Máximo", "Bia"]
    assert list(squad_in("Nome;Frieza\nMax;4\nBia;2")) == ["Max", "Bia"]
    assert list(squad_in("Nome;Max;Bia\nFrieza;4;2")) == ["Max", "Bia"]


@pytest.mark.parametrize(
    "text", ["Nome,Frieza,Mecânica\nAna,4,7", "Nome: Ana\n4 frieza\n7 mecanica"]
)
def test_text_pasted_into_one_column_of_a_workbook(text):
    assert squad_in(xlsx({"Plan1": [[line] for line in text.split("\n")]})) == ANA


def test_a_column_that_we_do_not_know_is_named_once():
    reading = read("Nome;Cidade;Frieza\nAna;Santos;4\nBia;Recife;2")
    assert reading.warnings == ["Line 1: the column “Cidade” was left out."]


@pytest.mark.parametrize(
    ("table", "named"),
    [
        ("Nome;Ana\nFrieza;2,5", "“2,5”"),
        ("Nome,Ana\nFrieza,2,5", "“2, 5”"),
        ("Habilidade,Nível\nFrieza,2,5", "more values"),
        ("Habilidade,Nível,Justificativa\nFrieza,2,5", "“2, 5”"),
        ("Nome,Frieza,Carisma\nAna,2,5,3", "more values"),
        ("Nome;Frieza;Carisma\nAna;#REF!;3", "“#REF!”"),
        ("Nome;Frieza;Carisma\nAna;***;3", "“***”"),
        ("Nome;Frieza;Composure\nAna;2;3", "is 3 here"),
        ('Nome;Frieza\n"Ana;2\nBia;3', "quotation marks"),
    ],
)
def test_a_bad_cell_is_named_with_its_line(table, named):
    (problem,) = refusal_of(table).problems
    assert problem.message.startswith("Line 2")
    assert named in problem.message


def test_a_workbook_with_a_tab_for_each_character():
    book = xlsx(
        {
            "Munição": [["Granadas", 3]],
            "Ana": [["Frieza", 4.0], ["Mecânica", b"><f>3+4</f><v>7</v>"]],
            "História": [["Nasceu em Santos."]],
            "Bia": [[], [None, "Frieza", 2]],
            "Rascunho": [["Frieza", 9]],
        },
        hidden=["Rascunho"],
    )
    reading = read(book)
    assert {sheet.name: sheet.skills for sheet in reading.sheets} == SQUAD
    assert reading.sheets[0].backstory == "Nasceu em Santos."
    assert "“Munição”, row 1: this worksheet names no skill" in reading.warnings[0]
    assert "“Rascunho”, row 1: this worksheet is hidden" in reading.warnings[1]


@pytest.mark.parametrize(
    ("cell", "shown"), [(2.5, "2.5"), (b' t="e"><v>#REF!</v>', "#REF!"), (b"><f>1+1</f>", "=?")]
)
def test_a_bad_cell_in_a_workbook_is_named_with_its_row(cell, shown):
    message = str(refusal_of(xlsx({"Ana": [["Carisma", 1], [], ["Frieza", cell]]})))
    assert message.startswith("Worksheet “Ana”, row 3")
    assert f"“{shown}”" in message


@pytest.mark.parametrize("far", ["XFD1048576", "XFD2"])
def test_a_huge_sparse_worksheet_is_refused(far):
    row = f'<row><c r="{far}"><v>1</v></c></row>'
    assert isinstance(refusal_of(xlsx({"Ana": [["Frieza", 4]]}, more_rows=row)), TooLarge)


def test_a_zip_bomb_is_refused():
    bomb = xlsx({"Ana": [["Frieza", 4]]}, more_rows=" " * limits.UNZIPPED_BYTES)
    assert len(bomb) < 100_000
    assert isinstance(refusal_of(bomb), TooLarge)


def test_a_word_document_and_a_cut_workbook_are_refused():
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        archive.writestr("word/document.xml", "Frieza 4")
    for data in (file.getvalue(), xlsx({"Ana": [["Frieza", 4]]})[:300]):
        assert "not a spreadsheet" in str(refusal_of(data))


@pytest.mark.parametrize("first", ["Ana;;4", "Ana;Frieza;4"])
def test_a_level_with_an_empty_skill_cell_is_refused_as_that(first):
    refusal = str(refusal_of(f"Nome;Habilidade;Nível\n{first}\nAna;;3"))
    assert "Line 3: “Ana;;3” has a level, but its skill's cell is empty." in refusal
    assert "not a skill" not in refusal


def test_a_total_needs_no_skill():
    assert squad_in("Nome;Habilidade;Nível\nAna;Frieza;4\nAna;Mecânica;7\nTotal;;11") == ANA
