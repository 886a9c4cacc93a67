"""The game's form as a browser would post it."""

import re
from html import unescape
from html.parser import HTMLParser


class GameForm(HTMLParser):
    """`fields` has what the page holds, in its order. Tests change them, and post them."""

    def __init__(self, response):
        super().__init__()
        self.fields, self._inside, self._name = {}, False, None
        self.feed(response.text.split("<template")[0])
        del self.fields["key"]

    def handle_starttag(self, tag, attrs):
        attrs = dict(attrs)
        self._inside = self._inside or attrs.get("id") == "game-form"
        if not self._inside:
            return
        if tag == "input" and (
            attrs.get("type") not in ("radio", "checkbox") or "checked" in attrs
        ):
            self.fields[attrs["name"]] = attrs.get("value", "on" if "checked" in attrs else "")
        elif tag in ("select", "textarea"):
            self._name = attrs["name"]
        elif (
            tag == "option"
            and self._name
            and ("selected" in attrs or self._name not in self.fields)
        ):
            self.fields[self._name] = attrs["value"]

    def handle_data(self, data):
        if self.lasttag == "textarea" and self._name:
            self.fields[self._name] = data

    def handle_endtag(self, tag):
        if tag in ("select", "textarea"):
            self._name = None

    def posted(self, changes=(), without=()):
        """`without` are the paths of rows that were removed."""
        gone = tuple(f"{path}." for path in without)
        kept = {
            name: value for name, value in self.fields.items() if not f"{name}.".startswith(gone)
        }
        return kept | dict(changes)


def confirmation(response):
    """The fields of the dialog that shows what a change does to the sheets."""
    found = re.findall(r'name="(changed|opened|seen)" value="([^"]*)"', response.text)
    return {name: unescape(value) for name, value in found}
