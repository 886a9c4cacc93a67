"""Who takes part, and the requests that their browsers and bots make."""

import json
import secrets
from dataclasses import dataclass, field
from urllib.parse import urlencode

RARE_WORD = "zarabatana"
POST_TEXT = (
    "Ela encosta o fuzil no muro e espera a patrulha dobrar a esquina. A chuva abafa os passos.\n\n"
    "— Agora — diz, sem olhar para trás. — Um de cada vez, e *ninguém* para na ponte."
)
_CSRF = "b" * 32
_FORM = {"Content-Type": "application/x-www-form-urlencoded", "X-CSRFToken": _CSRF}


@dataclass(frozen=True)
class Person:
    campaign: str
    session: str
    token: str
    role: str
    character: str  # empty for a GM

    @property
    def browser(self) -> dict[str, str]:
        return {
            "Cookie": f"sessionid={self.session}; csrftoken={_CSRF}; zone=America%2FSao_Paulo",
            "Accept-Language": "pt-BR,pt;q=0.9",
            "Accept-Encoding": "gzip, deflate",
        }

    @property
    def bot(self) -> dict[str, str]:
        return {"Authorization": f"Bearer {self.token}"}

    def page(self, path: str = "") -> str:
        return f"/c/{self.campaign}/{path}"

    def api(self, path: str) -> str:
        return f"/api/v1/campaigns/{self.campaign}/{path}"

    def get(self, path: str = "") -> bytes:
        return request(self.page(path), self.browser)

    def post(self, path: str, **fields: object) -> bytes:
        return self._htmx_post(self.page(path), **fields)

    def call(self, path: str, **fields: object) -> bytes:
        headers = self.bot | _fresh_key() | {"Content-Type": "application/json"}
        return request(self.api(path), headers, json.dumps(fields))

    def stream(self, after: str = "") -> bytes:
        """Returns the request for the table's stream, as static/site/live.js makes it."""
        query = {"page": self.page(), "role": self.role} | ({"after": after} if after else {})
        return self.get(f"stream/?{urlencode(query)}")

    def read_mark(self, entry: str) -> bytes:
        return request(self.page(f"story/{entry}/read/"), self.browser | _FORM, "every_scene=true")

    def move(self, scene: str, x: float, y: float) -> bytes:
        """Returns what a drag on the map sends. It has no key, since a repeat does no harm."""
        fields = urlencode({"thing": self.character, "x": x, "y": y})
        headers = self.browser | _FORM | {"HX-Request": "true"}
        return request(self.page(f"scenes/{scene}/map/move/"), headers, fields)

    def api_stream(self) -> bytes:
        return request(self.api("events"), self.bot)

    def floor(self) -> bytes:
        return self._htmx_post("/floor/", text="3d6")

    def roll(self) -> bytes:
        """Returns what the roll dialog sends when a difficulty is tapped."""
        blank = dict.fromkeys(("visibility", "note", "specialty", "other_difficulty"), "")
        return self.post("roll/", **self._terms(), **blank, difficulty="3")

    def api_roll(self) -> bytes:
        return self.call("rolls", **self._terms(), difficulty=3)

    def _terms(self) -> dict[str, str]:
        return {"test": "goal", "character": self.character, "skill": "atencao"}

    def _htmx_post(self, path: str, /, **fields: object) -> bytes:
        headers = self.browser | _FORM | _fresh_key() | {"HX-Request": "true"}
        return request(path, headers, urlencode(fields, doseq=True))


@dataclass(frozen=True)
class Table:
    people: list[Person]  # the GM, then the players
    last_page: str = ""  # the cursor of the history's oldest page
    npcs: list[str] = field(default_factory=list)
    things: dict[str, str] = field(default_factory=dict)  # ids, by the parameters that name them

    @property
    def gm(self) -> Person:
        return self.people[0]

    def player(self, turn: int = 0) -> Person:
        return self.people[1 + turn % (len(self.people) - 1)]


def request(path: str, headers: dict[str, str], body: str | None = None) -> bytes:
    lines = [f"{'GET' if body is None else 'POST'} {path} HTTP/1.1", "Host: 127.0.0.1"]
    lines += [f"{name}: {value}" for name, value in headers.items()]
    if body is not None:
        lines.append(f"Content-Length: {len(body.encode())}")
    return "\r\n".join([*lines, "", body or ""]).encode()


def _fresh_key() -> dict[str, str]:
    return {"Idempotency-Key": secrets.token_hex(16)}
