"""Django's settings, made from the MOPSI_* variables that docs/settings.md lists."""

import zoneinfo
from importlib.util import find_spec
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import django_stubs_ext
import platformdirs
from django.core.exceptions import ImproperlyConfigured

from mopsi import __version__
from mopsi import environment as env
from mopsi.operations import services

django_stubs_ext.monkeypatch()

MOPSI_VERSION = __version__
MOPSI_HOME = env.folder("MOPSI_HOME", platformdirs.user_data_dir("mopsi"))
MOPSI_OFFLINE = env.flag("MOPSI_OFFLINE")
MOPSI_USER_AGENT = f"Mopsi/{__version__} (self-hosted local search)"

# Searching
MOPSI_PROVIDERS = [name.lower() for name in env.items("MOPSI_PROVIDERS")]
MOPSI_SEARXNG_URL = env.web_address("MOPSI_SEARXNG_URL")
MOPSI_BRAVE_KEY = env.text("MOPSI_BRAVE_KEY")
MOPSI_ALLOW_NETWORKS = env.networks("MOPSI_ALLOW_NETWORKS")
MOPSI_DEADLINE = env.number("MOPSI_DEADLINE", 5, minimum=0.1, maximum=600)
MOPSI_RATE_LIMIT = env.count("MOPSI_RATE_LIMIT", 30)
MOPSI_WORKERS = env.workers("MOPSI_WORKERS")

# Crawling
MOPSI_CRAWL = env.flag("MOPSI_CRAWL", default=True)
MOPSI_CRAWL_SITES_A_DAY = env.count("MOPSI_CRAWL_SITES_A_DAY", 500)
MOPSI_CRAWL_MEGABYTES = env.number("MOPSI_CRAWL_MEGABYTES", 1000, minimum=0, maximum=1_000_000)

# Gazetteer
MOPSI_UPDATE = env.flag("MOPSI_UPDATE", default=True)
MOPSI_GEOFABRIK_URL = env.web_address("MOPSI_GEOFABRIK_URL", "https://download.geofabrik.de")
MOPSI_OVERTURE_URL = env.web_address("MOPSI_OVERTURE_URL", "https://stac.overturemaps.org")
MOPSI_GEONAMES_URL = env.web_address("MOPSI_GEONAMES_URL", "https://download.geonames.org")
MOPSI_PHOTON_URL = env.web_address("MOPSI_PHOTON_URL")
MOPSI_NOMINATIM_URL = env.web_address("MOPSI_NOMINATIM_URL")

# Pages, reader and accounts
MOPSI_TILE_URL = env.tile_address("MOPSI_TILE_URL")
MOPSI_RASTER_URL = env.tile_address(
    "MOPSI_RASTER_URL", "https://tile.openstreetmap.org/{z}/{x}/{y}.png"
)
MOPSI_OPEN_READER = env.flag("MOPSI_OPEN_READER")
MOPSI_SIGNUP = env.flag("MOPSI_SIGNUP", default=True)

# In public
MOPSI_HOSTS = env.hosts("MOPSI_HOSTS")
MOPSI_HTTPS = env.flag("MOPSI_HTTPS")
MOPSI_TRUSTED_PROXIES = env.networks(
    "MOPSI_TRUSTED_PROXIES", "127.0.0.1,::1" if MOPSI_HTTPS else ""
)
MOPSI_CORS_ORIGINS = env.origins("MOPSI_CORS_ORIGINS")
MOPSI_METRICS_TOKEN = env.token("MOPSI_METRICS_TOKEN")
if MOPSI_HTTPS and not MOPSI_HOSTS:
    raise ImproperlyConfigured("MOPSI_HTTPS=1 needs MOPSI_HOSTS, such as mopsi.example.org.")
if MOPSI_METRICS_TOKEN:
    env.share_metrics_with_children()

# On several machines
MOPSI_DATABASE_URL = env.text("MOPSI_DATABASE_URL")
MOPSI_REDIS_URL = services.redis_url(env.text("MOPSI_REDIS_URL"))

