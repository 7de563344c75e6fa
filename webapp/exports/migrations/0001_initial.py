from django.db import migrations, models

import webapp.exports.models


class Migration(migrations.Migration):
    initial = True

    dependencies = []

    operations = [
        migrations.CreateModel(
            name="Export",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("format", models.CharField(max_length=20)),
                ("options", models.JSONField(default=dict)),
                ("filename", models.CharField(default="", max_length=100)),
                ("file", models.FileField(upload_to=webapp.exports.models.export_path)),
                ("created", models.DateTimeField(auto_now_add=True)),
                ("sentences", models.PositiveIntegerField(default=0)),
                ("eojeols", models.PositiveIntegerField(default=0)),
                ("auto_accepted", models.PositiveIntegerField(default=0)),
                ("left_out", models.PositiveIntegerField(default=0)),
                ("summary", models.TextField()),
                (
                    "losses",
                    models.JSONField(
                        default=dict, help_text="Counts of what the format could not hold."
                    ),
                ),
                (
                    "sources",
                    models.JSONField(default=list, help_text="Each document's source and licence."),
                ),
            ],
            options={
                "ordering": ("-id",),
            },
        ),
    ]
