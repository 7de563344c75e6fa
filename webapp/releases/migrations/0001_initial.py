import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models

import webapp.releases.models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("jobs", "0001_initial"),
        ("learning", "0001_initial"),
        ("projects", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Release",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("number", models.PositiveIntegerField()),
                ("note", models.CharField(blank=True, max_length=200, verbose_name="Note")),
                ("created", models.DateTimeField(auto_now_add=True)),
                (
                    "snapshot",
                    models.FileField(blank=True, upload_to=webapp.releases.models.release_path),
                ),
                ("checksum", models.CharField(help_text="SHA-256 of the snapshot.", max_length=64)),
                (
                    "documents",
                    models.JSONField(
                        help_text="Each one's id, name, source, licence, split, sentences and eojeols."
                    ),
                ),
                ("shares", models.JSONField(help_text="The percentage wanted for each split.")),
                (
                    "counts",
                    models.JSONField(
                        help_text="Eojeols by who gave them: machine, people or gold."
                    ),
                ),
                ("left_out", models.PositiveIntegerField(help_text="Unfinished sentences.")),
                ("rules", models.JSONField()),
                (
                    "budget_percent",
                    models.FloatField(help_text="If one was certified for all of it.", null=True),
                ),
                (
                    "job",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT, to="jobs.job"
                    ),
                ),
                (
                    "model",
                    models.ForeignKey(
                        null=True, on_delete=django.db.models.deletion.PROTECT, to="learning.model"
                    ),
                ),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="releases",
                        to="projects.project",
                    ),
                ),
            ],
            options={
                "ordering": ("-number",),
            },
        ),
        migrations.CreateModel(
            name="Package",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("options", models.JSONField()),
                ("file", models.FileField(upload_to=webapp.releases.models.release_path)),
                ("checksum", models.CharField(help_text="SHA-256 of the zip.", max_length=64)),
                ("losses", models.JSONField()),
                (
                    "release",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="packages",
                        to="releases.release",
                    ),
                ),
            ],
            options={
                "ordering": ("id",),
            },
        ),
        migrations.CreateModel(
            name="Audit",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("size", models.PositiveIntegerField()),
                ("seed", models.PositiveIntegerField()),
                ("created", models.DateTimeField(auto_now_add=True)),
                ("drawn", models.JSONField(null=True)),
                ("result", models.JSONField(null=True)),
                ("self_checked", models.PositiveIntegerField(default=0)),
                ("ended", models.DateTimeField(null=True)),
                (
                    "created_by",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "release",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="audits",
                        to="releases.release",
                    ),
                ),
            ],
            options={
                "ordering": ("id",),
            },
        ),
        migrations.AddConstraint(
            model_name="release",
            constraint=models.UniqueConstraint(fields=("project", "number"), name="one_release"),
        ),
    ]
