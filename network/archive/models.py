from typing import Any

from django.conf import settings
from django.db import models
from django.db.models.signals import post_delete
from django.dispatch import receiver

from issuecrawler.fields import JsonField
from network.method import tuning
from network.method.result import Result

from . import results


class Viewable(models.Model):
    """A stored result with a title and a threshold: all that maps, tables and downloads need."""

    title = models.CharField("name", max_length=200)
    keywords = models.CharField(max_length=300, blank=True)
    folder = models.CharField(max_length=32, unique=True)
    source = models.CharField(max_length=10)
    dated = models.DateTimeField(db_index=True)  # when the web was as it shows
    threshold = models.PositiveIntegerField()
    core_size = models.PositiveIntegerField()  # at that threshold, for lists
    size = models.BigIntegerField(default=0)  # in bytes
    created = models.DateTimeField(auto_now_add=True)

    is_public = False

    class Meta:
        abstract = True

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        raise NotImplementedError

    @property
    def look(self) -> dict[str, str]:
        """How its map is drawn unless asked otherwise."""
        return {"map": "cluster", "colour": "community"} if self.source == "words" else {}

    @property
    def is_upload(self) -> bool:
        return self.source == "upload"

    @property
    def original(self) -> Result:
        return results.curated(self.folder, [])

    @property
    def result(self) -> Result:
        return self.original

    def view(self, threshold: int | None = None, *, prospects: bool = False) -> tuning.Network:
        threshold = self.threshold if threshold is None else threshold
        options: dict[str, Any] = {"title": self.title, "is_upload": self.is_upload}
        return tuning.view(self.result, threshold, prospects=prospects, **options)

    def recount(self) -> None:
        """Bring the fields that lists show into line with the threshold and the decisions."""
        result = self.result
        self.threshold = max(self.threshold, result.about.least_threshold)
        self.core_size = tuning.Tuner(result).at(self.threshold).actors

    def tune(self, threshold: int) -> None:
        self.threshold = threshold
        self.recount()
        self.save(update_fields=["threshold", "core_size"])


class Series(models.Model):
    """Networks of one issue at several times."""

    owner = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.CASCADE, null=True, related_name="series"
    )
    title = models.CharField("name", max_length=200)

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        return f"/series/{self.pk}/"

    @property
    def runs(self) -> "models.QuerySet[SavedNetwork]":
        return self.networks.order_by("dated", "pk")


class SavedNetwork(Viewable):
    """A result, which never changes, and what its owner has made of it."""

    owner = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.CASCADE, null=True, related_name="networks"
    )
    notes = models.TextField(blank=True)
    decisions = JsonField(default=list)  # each with an `id`, by which it is undone
    series = models.ForeignKey(Series, models.SET_NULL, null=True, related_name="networks")
    period = models.CharField(max_length=200, blank=True)  # that it stands for in its series
    remark = models.TextField(blank=True)  # on how this run of a series was made

    frame = "archive/tabbed.html"

    def get_absolute_url(self) -> str:
        # Not by `reverse`, which would make every job import all the views and the API.
        return f"/networks/{self.pk}/"

    @property
    def result(self) -> Result:
        """With the decisions applied."""
        return results.curated(self.folder, self.decisions)


@receiver(post_delete, sender=SavedNetwork)
def delete_result(instance: Viewable, **details: Any) -> None:
    results.delete(instance.folder)
