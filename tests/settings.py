"""The product's settings, offline and in a throwaway data folder.

Under scripts/with-cluster, the database is PostgreSQL and the caches are in Redis.
"""

import atexit
import os
import shutil
import tempfile

_home = tempfile.mkdtemp(prefix="mopsi-tests-")
atexit.register(shutil.rmtree, _home, ignore_errors=True)
for _name in [name for name in os.environ if name.startswith("MOPSI_")]:
    if not _name.startswith("MOPSI_TEST_"):
        del os.environ[_name]
os.environ.update(
    MOPSI_HOME=_home,
    MOPSI_OFFLINE="1",
    MOPSI_RATE_LIMIT="0",
    MOPSI_DATABASE_URL=os.environ.get("MOPSI_TEST_DATABASE_URL", ""),
    MOPSI_REDIS_URL=os.environ.get("MOPSI_TEST_REDIS_URL", ""),
)

from mopsi.operations import services  # noqa: E402
from mopsi.settings import *  # noqa: E402, F403
from mopsi.settings import CACHES, DATABASES, HUEY, MOPSI_HOME, MOPSI_REDIS_URL  # noqa: E402

if not os.environ["MOPSI_DATABASE_URL"]:
    # On disk, so that a search's threads share it as they do in production.
    DATABASES["default"]["TEST"] = {"NAME": f"{_home}/test.sqlite3"}
if MOPSI_REDIS_URL:
    CACHES = services.caches(MOPSI_REDIS_URL, MOPSI_HOME, f"test_{os.getpid()}")
else:
    CACHES = {
        name: {"BACKEND": "django.core.cache.backends.locmem.LocMemCache", "LOCATION": name}
        for name in CACHES
    }
HUEY["immediate"] = True
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
