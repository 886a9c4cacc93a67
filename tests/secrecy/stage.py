"""Plays a scripted game, and writes down all that an uninvolved player can fetch or receive.

The player is Bia. Her transcript keeps everything but random ids, tokens, salts and digests;
even the times stay, since each public step happens at the same minute in every performance.
"""

import re
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from functools import cache
from itertools import count, product
from unittest import mock
from uuid import uuid4

from django.apps import apps
from django.db import transaction
from django.test import Client
from django.test.signals import template_rendered

from campaigns import notices
from campaigns.lib.records import Record
from campaigns.live.tickets import Recipient
from rolls.display.feed import read_after
from tests.cast import make_cast, signed_in, token_of
from tests.open_pages import open_page, pushed_to
from tests.routes import all_routes, body_of
from tests.secrecy.footprints import footprint
from tests.secrecy.notifications import call_everyone, notifications_for

# What each route parameter names. A new parameter fails the comparison until it is listed.
MODELS = {
    "attack_id": ["Attack"],
    "item_id": ["Item"],
    "character_id": ["Character"],
    "npc_id": ["Character"],
    "entry_id": ["Entry", "LedgerEntry"],
    "hit_id": ["Obstacle"],
    "invitation_id": ["Invitation"],
    "message_id": ["ChatMessage"],
    "mission_id": ["Mission"],
    "obstacle_id": ["Obstacle"],
    "page_id": ["Page"],
    "piece_id": ["Placement"],
    "post_id": ["Entry"],
    "picture_id": ["Picture"],
    "prepared_id": ["PreparedPost"],
    "prop_id": ["Prop"],
    "purchase_id": ["Purchase"],
    "request_id": ["Request"],
    "clock_id": ["ProgressClock"],
    "scene_id": ["Scene"],
    "seat_id": ["Member"],
    "session_id": ["GameSession"],
    "token_id": [],
    "secret": [],
    "code": [],
    "test": [],
    "key": [],
}
# Tried on the routes that search or filter. The scripts hide things under these names.
PROBES = ["q=sniper", "q=ambush", "q=atencao", "q=catastrophe", "skill=atencao", "skill=medicina",
          "outcome=success", "outcome=catastrophe", "limit=2"]  # fmt: skip
PROBES_WITH_ID = {
    "Character": ["character"],
    "Entry": ["cursor", "after", "around"],
    "Scene": ["scene"],
}
SEARCHES = re.compile(
    r"^history:|^api:.*(rolls|csv|posts)|^rolls:stream|^table:(roll|table)$|^story:page"
)

_ID = re.compile(r"[0-9a-f]{8}-(?:[0-9a-f]{4}-){3}[0-9a-f]{12}")
_RANDOM = re.compile(
    r"(?<=data-csrf=\")\w+|(?<=name=\"csrfmiddlewaretoken\" value=\")\w+"
    r"|(?<=name=\"key\" value=\")[\w-]+|(?<=:\d\d)\.\d+"
    r"|'?\b(?:[0-9a-f]{16})+\b"  # A CSV marks as text a fingerprint that looks like a number.
)
_LINK = re.compile(r'(?:href|hx-get)="(/[^"#]*\?[^"#]*)"')
LINKS_PER_PAGE = 4
# Bia keeps these open throughout, and Home.
OPEN_PAGES = ["", "history/", "sheets/", "missions/", "people/", "notebook/"]


