"""The WSGI application, for other servers than `mopsi serve`. It has no page workers."""

import os

from django.core.wsgi import get_wsgi_application

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "mopsi.settings")
application = get_wsgi_application()
