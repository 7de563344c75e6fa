from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = []

    operations = [
        migrations.CreateModel(
            name="Replacement",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("created", models.DateTimeField(auto_now_add=True)),
                ("old", models.CharField(max_length=200, verbose_name="Find")),
                ("new", models.CharField(max_length=200, verbose_name="Replace with")),
                (
                    "surface",
                    models.CharField(
                        blank=True, max_length=200, verbose_name="Only in these eojeols"
                    ),
                ),
                ("changed", models.PositiveIntegerField(default=0)),
                ("undone", models.BooleanField(default=False)),
            ],
            options={
                "ordering": ("-id",),
            },
        ),
        migrations.CreateModel(
            name="Suspect",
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
                            ("model", "Disputed by the models"),
                            ("context", "Same context, other analysis"),
                        ],
                        max_length=10,
                    ),
                ),
                ("strength", models.FloatField()),
                ("kept", models.BooleanField(default=False)),
            ],
        ),
    ]
