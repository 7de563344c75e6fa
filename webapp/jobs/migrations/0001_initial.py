import django.db.models.deletion
import django.utils.translation
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Portion",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("worker", models.CharField(blank=True, max_length=255)),
                ("lease_expires", models.DateTimeField(null=True)),
                ("crashes", models.PositiveIntegerField(default=0)),
                ("items", models.JSONField()),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Worker",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=255)),
                ("queue", models.CharField(max_length=20)),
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
                ("worker", models.CharField(blank=True, max_length=255)),
                ("lease_expires", models.DateTimeField(null=True)),
                ("crashes", models.PositiveIntegerField(default=0)),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("import", "Import"),
                            ("analysis", "Analysis"),
                            ("training", "Training"),
                            ("calibration", "Calibration"),
                            ("rules", "Applying the rules"),
                            ("export", "Export"),
                            ("dictionary", "Applying the dictionary"),
                            ("consistency", "Consistency check"),
                            ("replacement", "Replacement"),
                            ("release", "Release"),
                            ("package", "Release file"),
                            ("audit", "Drawing an audit"),
                            ("erasure", "Erasure"),
                        ],
                        max_length=20,
                    ),
                ),
                ("queue", models.CharField(max_length=20)),
                ("subject", models.TextField(blank=True)),
                ("arguments", models.JSONField(default=dict)),
                (
                    "language",
                    models.CharField(default=django.utils.translation.get_language, max_length=10),
                ),
                ("created", models.DateTimeField(auto_now_add=True)),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("queued", "Waiting"),
                            ("running", "Running"),
                            ("done", "Done"),
                            ("failed", "Failed"),
                            ("cancelled", "Cancelled"),
                        ],
                        db_index=True,
                        default="queued",
                        max_length=20,
                    ),
                ),
                ("cancel_requested", models.BooleanField(default=False)),
                ("attempt", models.PositiveIntegerField(default=0)),
                ("phase", models.TextField(blank=True)),
                ("done", models.PositiveBigIntegerField(default=0)),
                ("total", models.PositiveBigIntegerField(default=0)),
                ("message", models.TextField(blank=True)),
                ("finished", models.DateTimeField(null=True)),
                (
                    "created_by",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "ordering": ("-id",),
            },
        ),
    ]
