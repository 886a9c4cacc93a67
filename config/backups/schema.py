"""Which migrations a database or a backup has had, and what its tables were at that point."""

from collections.abc import Collection

from django.db import connection, models
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder

Migration = tuple[str, str]  # the app's label, and the migration's name


def applied_migrations() -> set[Migration]:
    return set(MigrationRecorder(connection).applied_migrations())


def known_migrations() -> set[Migration]:
    return set(MigrationLoader(None).disk_migrations)


def models_after(migrations: Collection[Migration]) -> dict[str, type[models.Model]]:
    """Every model with a table of its own, by label."""
    state = MigrationLoader(None).project_state(sorted(migrations))
    return {
        model._meta.label_lower: model
        for model in state.apps.get_models(include_auto_created=True)
        if model._meta.managed and not model._meta.proxy
    }


def has_accounts_or_campaigns() -> bool:
    """False for an installation that nobody has used yet."""
    tables = {"accounts_user", "campaigns_campaign"} & set(connection.introspection.table_names())
    with connection.cursor() as cursor:
        for table in tables:
            cursor.execute(f"SELECT 1 FROM {table} LIMIT 1")
            if cursor.fetchone():
                return True
    return False
