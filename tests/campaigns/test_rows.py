"""Rows that are read and written by plain SQL are the same as Django's."""

from campaigns.lib import rows
from campaigns.models import Member, Receipt
from characters.models import Character
from config.demo.campaign import make_demo
from rolls.models import Entry


def columns(row):
    values = (getattr(row, field.attname) for field in row._meta.fields) if row else ()
    return [(type(value), value) for value in values]


def test_a_played_campaign_reads_the_same_by_plain_sql(db):
    campaign = make_demo(rolls=20).campaign
    for model, key in ((Member, "campaign"), (Character, "player"), (Entry, "subject")):
        condition = f'"{model.__name__.lower()}".campaign_id = %(id)s'
        plain = rows.select(model, condition, key, id=campaign.id)
        usual = model.objects.filter(campaign=campaign)

        assert plain
        assert {row.id: (columns(row), columns(getattr(row, key))) for row in plain} == {
            row.id: (columns(row), columns(getattr(row, key))) for row in usual
        }


def test_an_inserted_row_keeps_its_text_and_can_be_saved_again(db, django_assert_num_queries):
    headers = {"aspas": "“100%” '%s' \\", "n": [10**30, 0.1, None]}
    receipt = rows.insert(Receipt(key="k", status=204, headers=headers, body="%(key)s 🎲"))

    assert columns(Receipt.objects.get()) == columns(receipt)
    assert list(map(columns, rows.select(Receipt, "TRUE"))) == [columns(receipt)]
    receipt.status = 200
    with django_assert_num_queries(1):
        receipt.save()


def test_an_update_stores_only_the_named_fields_of_its_own_row(cast):
    seat = rows.get(Member, cast.gm.id)
    seat.name, seat.kept_points, seat.role = "Outra", {"a": 1}, "spectator"
    rows.update(seat, "name", "kept_points")

    stored = Member.objects.get(name="Outra")
    assert (stored.id, stored.kept_points, stored.role) == (seat.id, {"a": 1}, "gm")
