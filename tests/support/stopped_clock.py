"""Runs the `mopsi` command with Django's clock stopped at the moment that is given first."""

import sys
from datetime import datetime

from django.utils import timezone

from mopsi.cli import main

if __name__ == "__main__":
    moment = datetime.fromisoformat(sys.argv.pop(1))
    timezone.now = lambda: moment
    main()
