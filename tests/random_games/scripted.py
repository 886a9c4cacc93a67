"""What the table's scripts send, with no form of its own in the HTML. Each is given one here."""

from django.urls import reverse

from tests.random_games.maps import the_map
from tests.random_games.offers import Offer, offers_in_html, parse


def writing_box(seat):
    """The box is loaded once, and only its choices are pushed. A closed scene hides it."""
    if seat.loaded_box and not seat.page.css_first("#shut p"):
        box = parse(seat.loaded_box).css_first("#write")
        html = box.html.replace(box.css_first("#write-choices").html, seat.live["write-choices"])
        yield Offer(box.attributes["hx-post"], "", "post", html)
        writing = reverse("story:writing", args=[seat.member.campaign_id])
        yield Offer(writing, "", "post", html.replace(box.attributes["hx-post"], writing))
        for id in _last(seat, "data-answers="):
            answer = html.replace('name="answers"', f'name="answers" value="{id}"')
            yield Offer(box.attributes["hx-post"], "", "post", answer)


def read_mark(seat):
    for id in _last(seat, 'class="post-text'):
        scope = "" if seat.only_scene else ' name="every_scene" value="true"'
        address = f"{seat.story_address}{id}/read/"
        yield Offer(address, "", "post", f'<button hx-post="{address}"{scope}>reads</button>')
        address = f"{seat.story_address}read-ahead/"
        button = f'<button hx-post="{address}" name="entries" value="{id}">reads ahead</button>'
        yield Offer(address, "", "post", button)


def reaction(seat):
    for id in _last(seat, 'class="post-text'):
        address = reverse("talk:react", args=[seat.member.campaign_id, id])
        for name in ("on", "off"):
            button = f'<button hx-post="{address}" name="{name}" value="👍">👍</button>'
            yield Offer(address, "", "post", button)


def chat_pane(seat):
    """The pane is fetched as a dialog is, and offers its box and its messages' tools."""
    address = reverse("talk:messages", args=[seat.member.campaign_id])
    yield from offers_in_html(
        f'<a href="{address}" hx-get="{address}" hx-target="#dialog">Chat</a>'
    )


def sharing(seat):
    """The button is at the foot of a closed scene, which the GM would seldom happen to open."""
    campaign = seat.member.campaign
    apart = campaign.scenes.filter(status="closed", has_cast=True, was_for_all=False)
    for scene in apart if seat.is_gm else ():
        address = reverse("story:share_scene", args=[campaign.id, scene.id])
        yield from offers_in_html(
            f'<a href="{address}" hx-get="{address}" hx-target="#dialog">Share</a>'
        )


def _last(seat, text):
    """The id of the last entry whose card has this text, if there is one."""
    return [id.removeprefix("entry-") for id, html in seat.cards.items() if text in html][-1:]


SCRIPTED = (the_map, writing_box, read_mark, reaction, chat_pane, sharing)
