import json
import re
from pathlib import Path

import pytest
from django.contrib.staticfiles import finders

from config.http.bundles import BUNDLES
from tests.installation import ROOT

pytestmark = pytest.mark.once


def test_a_part_that_changes_changes_its_bundle(settings, tmp_path, monkeypatch):
    settings.DATA_DIR, settings.STATICFILES_DIRS = tmp_path, [tmp_path / "static"]
    monkeypatch.setitem(BUNDLES, "bundles/two.css", "first second")
    (static := tmp_path / "static").mkdir()
    (static / "first.css").write_text(
        '/* Why. */\na :is(b) {\n  content: "ação /* */";\n}', "utf-8"
    )
    for number in (1, 2):
        (static / "second.css").write_text(f"p {{ top: calc({number}px + 1em); }}\n")
        joined = Path(finders.find("bundles/two.css")).read_text("utf-8")
        assert joined == f'a :is(b){{content:"ação /* */"}}p{{top:calc({number}px + 1em)}}'


def test_a_page_and_its_scripts_name_each_module_by_the_same_fingerprint(install):
    """Under two addresses a module would run twice."""
    installation = install()
    installation.run("collectstatic", "--no-input")
    collected = installation.data / "static"
    named = json.loads((collected / "staticfiles.json").read_text())["paths"]
    scripts = [collected / name for name in named.values() if name.endswith(".js")]
    imported = {
        (script.parent / address).resolve()
        for script in scripts
        for address in re.findall(r'(?:from|import) ?\(?"(\.[^"]+)"', script.read_text("utf-8"))
    }
    assert len(imported) > 5
    assert imported <= {script.resolve() for script in scripts}


def test_every_script_of_a_page_is_a_module():
    pages = "".join(file.read_text("utf-8") for file in ROOT.glob("templates/**/*.html"))
    assert {"module"} == set(re.findall(r'<script(?: type="(\w+)")?[^>]* src=', pages))


def test_no_script_nests_template_literals():
    """rjsmin would take the spaces out of the inner one's text."""
    ours = [file for file in ROOT.glob("static/**/*.js") if "vendor" not in file.parts]
    assert len(ours) > 10
    assert not [file.name for file in ours if re.search(r"\$\{[^}]*`", file.read_text("utf-8"))]
