"""What the map's script sends: drags, covers, pointing and attacks. Each is given a form here."""

from urllib.parse import urlencode

from django.urls import reverse

from rolls.maps.panels import ground_in
from tests.random_games.offers import Offer, offers_in_html


def shown_on(seat):
    """The map, the tokens and the positions that are on a seat's screen."""
    panels = seat.tab.screen._panels
    lines = (line.split() for line in seat.page.css_first("#spots").text().strip().splitlines())
    spots = {who: (float(x), float(y)) for who, x, y in lines}
    return ground_in(panels), panels["map"].context.get("tokens", ()), spots


def the_map(seat):
    ground, tokens, spots = shown_on(seat)
    campaign_id = seat.member.campaign_id

    def form(name, *numbers, scene_id=ground and ground.scene_id, **hidden):
        address = reverse(f"maps:{name}", args=[campaign_id, scene_id])
        fields = [f'<input type="hidden" name="{k}" value="{v}">' for k, v in hidden.items()]
        fields += [f'<input type="number" name="{each}" required>' for each in numbers]
        html = f'<form hx-post="{address}">{"".join(fields)}<button>{name}</button></form>'
        return Offer(address, "", "post", html)

    def attack(token, **query):
        address = f"{reverse('combat:act', args=[campaign_id, token.id])}?{urlencode(query)}"
        return offers_in_html(f'<a href="{address}" hx-get="{address}">Aim on the map</a>')

    if not ground:
        if seat.is_gm and seat.scene:
            yield form("edit", "width", scene_id=seat.scene)
        return
    yield from (form("point", "x", "y"), form("look"))
    for token in (each for each in tokens if each.may_move):
        yield form("move", "x", "y", thing=token.id)
        if str(token.id) in spots:
            yield form("take_off", thing=token.id)
        if str(token.id) in spots and token.may_attack and not token.state:
            who, (x, y) = list(spots.items())[-1]
            yield from (*attack(token, target=who), *attack(token, x=x, y=y, radius=6))
    if seat.is_gm:
        yield from (form("scale", "width"), form("remove"), form("cover"), form("uncover"))
        yield from (form(name, "left", "top", "right", "bottom") for name in ("cover", "uncover"))
