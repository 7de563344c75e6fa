import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("consistency", "0001_initial"),
        ("corpus", "0001_initial"),
        ("projects", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.AddField(
            model_name="replacement",
            name="project",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="replacements",
                to="projects.project",
            ),
        ),
        migrations.AddField(
            model_name="replacement",
            name="user",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AddField(
            model_name="suspect",
            name="analysis",
            field=models.ForeignKey(
                db_constraint=False,
                db_index=False,
                on_delete=django.db.models.deletion.DO_NOTHING,
                related_name="+",
                to="corpus.analysis",
            ),
        ),
        migrations.AddField(
            model_name="suspect",
            name="eojeol",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="suspicions",
                to="corpus.eojeol",
            ),
        ),
        migrations.AddField(
            model_name="suspect",
            name="project",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="suspects",
                to="projects.project",
            ),
        ),
        migrations.AddField(
            model_name="suspect",
            name="rival",
            field=models.ForeignKey(
                db_constraint=False,
                db_index=False,
                on_delete=django.db.models.deletion.DO_NOTHING,
                related_name="+",
                to="corpus.analysis",
            ),
        ),
        migrations.AddIndex(
            model_name="suspect",
            index=models.Index(fields=["project", "kind", "-strength"], name="suspect_order"),
        ),
    ]
