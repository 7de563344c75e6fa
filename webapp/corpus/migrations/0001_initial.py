from django.db import migrations, models

import webapp.corpus.models.documents


class Migration(migrations.Migration):
    initial = True

    dependencies = []

    operations = [
        migrations.CreateModel(
            name="Analysis",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("digest", models.BinaryField(max_length=16)),
                ("notation", models.TextField()),
            ],
        ),
        migrations.CreateModel(
            name="BadLine",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("line", models.PositiveBigIntegerField()),
                ("cause", models.TextField()),
            ],
            options={
                "ordering": ("id",),
            },
        ),
        migrations.CreateModel(
            name="Document",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("waiting", models.PositiveIntegerField(default=0)),
                ("queued", models.PositiveIntegerField(default=0)),
                ("accepted", models.PositiveIntegerField(default=0)),
                ("decided", models.PositiveIntegerField(default=0)),
                ("name", models.CharField(max_length=255)),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("raw", "Raw text"),
                            ("gold", "Gold"),
                            ("proposals", "Proposals to check"),
                        ],
                        max_length=20,
                    ),
                ),
                ("file", models.FileField(upload_to=webapp.corpus.models.documents.upload_path)),
                ("checksum", models.CharField(max_length=64)),
                ("sentence_per_line", models.BooleanField(default=False)),
                ("plain_text", models.BooleanField(default=False)),
                ("text_column", models.CharField(blank=True, max_length=255)),
                ("model_labelled", models.BooleanField(default=False)),
                ("created", models.DateTimeField(auto_now_add=True)),
                ("ready", models.BooleanField(default=False)),
                ("source", models.CharField(blank=True, max_length=500, verbose_name="Source")),
                ("licence", models.CharField(blank=True, max_length=500, verbose_name="Licence")),
                ("hidden", models.BooleanField(default=False)),
                ("format", models.CharField(blank=True, max_length=20)),
                ("sentence_count", models.PositiveIntegerField(default=0)),
                ("finished_count", models.PositiveIntegerField(default=0)),
                ("problem_count", models.PositiveIntegerField(default=0)),
                ("error", models.TextField(blank=True)),
                ("preview", models.JSONField(default=dict)),
                ("metadata", models.JSONField(default=dict)),
            ],
            options={
                "ordering": ("id",),
            },
        ),
        migrations.CreateModel(
            name="Eojeol",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("position", models.PositiveIntegerField()),
                ("surface", models.TextField()),
                (
                    "state",
                    models.PositiveSmallIntegerField(
                        choices=[
                            (0, "Not analysed yet"),
                            (1, "To review"),
                            (2, "Auto-accepted"),
                            (3, "Checked by people"),
                        ]
                    ),
                ),
                ("reasons", models.PositiveIntegerField(default=0)),
                ("agreed", models.BooleanField(null=True)),
                ("gap", models.FloatField(null=True)),
                ("confidence", models.FloatField(null=True)),
                ("doubts", models.PositiveIntegerField(null=True)),
            ],
        ),
        migrations.CreateModel(
            name="Sentence",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("waiting", models.PositiveIntegerField(default=0)),
                ("queued", models.PositiveIntegerField(default=0)),
                ("accepted", models.PositiveIntegerField(default=0)),
                ("decided", models.PositiveIntegerField(default=0)),
                ("position", models.PositiveIntegerField()),
                ("part", models.PositiveIntegerField(default=0)),
                ("text", models.TextField()),
                ("original", models.TextField(blank=True)),
                ("source_id", models.TextField(blank=True)),
                ("metadata", models.JSONField(default=dict)),
                ("draw", models.FloatField()),
                (
                    "pool",
                    models.PositiveSmallIntegerField(
                        choices=[(0, "Training"), (1, "Comparison"), (2, "Calibration")], default=0
                    ),
                ),
                ("priority", models.FloatField()),
                ("proposals_current", models.BooleanField(default=False)),
                ("concealed", models.BooleanField(default=False)),
            ],
        ),
        migrations.CreateModel(
            name="Word",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("text", models.TextField()),
            ],
        ),
    ]
