from django.urls import path

from search.directory.views import report

app_name = "directory"
urlpatterns = [path("places/<slug:place_id>/report", report, name="report")]
