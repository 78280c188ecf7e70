"""Settings, routes, the web server and the `mopsi` command."""

__version__ = "0.1.0"
