from search.answer import Progress
from search.sources.web import sharing
from search.sources.web.sharing import SharedSearch

HALFWAY, DONE = Progress(1, 2, finished=False), Progress(2, 2)


def shared(words, is_refresh=False):
    return SharedSearch([words], is_refresh)


def test_only_an_identical_search_is_refused_its_claim():
    searches = [shared("pizza"), shared("pizza"), shared("sushi"), shared("pizza", is_refresh=True)]
    assert [search.claim() for search in searches] == [True, False, True, True]


def test_a_follower_gets_the_progress_and_the_result_and_a_later_client_neither():
    leader = shared("pizza")
    leader.claim()
    leader.publish(HALFWAY)
    assert not leader.has_followers()
    reports = shared("pizza").follow()
    assert (next(reports), leader.has_followers()) == (HALFWAY, True)

    leader.finish(DONE)

    assert list(shared("pizza").follow()) == []
    assert shared("pizza").claim()
    assert list(reports) == [DONE]


def test_a_follower_takes_over_from_a_leader_that_died(monkeypatch):
    monkeypatch.setattr(sharing, "LEASE_SECONDS", 0.3)
    assert shared("pizza").claim()
    follower = shared("pizza")

    assert not any(progress.finished for progress in follower.follow())
    assert follower.claim()
