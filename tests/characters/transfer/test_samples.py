import re
import unicodedata

import pytest

from tests.characters.transfer.reading import EXPECTED, SAMPLES, only_sheet, read

FILES = {
    "excel-brazil.csv": "cp1252",
    "forum-post.txt": "utf-8",
    "squad.csv": "utf-8",
    "typed-on-a-phone.txt": "utf-8",
    "expected.json": "utf-8",
}
ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]
SAVINGS = {
    **{each: lambda text, e=each: text.encode(e) for each in [*ENCODINGS, "mac_roman", "cp850"]},
    "decomposed accents": lambda text: unicodedata.normalize("NFD", text).encode(),
    "Windows line ends": lambda text: text.replace("\n", "\r\n").encode(),
    "old Mac line ends": lambda text: text.replace("\n", "\r").encode(),
    "empty lines": lambda text: ("\n\n" + text.replace("\n", "\n\n")).encode(),
    "comment above": lambda text: f"// minha ficha\n{text}".encode(),
    "no-break spaces": lambda text: re.sub(r"(?<=[\w-]) ", "\u00a0", text).encode(),
    "code fence": lambda text: f"```\n{text}\n```\n".encode(),
}


def text_of(name):
    return (SAMPLES / name).read_text(FILES[name])


@pytest.mark.parametrize("saving", SAVINGS)
@pytest.mark.parametrize("name", FILES)
def test_a_sheet_is_the_same_however_it_was_saved(name, saving):
    sheet = only_sheet(SAVINGS[saving](text_of(name)))
    assert {"name": sheet.name, "skills": sheet.skills} == EXPECTED


@pytest.mark.parametrize("encoding", ["cp1252", "mac_roman", "cp850"])
@pytest.mark.parametrize("name", ["José", "JOÃO", "Érico", "Müller", "Antônio", "Inês D’Ávila"])
def test_three_lines_are_enough_to_tell_the_encoding(name, encoding):
    name = name.replace("’", "'") if encoding == "cp850" else name
    assert only_sheet(f"Nome;{name}\nAtenção;4\nMecânica;3".encode(encoding)).name == name


@pytest.mark.parametrize("name", ["José", "JOÃO", "Érico", "Müller", "Antônio", "Inês D’Ávila"])
def test_one_accent_is_enough_in_a_file_from_windows(name):
    assert only_sheet(f"Nome;{name}\nFrieza;4".encode("cp1252")).name == name


def test_accents_that_excel_garbled_are_mended():
    garbled = text_of("squad.csv").encode().decode("cp1252")
    assert only_sheet(garbled).name == "Conceição Brandão"


def test_a_forum_post_keeps_its_story_and_specialties_and_tells_what_was_left_out():
    reading = read(text_of("forum-post.txt"))
    (sheet,) = reading.sheets
    assert sheet.specialties == {
        "pilotagem": ["jipe", "caminhão", "motocicleta", "lancha"],
        "idioma": ["italiano", "alemão"],
    }
    assert sheet.backstory.startswith("Cresceu na oficina")
    assert sheet.backstory.endswith("antes de desistir.")
    (prose,) = reading.warnings
    assert sheet.fields == {"idade": "27"}
    assert "medicina 1 semestre" in prose and prose.endswith("was left out of the levels.")


@pytest.mark.parametrize("name", sorted(set(FILES) - {"forum-post.txt"}))
def test_titles_and_totals_raise_no_warning(name):
    assert read(text_of(name)).warnings == []
