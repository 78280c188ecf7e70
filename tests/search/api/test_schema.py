"""The API against its own OpenAPI description."""

import subprocess
import sys
from pathlib import Path

from search.models import SourceName
from tests.support.places import add_place

SCHEMATHESIS = Path(sys.executable).with_name("schemathesis")
CHECKS = (
    "not_a_server_error,status_code_conformance,content_type_conformance,"
    "response_headers_conformance,response_schema_conformance"
)


def test_no_request_gives_a_server_error_or_breaks_the_schema(
    transactional_db, live_server, settings, token_header, tmp_path
):
    # Generated addresses must lead nowhere: offline, with no network allowed, none is fetched.
    assert settings.MOPSI_OFFLINE
    assert not settings.MOPSI_ALLOW_NETWORKS
    add_place("Pizza Forno", source=SourceName.WEB, image="https://forno.example/front.jpg")
    command = [
        *(SCHEMATHESIS, "run", f"{live_server.url}/api/v1/openapi.json", "--checks", CHECKS),
        *("--phases", "examples,coverage,fuzzing", "--max-examples", "8", "--seed", "1"),
        *("--header", f"Authorization: {token_header['Authorization']}"),
        *("--suppress-health-check", "all"),
    ]

    tried = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)

    assert tried.returncode == 0, tried.stdout + tried.stderr
