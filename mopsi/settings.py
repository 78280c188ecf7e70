"""Django's settings, made from the MOPSI_* variables that docs/settings.md lists."""

from pathlib import Path
from typing import Any

import django_stubs_ext
import platformdirs

from mopsi import __version__
from mopsi import environment as env

django_stubs_ext.monkeypatch()

MOPSI_VERSION = __version__
MOPSI_HOME = (
    Path(env.text("MOPSI_HOME", platformdirs.user_data_dir("mopsi"))).expanduser().resolve()
)
MOPSI_OFFLINE = env.flag("MOPSI_OFFLINE")
MOPSI_USER_AGENT = f"Mopsi/{__version__} (self-hosted local search)"

# Searching
MOPSI_PROVIDERS = [name.lower() for name in env.items("MOPSI_PROVIDERS")]
MOPSI_SEARXNG_URL = env.text("MOPSI_SEARXNG_URL")
MOPSI_BRAVE_KEY = env.text("MOPSI_BRAVE_KEY")
MOPSI_ALLOW_NETWORKS = env.networks("MOPSI_ALLOW_NETWORKS")
MOPSI_DEADLINE = env.number("MOPSI_DEADLINE", 5, least=0.1)
MOPSI_RATE_LIMIT = int(env.number("MOPSI_RATE_LIMIT", 30))

# Gazetteer
MOPSI_GEOFABRIK_URL = env.text("MOPSI_GEOFABRIK_URL", "https://download.geofabrik.de")
MOPSI_GEONAMES_URL = env.text("MOPSI_GEONAMES_URL", "https://download.geonames.org")
MOPSI_PHOTON_URL = env.text("MOPSI_PHOTON_URL")
MOPSI_NOMINATIM_URL = env.text("MOPSI_NOMINATIM_URL")
MOPSI_ADDRESS_FINDER = "extractors.addresses.find_addresses_in_text"

# Pages, reader and accounts
MOPSI_TILE_URL = env.text("MOPSI_TILE_URL", "https://tile.openstreetmap.org/{z}/{x}/{y}.png")
MOPSI_OPEN_READER = env.flag("MOPSI_OPEN_READER")
MOPSI_SIGNUP = env.flag("MOPSI_SIGNUP", default=True)

SECRET_KEY = env.stored_secret(MOPSI_HOME)
DEBUG = False
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]", *env.items("MOPSI_HOSTS")]

INSTALLED_APPS = [
    "mopsi",
    "gazetteer",
    "search",
    "search.people",
    "search.directory",
    "corsheaders",
    "ninja",
    "huey.contrib.djhuey",
    "django.contrib.admin",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    "django.contrib.messages",
    "django.contrib.staticfiles",
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "mopsi.middleware.ContentSecurityPolicyMiddleware",
    "mopsi.middleware.WholeReplyGZipMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "corsheaders.middleware.CorsMiddleware",
    "search.api.errors.OneErrorShapeMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.locale.LocaleMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "search.people.middleware.RefusalMiddleware",
]
ROOT_URLCONF = "mopsi.urls"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [Path(__file__).resolve().parent.parent / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ],
        },
    },
]
CORS_URLS_REGEX = r"^/(api|thumbnails)/"
CORS_ALLOW_ALL_ORIGINS = "*" in env.items("MOPSI_CORS_ORIGINS")
CORS_ALLOWED_ORIGINS = [one.rstrip("/") for one in env.items("MOPSI_CORS_ORIGINS") if one != "*"]
CORS_EXPOSE_HEADERS = ["Retry-After"]
LOGIN_URL = "people:sign_in"
LOGIN_REDIRECT_URL = "people:account"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{rule}Validator"}
    for rule in ("UserAttributeSimilarity", "MinimumLength", "CommonPassword", "NumericPassword")
]

STATIC_URL = "/static/"
WHITENOISE_USE_FINDERS = True

DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
DATABASES: dict[str, Any] = {
    "default": {
        "ENGINE": "django.db.backends.sqlite3",
        "NAME": MOPSI_HOME / "mopsi.sqlite3",
        "CONN_MAX_AGE": None,
        "OPTIONS": {
            "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=NORMAL",
            "transaction_mode": "IMMEDIATE",
            "timeout": 10,
        },
    }
}

CACHE_MEGABYTES = {"default": 32, "pages": 256, "thumbnails": 128}
CACHES: dict[str, Any] = {
    name: {
        "BACKEND": "diskcache.DjangoCache",
        "LOCATION": str(MOPSI_HOME / "cache" / name),
        "SHARDS": 2,
        "DATABASE_TIMEOUT": 0.2,
        "OPTIONS": {"size_limit": megabytes * 2**20 // 2},
    }
    for name, megabytes in CACHE_MEGABYTES.items()
}
HUEY: dict[str, Any] = {
    "huey_class": "huey.SqliteHuey",
    "name": "mopsi",
    "filename": str(MOPSI_HOME / "jobs.sqlite3"),
    "results": False,
    "immediate": False,
    "consumer": {"workers": 3, "max_delay": 1.0},
}

LANGUAGE_CODE = "en"
LANGUAGES = [("en", "English"), ("fi", "Suomi")]
TIME_ZONE = "UTC"

LOGGING: dict[str, Any] = {
    "version": 1,
    "disable_existing_loggers": False,
    "handlers": {"stderr": {"class": "logging.StreamHandler"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {
        # These quote the URLs that they handle, and with them what people searched for.
        name: {"level": "CRITICAL"}
        for name in ("urllib3", "ddgs", "primp", "geopy")
    }
    | {"django": {"handlers": [], "level": "ERROR"}},
}
