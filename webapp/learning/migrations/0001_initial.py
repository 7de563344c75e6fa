import django.db.models.deletion
from django.db import migrations, models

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
                ("file", models.FileField(upload_to=webapp.learning.models.model_path)),
                ("profile", models.CharField(max_length=20)),
                ("created", models.DateTimeField(auto_now_add=True)),
                ("is_current", models.BooleanField(default=False)),
                ("trained_on", models.JSONField(help_text="The ids of the documents.")),
                ("training_eojeols", models.PositiveIntegerField()),
                ("scores", models.JSONField()),
                ("previous_accuracy", models.FloatField()),
                ("scored_on_model_labels", models.BooleanField()),
                ("promoted", models.BooleanField()),
                ("verdict", models.TextField()),
                (
                    "job",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT, to="jobs.job"
                    ),
                ),
            ],
            options={
                "ordering": ("-number",),
            },
        ),
    ]
