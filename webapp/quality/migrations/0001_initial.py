import django.core.validators
import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models

import webapp.fields


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("learning", "0001_initial"),
        ("projects", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Calibration",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("document_ids", models.JSONField()),
                ("sentence_ids", models.JSONField()),
                ("dictionary_version", models.PositiveIntegerField()),
                ("trials", webapp.fields.PackedField()),
                ("created", models.DateTimeField(auto_now_add=True)),
                (
                    "model",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, to="learning.model"
                    ),
                ),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="calibrations",
                        to="projects.project",
                    ),
                ),
            ],
            options={
                "ordering": ("-id",),
            },
        ),
        migrations.CreateModel(
            name="Policy",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("created", models.DateTimeField(auto_now_add=True)),
                ("use_agreement", models.BooleanField(default=True, verbose_name="Agreement rule")),
                (
                    "use_threshold",
                    models.BooleanField(default=True, verbose_name="Relative-threshold rule"),
                ),
                (
                    "threshold",
                    models.FloatField(
                        default=4.0,
                        validators=[
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(20.0),
                        ],
                        verbose_name="Relative threshold",
                    ),
                ),
                (
                    "confidence",
                    models.FloatField(
                        blank=True,
                        help_text="From 0 to 1. Blank switches this rule off; 1 sends everything to review.",
                        null=True,
                        validators=[
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(1),
                        ],
                        verbose_name="Confidence above",
                    ),
                ),
                (
                    "budget_percent",
                    models.FloatField(
                        blank=True,
                        default=1.0,
                        help_text="Blank means no budget and no calibration.",
                        null=True,
                        validators=[
                            django.core.validators.MinValueValidator(0.1),
                            django.core.validators.MaxValueValidator(20),
                        ],
                        verbose_name="Error budget (%)",
                    ),
                ),
                (
                    "keep_rules",
                    models.BooleanField(
                        default=False,
                        verbose_name="Keep the rules as extra gates once the budget is certified",
                    ),
                ),
                (
                    "least_calibration",
                    models.PositiveIntegerField(
                        default=0,
                        help_text="Draw at least so many calibration sentences.",
                        validators=[django.core.validators.MaxValueValidator(20000)],
                    ),
                ),
                (
                    "created_by",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, to=settings.AUTH_USER_MODEL
                    ),
                ),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="policies",
                        to="projects.project",
                    ),
                ),
            ],
            options={
                "ordering": ("-id",),
            },
        ),
    ]
