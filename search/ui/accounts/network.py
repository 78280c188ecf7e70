"""Saved places, and following: asked for by one person, and approved by the other."""

from django.contrib.auth.models import User
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from search.people import limits
from search.people.account_forms import FindPersonForm
from search.people.errors import QuotaError
from search.people.saves import save_place, saved_places, unsave_place
from search.places.pictures import picture_path
from search.ui.accounts.access import next_page, signed_in
from search.ui.accounts.middleware import wants_json


@signed_in
def saved(request: HttpRequest, user: User) -> HttpResponse:
    places = [(place, picture_path(place)) for place in saved_places(user)]
    return render(request, "people/saved.html", {"places": places})


@require_POST
@signed_in
def save(request: HttpRequest, user: User, place_id: str) -> HttpResponse:
    if save_place(user, place_id) is None:
        raise Http404
    return _done(request, "people:saved")


@require_POST
@signed_in
def unsave(request: HttpRequest, user: User, place_id: str) -> HttpResponse:
    unsave_place(user, place_id)
    return _done(request, "people:saved")


@signed_in
def people(request: HttpRequest, user: User) -> HttpResponse:
    form = FindPersonForm(request.GET if "name" in request.GET else None)
    if form.is_valid():
        return redirect("people:profile", form.cleaned_data["name"])
    followers = user.followers.select_related("follower").order_by("follower__username")
    context = {
        "form": form,
        "requests": followers.filter(approved=False),
        "followers": followers.filter(approved=True),
        "following": user.following.select_related("followed").order_by("followed__username"),
    }
    return render(request, "people/people.html", context)


@require_POST
@signed_in
def follow(request: HttpRequest, user: User, username: str) -> HttpResponse:
    person = get_object_or_404(User.objects.exclude(pk=user.pk), username=username, is_active=True)
    limits.FOLLOW_REQUESTS.spend(user.pk)
    if user.following.count() >= limits.FOLLOWED:
        message = _("You can follow %(count)d people. Unfollow someone first.")
        raise QuotaError(message % {"count": limits.FOLLOWED})
    user.following.get_or_create(followed=person)
    return _done(request, "people:people")


@require_POST
@signed_in
def unfollow(request: HttpRequest, user: User, username: str) -> HttpResponse:
    user.following.filter(followed__username=username).delete()
    return _done(request, "people:people")


@require_POST
@signed_in
def approve_follower(request: HttpRequest, user: User, username: str) -> HttpResponse:
    user.followers.filter(follower__username=username).update(approved=True)
    return _done(request, "people:people")


@require_POST
@signed_in
def remove_follower(request: HttpRequest, user: User, username: str) -> HttpResponse:
    user.followers.filter(follower__username=username).delete()
    return _done(request, "people:people")


def _done(request: HttpRequest, usual_page: str) -> HttpResponse:
    if wants_json(request):
        return HttpResponse(status=204)
    return redirect(next_page(request, reverse(usual_page)))
