import pytest
from django.db import connection

from config.database import direct_connection
from rolls.story.deeds import last_posts_slice


@pytest.mark.postgres
def test_a_connection_that_replaces_a_dead_one_compiles_no_queries(transactional_db):
    connection.close()
    with direct_connection() as owner:
        database = f'"{owner.info.dbname}"'
        owner.execute(f"ALTER DATABASE {database} SET jit = on")
        owner.execute(
            "SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity "
            "WHERE datname = current_database() AND pid <> pg_backend_pid()"
        )
        try:
            with connection.cursor() as cursor:
                cursor.execute("SHOW jit")
                assert cursor.fetchone() == ("off",)
        finally:
            owner.execute(f"ALTER DATABASE {database} RESET jit")


@pytest.mark.postgres
def test_a_long_query_is_planned_once_for_all_the_posts_of_an_evening(cast):
    for _post in range(8):
        last_posts_slice.load(cast.campaign.id)

    with connection.cursor() as cursor:
        cursor.execute(
            "SELECT custom_plans FROM pg_prepared_statements WHERE statement LIKE '%WITH deed%'"
        )
        assert cursor.fetchall() == [(0,)]
