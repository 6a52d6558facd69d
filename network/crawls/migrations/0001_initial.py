import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models

import issuecrawler.fields


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("archive", "0001_initial"),
        ("jobs", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="LaneLease",
            fields=[
                ("lane", models.CharField(max_length=300, primary_key=True, serialize=False)),
                ("holder_id", models.BigIntegerField(db_index=True, null=True)),
                ("waiter_id", models.BigIntegerField(null=True)),
                ("not_before", models.FloatField(default=0)),
            ],
        ),
        migrations.CreateModel(
            name="PausedHost",
            fields=[
                ("host", models.CharField(max_length=300, primary_key=True, serialize=False)),
                ("until", models.FloatField()),
            ],
        ),
        migrations.CreateModel(
            name="Crawl",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("starts", issuecrawler.fields.JsonField()),
                ("settings", issuecrawler.fields.JsonField()),
                ("keywords", models.CharField(blank=True, max_length=300)),
                ("notes", models.TextField(blank=True)),
                ("decisions", issuecrawler.fields.JsonField(default=list)),
                ("threshold", models.PositiveIntegerField(default=0)),
                ("remark", models.TextField(blank=True)),
                ("is_demo", models.BooleanField(default=False)),
                ("delay", models.FloatField(null=True)),
                ("size", models.BigIntegerField(default=0)),
                ("began", models.DateTimeField(null=True)),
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
                (
                    "reuses",
                    models.ForeignKey(
                        null=True, on_delete=django.db.models.deletion.SET_NULL, to="crawls.crawl"
                    ),
                ),
                (
                    "series",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="crawls",
                        to="archive.series",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Draft",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("starts", issuecrawler.fields.JsonField(default=list)),
                ("verdicts", issuecrawler.fields.JsonField(default=dict)),
                ("form", issuecrawler.fields.JsonField(default=dict)),
                ("decisions", issuecrawler.fields.JsonField(default=list)),
                ("is_demo", models.BooleanField(default=False)),
                ("changed", models.DateTimeField(auto_now=True)),
                (
                    "job",
                    models.OneToOneField(
                        null=True, on_delete=django.db.models.deletion.SET_NULL, to="jobs.job"
                    ),
                ),
                (
                    "owner",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, to=settings.AUTH_USER_MODEL
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Schedule",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("starts", issuecrawler.fields.JsonField()),
                ("settings", issuecrawler.fields.JsonField()),
                ("is_demo", models.BooleanField(default=False)),
                (
                    "basis",
                    models.CharField(
                        choices=[
                            ("original", "The original starting points"),
                            ("core", "The last result’s core"),
                        ],
                        default="original",
                        max_length=10,
                    ),
                ),
                ("first_day", models.DateField()),
                ("last_day", models.DateField()),
                ("at", models.TimeField()),
                ("time_zone", models.CharField(max_length=64)),
                ("unit", models.CharField(max_length=10)),
                ("every", models.PositiveSmallIntegerField()),
                ("longest", models.PositiveSmallIntegerField(null=True)),
                ("is_paused", models.BooleanField(default=False)),
                ("next_run", models.DateTimeField(db_index=True, null=True)),
                ("launched", models.DateTimeField(null=True)),
                (
                    "owner",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="schedules",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "series",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE, to="archive.series"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="StoredPage",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("key", models.TextField()),
                ("outcome", models.CharField(max_length=30)),
                ("data", models.BinaryField()),
                (
                    "crawl",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="pages",
                        to="crawls.crawl",
                    ),
                ),
            ],
        ),
    ]
