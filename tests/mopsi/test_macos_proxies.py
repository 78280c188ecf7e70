"""Runs urllib's own code for macOS, with the system's library replaced by one that fails."""

import os
import subprocess
import sys

import pytest

ON_MACOS = """
import importlib, sys, types, urllib.request
from mopsi.cli import main

def crash():
    sys.exit("macOS was asked for its proxies.")

sys.platform = "darwin"
sys.modules["_scproxy"] = types.SimpleNamespace(_get_proxies=crash, _get_proxy_settings=crash)
importlib.reload(urllib.request)
sys.argv = ["mopsi", "--version"]
main()

import requests
print(requests.utils.get_environ_proxies("https://maps.example/").get("https"))
print(urllib.request.getproxies().get("https"))
"""


@pytest.mark.parametrize("proxy", [None, "http://proxy.example:3128"])
def test_only_the_environment_is_asked_for_proxies(proxy):
    environment = {k: v for k, v in os.environ.items() if not k.lower().endswith("_proxy")}
    if proxy:
        environment["HTTPS_PROXY"] = proxy
    output = subprocess.check_output([sys.executable, "-c", ON_MACOS], env=environment, text=True)
    assert output.splitlines()[1:] == [str(proxy), str(proxy)]
