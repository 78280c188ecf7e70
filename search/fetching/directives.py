"""What a page asks of crawlers, in its robots meta tag or its X-Robots-Tag headers."""

import re

AGENT = "Mopsi"
ROBOTS_HEADER = "x-robots-tag"

# In "max-image-preview: none", neither is the name a crawler's nor the value a directive.
_SETTING = re.compile(
    r"(?:max-(?:image-preview|snippet|video-preview)|unavailable_after)\s*+:\s*+[\w-]*+"
)
# A word before a colon names a crawler. It starts with a letter, unlike the hours of a time.
_WORD = re.compile(r"(?<![\w-])([a-z][\w-]*+)\s*+(:?)")


def robots_directives(text: str) -> set[str]:
    """Returns the directives that hold for Mopsi, such as "noindex" and "nofollow".

    Each line is one header or meta tag. In it, "otherbot:" addresses what follows to that crawler.
    """
    directives = set()
    for line in text.lower().splitlines():
        is_for_us = True
        for word, colon in _WORD.findall(_SETTING.sub(" ", line)):
            if colon:
                is_for_us = word in (AGENT.lower(), "robots")
            elif is_for_us:
                directives.add(word)
    if "none" in directives:
        directives |= {"noindex", "nofollow"}
    return directives
