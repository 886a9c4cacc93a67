"""A game's palette and heading face, as a stylesheet over static/site/tokens.css."""

from collections.abc import Mapping
from urllib.parse import urlencode

from campaigns.games.game import Look, Paint

_FACES = {
    "typewriter": '"Special Elite", "Courier New", monospace',
    "serif": "Alegreya, Georgia, serif",
    "sans": "var(--text)",
}
_SCHEMES = {"light": "(prefers-color-scheme: light)", "dark": "(prefers-color-scheme: dark)"}
# What tokens.css has already, so that it needs no second stylesheet.
_PLAIN = {
    "heading": "typewriter",
    "light": {
        "accent": "#4a5527",
        "accent_wash": "#e2e4c3",
        "on_accent": "#faf5e6",
        "bar": "#353d22",
    },
    "dark": {
        "accent": "#b7c47c",
        "accent_wash": "#363d22",
        "on_accent": "#1b1d11",
        "bar": "#2b311b",
    },
}


def token_of(paint: Paint) -> str:
    return "--" + paint.replace("accent", "olive").replace("_", "-")


def query_of(look: Look) -> str:
    """Writes a whole look as a query that any cache may keep, or "" if it changes nothing."""
    if look.model_dump() == _PLAIN:
        return ""
    schemes = (("light", look.light), ("dark", look.dark))
    colours = {f"{s}.{paint}": hex[1:] for s, paints in schemes for paint, hex in paints.items()}
    return urlencode({"heading": look.heading} | colours)


def look_in(query: Mapping[str, object]) -> Look:
    """Reads a look from a query, and raises `ValueError` unless `query_of` could have made it."""
    schemes: dict[str, dict[str, str]] = {}
    for name, colour in query.items():
        scheme, _dot, paint = name.partition(".")
        if name != "heading":
            schemes.setdefault(scheme, {})[paint] = f"#{colour}"
    return Look.model_validate({**schemes, "heading": query.get("heading")})


def stylesheet(look: Look) -> str:
    typed = int(look.heading == "typewriter")
    rules = [f":root {{ --typewriter: {_FACES[look.heading]}; --typed: {typed}; }}"]
    for media, paints in zip(_SCHEMES.values(), (look.light, look.dark), strict=True):
        tokens = " ".join(f"{token_of(paint)}: {colour};" for paint, colour in paints.items())
        rules.append(f"@media screen and {media} {{ :root {{ {tokens} }} }}")
    return "\n".join(rules) + "\n"
