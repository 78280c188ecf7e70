"""Routes requests for thumbnails."""

from django.urls import path

from search.thumbnails.views import thumbnail

urlpatterns = [path("<slug:size>/<slug:signature>", thumbnail, name="thumbnail")]
