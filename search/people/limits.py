"""How much one account or client may do. docs/accounts.md lists these."""

from typing import NamedTuple

from search.runtime.ratelimit import throttle

PHOTO_BYTES = 20_000_000
JPEG_PIXELS = 110_000_000
"""A 108-megapixel phone. A plain JPEG is decoded at a fraction of its size."""
HEIC_PIXELS = 50_000_000
"""An iPhone's largest."""
OTHER_PIXELS = 25_000_000
"""The other formats, and progressive JPEG, are held in memory whole."""
DESCRIPTION_LENGTH = 1000
POSTS = 2000
SAVES = 1000
FOLLOWED = 500
INTERESTS, INTEREST_LENGTH = 20, 40
TOKENS = 20


class Rate(NamedTuple):
    action: str
    times: int
    seconds: int

    def spend(self, who: object) -> None:
        """Raises RateLimitError when they have done it too often."""
        throttle(self.action, str(who), self.times, self.seconds)


# The tightest limit is on one client and one name together, so that a single stranger's guesses
# do not lock the account's owner out.
GUESSES = Rate("guess", 10, 600)
SIGN_INS_BY_CLIENT = Rate("sign-in-client", 50, 600)
SIGN_INS_BY_NAME = Rate("sign-in-name", 100, 3600)
SIGN_UPS = Rate("sign-up", 20, 3600)
DRAFTS = Rate("draft", 20, 3600)
UPLOADS = Rate("upload", 60, 3600)
PLACE_LOOKUPS = Rate("place-lookup", 120, 60)
FOLLOW_REQUESTS = Rate("follow", 60, 3600)
EXPORTS = Rate("export", 10, 3600)
