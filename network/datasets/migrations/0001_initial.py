import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models

import issuecrawler.fields
import network.datasets.models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("archive", "0001_initial"),
        ("jobs", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Dataset",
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
                ("originals", issuecrawler.fields.JsonField()),
                ("choices", issuecrawler.fields.JsonField(default=dict)),
                ("contents", issuecrawler.fields.JsonField(null=True)),
                ("metadata", issuecrawler.fields.JsonField(null=True)),
                ("size", models.BigIntegerField(default=0)),
                ("created", models.DateTimeField(auto_now_add=True)),
                (
                    "job",
                    models.OneToOneField(
                        null=True, on_delete=django.db.models.deletion.CASCADE, to="jobs.job"
                    ),
                ),
                (
                    "owner",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="datasets",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Cut",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("dataset_ids", issuecrawler.fields.JsonField()),
                ("recipe", issuecrawler.fields.JsonField()),
                ("brought", models.PositiveIntegerField(default=0)),
                (
                    "folder",
                    models.CharField(default=network.datasets.models.new_folder, max_length=32),
                ),
                ("size", models.BigIntegerField(default=0)),
                ("ledger", issuecrawler.fields.JsonField(null=True)),
                (
                    "job",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE, to="jobs.job"
                    ),
                ),
                ("datasets", models.ManyToManyField(related_name="cuts", to="datasets.dataset")),
            ],
        ),
        migrations.CreateModel(
            name="PastCrawl",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("starts", issuecrawler.fields.JsonField()),
                ("settings", issuecrawler.fields.JsonField()),
                ("description", issuecrawler.fields.JsonField()),
                ("day", models.DateField()),
                (
                    "dataset",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, to="datasets.dataset"
                    ),
                ),
                (
                    "job",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE, to="jobs.job"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="SavedRecipe",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("title", models.CharField(max_length=200)),
                ("values", issuecrawler.fields.JsonField()),
                (
                    "owner",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Slice",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("period", models.IntegerField()),
                (
                    "cut",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="slices",
                        to="datasets.cut",
                    ),
                ),
                (
                    "network",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE, to="archive.savednetwork"
                    ),
                ),
            ],
        ),
    ]
