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
            name="Series",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("title", models.CharField(max_length=200, verbose_name="name")),
                (
                    "owner",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="series",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="SavedNetwork",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("title", models.CharField(max_length=200, verbose_name="name")),
                ("keywords", models.CharField(blank=True, max_length=300)),
                ("folder", models.CharField(max_length=32, unique=True)),
                ("source", models.CharField(max_length=10)),
                ("dated", models.DateTimeField(db_index=True)),
                ("threshold", models.PositiveIntegerField()),
                ("core_size", models.PositiveIntegerField()),
                ("size", models.BigIntegerField(default=0)),
                ("created", models.DateTimeField(auto_now_add=True)),
                ("notes", models.TextField(blank=True)),
                ("decisions", issuecrawler.fields.JsonField(default=list)),
                ("period", models.CharField(blank=True, max_length=200)),
                ("remark", models.TextField(blank=True)),
                (
                    "owner",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="networks",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "series",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="networks",
                        to="archive.series",
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
    ]