class Stage:
    """`variant` is False in one performance and True in the other. Bia must not be able to tell."""

    def __init__(self, cast, variant, clock, heard):
        self.cast, self.variant, self.transcript = cast, variant, []
        self._clock, self._notices, self._position = clock, heard, 0
        self._labels = {}
        call_everyone(cast)
        self._client = signed_in(cast.bia, Authorization=f"Bearer {token_of(cast.bia)}")
        self._visitor = Client()
        paths = ["/", *(f"/c/{cast.campaign.id}/{page}" for page in OPEN_PAGES)]
        self._screens = [open_page(cast.bia, path) for path in paths]
        self._note("stream", b"".join(pushed_to(self._screens)).decode())

    def either(self, plain, varied):
        return varied if self.variant else plain

    def beat(self):
        """Ends a step: notes what reached Bia's streams during it, and moves the clock on."""
        viewer, campaign_id = self.cast.bia.viewer, self.cast.campaign.id
        dismissals = [n for n in self._notices if n.kind == "dismiss"]
        reached = [n.kind for n in dismissals if not n.seats or str(viewer.seat_id) in n.seats]
        reached += [frame.decode() for frame in pushed_to(self._screens, self._notices)]
        self._notices.clear()
        recipients = [Recipient(viewer, form, "en", "UTC") for form in ("html", "json")]
        batch = read_after(campaign_id, self._position, recipients)
        self._position = batch.position
        self._note("stream", "\n".join([*reached, *(batch.frames[n].decode() for n in recipients)]))
        self._note("notifications", "\n".join(notifications_for(self.cast.bia)))
        self._clock.minute += 1

    def glance(self):
        """Ends a step, and has Bia look at her table and her home page."""
        self.beat()
        for path in ("/", f"/c/{self.cast.campaign.id}/"):
            self._note(path, self._fetch(path))

    def crawl(self, only=""):
        """Every route with every id that Bia knows. Any other id must answer as a made-up one."""
        self.beat()
        routes = {
            route.pattern: route for route in all_routes() if re.match(only, route.name)
        }.values()
        for route in sorted(routes, key=lambda route: len(route.parameters)):
            self._crawl(route)

    def _crawl(self, route):
        names = [name for name in route.parameters if name != "campaign_id"]
        unlisted = set(names) - set(MODELS)
        assert not unlisted, f"{route.name}: say in MODELS what {unlisted} names"
        pools = [_ids_of(MODELS[name]) for name in names]
        known = [[id for id in self._labels if id in pool] for pool in pools]

        def path(values):
            return route.path(
                campaign_id=self.cast.campaign.id, **dict(zip(names, values, strict=True))
            )

        for values in product(*known):
            with footprint() as plain:
                page = self._visit(path(values))
            for link in _LINK.findall(page)[:LINKS_PER_PAGE] if not names else ():
                self._visit(link.replace("&amp;", "&"))
            if not names and SEARCHES.search(route.name):
                self._search(path(values), plain)
        for place, name in enumerate(names):
            others = [each[0] if each else uuid4() for each in known]
            template = path([*others[:place], "{}", *others[place + 1 :]])
            for method in ("get", "post"):
                self._expect_nothing(template, MODELS[name], method)

    def _search(self, path, plain):
        """`plain` is the footprint of that path with no query."""
        for probe in PROBES:
            if plain.looked_for(probe.partition("=")[0]):
                self._visit(f"{path}?{probe}")
        for model, names in PROBES_WITH_ID.items():
            for name in filter(plain.looked_for, names):
                self._expect_nothing(f"{path}?{name}={{}}", [model], "get")

    def _visit(self, path):
        page = self._fetch(path)
        self._note(path, page)
        if "/r/" in path:
            self._note(f"{path} with no account", self._fetch(path, client=self._visitor))
        return page

    def _expect_nothing(self, template, models, method):
        def answer(id):
            text = self._fetch(template.format(id), method).replace(str(id), "ID")
            return _RANDOM.sub("…", text)

        if not (unknown := _ids_of(models) - set(self._labels)):
            return
        with footprint() as left:
            nothing = answer(made_up := uuid4())
        for id in left.could_tell_apart(made_up, unknown):
            if answer(id) != nothing:
                self._note(f"{method} {template}", "answers for an id that Bia was never given")

    def _fetch(self, path, method="get", client=None):
        with transaction.atomic():
            response = getattr(client or self._client, method)(path)
            shown = ("Location", "Content-Disposition", "ETag", "Last-Modified")
            text = f"{response.status_code} {[response.get(h) for h in shown]}\n{body_of(response)}"
            # A GET may catch an index up, but looking must not change the game.
            transaction.set_rollback(method != "get" or response.status_code == 302)
        self._notices.clear()
        return text

    def _note(self, where, text):
        def label(match):
            return self._labels.setdefault(match[0], f"<id {len(self._labels)}>")

        self.transcript.append(tuple(_ID.sub(label, _RANDOM.sub("…", t)) for t in (where, text)))


@cache
def _records(*names):
    found = [m for m in apps.get_models() if issubclass(m, Record) and m.__name__ in names]
    assert {model.__name__ for model in found} == set(names)
    return found


def _ids_of(models):
    return {str(id) for m in _records(*models) for id in m.objects.values_list("id", flat=True)}


@contextmanager
def _stage_clock():
    ticks = count()

    class Clock(datetime):
        minute_zero = datetime(2044, 11, 24, 20, tzinfo=UTC)

        @classmethod
        def now(cls, tz=None):
            return cls.minute_zero + timedelta(minutes=hand.minute, microseconds=next(ticks) + 1)

    hand = mock.Mock(minute=0)
    with mock.patch("django.utils.timezone.datetime", Clock):
        yield hand


def perform(script, variant, **casting):
    """Returns Bia's transcript, and leaves the database as it was."""
    heard = []
    with (
        transaction.atomic(),
        _stage_clock() as clock,
        # The test client would copy the context of every template that is drawn.
        mock.patch.object(template_rendered, "send", lambda **signal: []),
        mock.patch.object(notices, "_publish", heard.append),
    ):
        cast = make_cast(**casting)
        cast.campaign.open_permalinks = True
        cast.campaign.save()
        stage = Stage(cast, variant, clock, heard)
        script(stage)
        transaction.set_rollback(True)
    return stage.transcript


def leaks(script, **casting):
    """Where the two performances differ for Bia: the place, and the first lines that differ."""
    plain, varied = (perform(script, variant, **casting) for variant in (False, True))
    found = [note for note in (*plain, *varied) if "never given" in note[1]]
    for (where, one), (_, other) in zip(plain, varied, strict=False):
        if one != other:
            pairs = zip([*one.splitlines(), ""], [*other.splitlines(), ""], strict=False)
            found.append((where, next((pair for pair in pairs if pair[0] != pair[1]), None)))
    if len(plain) != len(varied):
        found.append(("the number of things to see", (len(plain), len(varied))))
    return found
