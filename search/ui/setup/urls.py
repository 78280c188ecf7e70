"""The set-up's routes."""

from django.urls import path

from search.ui.setup import account, map_data

app_name = "setup"
urlpatterns = [
    path("setup", account.first_account, name="account"),
    path("setup/town", map_data.town, name="town"),
    path("setup/upload", map_data.upload, name="upload"),
    path("setup/progress", map_data.progress, name="progress"),
]
