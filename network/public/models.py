import secrets

from django.conf import settings
from django.db import models
from django.db.models.signals import post_delete

from network.archive.models import SavedNetwork, Viewable, delete_result

KEY = "[a-z][a-z2-9]{9}"


def new_key() -> str:
    """A letter comes first, so that no key looks like a private network's number."""
    letters = "abcdefghjkmnpqrstuvwxyz"
    return secrets.choice(letters) + "".join(secrets.choice(f"{letters}23456789") for _ in range(9))


class Publication(Viewable):
    """A frozen version of a network, in the Archive and perhaps in the Atlas too."""

    key = models.CharField(primary_key=True, max_length=10, default=new_key)
    # It outlives these two, as others may have cited it. Neither is ever shown.
    owner = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="publications"
    )
    network = models.ForeignKey(
        SavedNetwork, models.SET_NULL, null=True, related_name="publications"
    )
    credit = models.CharField("authors", max_length=300, blank=True)
    description = models.TextField(blank=True, max_length=5000)
    map = models.CharField(max_length=20, default="circle")
    colour = models.CharField(max_length=210, default="category")
    in_atlas = models.BooleanField(default=False)
    words = models.TextField()  # its own, folded for searching

    is_public = True
    citation = ""  # which needs the site's address, so the view fills it in
    frame = "public/tabbed.html"

    def get_absolute_url(self) -> str:
        return f"/archive/{self.key}/"

    @property
    def look(self) -> dict[str, str]:
        return {"map": self.map, "colour": self.colour}


post_delete.connect(delete_result, sender=Publication)


class Withdrawal(models.Model):
    """All that is left of a publication, so that its address can say what became of it."""

    key = models.CharField(primary_key=True, max_length=10)
    day = models.DateField(auto_now_add=True)

    def __str__(self) -> str:
        return self.key


class PublicActor(models.Model):
    """An actor under one of the names that public networks give it."""

    id = models.BigIntegerField(primary_key=True)  # a digest of key, name and label
    digest = models.BigIntegerField(db_index=True)  # of the key alone
    key = models.TextField()
    host = models.CharField(max_length=300, db_index=True)
    name = models.TextField()
    label = models.TextField()
    words = models.TextField()  # name and label, folded for searching

    def __str__(self) -> str:
        return self.name


class Roll(models.Model):
    """What a search needs of a publication, with a number that is quicker to join than its key."""

    publication = models.OneToOneField(Publication, models.CASCADE)
    # The digests of its actors, packed. Counting these beats joining a million appearances.
    members = models.BinaryField()

    def __str__(self) -> str:
        return self.publication_id


class Appearance(models.Model):
    roll = models.ForeignKey(Roll, models.CASCADE)
    actor = models.ForeignKey(PublicActor, models.DO_NOTHING, db_index=False)
    ring = models.CharField(max_length=10)
    authority = models.IntegerField()

    class Meta:
        indexes = [models.Index(fields=["actor", "roll", "ring", "authority"], name="appearances")]

    def __str__(self) -> str:
        return f"{self.actor_id} in {self.roll_id}"
