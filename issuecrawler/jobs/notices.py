"""E-mail for those who want to know when a job has ended."""

import logging
from datetime import timedelta

from django.conf import settings
from django.core.mail import send_mail
from django.template.loader import render_to_string
from django.utils import timezone

from .models import Job

# Older ends are no news to somebody who has only now asked to be told.
FRESH = timedelta(minutes=30)

log = logging.getLogger(__name__)


def announce_ends() -> None:
    if not settings.SENDS_MAIL:
        return
    ended = Job.objects.filter(
        is_announced=False,
        is_routine=False,
        ended__gt=timezone.now() - FRESH,
        state__in=(Job.State.DONE, Job.State.FAILED),
        queue__in=Job.LISTED,
        owner__wants_mail=True,
        owner__is_active=True,
    )
    for job in ended.select_related("owner"):
        # Only the tick that sets the flag sends the message.
        if Job.objects.filter(pk=job.pk, is_announced=False).update(is_announced=True):
            _send(job)


def _send(job: Job) -> None:
    assert job.owner
    outcome = {"done": "is ready", "partial": "is partial"}.get(job.outcome, "has failed")
    subject = " ".join(f"“{job.title}” {outcome}".split())
    context = {"job": job, "subject": subject, "site_url": settings.SITE_URL}
    try:
        send_mail(subject, render_to_string("jobs/ended.txt", context), None, [job.owner.email])
    except OSError as error:
        log.warning("The e-mail about job %s could not be sent: %s", job.pk, error)
