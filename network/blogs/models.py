from datetime import UTC, date, datetime, time
from pathlib import Path
from typing import Any

from django.conf import settings as site
from django.db import models
from django.db.models import Q
from django.db.models.signals import post_delete
from django.dispatch import receiver

from issuecrawler import storage
from issuecrawler.fields import JsonField
from issuecrawler.jobs.models import Job, delete_job_with
from network.archive.models import SavedNetwork
from network.datasets.models import Dataset, new_folder
from network.method.actors import Declared
from network.method.feed_history import BEGINNING, History
from network.method.wording import counted

MAX_LEVELS = 5
USUAL_CEILING = 1000
TAGS = "blog_tags"  # the tag that users edit, named as in the blog-post table


class Collection(models.Model):
    owner = models.ForeignKey(
        site.AUTH_USER_MODEL, models.CASCADE, null=True, related_name="collections"
    )
    title = models.CharField("name", max_length=200)
    folder = models.CharField(max_length=32, default=new_folder)
    since = models.DateField("from", null=True, blank=True)
    until = models.DateField("to", null=True, blank=True)
    levels = models.PositiveSmallIntegerField(default=0)
    max_blogs = models.PositiveIntegerField("ceiling on blogs", default=USUAL_CEILING)
    is_followed = models.BooleanField("follow the feeds", default=False)
    is_demo = models.BooleanField(default=False)
    delay = models.FloatField(null=True)  # only the command line, which is the operator's, sets it
    job = models.OneToOneField(Job, models.SET_NULL, null=True)  # its latest collection or round
    begun = models.DateTimeField(null=True)  # what that job has asked since, it does not ask again
    chosen = JsonField(default=list)  # candidates whose cited pages are still to be tried
    next_round = models.DateTimeField(null=True, db_index=True)
    summary = JsonField(default=dict)  # its totals when a job last ended
    created = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        return f"/blogs/{self.pk}/"

    @property
    def path(self) -> Path:
        return site.DATA_DIR / "blogs" / self.folder

    @property
    def mutex(self) -> str:
        return f"blogs {self.pk}"

    @property
    def state(self) -> str:
        if self.job and self.job.outcome != Job.State.DONE:
            return self.job.outcome
        return "followed" if self.is_followed else "collected"

    @property
    def span(self) -> tuple[float, float]:
        """Its dates, as seconds since 1970."""
        first = datetime.combine(self.since, time.min, UTC).timestamp() if self.since else BEGINNING
        return first, datetime.combine(self.until or date(9000, 1, 1), time.max, UTC).timestamp()

    @property
    def remarks(self) -> list[str]:
        """What a researcher should know before trusting it."""
        summary = self.summary
        sentences = {
            "without_feed": ("{} gave no feed.", "address", "addresses"),
            "gaps": ("Posts may be missing for {}.", "blog", ""),
            "summaries": ("For {}, only a summary could be had.", "post", ""),
        }
        found = [
            sentence.format(counted(summary[name], noun, plural))
            for name, (sentence, noun, plural) in sentences.items()
            if summary.get(name)
        ]
        ceiling = f"The snowball stopped at its ceiling of {counted(self.max_blogs, 'blog')}."
        if self.job and self.job.outcome == "partial":
            found.insert(0, f"Collecting was stopped early. {self.job.overrun} Fetch to go on.")
        return [ceiling] * summary.get("is_at_ceiling", False) + found

    def wants(self, day: date | None) -> bool:
        return not day or (self.since or day) <= day <= (self.until or day)


