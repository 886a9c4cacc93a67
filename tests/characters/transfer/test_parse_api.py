import pytest
from django.test import Client

from characters.models import Character
from characters.transfer import limits
from tests.cast import Api
from tests.characters.transfer.reading import EXPECTED, SAMPLES, xlsx

PARSE = "/api/v1/sheets/parse"
KINDS = ["text/csv", "application/json", "application/x-www-form-urlencoded", "multipart/form-data"]


def parse(member, data, kind="application/octet-stream"):
    return Api(member).client.generic("POST", PARSE, data, kind, HTTP_ACCEPT_LANGUAGE="en")


@pytest.mark.parametrize("kind", KINDS)
def test_the_body_is_the_file_whatever_its_type_says(cast, kind):
    before = Character.objects.count()
    answer = parse(cast.ana, (SAMPLES / "excel-brazil.csv").read_bytes(), kind).json()
    assert EXPECTED.items() <= answer["sheets"][0].items()
    assert (answer["warnings"], Character.objects.count()) == ([], before)


def test_a_parsed_sheet_can_be_sent_for_approval_as_it_is(cast):
    (sheet,) = parse(cast.ana, xlsx({"Ana": [["Frieza", 4, "Calma."]]})).json()["sheets"]
    created = Api(cast.ana).post("characters", sheet)
    assert (created.status_code, created.json()["skills"]) == (201, {"frieza": 4})


def test_refusals_have_the_apis_shape(cast):
    bad = parse(cast.ana, b"Nome: Ana\nFrieza: 2,5")
    message = "Line 2: Composure must be a whole number from 0 to 10, not “2,5”."
    assert (bad.status_code, bad.json()) == (422, {"errors": [{"field": None, "message": message}]})
    assert parse(cast.ana, b"a" * limits.FILE_BYTES * 2).status_code == 413
    assert Client().post(PARSE, b"Frieza 4", "text/plain").status_code == 401
