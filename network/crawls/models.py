from typing import Any

from django.conf import settings as site
from django.db import models
from django.db.models.signals import post_delete
from django.dispatch import receiver
from django.urls import reverse

from issuecrawler.jobs.models import Job
from network.archive.models import SavedNetwork
from network.method.settings import Settings


class Draft(models.Model):
    """Starting points that are still being gathered."""

    owner = models.ForeignKey(site.AUTH_USER_MODEL, models.CASCADE)
    starts = models.JSONField(default=list)
    verdicts = models.JSONField(default=dict)  # page key: [health, detail]
    # What a draft that comes from a network takes over from it.
    form = models.JSONField(default=dict)  # the launch form's first values
    decisions = models.JSONField(default=list)
    is_demo = models.BooleanField(default=False)
    job = models.OneToOneField(Job, models.SET_NULL, null=True)  # that checks them
    changed = models.DateTimeField(auto_now=True)

    def __str__(self) -> str:
        return f"draft {self.pk}"

    def get_absolute_url(self) -> str:
        return reverse("draft", args=[self.pk])


class Crawl(models.Model):
    job = models.OneToOneField(Job, models.CASCADE)
    starts = models.JSONField()
    settings = models.JSONField()
    keywords = models.CharField(max_length=300, blank=True)
    notes = models.TextField(blank=True)
    decisions = models.JSONField(default=list)  # that carry over to its network
    is_demo = models.BooleanField(default=False)
    delay = models.FloatField(null=True)  # only the command line, which is the operator's, sets it
    reuses = models.ForeignKey("self", models.SET_NULL, null=True)  # that crawl's stored pages
    began = models.DateTimeField(null=True)  # when its first page was asked for
    network = models.OneToOneField(SavedNetwork, models.CASCADE, null=True)

    def __str__(self) -> str:
        return str(self.job)

    @property
    def remedies(self) -> dict[str, Settings]:
        return Settings.from_json(self.settings).remedies()


@receiver(post_delete, sender=Crawl)
def _delete_job(instance: Crawl, **details: Any) -> None:
    Job.objects.filter(pk=instance.job_id).delete()


class StoredPage(models.Model):
    crawl = models.ForeignKey(Crawl, models.CASCADE, related_name="pages")
    key = models.TextField()
    outcome = models.CharField(max_length=30)
    data = models.BinaryField()  # the page with its links as written, as compressed JSON

    def __str__(self) -> str:
        return self.key


class LaneLease(models.Model):
    """Which job may make requests in a lane. It holds for as long as that job's own lease."""

    lane = models.CharField(max_length=300, primary_key=True)
    holder = models.ForeignKey(Job, models.SET_NULL, null=True, related_name="+")
    waiter = models.ForeignKey(Job, models.SET_NULL, null=True, related_name="+")
    not_before = models.FloatField(default=0)  # seconds since 1970

    def __str__(self) -> str:
        return self.lane


class PausedHost(models.Model):
    """A host that asked for a longer wait than a crawl gives. No job asks it until then."""

    host = models.CharField(max_length=300, primary_key=True)
    until = models.FloatField()  # seconds since 1970

    def __str__(self) -> str:
        return self.host
