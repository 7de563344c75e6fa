import django.db.models.deletion
from django.db import migrations, models

import webapp.fields
import webapp.learning.models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("jobs", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Model",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("number", models.PositiveIntegerField()),
                ("file", models.FileField(blank=True, upload_to=webapp.learning.models.model_path)),
                ("profile", models.CharField(max_length=20)),
                ("members", models.JSONField(default=list)),
                ("created", models.DateTimeField(auto_now_add=True)),
                ("is_current", models.BooleanField(default=False)),
                (
                    "trained_on",
                    models.JSONField(help_text="The ids of the documents that it holds words of."),
                ),
                ("training_eojeols", models.PositiveIntegerField()),
                ("scores", models.JSONField()),
                ("previous_scores", models.JSONField()),
                ("trials", webapp.fields.PackedField()),
                ("scored_on_model_labels", models.BooleanField()),
                ("promoted", models.BooleanField()),
                ("verdict", models.TextField()),
                (
                    "copied_from",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="copies",
                        to="learning.model",
                    ),
                ),
                (
                    "job",
                    models.OneToOneField(
                        null=True, on_delete=django.db.models.deletion.PROTECT, to="jobs.job"
                    ),
                ),
            ],
            options={
                "ordering": ("-number",),
            },
        ),
    ]
