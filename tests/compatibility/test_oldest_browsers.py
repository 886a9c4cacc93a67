"""No style, script or template relies on a name that the oldest supported browsers lack."""

import json
import re
from pathlib import Path

import pytest
from django.contrib.staticfiles import finders
from django_htmx.jinja import htmx_script

from tests.compatibility.lacking import LIST, OLDEST
from tests.installation import ROOT

LACKING = json.loads(LIST.read_text())
# Why a page still works where these names are lacking.
HARMLESS = {
    "a comfort or a polish": "cursor:default cursor:not-allowed cursor:pointer cursor:progress"
    " cursor:crosshair cursor:grab cursor:move"
    " resize: :selection scrollbar-width: overscroll-behavior: forced-color-adjust:"
    " autofocus autocapitalize",
    "where a printed page breaks": "@page size: orphans: widows: break-after:avoid",
    "the grid scrolls sideways instead": "@container container-type:",
    "only ever switched off": "overflow-anchor:",
    "looked for first, and the page says why there is no push": "Notification .requestPermission("
    " .showNotification(",
    "looked for first, and only in the iPhone's home-screen app": ".share( Navigator.share",
    "behind @supports": "field-sizing:",
    "tried, with another way to copy behind it": "ClipboardItem",
    "htmx and idiomorph look for it first": ".moveBefore( .parseHTMLUnsafe( .startViewTransition("
    " Document.parseHTMLUnsafe Document.startViewTransition",
}
# Syntax, which has no name to look up. A browser that lacks it drops the whole rule or script.
NEW_SYNTAX = {
    "css": r"&|\([a-z-]+ *[<>]=? *\d",
    "js": r"\(\?<[=!]|\bstatic *\{",
    "html": r"<details[^>]* name=",
}


def names_in_css(text):
    for block in re.findall(r"\{([^{}]*)\}", text):
        declarations = dict(re.findall(r"([\w-]+) *: *([^;]+)", block))
        for name, value in declarations.items():
            if not name.startswith("-") and f"-webkit-{name}" not in declarations:
                yield f"{name}:"
                yield from (f"{name}:{word}" for word in value.split())
    yield from re.findall(r":[a-z-]+|@[a-z-]+|(?<![:\w-])[a-z-]+\(", text)
    yield from (f"1{unit}" for unit in re.findall(r"\b\d+([a-z]+)\b", text))


def names_in_js(text):
    """A call written `thing.method?.()` is not one of them."""
    yield from re.findall(r"(?<![.\w])[A-Z]\w+(?=[.(])|(?<![.\w])[a-z]\w+(?=\()|\.\w+\(", text)
    for owner, member in re.findall(r"\b([A-Z]\w+|document|navigator|crypto)\.(\w+)\b(?!\?)", text):
        yield f"{owner[0].upper()}{owner[1:]}.{member}"
    called = set(re.findall(r"(?:window\.|(?<![.\w]))(\w+)\(", text))
    declared = set(re.findall(r"(?:function|const|let) (\w+)", text))
    yield from (f"Window.{name}" for name in called - declared)


def names_in_html(text):
    for element, attributes in re.findall(r"(<[a-z]+)([^<>]*)", text):
        yield element
        yield from re.sub(r"\{[{%].*?[%}]\}|=\"[^\"]*\"", " ", attributes).split()


def too_new(language, text):
    text = re.sub(r"(?s:/\*.*?\*/)|(?:^| )// .*", "", text, flags=re.MULTILINE)
    names = {"css": names_in_css, "js": names_in_js, "html": names_in_html}[language](text)
    lacking = set(names) & set(LACKING[language].split()) - set(" ".join(HARMLESS.values()).split())
    return sorted(lacking) + re.findall(NEW_SYNTAX[language], text)


def test_nothing_needs_a_browser_newer_than_the_oldest_supported():
    htmx = finders.find(re.search(r'src="/static/(.+?)"', htmx_script())[1])
    files = [Path(htmx), *ROOT.glob("static/**/*"), *ROOT.glob("templates/**/*")]
    found = {
        str(file): names
        for file in files
        if file.suffix[1:] in NEW_SYNTAX
        and (names := too_new(file.suffix[1:], file.read_text("utf-8")))
    }
    assert not found, json.dumps(found, indent=1)


@pytest.mark.parametrize(
    ("language", "text", "names"),
    [
        ("js", "fetch(to, { signal: AbortSignal.timeout(9) })", ["AbortSignal.timeout"]),
        ("js", "rolls.toSorted()", [".toSorted("]),
        ("js", "requestIdleCallback(draw)", ["Window.requestIdleCallback"]),
        ("js", "box.checkVisibility?.() ?? rolls.at(-1)", []),
        ("js", "text.split(/(?<=!)/)", ["(?<="]),
        ("css", "a { user-select: all; }", ["user-select:"]),
        ("css", "a { -webkit-user-select: all; user-select: all; }", []),
        ("css", "a { color: color-mix(in srgb, red, blue); top: 2lh }", ["1lh", "color-mix("]),
        ("css", "a { overflow: clip; &:hover { top: 0; } }", ["&"]),
        ("css", "a:user-invalid { overflow: clip; }", [":user-invalid", "overflow:clip"]),
        ("html", '<div id="menu" popover>', ["popover"]),
    ],
)
def test_the_check_knows_what_is_too_new(language, text, names):
    assert too_new(language, text) == names


def test_the_list_and_the_manual_name_the_same_browsers():
    assert LACKING["oldest"] == OLDEST
    manual = (ROOT / "README.md").read_text("utf-8")
    for browser, version in OLDEST.items():
        assert f"{browser.removesuffix('_ios').title()} {version}" in manual
