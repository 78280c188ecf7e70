"""Decides whether a search needs the web, or has been asked there before."""

from collections.abc import Collection, Generator
from contextlib import closing
from dataclasses import replace

from gazetteer.names.endonyms import own_name
from search.answer import Progress
from search.providers import Provider, Question, configured_providers
from search.request import SearchRequest
from search.runtime.metrics import SEARCHES
from search.sources.web import query_cache
from search.sources.web.relay import Snapshot


def search_web(request: SearchRequest, refresh_behind: bool) -> Generator[Snapshot, None, None]:
    """Reports as the web's places are stored, the first at once. The last one is finished."""
    question = _question(request)
    if question is None:
        yield Snapshot(Progress())
        return
    providers = _providers(question, request)
    recalled = {key: cached for key in providers if (cached := query_cache.recall(key))}
    stale = {key: providers[key] for key, cached in recalled.items() if cached.stale}
    if not refresh_behind:
        recalled = {key: cached for key, cached in recalled.items() if key not in stale}
    unasked = {key: provider for key, provider in providers.items() if key not in recalled}
    SEARCHES.labels("asked" if unasked else "remembered").inc()
    if stale or unasked:
        from search.sources.web import under_way  # With the extractors, it is slow to load.

        if stale and refresh_behind:
            under_way.refresh(question, stale)
    if not unasked:
        yield Snapshot(_with_recalled(Progress(), recalled.values()))
        return
    with closing(under_way.snapshots(question, unasked)) as snapshots:
        for snapshot in snapshots:
            yield replace(snapshot, progress=_with_recalled(snapshot.progress, recalled.values()))


def would_ask(request: SearchRequest) -> bool:
    """Whether a search that refreshes nothing behind its answer would ask some provider."""
    keys = _providers(question, request) if (question := _question(request)) else {}
    return any(not (cached := query_cache.recall(key)) or cached.stale for key in keys)


def _providers(question: Question, request: SearchRequest) -> dict[str, Provider]:
    return {
        query_cache.query_key(one, question, request.gazetteer.version): one
        for one in configured_providers(question)
        if not one.is_empty
    }


def _with_recalled(progress: Progress, recalled: Collection[query_cache.CachedQuery]) -> Progress:
    problems = [*progress.problems, *(one for cached in recalled for one in cached.problems)]
    unread = [*progress.unread, *(one for cached in recalled for one in cached.unread)]
    has_read = progress.pages_found > len(progress.unread) or any(one.has_read for one in recalled)
    return replace(
        progress,
        problems=tuple(dict.fromkeys(problems)),
        unread=tuple(unread),
        nothing_read=progress.finished and bool(unread) and not has_read,
    )


def _question(request: SearchRequest) -> Question | None:
    town, words = request.surroundings.town, request.query.text
    # An address or a position may be the user's own, and must not leave the server.
    if town is None or (request.spot and any(map(str.isdigit, words))):
        return None
    name, language = own_name(town, words), request.query.language
    return Question(words, name, town.country_code, language, town.region, town.point)
