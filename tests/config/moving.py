"""What the set-up page's script does with a backup, for tests that need no browser."""

import re
import time
from contextlib import contextmanager

PIECE = 4096
HTMX = {"HX-Request": "true"}


class SetUpPage:
    def __init__(self, client, link):
        self.client, self.link, self.path = client, link, f"{link}restore/"

    def send_piece(self, data, offset=0, *, piece=PIECE, **about):
        query = {"name": "monday.quartel", "size": len(data), "offset": offset} | about
        headers = {"X-CSRFToken": self.client.cookies["csrftoken"]} | HTMX
        content = data[offset : offset + piece]
        return self.client.post(self.path, params=query, content=content, headers=headers)

    def send(self, data):
        """Returns the answer to the last piece that was sent."""
        answer = self.send_piece(data)
        while answer.is_success and (received := answer.json()["received"]) < len(data):
            answer = self.send_piece(data, received)
        return answer

    def outcome(self):
        """Returns the page once the restore has ended."""
        while "HX-Refresh" not in self.client.get(f"{self.path}?progress", headers=HTMX).headers:
            time.sleep(0.3)
        return self.client.get(self.path).text

    def restore(self, data):
        """Returns what the page says in the end."""
        answer = self.send(data)
        return self.outcome() if answer.is_success else answer.text


def owners_link(server):
    return re.search(r"/set-up/\w+/", server.output)[0]


@contextmanager
def set_up_page(server):
    with server.client() as client:
        client.get(link := owners_link(server)).raise_for_status()
        yield SetUpPage(client, link)


def sign_in(client, username, password):
    client.get("/sign-in/")
    form = {"username": username, "password": password}
    return client.post("/sign-in/", data=form, headers={"X-CSRFToken": client.cookies["csrftoken"]})
