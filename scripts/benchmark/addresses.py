"""What the sweep must know of routes, beyond what the URL configuration says.

An address names things of the seeded campaign in braces, as its route names its parameters.
"""

from scripts.benchmark.people import RARE_WORD

PAGES, API = "/c/{campaign_id}/", "/api/v1/campaigns/{campaign_id}/"

_ROLL = "character={character_id}&skill=atencao"
_SEARCHES = (f"q={RARE_WORD}", "q=a+chuva+de+ponte", _ROLL)
# A route is visited bare, and also with each of these queries.
QUERIES = {
    PAGES: ("scene={scene_id}", "as={seat_id}"),
    PAGES + "story/": ("around={entry_id}", "scene={scene_id}&before={post_id}"),
    PAGES + "history/": _SEARCHES,
    PAGES + "history/statistics/": ("of={mission_id}",),
    PAGES + "roll/": (_ROLL,),
    PAGES + "roll/skills/": (_ROLL,),
    PAGES + "roll/free/preview/": ("expression=2d6",),
    PAGES + "ask/odds/": ("test=goal&skill=atencao&difficulty=3&characters={character_id}",),
    PAGES + "fight/attack/": ("character={character_id}",),
    PAGES + "round/copy/": ("of={entry_id}",),
    PAGES + "sheets/{character_id}/export/": ("format=json",),
    PAGES + "sheets/{character_id}/raise/": ("skill=atencao",),
    API + "rolls": _SEARCHES,
    API + "posts": ("scene={scene_id}", "chat=true"),
    API + "odds/{test}": ("level=4&difficulty=3",),
    "/api/v1/odds/goal": ("level=4&difficulty=3",),
    "/api/v1/odds/contest": ("agent=4&reactor=3",),
    "/api/v1/odds/check": ("bonus=2&difficulty=8",),
    "/api/v1/odds/resisted": ("agent=2&reactor=1",),
    "/api/v1/odds/dying": ("hit_points=-5",),
    "/look.css": ("heading=serif",),
    "/notifications/count/": ("campaign={campaign_id}",),
}
# These routes need another thing than the one that their parameter usually names.
OTHER_THINGS = {
    PAGES + "armoury/{item_id}/": {"item_id": "stock_id"},
    PAGES + "armoury/{item_id}/hand-out/": {"item_id": "stock_id"},
    PAGES + "missions/{mission_id}/edit/": {"mission_id": "next_mission_id"},
    PAGES + "sheets/{character_id}/edit/": {"character_id": "sent_sheet_id"},
    PAGES + "sheets/{character_id}/record/{entry_id}/undo/": {"entry_id": "award_id"},
}
# These are timed until the server has sent all that they begin with.
STREAMS = {"/stream/", PAGES + "stream/", API + "events"}
# These tell a whole campaign or mission, or list all of a kind. They are judged for each byte.
MUST_GROW = {
    PAGES + "history/export.json",
    PAGES + "history/rolls.csv",
    PAGES + "missions/{mission_id}/chronicle/",
    PAGES + "missions/{mission_id}/recap/",
    PAGES + "missions/{mission_id}/file/",
    PAGES + "missions/",
    PAGES + "history/recaps/",
    PAGES + "notebook/",
    API + "missions/{mission_id}/file",
    API + "scenes",
    API + "npcs",
    API + "export",
    API + "rolls.csv",
}
# These make an account, open one, or are the server's owner's. The API's root is a 404.
LEFT_OUT = {
    "/api/v1/",
    "/sign-up/",
    "/set-up/{secret}/",
    "/set-up/{secret}/restore/",
    "/server/",
    "/server/backup/",
    "/server/backup/file/",
    "/enter/{secret}/",
    "/new-password/{secret}/",
}
