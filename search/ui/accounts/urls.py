"""The routes of accounts, people and posts."""

from django.contrib.auth.views import LogoutView
from django.urls import path, register_converter
from django.urls.converters import StringConverter

from search.people.photo_files import photo_path, thumbnail_path
from search.ui.accounts import account, network, posts


class UsernameConverter(StringConverter):
    regex = r"[\w.@+-]+"


register_converter(UsernameConverter, "username")

app_name = "people"
urlpatterns = [
    path("account/", account.account, name="account"),
    path("account/sign-in", account.SignInView.as_view(), name="sign_in"),
    path("account/sign-up", account.sign_up, name="sign_up"),
    path("account/sign-out", LogoutView.as_view(next_page="/"), name="sign_out"),
    path("account/password", account.password, name="password"),
    path("account/tokens", account.tokens, name="tokens"),
    path("account/tokens/<int:token_id>/revoke", account.revoke_token, name="revoke_token"),
    path("account/export", account.export, name="export"),
    path("account/delete", account.delete_account, name="delete_account"),
    path("account/saved", network.saved, name="saved"),
    path("account/people", network.people, name="people"),
    path("places/<slug:place_id>/save", network.save, name="save"),
    path("places/<slug:place_id>/unsave", network.unsave, name="unsave"),
    path("@<username:username>", posts.profile, name="profile"),
    path("@<username:username>/follow", network.follow, name="follow"),
    path("@<username:username>/unfollow", network.unfollow, name="unfollow"),
    path("@<username:username>/approve", network.approve_follower, name="approve_follower"),
    path("@<username:username>/remove", network.remove_follower, name="remove_follower"),
    path("posts/", posts.feed, name="posts"),
    path("posts/new", posts.new, name="new_post"),
    path("posts/places", posts.places, name="post_places"),
    path("posts/<slug:post_id>", posts.show, name="post"),
    path("posts/<slug:post_id>/edit", posts.edit, name="edit_post"),
    path("posts/<slug:post_id>/delete", posts.delete, name="delete_post"),
    path("posts/<slug:post_id>/photo.jpg", posts.photo, {"path_of": photo_path}, "photo"),
    path("posts/<slug:post_id>/small.jpg", posts.photo, {"path_of": thumbnail_path}, "thumbnail"),
]
