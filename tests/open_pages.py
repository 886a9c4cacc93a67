"""Open pages without a server or a browser: what the hub would push to them."""

import json
from collections import defaultdict
from contextlib import contextmanager
from unittest import mock
from weakref import WeakKeyDictionary

from campaigns import notices, slices
from campaigns.live.screens import Screen, Table
from campaigns.live.tickets import HEADER, StreamTicket
from rolls.display.feed import read_after
from tests.cast import signed_in

_tables = WeakKeyDictionary()


def _ticket(member, path, language=None, **query):
    stream = "/stream/" if path == "/" else f"/c/{member.campaign_id}/stream/"
    headers = {"Accept-Language": language} if language else {}
    answer = signed_in(member).get(stream, {"page": path, **query}, headers=headers)
    ticket = StreamTicket.decode(answer[HEADER])
    assert ticket.page, f"{path} is no page of this campaign"
    return ticket


def open_page(member, path, language=None, **query):
    ticket = _ticket(member, path, language, **query)
    return Screen(ticket, ticket.page)


@contextmanager
def hearing():
    heard = []
    with mock.patch.object(notices, "_publish", heard.append):
        yield heard


def on_another_server():
    """Pages that are loaded inside this read every slice anew, and leave the kept ones alone."""
    return mock.patch.object(slices, "_memory", {})


def pushed_to(screens, heard=None):
    """The bytes for each screen: after these notices or, with none given, as it opens."""
    frames = {}
    due = []
    for screen in screens:
        ours = [each for each in heard or () if each.campaign in screen.page.campaigns]
        frames[screen] = b"".join(map(screen.event_in, ours))
        if heard is None or any(n.kind != "event" and screen.is_outdated_by(n) for n in ours):
            due.append(screen)
    tables = defaultdict(list)
    for screen in due:
        if screen.has_panels:
            tables[screen.ticket.campaign_id].append(screen)
        else:
            frames[screen] += screen.run_view()
    for at_the_table in tables.values():
        table = _tables.setdefault(at_the_table[0], Table())
        for screen, frame in table.redraw(at_the_table).items():
            frames[screen] += frame
    return list(frames.values())


def patched(html, frame):
    """As static/site/live.js does it."""
    if not (update := frame.partition(b"event: regions\ndata: ")[2]):
        return html
    _, pieces = json.loads(update)
    return joined(html, pieces)


def joined(html, pieces):
    lines = html.split("\n")
    old = len(lines)
    for piece in pieces:
        lines += piece.split("\n") if isinstance(piece, str) else lines[slice(*piece)]
    return "\n".join(lines[old:])


class Tab:
    """A campaign's page in a browser. `content` is the HTML that its stream has built up."""

    def __init__(self, member, path):
        self.ticket = _ticket(member, path)
        self.screen, self.position = Screen(self.ticket, self.ticket.page), self.ticket.position
        self.content = patched("", *pushed_to([self.screen]))


def deliver(tabs, heard):
    """Brings the tabs of one campaign up to date.

    For each, gives the bytes that it was sent, and the HTML of each entry event among them.
    """
    recipients = [tab.ticket.recipient for tab in tabs]
    (position,) = {tab.position for tab in tabs}
    batch = read_after(tabs[0].ticket.campaign_id, position, recipients)
    assert not batch.has_more
    sent = []
    for tab, frame in zip(tabs, pushed_to([tab.screen for tab in tabs], heard), strict=True):
        tab.content, tab.position = patched(tab.content, frame), batch.position
        events = batch.frames[tab.ticket.recipient]
        sent.append((frame + events, [_data(each) for each in events.split(b"\n\n") if each]))
    return sent


def _data(event):
    lines = event.decode().split("\n")
    return "\n".join(line.removeprefix("data: ") for line in lines if line.startswith("data: "))
