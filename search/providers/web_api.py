"""Requests and errors that the providers which answer over HTTP share."""

import json
import re
from collections.abc import Mapping
from typing import Any
from urllib.parse import urlencode

from search.fetching import Failure, FetchError
from search.fetching.guard import service_addresses
from search.providers.base import Fault, ProviderError
from search.responses import Response
from search.runtime.deadline import Deadline

MAX_REPLY_BYTES = 2_000_000
_CHALLENGE = re.compile(
    rb"captcha|cf-chl|challenge-platform|unusual traffic|not a (?:ro)?bot", re.IGNORECASE
)


def request(
    url: str, parameters: Mapping[str, object], headers: Mapping[str, str], deadline: Deadline
) -> Response:
    """Sends a GET. It follows no redirect, which could carry the query or the key elsewhere."""
    from search.fetching.client import Client  # A search of known places needs no HTTP.

    try:
        with Client(deadline, service_addresses) as client:
            query = urlencode(parameters, errors="replace")
            return client.get(f"{url}?{query}", headers, MAX_REPLY_BYTES)
    except FetchError as error:
        if error.kind is Failure.TIMEOUT:
            raise late() from None
        raise ProviderError(Fault.UNREACHABLE, f"It could not be reached. {error}") from None


def read_json(response: Response, denial: str) -> dict[str, Any]:
    """Returns the reply's JSON object. `denial` says what 401 or 403 means here."""
    try:
        data = json.loads(response.body)
    except (ValueError, RecursionError):
        data = None
    if response.ok and isinstance(data, dict):
        return data
    if response.media_type == "text/html" and _CHALLENGE.search(response.body):
        raise captcha()
    if response.ok:
        raise bad_reply()
    raise refusal(response, denial)


def refusal(response: Response, denial: str = "") -> ProviderError:
    """Returns the error for a status other than 200."""
    if response.status == 429:
        wait = parse_count(response.headers.get("retry-after", ""))
        return ProviderError(Fault.RATE_LIMITED, "It has had too many requests (429).", wait)
    if response.status in (401, 402, 403):
        message = f"It refused the request ({response.status}). {denial}"
        return ProviderError(Fault.DENIED, message.strip())
    if response.status in (400, 414, 422):
        return ProviderError(Fault.NO_ANSWER, f"It did not accept the query ({response.status}).")
    return ProviderError(Fault.BAD_REPLY, f"It answered {response.status}.")


def json_objects(value: object) -> list[dict[str, Any]]:
    """Returns the objects in what should be a list of them."""
    if not isinstance(value, list):
        raise bad_reply()
    objects = [item for item in value if isinstance(item, dict)]
    if value and not objects:
        raise unusable_hits()
    return objects


def parse_count(header: str) -> int | None:
    """Returns the whole number that a header holds, or None if it holds anything else."""
    if re.fullmatch(r"\s*\d{1,9}\s*", header):
        return int(header)
    return None


def unusable_hits() -> ProviderError:
    return ProviderError(Fault.NO_ANSWER, "None of its results has a usable web address.")


def bad_reply() -> ProviderError:
    return ProviderError(Fault.BAD_REPLY, "Its reply is not the JSON that was expected.")


def captcha() -> ProviderError:
    return ProviderError(Fault.CAPTCHA, "It asks for a CAPTCHA.")


def late() -> ProviderError:
    return ProviderError(Fault.LATE, "It did not answer in time.")
