#!/usr/bin/env python
"""The `mopsi` command, under the name that Django users expect."""

from mopsi.cli import main

if __name__ == "__main__":
    main()
