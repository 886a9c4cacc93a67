"""A demo campaign in full swing on a real server, and what that server has acknowledged."""

import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import httpx

ROLL = {"test": "free", "expression": "3d6"}
AWARD = 4


class Play:
    def __init__(self, demo):
        self.demo = demo
        self.rolls = {}  # the dice of each acknowledged roll, by its id
        self.closed_missions = set()

    def client(self, server, person=None):
        return server.client(person or self.demo["gm"], self.demo["campaign"])

    @contextmanager
    def going_on(self, server):
        """Two players roll, and the GM starts and closes missions, until the block ends."""
        over = threading.Event()

        def repeat(move, person):
            with self.client(server, person) as client:
                while not over.is_set():
                    try:
                        move(client)
                    except httpx.TransportError:
                        return

        moves = [(self.roll, player) for player in self.demo["players"][:2]]
        with ThreadPoolExecutor(3) as pool:
            people = [pool.submit(repeat, *move) for move in [*moves, (self.run_mission, None)]]
            try:
                yield
            finally:
                over.set()
                for person in people:
                    person.result()

    def roll(self, client):
        response = client.post("rolls", json=ROLL)
        assert response.status_code == 201, response.text
        self.rolls[response.json()["id"]] = response.json()["sides"][0]["dice"]

    def run_mission(self, client):
        """As a careful bot would: a request that got no answer is sent again with its key."""
        turn = len(self.closed_missions)
        started = client.post(
            "missions", json={"name": f"Patrulha {turn}"}, headers={"Idempotency-Key": f"s{turn}"}
        )
        assert started.status_code == 201, started.text
        mission = started.json()["id"]
        closed = client.post(
            f"missions/{mission}/close", json={"dead": []}, headers={"Idempotency-Key": f"c{turn}"}
        )
        assert closed.is_success, closed.text
        self.closed_missions.add(mission)

    def log(self, server):
        entries, page = [], {"next": ""}
        with self.client(server) as client:
            while page["next"] is not None:
                cursor = {"cursor": page["next"]} if page["next"] else {}
                page = client.get("rolls", params={"limit": 200, **cursor}).json()
                entries += page["items"]
        return entries

    def assert_log_holds(self, server, rolls):
        log = self.log(server)
        stored = {entry["id"]: entry["sides"][0]["dice"] for entry in log if entry["id"] in rolls}
        assert stored == rolls
        numbers = [entry["number"] for entry in reversed(log) if entry["number"]]
        assert numbers == list(range(1, len(numbers) + 1))

    def banked_points(self, server):
        with self.client(server) as client:
            characters = [player["character"] for player in self.demo["players"]]
            return [client.get(f"characters/{each}").json()["unspent"] for each in characters]


def closed_missions(installation):
    return installation.sql("SELECT count(closed_at) FROM campaigns_mission")[0][0]
