from tests.rolls.combat.skirmish import heal, hurt, table_of, url
from tests.rolls.play import marsh, on_the_table


def test_a_character_who_is_down_is_offered_no_try_until_healed(cast):
    attempt = url(cast, "table:attempt", on_the_table(cast, marsh()).id)

    hurt(cast, cast.driver, 20)
    assert attempt not in table_of(cast.ana)
    assert attempt in table_of(cast.bia)

    heal(cast, cast.driver, 20)
    assert attempt in table_of(cast.ana)
