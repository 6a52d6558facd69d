import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models

import issuecrawler.fields
import network.datasets.models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("archive", "0001_initial"),
        ("datasets", "0001_initial"),
        ("jobs", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Blog",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=600)),
                ("home", models.TextField()),
                ("aliases", issuecrawler.fields.JsonField(default=list)),
                ("title", models.CharField(blank=True, max_length=300)),
                ("language", models.CharField(blank=True, max_length=20)),
                ("tags", issuecrawler.fields.JsonField(default=dict)),
                ("level", models.PositiveSmallIntegerField(default=0)),
                ("led_by", models.CharField(blank=True, max_length=600)),
                ("is_removed", models.BooleanField(default=False)),
                ("posts", models.PositiveIntegerField(default=0)),
                ("months", issuecrawler.fields.JsonField(default=dict)),
                ("has_summaries", models.BooleanField(default=False)),
            ],
        ),
        migrations.CreateModel(
            name="Leftover",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("collection", models.BigIntegerField()),
            ],
        ),
        migrations.CreateModel(
            name="Author",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=300)),
                (
                    "blog",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="authors",
                        to="blogs.blog",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Collection",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("title", models.CharField(max_length=200, verbose_name="name")),
                (
                    "folder",
                    models.CharField(default=network.datasets.models.new_folder, max_length=32),
                ),
                ("since", models.DateField(blank=True, null=True, verbose_name="from")),
                ("until", models.DateField(blank=True, null=True, verbose_name="to")),
                ("levels", models.PositiveSmallIntegerField(default=0)),
                (
                    "max_blogs",
                    models.PositiveIntegerField(default=1000, verbose_name="ceiling on blogs"),
                ),
                (
                    "is_followed",
                    models.BooleanField(default=False, verbose_name="follow the feeds"),
                ),
                ("is_demo", models.BooleanField(default=False)),
                ("delay", models.FloatField(null=True)),
                ("begun", models.DateTimeField(null=True)),
                ("chosen", issuecrawler.fields.JsonField(default=list)),
                ("next_round", models.DateTimeField(db_index=True, null=True)),
                ("summary", issuecrawler.fields.JsonField(default=dict)),
                ("created", models.DateTimeField(auto_now_add=True)),
                (
                    "job",
                    models.OneToOneField(
                        null=True, on_delete=django.db.models.deletion.SET_NULL, to="jobs.job"
                    ),
                ),
                (
                    "owner",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="collections",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="blog",
            name="collection",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="blogs",
                to="blogs.collection",
            ),
        ),
        migrations.CreateModel(
            name="Feed",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("url", models.TextField()),
                ("key", models.BigIntegerField()),
                ("moved_from", models.TextField(blank=True)),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("active", "Active"),
                            ("moved", "Moved"),
                            ("failing", "Failing"),
                            ("dead", "Dead"),
                            ("double", "Double"),
                        ],
                        default="active",
                        max_length=10,
                    ),
                ),
                ("detail", models.TextField(blank=True)),
                ("failures", models.PositiveSmallIntegerField(default=0)),
                ("asked", models.DateTimeField(null=True)),
                ("due", models.DateTimeField(null=True)),
                ("validators", issuecrawler.fields.JsonField(default=dict)),
                ("unchanged", models.PositiveSmallIntegerField(default=0)),
                ("is_distrusted", models.BooleanField(default=False)),
                ("digest", models.BigIntegerField(default=0)),
                ("past", issuecrawler.fields.JsonField(default=dict)),
                ("has_gaps", models.BooleanField(default=False)),
                ("older", issuecrawler.fields.JsonField(null=True)),
                (
                    "blog",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="feeds",
                        to="blogs.blog",
                    ),
                ),
                (
                    "collection",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="feeds",
                        to="blogs.collection",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Lead",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("key", models.BigIntegerField()),
                ("url", models.TextField()),
                ("host", models.CharField(max_length=300)),
                ("is_given", models.BooleanField(default=False)),
                ("known", issuecrawler.fields.JsonField(default=dict)),
                ("level", models.PositiveSmallIntegerField(default=0)),
                ("led_by", models.CharField(blank=True, max_length=600)),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("waiting", "Waiting"),
                            ("blog", "Blog"),
                            ("no feed", "No Feed"),
                            ("failed", "Failed"),
                        ],
                        default="waiting",
                        max_length=10,
                    ),
                ),
                ("detail", models.TextField(blank=True)),
                ("blog_name", models.CharField(blank=True, max_length=600)),
                ("worth", models.SmallIntegerField(default=0)),
                ("asked", models.DateTimeField(null=True)),
                (
                    "collection",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="leads",
                        to="blogs.collection",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Part",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("posts", models.PositiveIntegerField(default=0)),
                ("size", models.BigIntegerField(default=0)),
                ("changes", models.PositiveIntegerField(default=0)),
                ("written", models.PositiveIntegerField(default=0)),
                (
                    "collection",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="parts",
                        to="blogs.collection",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Post",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("guid", models.BigIntegerField()),
                ("page", models.BigIntegerField()),
                ("digest", models.BigIntegerField()),
                ("published", models.DateTimeField(null=True)),
                ("first_seen", models.DateTimeField()),
                ("dated", models.DateTimeField()),
                ("day", models.DateField(null=True)),
                (
                    "source",
                    models.CharField(
                        choices=[
                            ("feed", "its feed"),
                            ("page", "its page"),
                            ("waiting", "a summary, until its page is read"),
                            ("summary", "a summary only"),
                        ],
                        max_length=10,
                    ),
                ),
                ("is_summary", models.BooleanField()),
                ("tries", models.PositiveSmallIntegerField(default=0)),
                ("detail", models.TextField(blank=True)),
                ("url", models.TextField(blank=True)),
                ("title", models.CharField(blank=True, max_length=300)),
                ("links", models.TextField()),
                ("text", models.TextField()),
                ("markup", models.TextField()),
                (
                    "author",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to="blogs.author",
                    ),
                ),
                (
                    "blog",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to="blogs.blog",
                    ),
                ),
                (
                    "collection",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to="blogs.collection",
                    ),
                ),
                (
                    "feed",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to="blogs.feed",
                    ),
                ),
                (
                    "part",
                    models.ForeignKey(
                        db_constraint=False,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to="blogs.part",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Snapshot",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("state", models.CharField(blank=True, max_length=40)),
                (
                    "collection",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="snapshots",
                        to="blogs.collection",
                    ),
                ),
                (
                    "dataset",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE, to="datasets.dataset"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="WordCount",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("choices", issuecrawler.fields.JsonField()),
                (
                    "collection",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="word_counts",
                        to="blogs.collection",
                    ),
                ),
                (
                    "job",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE, to="jobs.job"
                    ),
                ),
                (
                    "network",
                    models.OneToOneField(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        to="archive.savednetwork",
                    ),
                ),
            ],
        ),
        migrations.AddIndex(
            model_name="blog",
            index=models.Index(fields=["collection", "level", "name"], name="blogs_by_level"),
        ),
        migrations.AddConstraint(
            model_name="blog",
            constraint=models.UniqueConstraint(
                fields=("collection", "name"), name="one_blog_for_a_name"
            ),
        ),
        migrations.AddIndex(
            model_name="feed",
            index=models.Index(fields=["collection", "key"], name="feeds_by_key"),
        ),
        migrations.AddIndex(
            model_name="feed",
            index=models.Index(fields=["collection", "due"], name="feeds_by_due"),
        ),
        migrations.AddIndex(
            model_name="feed",
            index=models.Index(fields=["collection", "state"], name="feeds_by_state"),
        ),
        migrations.AddIndex(
            model_name="lead",
            index=models.Index(
                condition=models.Q(("is_given", True)),
                fields=["collection", "state"],
                name="given_leads",
            ),
        ),
        migrations.AddConstraint(
            model_name="lead",
            constraint=models.UniqueConstraint(
                fields=("collection", "key"), name="one_lead_for_a_page"
            ),
        ),
        migrations.AddIndex(
            model_name="post",
            index=models.Index(fields=["collection", "dated", "id"], name="posts_by_date"),
        ),
        migrations.AddIndex(
            model_name="post",
            index=models.Index(fields=["blog", "guid"], name="posts_by_guid"),
        ),
        migrations.AddIndex(
            model_name="post",
            index=models.Index(fields=["blog", "page"], name="posts_by_page"),
        ),
        migrations.AddIndex(
            model_name="post",
            index=models.Index(fields=["blog", "dated"], name="posts_of_a_blog"),
        ),
        migrations.AddIndex(
            model_name="post",
            index=models.Index(fields=["author", "dated"], name="posts_of_an_author"),
        ),
        migrations.AddIndex(
            model_name="post",
            index=models.Index(
                condition=models.Q(("is_summary", True)),
                fields=["collection", "blog"],
                name="summaries",
            ),
        ),
    ]
