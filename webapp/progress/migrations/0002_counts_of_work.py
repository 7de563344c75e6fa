from typing import Any

import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models
from django.db.models.functions import TruncDate

DECIDED = 3


def count_work(apps: Any, schema_editor: Any) -> None:
    decisions = apps.get_model("review", "Decision").objects.filter(
        eojeol__sentence__document__isnull=False
    )
    cleared, credit = (apps.get_model("progress", name) for name in ("Cleared", "Credit"))
    firsts = decisions.filter(previous=None, retraction=None).exclude(reasons=0)
    days = firsts.values_list("project", TruncDate("created")).annotate(models.Count("id"))
    cleared.objects.bulk_create(cleared(project_id=p, day=day, count=n) for p, day, n in days)
    standing = decisions.filter(eojeol__decision=models.F("id"), eojeol__state=DECIDED)
    shares = standing.values_list("eojeol__sentence__document", "user").annotate(models.Count("id"))
    credit.objects.bulk_create(
        credit(document_id=d, user_id=user, count=n) for d, user, n in shares
    )


class Migration(migrations.Migration):
    dependencies = [
        ("corpus", "0002_initial"),
        ("progress", "0001_initial"),
        ("projects", "0001_initial"),
        ("review", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Cleared",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("day", models.DateField()),
                ("count", models.IntegerField()),
                (
                    "project",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="cleared",
                        to="projects.project",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("project", "day"), name="one_cleared")
                ],
            },
        ),
        migrations.CreateModel(
            name="Credit",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("count", models.IntegerField()),
                (
                    "document",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        to="corpus.document",
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("document", "user"), name="one_credit")
                ],
            },
        ),
        migrations.RunPython(count_work, migrations.RunPython.noop),
    ]
