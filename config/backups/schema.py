"""Which migrations a database or a backup has had, and what its tables were at that point."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager

from django.apps import apps
from django.db import connection, models, transaction
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder

Migration = tuple[str, str]  # the app's label, and the migration's name
_FILLED_BY_MIGRATING = {"django_migrations", "django_content_type", "auth_permission"}


def applied_migrations() -> set[Migration]:
    return set(MigrationRecorder(connection).applied_migrations())


def known_migrations() -> set[Migration]:
    return set(MigrationLoader(None).disk_migrations)


def models_after(migrations: Collection[Migration]) -> dict[str, type[models.Model]]:
    """Returns every model with a table of its own after these migrations, by label."""
    state = MigrationLoader(None).project_state(sorted(migrations))
    return {
        model._meta.label_lower: model
        for model in state.apps.get_models(include_auto_created=True)
        if model._meta.managed and not model._meta.proxy
    }


def has_accounts_or_campaigns() -> bool:
    """Whether anyone has used this installation yet."""
    return _have_rows({"accounts_user", "campaigns_campaign"} & own_tables())


def own_tables() -> set[str]:
    """Returns the names of Quartel's tables that exist, from any release."""
    prefixes = ("django_", *(f"{app.label}_" for app in apps.get_app_configs()))
    return {name for name in connection.introspection.table_names() if name.startswith(prefixes)}


@contextmanager
def schema_change() -> Iterator[None]:
    """Opens a transaction with foreign keys off, which SQLite allows only before it begins."""
    with connection.constraint_checks_disabled(), transaction.atomic():
        yield


def drop_tables_if_unused() -> None:
    """Drops the empty, unrecorded tables that an interrupted first start of release 0.1.0 left."""
    tables = own_tables()
    if "django_migrations" not in tables or _have_rows(tables - _FILLED_BY_MIGRATING):
        return
    with schema_change(), connection.schema_editor() as editor:
        for table in tables:
            editor.execute(editor.sql_delete_table % {"table": editor.quote_name(table)})


def _have_rows(tables: set[str]) -> bool:
    with connection.cursor() as cursor:
        for table in tables:
            cursor.execute(f"SELECT 1 FROM {connection.ops.quote_name(table)} LIMIT 1")
            if cursor.fetchone():
                return True
    return False
