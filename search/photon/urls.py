"""Clients differ on the final slash, and a redirect would cost a request for each letter typed."""

from django.urls import re_path

from search.photon import views

urlpatterns = [
    re_path(r"^api/?$", views.search),
    re_path(r"^structured/?$", views.structured),
    re_path(r"^reverse/?$", views.reverse),
    re_path(r"^status/?$", views.status),
]