class Blog(models.Model):
    collection = models.ForeignKey(Collection, models.CASCADE, related_name="blogs")
    name = models.CharField(max_length=600)  # as an actor
    home = models.TextField()
    aliases = JsonField(default=list)  # prefixes from which it has moved
    title = models.CharField(max_length=300, blank=True)
    language = models.CharField(max_length=20, blank=True)
    tags = JsonField(default=dict)
    level = models.PositiveSmallIntegerField(default=0)
    led_by = models.CharField(max_length=600, blank=True)  # the name of the blog that led to it
    is_removed = models.BooleanField(default=False)  # it stays, so that no snowball finds it again
    posts = models.PositiveIntegerField(default=0)
    months = JsonField(default=dict)  # "2020-05": its number of posts
    has_summaries = models.BooleanField(default=False)  # whose pages are still to be read

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["collection", "name"], name="one_blog_for_a_name")
        ]
        indexes = [models.Index(fields=["collection", "level", "name"], name="blogs_by_level")]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return f"/blogs/{self.collection_id}/blog/{self.pk}/"

    @property
    def declared(self) -> Declared:
        tags = {title: text for title, text in self.tags.items() if text and title != "category"}
        tags |= {"level": str(self.level)}
        return Declared((self.home, *self.aliases), self.title, self.tags.get("category", ""), tags)


class Feed(models.Model):
    class State(models.TextChoices):
        ACTIVE = "active"
        MOVED = "moved"
        FAILING = "failing"
        DEAD = "dead"
        DOUBLE = "double"  # it has come to redirect to another of the collection's feeds

    collection = models.ForeignKey(Collection, models.CASCADE, related_name="feeds")
    blog = models.ForeignKey(Blog, models.CASCADE, related_name="feeds")
    url = models.TextField()
    key = models.BigIntegerField()  # the fingerprint of the page at which its redirects end
    moved_from = models.TextField(blank=True)
    state = models.CharField(max_length=10, choices=State, default=State.ACTIVE)
    detail = models.TextField(blank=True)
    failures = models.PositiveSmallIntegerField(default=0)  # in a row
    asked = models.DateTimeField(null=True)
    due = models.DateTimeField(null=True)
    validators = JsonField(default=dict)  # the headers of a conditional request
    unchanged = models.PositiveSmallIntegerField(default=0)  # times in a row that it has said so
    is_distrusted = models.BooleanField(default=False)  # it has said so when it had changed
    digest = models.BigIntegerField(default=0)  # of its entries
    past = JsonField(default=dict)  # as `History`
    has_gaps = models.BooleanField(default=False)  # between the collection's dates
    older = JsonField(null=True)  # where an unfinished backfill goes on

    class Meta:
        indexes = [
            models.Index(fields=["collection", "key"], name="feeds_by_key"),
            models.Index(fields=["collection", "due"], name="feeds_by_due"),
            models.Index(fields=["collection", "state"], name="feeds_by_state"),
        ]

    def __str__(self) -> str:
        return self.url

    @property
    def history(self) -> History:
        return History(**self.past)


class Lead(models.Model):
    """A page at which a feed is looked for, with the answer."""

    class State(models.TextChoices):
        WAITING = "waiting"
        BLOG = "blog"
        NO_FEED = "no feed"
        FAILED = "failed"  # for a cause that may pass

    collection = models.ForeignKey(Collection, models.CASCADE, related_name="leads")
    key = models.BigIntegerField()  # the fingerprint of its page key
    url = models.TextField()
    host = models.CharField(max_length=300)
    is_given = models.BooleanField(default=False)  # by the user, and not by a snowball
    known = JsonField(default=dict)  # the site, title and tags that came with it
    level = models.PositiveSmallIntegerField(default=0)
    led_by = models.CharField(max_length=600, blank=True)
    state = models.CharField(max_length=10, choices=State, default=State.WAITING)
    detail = models.TextField(blank=True)
    blog_name = models.CharField(max_length=600, blank=True)
    worth = models.SmallIntegerField(default=0)  # how it changes the number of tries on its host
    asked = models.DateTimeField(null=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["collection", "key"], name="one_lead_for_a_page")
        ]
        indexes = [
            models.Index(
                fields=["collection", "state"], condition=Q(is_given=True), name="given_leads"
            )
        ]

    def __str__(self) -> str:
        return self.url


class Author(models.Model):
    """A name on one blog. The same name on another may be somebody else."""

    blog = models.ForeignKey(Blog, models.CASCADE, related_name="authors")
    name = models.CharField(max_length=300)

    def __str__(self) -> str:
        return self.name


