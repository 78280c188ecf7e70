"""The limits on what one account or client may do. docs/accounts.md lists them."""

from typing import NamedTuple

from search.runtime.ratelimit import throttle

MAX_PHOTO_BYTES = 20_000_000
MAX_JPEG_PIXELS = 110_000_000
"""This fits a 108-megapixel phone. A baseline JPEG can be decoded at a fraction of its size."""
MAX_HEIC_PIXELS = 50_000_000
"""This fits an iPhone's largest photos."""
MAX_OTHER_PIXELS = 25_000_000
"""The other formats, and progressive JPEG, are held in memory whole."""
MAX_DESCRIPTION_CHARS = 1000
MAX_POSTS = 2000
MAX_SAVES = 1000
MAX_FOLLOWED = 500
MAX_INTERESTS = 20
MAX_INTEREST_CHARS = 40
MAX_TOKENS = 20


class Rate(NamedTuple):
    """A rate limit: an action may be done so many times in so many seconds."""

    action: str
    times: int
    seconds: int

    def spend(self, who: object) -> None:
        """Count one action by this user or client. Raise RateLimitError if it is over the limit."""
        throttle(self.action, str(who), self.times, self.seconds)


# The tightest limit is on one client and one name together, so that a single stranger's guesses
# do not lock the account's owner out.
PASSWORD_ATTEMPTS = Rate("guess", 10, 600)
SIGN_INS_BY_CLIENT = Rate("sign-in-client", 50, 600)
SIGN_INS_BY_NAME = Rate("sign-in-name", 100, 3600)
SIGN_UPS = Rate("sign-up", 20, 3600)
DRAFTS = Rate("draft", 20, 3600)
UPLOADS = Rate("upload", 60, 3600)
PLACE_LOOKUPS = Rate("place-lookup", 120, 60)
FOLLOW_REQUESTS = Rate("follow", 60, 3600)
EXPORTS = Rate("export", 10, 3600)
