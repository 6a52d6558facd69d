"""What every command does first."""

import os

import django


def configure() -> None:
    # Another Django project's variable must not point this one at its database.
    os.environ["DJANGO_SETTINGS_MODULE"] = "issuecrawler.settings"
    django.setup()


def migrate() -> None:
    """Make the database, or bring it up to date. One process does so at a time."""
    from django.db import connection
    from django.db.migrations.executor import MigrationExecutor

    from . import storage

    storage.keep_reserve()
    with storage.locked("migration"):
        executor = MigrationExecutor(connection)
        latest = executor.loader.graph.leaf_nodes()
        if plan := executor.migration_plan(latest):
            executor.migrate(latest, plan)


def give_up_locks_when_frozen() -> None:
    """For a process that runs jobs: PostgreSQL ends a transaction that outlasts a lease, idle."""
    from django.conf import settings

    if settings.POSTGRESQL:
        options = settings.DATABASE["OPTIONS"]
        options["options"] += (
            f" -c idle_in_transaction_session_timeout={2 * settings.LEASE_SECONDS}s"
        )
