"""What every command does first."""

import fcntl
import os

import django


def configure() -> None:
    # Another Django project's variable must not point this one at its database.
    os.environ["DJANGO_SETTINGS_MODULE"] = "issuecrawler.settings"
    django.setup()


def migrate() -> None:
    """Make the database, or bring it up to date. One process does so at a time."""
    from django.conf import settings
    from django.db import connection
    from django.db.migrations.executor import MigrationExecutor

    with (settings.DATA_DIR / "migration.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        executor = MigrationExecutor(connection)
        latest = executor.loader.graph.leaf_nodes()
        if plan := executor.migration_plan(latest):
            executor.migrate(latest, plan)
