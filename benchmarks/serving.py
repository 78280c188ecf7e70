"""Measures how many searches of known places a server answers, and whether its memory grows.

Usage: python -m benchmarks.serving

It reads the server's memory from /proc, so it needs Linux.
"""

import random
from urllib.parse import urlencode

from benchmarks.country import Country
from benchmarks.known_places import store
from benchmarks.real_server import megabytes, rate
from benchmarks.scratch import scratch_home
from tests.support.installation import Installation

PLACES = 100_000
USUAL_SEARCHES = 32
STEPS, SEARCHES_A_STEP = 5, 2_000


def main() -> None:
    country = Country()

    def new_search() -> str:
        point, word = country.somewhere(), random.choice([country.common_word, country.rare_word])
        return "/api/v1/search?" + urlencode({"q": word(), "lat": point.lat, "lon": point.lon})

    random.seed(1)
    with scratch_home() as home:
        store(country, PLACES)
        usual = [new_search() for _ in range(USUAL_SEARCHES)]
        with Installation(home, MOPSI_PROVIDERS="archive").serve() as server:
            rate(server.url, new_search, 500)
            for label, next_path, count in [
                (f"{USUAL_SEARCHES} searches, repeated", lambda: random.choice(usual), 4_000),
                ("each with a new word and position", new_search, 1_000),
            ]:
                constant = rate(server.url, lambda: "/healthz", 8_000)
                found = rate(server.url, next_path, count)
                print(f"{label}: {found:.0f}/s, {found / constant:.2f} of {constant:.0f}/s")
            for step in range(1, STEPS + 1):
                rate(server.url, new_search, SEARCHES_A_STEP)
                used = megabytes(server)
                print(f"After {step * SEARCHES_A_STEP:,} more searches: {used:.0f} MB")


if __name__ == "__main__":
    main()
