"""What a page offers: the buttons that post, and the links to dialogs and to other pages."""

from dataclasses import dataclass
from functools import lru_cache
from urllib.parse import urlsplit

from django.urls import resolve
from selectolax.lexbor import LexborHTMLParser as parse

from tests.random_games.actions import PAGES

SUBMIT = "button:not([type=button])"


@dataclass(frozen=True)
class Offer:
    address: str
    label: str
    kind: str  # "post", "dialog" or "page"
    form: str = ""  # the HTML of the form, or of the lone button, that posts

    @property
    def route(self):
        return route_of(self.address)


def path_of(address):
    return urlsplit(address).path


@lru_cache(maxsize=4096)
def route_of(address):
    return resolve(path_of(address)).view_name


def can_be_used(node):
    while node is not None and node.is_element_node:
        attributes = node.attributes
        if "disabled" in attributes or "inert" in attributes or "hidden" in attributes:
            return False
        node = node.parent
    return True


def label_of(node):
    return " ".join((node.attributes.get("aria-label") or node.text(separator=" ")).split())[:60]


def offers_in(root):
    return [
        offer
        for node in root.css("[hx-post], a[hx-get], button[hx-get], a[href^='/c/']:not([hx-get])")
        if (offer := _offer(node)) and can_be_used(node)
    ]


def _offer(node):
    attributes = node.attributes
    if address := attributes.get("hx-post"):
        if node.tag != "form" or node.css_first(SUBMIT):
            return Offer(address, "", "post", node.html)
    elif address := attributes.get("hx-get"):
        return Offer(address, label_of(node), "dialog")
    elif route_of(address := attributes["href"]) in PAGES and "as=" not in address:
        return Offer(address.partition("#")[0], label_of(node), "page")
    return None


@lru_cache(maxsize=256)
def offers_in_html(html):
    return offers_in(parse(html))
