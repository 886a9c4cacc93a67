"""A mission that is prepared on one server and played on another, by the pages alone."""

import io
import re
from contextlib import closing

import pytest
from PIL import Image
from selectolax.lexbor import LexborHTMLParser as parse

from tests.pictures.samples import PNG

pytestmark = pytest.mark.once


class Browser:
    """Someone of a demo, signed in. Paths are relative to the campaign."""

    def __init__(self, server, demo, person):
        self.root, self.client = f"/c/{demo['campaign']}/", server.client()
        self.client.follow_redirects = True
        self.client.get("/sign-in/")
        self.post("/sign-in/", username=person["username"], password=person["password"])

    def close(self):
        self.client.close()

    def get(self, path=""):
        return self._send("GET", path)

    def post(self, path, files=None, content=None, **data):
        token = {"X-CSRFToken": self.client.cookies["csrftoken"]}
        return self._send("POST", path, data=data, files=files, content=content, headers=token)

    def _send(self, method, path, **request):
        address = path if path.startswith("/") else self.root + path
        answer = self.client.request(method, address, **request)
        assert answer.is_success, parse(answer.text).css_first(".problems").text()
        return answer

    def address(self, path, pattern):
        """Finds the first address on a page that ends in this pattern."""
        return re.search(rf'"(/c/[^"]*{pattern})"', self.get(path).text)[1]


def id_of(element):
    return element.id.removeprefix("mission-")


def npc_on(page):
    return re.search(r"npcs/([0-9a-f-]{36})", page.text)[1]


def prepare(gm):
    gm.post("missions/prepare/", name="The raid", briefing="Take the bridge.")
    mission = id_of(parse(gm.get("missions/").text).css("#prepared li[id]")[-1])
    scene = gm.post("scenes/new/", name="The bridge", prepared="true", mission=mission).url.path
    gm.post(f"{scene}npcs/", name="Wachtmeister", skill="atencao", level=3, count=1)
    guard = npc_on(gm.get(scene))
    gm.post(f"fighters/{guard}/figures/", maximum=14)
    river = gm.post("pictures/", content=PNG).json()["id"]
    gm.post(f"{scene}post/", text="Wer da?", pictures=river, **{"as": guard})
    return gm.get(gm.address(f"missions/{mission}/copy/", "/file/"))


def test_a_mission_prepared_in_one_installation_is_played_in_another(install):
    home, away = install(), install()
    demo = home.demo("--rolls", 0)
    with closing(Browser(home.serve(), demo, demo["gm"])) as author:
        file = prepare(author)
    home.close()
    assert 'filename="the-raid.json"' in file.headers["Content-Disposition"]

    demo, server = away.demo("--rolls", 0), away.serve()
    hero = demo["players"][0]["character"]
    with (
        closing(Browser(server, demo, demo["gm"])) as gm,
        closing(Browser(server, demo, demo["players"][0])) as player,
    ):
        page = gm.post(gm.address("missions/", "/import/"), {"file": ("raid.json", file.content)})
        assert "The raid" not in player.get("missions/").text
        listed = parse(page.text).css("#prepared li[id]")[-1]
        scene = listed.css_first("a[href*='/scenes/']").attributes["href"]
        gm.post("missions/start/", mission=id_of(listed))
        assert "Take the bridge." in player.get("missions/").text

        table = gm.post(f"{scene}open/").url.path
        assert "Wer da?" not in player.get(table).text
        gm.post(gm.address(table, "/release/"))
        assert "Wer da?" in player.get(table).text
        river = player.get(player.address(table, r"/pictures/[0-9a-f-]{36}/?"))
        assert Image.open(io.BytesIO(river.content)).size == (120, 80)

        guard = npc_on(gm.get(scene))
        first = {f"dice-{hero}": "6 6 5", f"dice-{guard}": "1 1 2"}
        gm.post("fight/initiative/", characters=[hero, guard], difficulty=2, terms="true", **first)
        player.post(f"fighters/{hero}/act/", target=guard, item="unarmed")
        gm.post(f"fighters/{guard}/", amount=5)

    with server.client(demo["gm"], demo["campaign"]) as api:
        damage, attack = api.get("rolls", params={"limit": 2}).json()["items"]
    assert (attack["sides"][0]["character"], attack["target"]["name"]) == (hero, "Wachtmeister")
    assert damage["hit_points"] == {"before": 14, "after": 9, "of": 14}
