"""The reader's routes."""

from django.urls import URLPattern

urlpatterns: list[URLPattern] = []
