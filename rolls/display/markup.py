"""The ways in which a post can be written. Each keeps users' text from becoming markup."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from urllib.parse import quote

from django.utils.functional import Promise
from django.utils.translation import gettext_lazy as _

from campaigns.lib import bbcode

# Readable on a light forum and on a dark one.
COLOURS = {"good": "#2e8b3d", "bad": "#d03a2b", "warn": "#b07800", "info": "#3d7cc9"}
_MARKDOWN_ANYWHERE = re.compile(r"[\\`*_~|\[\]<>&]")
_MARKDOWN_AT_THE_START = re.compile(r"(?m)^([ \t]*)(\d*)([-+=#]|(?<=\d)[.)])")
_ADDRESS = re.compile(r"""(https?://[^\s<>]*[^\s<>.,:;!?"'])""")
_SAFE_IN_AN_ADDRESS = "%/:?#@!$&'()+,;="


def _escape_markdown(text: str) -> str:
    """Escapes Markdown, and breaks each @, which forums would turn into a mention."""
    text = _MARKDOWN_ANYWHERE.sub(r"\\\g<0>", text).replace("@", f"@{bbcode.JOINER}")
    return _MARKDOWN_AT_THE_START.sub(r"\1\2\\\3", text)


def _escape_for_discord(text: str) -> str:
    """Escapes text for Discord. An address goes in <>, since backslashes would spoil it."""
    pieces = _ADDRESS.split(text)
    pieces[::2] = map(_escape_markdown, pieces[::2])
    pieces[1::2] = (f"<{quote(each, safe=_SAFE_IN_AN_ADDRESS)}>" for each in pieces[1::2])
    return "".join(pieces)


def _link_for_discord(*, text: str, url: str) -> str:
    """Writes a link. Escaped text goes before it, as Discord would show the backslashes."""
    return f"{text} (<{url}>)" if re.search(r"[\\<]", text) else f"[{text}]({url})"


def _quote_by_line(text: str) -> str:
    return "\n".join(f"> {line.strip()}" for line in text.splitlines())


@dataclass(frozen=True)
class Markup:
    """One markup's formats. `escape` takes raw text, and the other fields take escaped text."""

    name: str | Promise
    escape: Callable[[str], str]
    bold: str = "{}"
    struck: str = "{}"
    heading: str = "{}"
    coloured: str = "{text}"
    link: Callable[..., str] = "{text}: {url}".format
    quote: Callable[[str], str] = _quote_by_line
    line_break: str = "\n"
    after_quote: str = ""
    italic: str = "{}"
    underline: str = "{}"
    spoiler: str = "||{}||"
    address: str = "{}"  # a link that shows where it leads

    def linked(self, text: str, url: str) -> str:
        return self.link(text=self.escape(text), url=url)

    def in_bold(self, text: str) -> str:
        return self.bold.format(self.escape(text))


BBCODE = Markup(
    "BBCode",
    bbcode.escape,
    bold="[b]{}[/b]",
    italic="[i]{}[/i]",
    underline="[u]{}[/u]",
    spoiler="[spoiler]{}[/spoiler]",
    address="[url]{}[/url]",
    struck="[color=#808080]{}[/color]",  # phpBB has no [s]
    heading="[b][u]{}[/u][/b]",
    coloured="[color={colour}]{text}[/color]",
    link="[url={url}]{text}[/url]".format,
    quote="[quote]{}[/quote]".format,
)
MARKDOWN = Markup(
    "Markdown",
    _escape_markdown,
    bold="**{}**",
    italic="*{}*",
    address="<{}>",
    struck="~~{}~~",
    heading="### {}",
    link="[{text}]({url})".format,
    line_break="  \n",
    after_quote="\n",
)
DISCORD = replace(
    MARKDOWN, name="Discord", escape=_escape_for_discord, underline="__{}__", link=_link_for_discord
)
# Plain text gets pasted into forums too.
PLAIN = Markup(_("Plain text"), bbcode.escape)
MARKUPS = {"bbcode": BBCODE, "markdown": MARKDOWN, "text": PLAIN}
