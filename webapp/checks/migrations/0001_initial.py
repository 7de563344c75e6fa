import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Check",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("double", "Double annotation"),
                            ("gold", "Hidden gold"),
                            ("audit", "Audit"),
                        ],
                        max_length=10,
                    ),
                ),
                ("asked", models.BooleanField()),
                (
                    "state",
                    models.PositiveSmallIntegerField(
                        choices=[
                            (0, "Context"),
                            (1, "Open"),
                            (2, "Agreed"),
                            (3, "Disputed"),
                            (4, "Settled"),
                        ]
                    ),
                ),
                ("expected_rank", models.PositiveSmallIntegerField(null=True)),
                ("answer_rank", models.PositiveSmallIntegerField(null=True)),
                (
                    "adjudicated_by",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
    ]
