"""Schemathesis tries the API with what its document allows and forbids, on a live server."""

import os
from collections import defaultdict

import hypothesis
import pytest
import requests
import schemathesis
from hypothesis import HealthCheck, Phase
from hypothesis import strategies as st
from schemathesis import GenerationMode
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi import checks

from rolls.combat.models import Vitals
from rolls.models import Scene
from tests.cast import token_of
from tests.permissions.rows import GM, get
from tests.permissions.subjects.powers import POWERS, with_a_salve
from tests.permissions.table import API
from tests.permissions.visits import Site

pytestmark = pytest.mark.bad_values

EXAMPLES = int(os.environ.get("API_EXAMPLES", 5))
HANG_SECONDS = 30
CHECKS = [
    not_a_server_error,
    checks.status_code_conformance,
    checks.content_type_conformance,
    checks.response_schema_conformance,
]
# The stream never ends, and has tests of its own.
ROWS = [row for row in POWERS if row.name.startswith("api:")]
ROWS += [row for row in API if row.name not in ("api:events", "api:openapi-json")]
ROWS += get("api:campaign_odds", GM, "test_key", query={"level": 2, "difficulty": 3})
# Each of these ends what others need, so they go last and in this order.
LAST = ["api:end_fight", "api:close_mission", "api:propose_purchase", "api:start_mission"]


class Bot:
    def __init__(self, server, session):
        self.site, self.session, self.answers = Site(), session, defaultdict(set)
        self.tokens = {who: token_of(self.site.seats[who]) for who in ("gm", "owner")}
        self.server, self.refusals = server, {}
        self.site.ours.keep(test_key="goal")
        document = session.get(f"{server}/api/v1/openapi.json").json()
        self.schema = schemathesis.openapi.from_dict(document)

    def send(self, case, who="gm"):
        case.headers["Authorization"] = f"Bearer {self.tokens[who]}"
        response = case.call(self.server, session=self.session, timeout=HANG_SECONDS)
        case.validate_response(response, checks=CHECKS)
        self.answers[case.operation.label].add(response.status_code)
        if response.status_code >= 400:
            self.refusals.setdefault(case.operation.label, response.text)

    def play(self, row):
        """The table's request as it is, then with generated values in place of its own."""
        things = self.site.ours.things
        valid = self.site.call(row, things, "gm")
        operation = self.schema.find_operation_by_id(row.name.removeprefix("api:"))
        names = ["campaign"] * row.is_in_a_campaign + row.ids.split()
        ids = dict(zip(row.route.parameters, (str(things[n]) for n in names), strict=True))
        kind = "application/octet-stream" if isinstance(valid.body, bytes) else "application/json"
        body = {"body": valid.body, "media_type": kind} if valid.body else {}
        self.send(operation.Case(path_parameters=ids, query=valid.query, **body))
        if row.method == "GET":
            self.send(operation.Case(path_parameters=ids, query=valid.query), "owner")
        cases = st.one_of(
            operation.as_strategy(mode, path_parameters=ids) for mode in GenerationMode
        )

        @hypothesis.settings(
            max_examples=EXAMPLES, phases=[Phase.generate], suppress_health_check=list(HealthCheck)
        )
        @hypothesis.given(cases, st.sampled_from(list(self.tokens)))
        def generated(case, who):
            case.path_parameters = ids
            self.send(case, who)
            if isinstance(case.body, dict) and isinstance(valid.body, dict):
                # With real ids and skills around them, generated values reach the rules.
                for name, value in list(case.body.items()):
                    case.body = valid.body | {name: value}
                    self.send(case, who)

        generated()


@pytest.fixture
def bot(server, settings):
    settings.ROLLS_PER_MINUTE = 100_000
    with requests.Session() as session:
        session.trust_env = False
        yield Bot(server, session)


def test_the_api_answers_as_its_document_says_and_never_breaks(bot):
    for row in sorted(ROWS, key=lambda row: LAST.index(row.name) if row.name in LAST else -1):
        if row.name == "api:close_mission":
            # Generated attacks leave people between life and death, which holds a mission open.
            Vitals.objects.all().delete()
        if row.name == "api:use_power":
            bot.site.ours.keep(**with_a_salve(bot.site.ours))
        if row.name == "api:share_scene":
            Scene.objects.filter(id=bot.site.ours["scene"]).update(has_cast=True, status="closed")
        bot.play(row)

    documented = {each.ok().label for each in bot.schema.get_all_operations()}
    reached = {label for label, statuses in bot.answers.items() if min(statuses) < 300}
    unreached = {label: bot.refusals.get(label) for label in documented - reached}
    assert unreached == {"GET /api/v1/campaigns/{campaign_id}/events": None}, str(unreached)
