"""Keeps the one catalogue in step with the source. Finding the messages needs GNU gettext.

The compiled file is committed, because those who install Quartel have no gettext.
"""

import argparse
import ast
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import polib
from jinja2 import Environment, nodes

ROOT = Path(__file__).resolve().parent.parent
CATALOGUE = Path("config/locale/pt_BR/LC_MESSAGES/django.po")
SOURCES = ("config", "campaigns", "characters", "rolls", "templates")


def calls_in_jinja(source: str) -> list[str]:
    """Returns a template's calls as Python, since Django's reader misses some messages in them."""
    calls = []
    for call in Environment().parse(source).find_all(nodes.Call):
        if isinstance(call.node, nodes.Name):
            values = [each.value if isinstance(each, nodes.Const) else None for each in call.args]
            calls.append(f"{call.node.name}({', '.join(map(repr, values))})")
    return calls


def calls_in_f_strings(source: str) -> list[str]:
    """Returns the calls inside f-strings, where xgettext before 0.23 does not look."""
    strings = [each for each in ast.walk(ast.parse(source)) if isinstance(each, ast.JoinedStr)]
    parts = (part for string in strings for part in ast.walk(string))
    return [ast.unparse(part) for part in parts if isinstance(part, ast.Call)]


def _spell_out_hidden_calls(folder: Path) -> None:
    """Writes the calls that `makemessages` would miss to a file that it reads."""
    calls = [
        call
        for pattern, find in (("*.jinja", calls_in_jinja), ("*.py", calls_in_f_strings))
        for file in sorted(folder.rglob(pattern))
        for call in find(file.read_text("utf-8"))
    ]
    (folder / "templates" / "hidden_calls.py").write_text("\n".join(calls), "utf-8")


def merged_with_source() -> polib.POFile:
    """Returns the catalogue as it would be with today's messages. It works on a copy."""
    with tempfile.TemporaryDirectory() as copy:
        for name in SOURCES:
            shutil.copytree(
                ROOT / name, Path(copy, name), ignore=shutil.ignore_patterns("__pycache__")
            )
        shutil.copy(ROOT / "manage.py", copy)
        _spell_out_hidden_calls(Path(copy))
        extract = ["makemessages", "--locale=pt_BR", "--no-obsolete", "--no-location", "-v0"]
        extract.append("--extension=html,py,txt")
        environment = os.environ | {"QUARTEL_DATA_DIR": str(Path(copy, ".data"))}
        subprocess.run(
            [sys.executable, "manage.py", *extract], cwd=copy, env=environment, check=True
        )
        return polib.pofile(str(Path(copy, CATALOGUE)), wrapwidth=0)


def meanings(entries: list[polib.POEntry]) -> dict[tuple[str | None, str], object]:
    return {(each.msgctxt, each.msgid): each.msgstr_plural or each.msgstr for each in entries}


def faults(current: polib.POFile) -> list[str]:
    path = ROOT / CATALOGUE
    written = polib.pofile(str(path))
    found = [f"Not translated: {each.msgid!r}" for each in current.untranslated_entries()]
    found += [f"Marked fuzzy: {each.msgid!r}" for each in current.fuzzy_entries()]
    found += [
        f"No longer used: {text!r}" for _, text in meanings(written).keys() - meanings(current)
    ]
    if meanings(polib.mofile(str(path.with_suffix(".mo")))) != meanings(
        written.translated_entries()
    ):
        found.append("The compiled catalogue is stale: run scripts/translations")
    placeholders = subprocess.run(
        ["msgfmt", "--check-format", "--output-file=-", path], capture_output=True
    )
    if placeholders.returncode:
        found.append(placeholders.stderr.decode(errors="replace"))
    return found


def main() -> None:
    parser = argparse.ArgumentParser(prog="scripts/translations", description=__doc__)
    parser.add_argument("--check", action="store_true", help="change nothing")
    options = parser.parse_args()
    if not shutil.which("xgettext"):
        sys.exit("GNU gettext is missing: install it (apt install gettext)")
    current = merged_with_source()
    if not options.check:
        current.metadata.pop("POT-Creation-Date", None)
        current.save(str(ROOT / CATALOGUE))
        current.save_as_mofile(str(ROOT / CATALOGUE.with_suffix(".mo")))
    if found := faults(current):
        sys.exit("\n".join(found))
    print(f"All {len(current)} messages are translated and compiled.")


if __name__ == "__main__":
    main()
