import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models

import webapp.fields


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("corpus", "0001_initial"),
        ("learning", "0001_initial"),
        ("projects", "0001_initial"),
        ("review", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.AddField(
            model_name="analysis",
            name="project",
            field=models.ForeignKey(
                db_index=False, on_delete=django.db.models.deletion.CASCADE, to="projects.project"
            ),
        ),
        migrations.AddField(
            model_name="document",
            name="archive",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="members",
                to="corpus.document",
            ),
        ),
        migrations.AddField(
            model_name="document",
            name="assignee",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="documents",
                to="projects.membership",
            ),
        ),
        migrations.AddField(
            model_name="document",
            name="created_by",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT, to=settings.AUTH_USER_MODEL
            ),
        ),
        migrations.AddField(
            model_name="document",
            name="project",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="documents",
                to="projects.project",
            ),
        ),
        migrations.AddField(
            model_name="badline",
            name="document",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="bad_lines",
                to="corpus.document",
            ),
        ),
        migrations.AddField(
            model_name="eojeol",
            name="analysis",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.DO_NOTHING, to="corpus.analysis"
            ),
        ),
        migrations.AddField(
            model_name="eojeol",
            name="decision",
            field=models.ForeignKey(
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.DO_NOTHING,
                related_name="+",
                to="review.decision",
            ),
        ),
        migrations.AddField(
            model_name="eojeol",
            name="imported",
            field=models.ForeignKey(
                db_constraint=False,
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.DO_NOTHING,
                related_name="+",
                to="corpus.analysis",
            ),
        ),
        migrations.AddField(
            model_name="eojeol",
            name="retired_from",
            field=models.ForeignKey(
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to="corpus.document",
            ),
        ),
        migrations.CreateModel(
            name="Proposal",
            fields=[
                (
                    "sentence",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        serialize=False,
                        to="corpus.sentence",
                    ),
                ),
                ("candidates", webapp.fields.PackedField()),
            ],
        ),
        migrations.AddField(
            model_name="sentence",
            name="document",
            field=models.ForeignKey(
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="sentences",
                to="corpus.document",
            ),
        ),
        migrations.AddField(
            model_name="sentence",
            name="project",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="sentences",
                to="projects.project",
            ),
        ),
        migrations.AddField(
            model_name="eojeol",
            name="sentence",
            field=models.ForeignKey(
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="eojeols",
                to="corpus.sentence",
            ),
        ),
        migrations.AddField(
            model_name="word",
            name="project",
            field=models.ForeignKey(
                db_index=False, on_delete=django.db.models.deletion.CASCADE, to="projects.project"
            ),
        ),
        migrations.AddField(
            model_name="eojeol",
            name="word",
            field=models.ForeignKey(
                db_index=False, on_delete=django.db.models.deletion.DO_NOTHING, to="corpus.word"
            ),
        ),
        migrations.AddConstraint(
            model_name="analysis",
            constraint=models.UniqueConstraint(fields=("project", "digest"), name="one_analysis"),
        ),
        migrations.AddField(
            model_name="proposal",
            name="model",
            field=models.ForeignKey(
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.DO_NOTHING,
                to="learning.model",
            ),
        ),
        migrations.AddIndex(
            model_name="sentence",
            index=models.Index(fields=["document", "position", "part"], name="sentence_order"),
        ),
        migrations.AddIndex(
            model_name="sentence",
            index=models.Index(fields=["project", "draw"], name="sentence_draw"),
        ),
        migrations.AddIndex(
            model_name="sentence",
            index=models.Index(fields=["project", "pool"], name="sentence_pool"),
        ),
        migrations.AddIndex(
            model_name="sentence",
            index=models.Index(
                condition=models.Q(("queued__gt", 0)),
                fields=["project", "pool", "priority"],
                name="review_queue",
            ),
        ),
        migrations.AddConstraint(
            model_name="word",
            constraint=models.UniqueConstraint(fields=("project", "text"), name="one_word"),
        ),
        migrations.AddIndex(
            model_name="eojeol",
            index=models.Index(fields=["sentence", "position"], name="eojeol_order"),
        ),
        migrations.AddIndex(
            model_name="eojeol",
            index=models.Index(fields=["word"], name="eojeol_word"),
        ),
        migrations.AddIndex(
            model_name="eojeol",
            index=models.Index(
                condition=models.Q(("state", 1)), fields=["word"], name="eojeol_queued"
            ),
        ),
        migrations.AddIndex(
            model_name="eojeol",
            index=models.Index(
                condition=models.Q(("decision__isnull", False)),
                fields=["decision"],
                name="eojeol_decision",
            ),
        ),
        migrations.AddIndex(
            model_name="eojeol",
            index=models.Index(
                condition=models.Q(("retired_from__isnull", False)),
                fields=["retired_from"],
                name="eojeol_retired",
            ),
        ),
    ]
