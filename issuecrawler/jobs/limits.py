"""What one user and one job may take. New jobs come through here."""

from datetime import timedelta
from typing import Any

from django.apps import apps
from django.conf import settings
from django.db.models import Sum

from issuecrawler.accounts.models import User
from network.method.errors import InputError
from network.method.wording import counted

from .kinds import KINDS
from .models import Job

# Making a partial result reads all that was found once more.
SALVAGE_MEMORY, SALVAGE_TIME = 2, timedelta(hours=1)

_meters: dict[str, str] = {}


def count_storage(model: str, owner: str) -> None:
    """The rows of `app.Model` have a `size` in bytes, and `owner` is the path to whose they are."""
    _meters[model] = owner


def stored_by(user: User | int) -> int:
    rows = (
        apps.get_model(model).objects.filter(**{owner: user}) for model, owner in _meters.items()
    )
    return sum(own.aggregate(total=Sum("size"))["total"] or 0 for own in rows)


def lack_of_room(user: User | int | None, more: int = 0) -> str:
    if user is None or stored_by(user) + more < settings.MAX_STORAGE_MB * 10**6:
        return ""
    return f"Each user may store {settings.MAX_STORAGE_MB:,} MB here"


def check_storage(user: User | int | None, more: int = 0) -> None:
    if words := lack_of_room(user, more):
        raise InputError(
            f"{words}, and there is no room for more. "
            "Delete some of your datasets, blog collections or networks."
        )


def check_queue(user: User | None) -> None:
    if (
        user
        and user.jobs.filter(state__in=Job.ACTIVE, queue__in=Job.LISTED, is_routine=False).count()
        >= settings.MAX_JOBS
    ):
        raise InputError(
            f"You have {counted(settings.MAX_JOBS, 'job')} queued or running, which is the most. "
            "Wait for one to end, or cancel one."
        )


def new_job(
    kind: str, title: str, owner: User | None, *, is_due: bool = False, **fields: Any
) -> Job:
    """The command line is the operator's. A job that `is_due` fails later if there is no room."""
    queue = KINDS[kind].queue
    if queue in Job.LISTED and not is_due and not fields.get("detached"):
        check_queue(owner)
        check_storage(owner)
    return Job.objects.create(kind=kind, queue=queue, title=title[:200], owner=owner, **fields)


def overrun(megabytes: int, taken: timedelta, *, is_salvage: bool) -> str:
    """The budget that a running job has passed, if any."""
    if megabytes > settings.JOB_MEMORY_MB * (SALVAGE_MEMORY if is_salvage else 1):
        return (
            f"It needed more than the {settings.JOB_MEMORY_MB:,} MB of memory that a job may use."
        )
    if taken > (SALVAGE_TIME if is_salvage else timedelta(minutes=settings.JOB_MINUTES)):
        return f"It ran for longer than the {settings.JOB_MINUTES:,g} minutes that a job may take."
    return ""
