"""The admin's pages for users and public posts. They never show the text of other posts."""

from typing import Any

from django.contrib import admin
from django.contrib.auth.admin import UserAdmin
from django.contrib.auth.forms import AdminUserCreationForm, UserChangeForm
from django.contrib.auth.models import User
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils.html import format_html
from django.utils.translation import gettext_lazy as _

from search.models import Audience, HiddenPlace
from search.people.account_forms import AdminSignInForm, UniqueUsername
from search.people.models import Post

admin.site.login_form = AdminSignInForm
admin.site.unregister(User)


class NewAccountForm(UniqueUsername, AdminUserCreationForm[User]):
    pass


class AccountForm(UniqueUsername, UserChangeForm[User]):
    pass


@admin.register(User)
class AccountAdmin(UserAdmin[User]):
    add_form, form = NewAccountForm, AccountForm
    list_display = ["username", "date_joined", "is_active", "is_staff"]

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Any:
        """Count what is deleted with the users. Django would list each item by name."""
        _named, counts, _permissions, protected = super().get_deleted_objects(objs, request)
        return [str(user) for user in objs], counts, set(), protected


@admin.register(Post)
class PostAdmin(admin.ModelAdmin[Post]):
    """Lists public posts, so that the operator can take one down."""

    list_display = ["picture", "title", "owner", "place", "created_at"]
    list_display_links = ["picture", "title"]
    search_fields = ["description", "owner__username", "=id"]
    fields = readonly_fields = ("picture", "description", "owner", "place", "taken_at")

    def get_queryset(self, request: HttpRequest) -> QuerySet[Post]:
        return super().get_queryset(request).filter(audience=Audience.PUBLIC)

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Post | None = None) -> bool:
        return False

    @admin.display(description=_("Photo"))
    def picture(self, post: Post) -> str:
        if HiddenPlace.objects.filter(place_id=post.id).exists():
            return str(_("Hidden"))
        if not post.has_photo:
            return str(_("Note"))
        return format_html('<img src="{}" alt="" width="64" height="64">', post.thumbnail_url)
