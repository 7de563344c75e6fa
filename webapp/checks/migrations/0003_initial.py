import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("checks", "0002_initial"),
        ("corpus", "0001_initial"),
        ("projects", "0001_initial"),
        ("releases", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.AddField(
            model_name="check",
            name="audit",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="checks",
                to="releases.audit",
            ),
        ),
        migrations.AddField(
            model_name="check",
            name="author",
            field=models.ForeignKey(
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AddField(
            model_name="check",
            name="copy",
            field=models.OneToOneField(
                on_delete=django.db.models.deletion.PROTECT,
                related_name="asked_by",
                to="corpus.eojeol",
            ),
        ),
        migrations.AddField(
            model_name="check",
            name="document",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT,
                related_name="checks",
                to="corpus.document",
            ),
        ),
        migrations.AddField(
            model_name="check",
            name="expected",
            field=models.ForeignKey(
                db_constraint=False,
                db_index=False,
                on_delete=django.db.models.deletion.DO_NOTHING,
                related_name="+",
                to="corpus.analysis",
            ),
        ),
        migrations.AddField(
            model_name="check",
            name="origin",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT,
                related_name="checks",
                to="corpus.eojeol",
            ),
        ),
        migrations.AddField(
            model_name="check",
            name="project",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="checks",
                to="projects.project",
            ),
        ),
        migrations.AddField(
            model_name="check",
            name="reserved_for",
            field=models.ForeignKey(
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AddField(
            model_name="check",
            name="verdict",
            field=models.ForeignKey(
                db_constraint=False,
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.DO_NOTHING,
                related_name="+",
                to="corpus.analysis",
            ),
        ),
        migrations.AddIndex(
            model_name="check",
            index=models.Index(fields=["project", "state"], name="check_state"),
        ),
    ]