class Part(models.Model):
    """Some thousands of posts whose links are in one Parquet file."""

    collection = models.ForeignKey(Collection, models.CASCADE, related_name="parts")
    posts = models.PositiveIntegerField(default=0)
    size = models.BigIntegerField(default=0)  # of those posts, in bytes
    changes = models.PositiveIntegerField(default=0)
    written = models.PositiveIntegerField(default=0)  # the number of changes that its file has

    def __str__(self) -> str:
        return f"part {self.pk}"


# Posts are too many to be deleted with what they belong to. `operations.sweep` does that.
_LOOSE: dict[str, Any] = {
    "on_delete": models.DO_NOTHING,
    "db_constraint": False,
    "related_name": "+",
}


class Post(models.Model):
    class Source(models.TextChoices):
        FEED = "feed", "its feed"
        PAGE = "page", "its page"
        WAITING = "waiting", "a summary, until its page is read"
        SUMMARY = "summary", "a summary only"

    collection = models.ForeignKey(Collection, db_index=False, **_LOOSE)
    blog = models.ForeignKey(Blog, db_index=False, **_LOOSE)
    feed = models.ForeignKey(Feed, db_index=False, **_LOOSE)
    part = models.ForeignKey(Part, **_LOOSE)
    author = models.ForeignKey(Author, null=True, db_index=False, **_LOOSE)
    # Fingerprints, as in `post_identity`.
    guid = models.BigIntegerField()
    page = models.BigIntegerField()
    digest = models.BigIntegerField()
    published = models.DateTimeField(null=True)
    first_seen = models.DateTimeField()
    dated = models.DateTimeField()  # the first of those two that it has
    day = models.DateField(null=True)  # as its author wrote it, or when it was seen to appear
    source = models.CharField(max_length=10, choices=Source)  # of its text and links
    is_summary = models.BooleanField()  # whether that is one of the last two
    tries = models.PositiveSmallIntegerField(default=0)  # at reading its page
    detail = models.TextField(blank=True)  # why that failed
    url = models.TextField(blank=True)
    title = models.CharField(max_length=300, blank=True)
    links = models.TextField()  # as JSON: the address, anchor text and kind of each
    text = models.TextField()
    markup = models.TextField()  # the HTML from which the text and links were taken

    class Meta:
        indexes = [
            models.Index(fields=["collection", "dated", "id"], name="posts_by_date"),
            models.Index(fields=["blog", "guid"], name="posts_by_guid"),
            models.Index(fields=["blog", "page"], name="posts_by_page"),
            models.Index(fields=["blog", "dated"], name="posts_of_a_blog"),
            models.Index(fields=["author", "dated"], name="posts_of_an_author"),
            models.Index(
                fields=["collection", "blog"],
                condition=Q(is_summary=True),
                name="summaries",
            ),
        ]

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        return f"/blogs/{self.collection_id}/posts/{self.pk}/"


class Leftover(models.Model):
    """A deleted collection whose posts are still to be swept away."""

    collection = models.BigIntegerField()

    def __str__(self) -> str:
        return str(self.collection)


class Snapshot(models.Model):
    """A collection's links at one moment, as a dataset that never changes."""

    collection = models.ForeignKey(Collection, models.CASCADE, related_name="snapshots")
    dataset = models.OneToOneField(Dataset, models.CASCADE)
    state = models.CharField(max_length=40, blank=True)  # by which an unchanged collection is known

    def __str__(self) -> str:
        return str(self.dataset)


class WordCount(models.Model):
    """How a keyword network is made."""

    collection = models.ForeignKey(Collection, models.CASCADE, related_name="word_counts")
    job = models.OneToOneField(Job, models.CASCADE)
    choices = JsonField()
    network = models.OneToOneField(SavedNetwork, models.CASCADE, null=True)

    def __str__(self) -> str:
        return str(self.job)


@receiver(post_delete, sender=Collection)
def _leave_over(instance: Collection, **details: Any) -> None:
    Leftover.objects.create(collection=instance.pk)
    storage.remove(instance.path)


delete_job_with(Collection, WordCount)
