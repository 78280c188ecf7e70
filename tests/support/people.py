"""Accounts, and posts with photos as a phone takes them."""

from pathlib import Path
from urllib.parse import parse_qs, urlsplit

from django.contrib.auth.models import User
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client
from PIL import Image
from PIL.ExifTags import GPS, IFD, Base

from search.people.models import Follow, Post
from search.people.post_forms import NewPostForm
from search.people.tokens import issue_token
from tests.support.pictures import photograph
from tests.support.places import JOENSUU

PASSWORD = "correct horse battery"
ENTRANCES = {
    "/account/sign-in": {"username": "aino", "password": PASSWORD},
    "/account/sign-up": {"username": "new", "password1": PASSWORD, "password2": PASSWORD},
}
HEIC = Path(__file__).with_name("upright.heic")
"""`phone_photo(width=128, height=96, orientation=6)`. Mopsi's library cannot write the format."""


def add_user(name, **fields):
    return User.objects.create_user(name, password=PASSWORD, **fields)


def follow(follower, followed, approved=True):
    Follow.objects.create(follower=follower, followed=followed, approved=approved)


def browser_of(user):
    """Signed in by a session; anonymous for None."""
    client = Client()
    if user:
        client.force_login(user)
    return client


def send_and_sign_in(url, fields, entrance="/account/sign-in"):
    browser = Client()
    [onward] = parse_qs(urlsplit(browser.post(url, fields).url).query)["next"]
    return browser.post(entrance, ENTRANCES[entrance] | {"next": onward}, follow=True)


def app_of(user):
    """Signed in by a token; anonymous for None."""
    return Client(headers=user and {"Authorization": f"Bearer {issue_token(user, 'map')}"})


def phone_photo(point=JOENSUU, taken="2024:07:01 14:30:00", orientation=1, **options):
    exif = Image.Exif()
    exif[Base.Make], exif[Base.Orientation] = "Pugphone", orientation
    if taken:
        exif[IFD.Exif] = {Base.DateTimeOriginal: taken}
    if point:
        exif[IFD.GPSInfo] = {
            GPS.GPSLatitudeRef: "NS"[point.lat < 0],
            GPS.GPSLatitude: _sexagesimal(point.lat),
            GPS.GPSLongitudeRef: "EW"[point.lon < 0],
            GPS.GPSLongitude: _sexagesimal(point.lon),
        }
    return photograph(exif=exif, **options)


def upload(content, name="photo.jpg"):
    return SimpleUploadedFile(name, content)


def add_post(owner, description="Cloudberry pie", audience="public", **fields):
    given = {"description": description, "audience": audience} | fields
    form = NewPostForm(Post(owner=owner), given, {"photo": upload(phone_photo())})
    assert form.errors == {}
    form.save()
    return form.post


def _sexagesimal(degrees):
    minutes, seconds = divmod(abs(degrees) * 3600, 60)
    return (*divmod(minutes, 60), seconds)
