import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models

import issuecrawler.fields


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Worker",
            fields=[
                ("name", models.CharField(max_length=300, primary_key=True, serialize=False)),
                ("seen", models.DateTimeField()),
            ],
        ),
        migrations.CreateModel(
            name="Job",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("kind", models.CharField(max_length=20)),
                (
                    "queue",
                    models.CharField(
                        choices=[
                            ("crawls", "Crawls"),
                            ("feeds", "Feeds"),
                            ("imports", "Imports"),
                            ("cuts", "Cuts"),
                            ("checks", "Checks"),
                            ("pieces", "Pieces"),
                        ],
                        default="crawls",
                        max_length=10,
                    ),
                ),
                ("title", models.CharField(max_length=200)),
                ("piece", issuecrawler.fields.JsonField(null=True)),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("queued", "Queued"),
                            ("running", "Running"),
                            ("done", "Done"),
                            ("failed", "Failed"),
                            ("cancelled", "Cancelled"),
                        ],
                        db_index=True,
                        default="queued",
                        max_length=10,
                    ),
                ),
                ("detached", models.BooleanField(default=False)),
                ("is_routine", models.BooleanField(default=False)),
                ("token", models.CharField(blank=True, max_length=32)),
                ("lease_until", models.DateTimeField(null=True)),
                ("mishaps", models.PositiveSmallIntegerField(default=0)),
                ("mutex", models.CharField(blank=True, max_length=40)),
                ("memory", models.PositiveIntegerField(default=0)),
                ("is_announced", models.BooleanField(default=False)),
                ("progress", issuecrawler.fields.JsonField(default=dict)),
                ("overrun", models.TextField(blank=True)),
                ("error", models.TextField(blank=True)),
                ("result_url", models.CharField(blank=True, max_length=200)),
                ("created", models.DateTimeField(auto_now_add=True)),
                ("started", models.DateTimeField(null=True)),
                ("ended", models.DateTimeField(null=True)),
                (
                    "owner",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="jobs",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "parent",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="pieces",
                        to="jobs.job",
                    ),
                ),
            ],
            options={
                "indexes": [
                    models.Index(
                        condition=models.Q(("is_announced", False)),
                        fields=["ended"],
                        name="unannounced",
                    )
                ],
                "constraints": [
                    models.UniqueConstraint(
                        condition=models.Q(
                            ("state__in", ("queued", "running")),
                            models.Q(("mutex", ""), _negated=True),
                        ),
                        fields=("mutex",),
                        name="one_active_job_for_a_mutex",
                    )
                ],
            },
        ),
    ]
