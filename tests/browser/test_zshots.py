from types import SimpleNamespace

from django.utils import translation

from campaigns.game_sessions import open_session
from characters.missions import start_mission
from config.demo.campaign import make_demo
from rolls.free import roll_free
from rolls.table import obstacles
from tests.rolls.play import *


def test_shots(screen):
    with translation.override("pt-br"):
        demo = make_demo(rolls=5)
    c = demo.campaign
    gm = c.members.get(user=demo.gm.user)
    ps = [c.members.get(user=p.user) for p in demo.players]
    ch = [p.character for p in demo.players]
    cast = SimpleNamespace(gm=gm)
    start_mission(by=gm, mission_id=c.missions.get(started_at=None).id)
    open_session(by=gm)
    m, post = c.obstacles.all()
    ask_at(cast, m, ch[0], ch[3])
    obstacles.reveal(by=gm, obstacle_id=post.id)
    try_it(ps[3], m, ch[3], WORST, LOW)
    roll_free(by=ps[1], expression="4d6kh3+1d20-2 granada")
    try_it(ps[1], post, ch[1], BEST, LOW)
    try_it(ps[2], m, ch[2], (4, 4, 5), MIDDLE)
    try_it(ps[0], post, ch[0], LOW, HIGH)
    for phone in (True, False):
        scheme = "light" if phone else "dark"
        for who, name in ((gm, "gm"), (ps[0], "pl")):
            for scheme in ("light", "dark"):
                p = screen(who, phone=phone, locale="pt-BR", color_scheme=scheme)
                n = f"/tmp/s/{name}-{'ph' if phone else 'lt'}-{scheme}"
                p.goto(f"/c/{c.id}/")
                p.wait_for_timeout(500)
                p.screenshot(path=n + ".png", full_page=phone and name == "gm")
                if name == "gm":
                    p.locator(".grid td a").first.click()
                    if scheme == "dark":
                        p.locator(".opposed").check()
                        p.locator("[name=reactor]").first.check()
                    else:
                        p.locator("[name=difficulty][value='3']").check()
                else:
                    p.locator(".my-skills a").first.click()
                p.wait_for_timeout(900)
                p.screenshot(path=n + "-d.png")
                if name == "pl":
                    p.goto("/")
                    p.screenshot(path=n + "-home.png")
                    p.goto(f"/c/{c.id}/rules/")
                    p.screenshot(path=n + "-rules.png")
                p.close()