SECRET_KEY = env.stored_secret(MOPSI_HOME)
DEBUG = False
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]", *MOPSI_HOSTS]
SECURE_SSL_REDIRECT = MOPSI_HTTPS
SECURE_REDIRECT_EXEMPT = [r"^(healthz|metrics)$"]
SECURE_HSTS_SECONDS = 365 * 24 * 3600 if MOPSI_HTTPS else 0
SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = MOPSI_HTTPS
SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = MOPSI_HTTPS

# ninja and huey are not installed apps, since every command would wait for them to load.
_ninja = Path(str(find_spec("ninja").origin)).parent  # type: ignore[union-attr]
INSTALLED_APPS = [
    "mopsi",
    "search",
    "search.jobs",
    "search.people",
    "search.directory",
    "search.sources.map_data",
    "search.sources.web.crawler",
    "corsheaders",
    "django.contrib.admin.apps.SimpleAdminConfig",  # urls.py loads its pages; no command does.
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    "django.contrib.messages",
    "django.contrib.staticfiles",
]
MIDDLEWARE = [
    "mopsi.operations.middleware.TrustedProxyMiddleware",
    "django.middleware.security.SecurityMiddleware",
    "mopsi.middleware.ContentSecurityPolicyMiddleware",
    "mopsi.middleware.TextGZipMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "mopsi.operations.middleware.MonitoringMiddleware",
    "mopsi.operations.faults.StorageFaultMiddleware",
    "corsheaders.middleware.CorsMiddleware",
    "search.api.errors.OneErrorShapeMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.locale.LocaleMiddleware",
    "search.places.shown_names.SpokenLanguageMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "search.people.drafts.DraftMiddleware",
    "search.ui.accounts.middleware.RefusalMiddleware",
]
ROOT_URLCONF = "mopsi.urls"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [Path(__file__).resolve().parent.parent / "templates", _ninja / "templates"],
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
CORS_URLS_REGEX = r"^/(api|photon|thumbnails|tiles)/"
CORS_ALLOW_ALL_ORIGINS = "*" in MOPSI_CORS_ORIGINS
CORS_ALLOWED_ORIGINS = [origin for origin in MOPSI_CORS_ORIGINS if origin != "*"]
CORS_EXPOSE_HEADERS = ["Retry-After"]
CSRF_FAILURE_VIEW = "search.ui.accounts.account.expired_form"
LOGIN_URL = "people:sign_in"
LOGIN_REDIRECT_URL = "people:account"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{rule}Validator"}
    for rule in ("UserAttributeSimilarity", "MinimumLength", "CommonPassword", "NumericPassword")
]

STATIC_URL = "/static/"
STATICFILES_DIRS = [_ninja / "static"]
WHITENOISE_USE_FINDERS = True

DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
_database = services.database(MOPSI_DATABASE_URL, MOPSI_HOME)
DATABASES = {"default": _database}
CACHES = services.caches(MOPSI_REDIS_URL, MOPSI_HOME, services.namespace(_database))
HUEY = services.queue(MOPSI_REDIS_URL, MOPSI_HOME, services.namespace(_database))
if MOPSI_OFFLINE:
    services.refuse_remote("MOPSI_DATABASE_URL", _database.get("HOST"), MOPSI_ALLOW_NETWORKS)
    services.refuse_remote(
        "MOPSI_REDIS_URL", urlsplit(MOPSI_REDIS_URL).hostname, MOPSI_ALLOW_NETWORKS
    )

LANGUAGE_CODE = "en"
LANGUAGES = [
    ("en", "English"),
    ("de", "Deutsch"),
    ("fr", "Français"),
    ("fi", "Suomi"),
    ("sv", "Svenska"),
]
LOCALE_PATHS = [Path(__file__).resolve().parent.parent / "search" / "locale"]
TIME_ZONE = "UTC"
# Zones come from the tzdata package, since the system's own files are often years old.
zoneinfo.reset_tzpath([])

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
