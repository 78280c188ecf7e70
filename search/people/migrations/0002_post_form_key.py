from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("people", "0001_initial")]

    operations = [
        migrations.AddField(
            model_name="post",
            name="form_key",
            field=models.CharField(blank=True, editable=False, max_length=64),
        ),
    ]
