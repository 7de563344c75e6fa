from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("projects", "0001_initial"),
    ]

    operations = [
        migrations.AddField(
            model_name="project",
            name="analyses_indexed",
            field=models.PositiveBigIntegerField(default=0),
        ),
        migrations.AddField(
            model_name="project",
            name="words_indexed",
            field=models.PositiveBigIntegerField(default=0),
        ),
    ]
