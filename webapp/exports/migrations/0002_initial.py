import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("exports", "0001_initial"),
        ("jobs", "0001_initial"),
    ]

    operations = [
        migrations.AddField(
            model_name="export",
            name="job",
            field=models.OneToOneField(on_delete=django.db.models.deletion.PROTECT, to="jobs.job"),
        ),
    ]
