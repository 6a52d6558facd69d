import json
import shutil
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import Any

from django.conf import settings
from django.db import models, transaction
from django.db.models.signals import post_delete
from django.dispatch import receiver
from django.urls import reverse

from network.formats import folders
from network.method import tuning
from network.method.curation import curate
from network.method.decisions import Decision
from network.method.result import Result


def result_path(folder: str) -> Path:
    return settings.DATA_DIR / "results" / folder


class SavedNetwork(models.Model):
    """A result, which never changes, and what its owner has made of it."""

    owner = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.CASCADE, null=True, related_name="networks"
    )
    title = models.CharField("name", max_length=200)
    keywords = models.CharField(max_length=300, blank=True)
    notes = models.TextField(blank=True)
    folder = models.CharField(max_length=32, unique=True)
    source = models.CharField(max_length=10)
    threshold = models.PositiveIntegerField()
    core_size = models.PositiveIntegerField()  # at that threshold, for lists
    decisions = models.JSONField(default=list)  # each with an `id`, by which it is undone
    created = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        return reverse("network", args=[self.pk])

    @property
    def is_upload(self) -> bool:
        return self.source == "upload"

    @property
    def original(self) -> Result:
        return _curated(result_path(self.folder), "[]")

    @property
    def result(self) -> Result:
        """With the decisions applied."""
        return _curated(result_path(self.folder), json.dumps(self.decisions))

    def view(self, threshold: int | None = None, *, prospects: bool = False) -> tuning.Network:
        threshold = self.threshold if threshold is None else threshold
        network = tuning.view(self.result, threshold, title=self.title, prospects=prospects)
        return replace(network, is_upload=self.is_upload)

    def recount(self) -> None:
        """Bring the fields that lists show into line with the threshold and the decisions."""
        network = self.view()
        self.threshold, self.core_size = network.threshold, len(network.ring(tuning.CORE))


@lru_cache(maxsize=12)
def _curated(path: Path, decisions: str) -> Result:
    if decisions == "[]":
        return folders.read_result(path)
    return curate(_curated(path, "[]"), [Decision.from_json(one) for one in json.loads(decisions)])


@receiver(post_delete, sender=SavedNetwork)
def _delete_result(instance: SavedNetwork, **details: Any) -> None:
    path = result_path(instance.folder)
    transaction.on_commit(lambda: shutil.rmtree(path, ignore_errors=True))
