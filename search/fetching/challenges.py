"""Tells a bot challenge, which a firewall sends in a page's place, from the page."""

import re

from search.responses import Response

MAX_CHALLENGE_BYTES = 300_000
MAX_CHALLENGE_TEXT_BYTES = 800
_ACCEPTED = 202
_HEADERS = ("cf-mitigated", "x-amzn-waf-action", "sg-captcha", "x-vercel-mitigated")
# Only challenges have these. The same firms put other scripts on the pages that they let through.
_MARKS = re.compile(
    rb"_cf_chl_opt|gokuprops|/sgcaptcha|captcha-delivery\.com|px-captcha|anubis_challenge"
    rb"|_incapsula_resource\?(?:swudnsai|cwudnsai)|sucuri_cloudproxy_js|ddos-guard/js-challenge"
    rb"|sec-if-cpt-container|slowaes\.decrypt|anomaly-modal"
    rb"|<title>\s*(?:just a moment|one moment, please|client challenge|access denied"
    rb"|attention required|request rejected|security check|captcha)\b"
)
_WORDS = re.compile(
    rb"(?:checking|verifying) (?:your browser|if the site connection)|unusual traffic"
    rb"|(?:verify|verifying|confirm|prove|sure) (?:that )?you(?: are|\S{1,6}re) (?:a )?"
    rb"(?:human|not a (?:ro)?bot)|are you (?:a )?(?:human|robot)|(?:human|bot) verification"
    rb"|enable javascript and cookies to continue|request is being verified|incapsula incident"
    rb"|pardon our interruption|(?:solve|complete) the (?:captcha|security check)"
)
_NOT_TEXT = re.compile(rb"<(script|style|svg)\b(?:[^<]*+<(?!/\1))*+[^<]*+(?:</\1)?|<[^>]*+>?")


def is_challenge(response: Response) -> bool:
    if response.redirect:
        return False
    if any(name in response.headers for name in _HEADERS):
        return True
    if not response.may_be_html or len(response.body) > MAX_CHALLENGE_BYTES:
        return False
    html = response.body.lower()
    text = b" ".join(_NOT_TEXT.sub(b" ", html).split())
    is_brief = len(text) <= MAX_CHALLENGE_TEXT_BYTES
    is_deferred = response.status == _ACCEPTED
    if is_brief and is_deferred:
        return True
    return (is_brief or is_deferred) and bool(_MARKS.search(html) or _WORDS.search(text))
