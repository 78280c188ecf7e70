from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("directory", "0002_imports")]

    operations = [
        migrations.AddField(
            model_name="service",
            name="is_copy",
            field=models.BooleanField(db_default=False, default=False, editable=False),
        ),
    ]
