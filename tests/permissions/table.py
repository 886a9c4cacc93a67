"""Who may do what: a valid request for every route and method, and the people who may make it.

The rules behind it:
- A campaign is for its members. A spectator reads what is public, and changes only their own seat.
- A player acts for their own characters, and the GM for anyone's.
- A sheet is between its player and the GM until it is approved.
- Missions, rules, NPCs, obstacles, the fight, every bonus and every secret are the GM's.
- A token does just what its owner can.
"""

from tests.permissions.subjects.api import API
from tests.permissions.subjects.fights import COMBAT
from tests.permissions.subjects.games import GAMES
from tests.permissions.subjects.gear import GEAR
from tests.permissions.subjects.history import HISTORY
from tests.permissions.subjects.maps import MAPS
from tests.permissions.subjects.notebook import NOTEBOOK
from tests.permissions.subjects.notify import NOTIFY
from tests.permissions.subjects.people import ACCOUNTS, GROUP
from tests.permissions.subjects.pictures import PICTURES
from tests.permissions.subjects.play import THE_OTHER_GAME, THE_TABLE
from tests.permissions.subjects.powers import POWERS
from tests.permissions.subjects.preparation import PREPARATION
from tests.permissions.subjects.reuse import REUSE
from tests.permissions.subjects.sheets import HOUSE_RULES, MISSIONS, SHEETS
from tests.permissions.subjects.story import STORY_PAGES
from tests.permissions.subjects.talk import TALK

ROWS = [*ACCOUNTS, *GROUP, *SHEETS, *MISSIONS, *HOUSE_RULES, *THE_TABLE, *COMBAT, *HISTORY, *API]
ROWS += NOTIFY + STORY_PAGES
ROWS += THE_OTHER_GAME + GAMES + GEAR + PICTURES
ROWS += TALK + POWERS
ROWS += MAPS
ROWS += PREPARATION
ROWS += REUSE
ROWS += NOTEBOOK
# django-ninja names its root so that it can be reversed. It is a 404 for everyone.
NOT_A_PAGE = {"api:api-root"}
