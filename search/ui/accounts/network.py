"""The pages and buttons of saved places and of following."""

from django.contrib.auth.models import User
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from search.people.account_forms import FindPersonForm
from search.people.follows import ask_to_follow
from search.people.saves import save_place, saved_places, unlisted_saves, unsave_place
from search.places.pictures import picture_path
from search.ui.accounts.access import next_page, signed_in
from search.ui.accounts.middleware import wants_json


@signed_in
def saved(request: HttpRequest, user: User) -> HttpResponse:
    places = [(place, picture_path(place)) for place in saved_places(user)]
    context = {"places": places, "unlisted": list(unlisted_saves(user).items())}
    return render(request, "people/saved.html", context)


@require_POST
@signed_in
def save(request: HttpRequest, user: User, place_id: str) -> HttpResponse:
    if save_place(user, place_id) is None:
        raise Http404
    return _button_response(request, "people:saved")


@require_POST
@signed_in
def unsave(request: HttpRequest, user: User, place_id: str) -> HttpResponse:
    unsave_place(user, place_id)
    return _button_response(request, "people:saved")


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
    if ask_to_follow(user, username) is None:
        raise Http404
    return _button_response(request, "people:people")


@require_POST
@signed_in
def unfollow(request: HttpRequest, user: User, username: str) -> HttpResponse:
    user.following.filter(followed__username=username).delete()
    return _button_response(request, "people:people")


@require_POST
@signed_in
def approve_follower(request: HttpRequest, user: User, username: str) -> HttpResponse:
    user.followers.filter(follower__username=username).update(approved=True)
    return _button_response(request, "people:people")


@require_POST
@signed_in
def remove_follower(request: HttpRequest, user: User, username: str) -> HttpResponse:
    user.followers.filter(follower__username=username).delete()
    return _button_response(request, "people:people")


def _button_response(request: HttpRequest, default_route: str) -> HttpResponse:
    """Reply to a button: with no content for a script, or else by redirecting back."""
    if wants_json(request):
        return HttpResponse(status=204)
    return redirect(next_page(request, reverse(default_route)))
