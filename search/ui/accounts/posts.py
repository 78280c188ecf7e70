"""The pages of posts and their photos. A post that the viewer may not see gets a plain 404."""

from collections.abc import Callable
from http import HTTPStatus
from pathlib import Path

from django.contrib import messages
from django.contrib.auth.models import User
from django.core.paginator import Page, Paginator
from django.db.models import QuerySet
from django.http import FileResponse, Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.cache import get_conditional_response
from django.utils.translation import gettext as _
from django.views.decorators.cache import cache_control, never_cache
from django.views.decorators.csrf import csrf_exempt, csrf_protect
from django.views.decorators.http import require_POST, require_safe

from search.models import HiddenPlace
from search.people import limits
from search.people.accounts import active_user_named
from search.people.drafts import take_draft
from search.people.errors import QuotaError, StorageError
from search.people.models import Follow, Post
from search.people.place_choices import exact_location, picked_choices, place_choices
from search.people.post_forms import NewPostForm, PlaceLookupForm, PostForm
from search.people.uploads import takes_photo
from search.people.viewers import viewer_for, viewer_of
from search.request import clean_text
from search.ui.accounts.access import posted, signed_in, submission_key
from search.ui.directions import directions_to

POSTS_PER_PAGE = 24


@signed_in
def feed(request: HttpRequest, user: User) -> HttpResponse:
    viewer = viewer_for(user)
    posts = Post.objects.visible_to(viewer).filter(owner__in=viewer.followed | {user.pk})
    return render(request, "people/feed.html", {"posts": _page(request, posts)})


@require_safe
@never_cache
def profile(request: HttpRequest, username: str) -> HttpResponse:
    viewer = viewer_of(request)
    person = active_user_named(username)
    if person is None:
        raise Http404
    context = {
        "person": person,
        "follow": Follow.objects.filter(follower=viewer.user_id, followed=person).first(),
        "posts": _page(request, Post.objects.visible_to(viewer).filter(owner=person)),
    }
    return render(request, "people/profile.html", context)


@require_safe
@never_cache
def show(request: HttpRequest, post_id: str) -> HttpResponse:
    viewer = viewer_of(request)
    post = get_object_or_404(Post.objects.visible_to(viewer), id=post_id)
    context = {
        "post": post,
        "directions": directions_to(post.point, request.headers.get("User-Agent", "")),
        "is_hidden": HiddenPlace.objects.filter(place_id=post.id).exists(),
        "is_saved": post.id in viewer.saved,
    }
    return render(request, "people/post.html", context)


@require_safe
@cache_control(private=True, no_cache=True)
def photo(request: HttpRequest, post_id: str, path_of: Callable[[str], Path]) -> HttpResponseBase:
    """Serve a photo. Browsers must revalidate it each time, as its post can be made private."""
    post = get_object_or_404(Post.objects.visible_to(viewer_of(request)), id=post_id)
    etag = f'"{post.id}"'
    try:
        response = get_conditional_response(request, etag) or FileResponse(
            path_of(post.id).open("rb"), content_type="image/jpeg"
        )
    except FileNotFoundError as error:
        raise Http404 from error
    response["ETag"] = etag
    return response


@csrf_exempt  # The check runs below instead: it reads the upload, which must be limited first.
@takes_photo
@signed_in
@csrf_protect
def new(request: HttpRequest, user: User) -> HttpResponse:
    form = NewPostForm(Post(owner=user), posted(request), request.FILES or None, can_ask=True)
    status = HTTPStatus.OK
    if form.is_bound:
        limits.UPLOADS.spend(user.pk)
    if form.is_valid():
        try:
            form.save(submission_key(request))
            return redirect(form.post)
        except (QuotaError, StorageError) as error:
            # The error is shown on the form, so that the user's text is not lost.
            form.add_error(None, str(error))
            status = error.status
    return render(request, "people/new_post.html", _form_context(request, form), status=status)


@signed_in
def edit(request: HttpRequest, user: User, post_id: str) -> HttpResponse:
    form = PostForm(get_object_or_404(user.posts, id=post_id), posted(request), can_ask=True)
    if form.is_valid():
        form.save()
        return redirect(form.post)
    return render(request, "people/edit_post.html", _form_context(request, form))


def _form_context(request: HttpRequest, form: PostForm) -> dict[str, object]:
    draft = take_draft(request)
    form.initial = {**form.initial, **draft}
    # Without its picked place, the form would fall back to the exact spot.
    picked = picked_choices(form["place"].value() or "")
    return {
        "form": form,
        "post": form.post,
        "is_draft": bool(draft),
        "choices": form.choices or picked,
    }


@csrf_exempt  # The check runs below instead, as in `new`.
@require_POST
@takes_photo
@signed_in
@csrf_protect
def places(request: HttpRequest, user: User) -> HttpResponse:
    """Suggest places for a post's form. It uses POST so that no position appears in a URL."""
    limits.PLACE_LOOKUPS.spend(user.pk)
    form = PlaceLookupForm(request.POST, request.FILES)
    if not form.is_valid():
        return HttpResponse(status=HTTPStatus.BAD_REQUEST)
    position = form.position()
    edited = user.posts.filter(id=request.POST.get("post", "")).first()
    origin = None
    if position:
        origin = exact_location(position)
    elif edited:
        origin = edited.location
    choices = place_choices(clean_text("near", form.cleaned_data["near"]), origin)
    return render(request, "people/place_choices.html", {"choices": choices, "position": position})


@signed_in
def delete(request: HttpRequest, user: User, post_id: str) -> HttpResponse:
    post = get_object_or_404(user.posts, id=post_id)
    if request.method == "POST":
        post.delete()
        messages.success(request, _("The post is deleted."))
        return redirect("people:posts")
    return render(request, "people/delete_post.html", {"post": post})


def _page(request: HttpRequest, posts: QuerySet[Post]) -> Page[Post]:
    return Paginator(posts, POSTS_PER_PAGE).get_page(request.GET.get("page"))
