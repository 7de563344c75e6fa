from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("corpus", "0002_initial"),
        ("projects", "0002_search_index"),
        ("review", "0001_initial"),
    ]

    operations = [
        migrations.AddIndex(
            model_name="analysis",
            index=models.Index(fields=["project", "id"], name="analysis_order"),
        ),
        migrations.AddIndex(
            model_name="eojeol",
            index=models.Index(
                condition=models.Q(("state", 3)), fields=["word", "analysis"], name="eojeol_decided"
            ),
        ),
        migrations.AddIndex(
            model_name="word",
            index=models.Index(fields=["project", "id"], name="word_order"),
        ),
    ]
