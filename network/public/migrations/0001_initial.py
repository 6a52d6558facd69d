import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models

import network.public.models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("archive", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="PublicActor",
            fields=[
                ("id", models.BigIntegerField(primary_key=True, serialize=False)),
                ("digest", models.BigIntegerField(db_index=True)),
                ("key", models.TextField()),
                ("host", models.CharField(db_index=True, max_length=300)),
                ("name", models.TextField()),
                ("label", models.TextField()),
                ("words", models.TextField()),
            ],
        ),
        migrations.CreateModel(
            name="Withdrawal",
            fields=[
                ("key", models.CharField(max_length=10, primary_key=True, serialize=False)),
                ("day", models.DateField(auto_now_add=True)),
            ],
        ),
        migrations.CreateModel(
            name="Publication",
            fields=[
                ("title", models.CharField(max_length=200, verbose_name="name")),
                ("keywords", models.CharField(blank=True, max_length=300)),
                ("folder", models.CharField(max_length=32, unique=True)),
                ("source", models.CharField(max_length=10)),
                ("dated", models.DateTimeField(db_index=True)),
                ("threshold", models.PositiveIntegerField()),
                ("core_size", models.PositiveIntegerField()),
                ("size", models.BigIntegerField(default=0)),
                ("created", models.DateTimeField(auto_now_add=True)),
                (
                    "key",
                    models.CharField(
                        default=network.public.models.new_key,
                        max_length=10,
                        primary_key=True,
                        serialize=False,
                    ),
                ),
                ("credit", models.CharField(blank=True, max_length=300, verbose_name="authors")),
                ("description", models.TextField(blank=True, max_length=5000)),
                ("map", models.CharField(default="circle", max_length=20)),
                ("colour", models.CharField(default="category", max_length=210)),
                ("in_atlas", models.BooleanField(default=False)),
                ("words", models.TextField()),
                (
                    "network",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="publications",
                        to="archive.savednetwork",
                    ),
                ),
                (
                    "owner",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="publications",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Roll",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("members", models.BinaryField()),
                (
                    "publication",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE, to="public.publication"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Appearance",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("ring", models.CharField(max_length=10)),
                ("authority", models.IntegerField()),
                (
                    "actor",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        to="public.publicactor",
                    ),
                ),
                (
                    "roll",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, to="public.roll"
                    ),
                ),
            ],
            options={
                "indexes": [
                    models.Index(fields=["actor", "roll", "ring", "authority"], name="appearances")
                ],
            },
        ),
    ]
