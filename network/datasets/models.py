import uuid
from pathlib import Path
from typing import Any

from django.conf import settings as site
from django.db import models
from django.db.models.signals import post_delete
from django.dispatch import receiver

from issuecrawler import storage
from issuecrawler.fields import JsonField
from issuecrawler.jobs.models import Job, delete_job_with
from network.archive.models import SavedNetwork


def new_folder() -> str:
    return uuid.uuid4().hex


class Dataset(models.Model):
    """Links as they were imported. They never change afterwards."""

    owner = models.ForeignKey(
        site.AUTH_USER_MODEL, models.CASCADE, null=True, related_name="datasets"
    )
    title = models.CharField("name", max_length=200)
    folder = models.CharField(max_length=32, default=new_folder)
    originals = JsonField()  # as `importing.Original`
    choices = JsonField(default=dict)  # of columns, and of the order of dates
    job = models.OneToOneField(Job, models.CASCADE, null=True)  # none until its columns are settled
    contents = JsonField(null=True)  # once it is imported
    metadata = JsonField(null=True)  # of the table that is joined to it
    size = models.BigIntegerField(default=0)  # in bytes
    created = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        return f"/datasets/{self.pk}/"

    @property
    def path(self) -> Path:
        return site.DATA_DIR / "datasets" / self.folder

    @property
    def declared_file(self) -> Path:
        """The actors that it declares itself, as JSON, if its contents say that it does."""
        return self.path / "declared.json"

    @property
    def state(self) -> str:
        return "ready" if self.contents else self.job.state if self.job else "waiting"

    @property
    def titles(self) -> list[str]:
        """Of the columns by which its rows can be filtered."""
        return (
            [*self.contents["columns"], *(self.metadata or {}).get("columns", ())]
            if self.contents
            else []
        )


class SavedRecipe(models.Model):
    owner = models.ForeignKey(site.AUTH_USER_MODEL, models.CASCADE, null=True)
    title = models.CharField(max_length=200)
    values = JsonField()

    def __str__(self) -> str:
        return self.title


class Cut(models.Model):
    """A recipe applied to some datasets. Its folder says what became of each of their links."""

    job = models.OneToOneField(Job, models.CASCADE)
    datasets = models.ManyToManyField(Dataset, related_name="cuts")
    dataset_ids = JsonField()  # in order, and whether or not they still exist
    recipe = JsonField()
    # How many of the recipe's declared actors, which are its last, the datasets brought.
    brought = models.PositiveIntegerField(default=0)
    folder = models.CharField(max_length=32, default=new_folder)
    size = models.BigIntegerField(default=0)  # in bytes
    ledger = JsonField(null=True)

    def __str__(self) -> str:
        return str(self.job)

    @property
    def path(self) -> Path:
        return site.DATA_DIR / "cuts" / self.folder


class Slice(models.Model):
    """One of a cut's networks."""

    cut = models.ForeignKey(Cut, models.CASCADE, related_name="slices")
    network = models.OneToOneField(SavedNetwork, models.CASCADE)
    period = models.IntegerField()

    def __str__(self) -> str:
        return f"{self.cut_id}, period {self.period}"


class PastCrawl(models.Model):
    job = models.OneToOneField(Job, models.CASCADE)
    dataset = models.ForeignKey(Dataset, models.CASCADE)
    starts = JsonField()
    settings = JsonField()
    description = JsonField()  # its network's keywords and notes
    day = models.DateField()

    def __str__(self) -> str:
        return str(self.job)


@receiver(post_delete, sender=Dataset)
@receiver(post_delete, sender=Cut)
def _delete_folder(instance: Dataset | Cut, **details: Any) -> None:
    storage.remove(instance.path)


delete_job_with(Dataset, Cut, PastCrawl)


@receiver(post_delete, sender=Slice)
def _delete_cut_with_its_last_network(instance: Slice, **details: Any) -> None:
    Cut.objects.filter(pk=instance.cut_id, slices=None).delete()
