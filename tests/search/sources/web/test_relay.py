from search.answer import Progress
from search.sources.web import relay
from search.sources.web.relay import Relay, Snapshot

HALFWAY, DONE = Snapshot(Progress(1, 2, finished=False)), Snapshot(Progress(2, 2))


def test_one_leads_and_another_follows_to_the_end():
    leader, follower = Relay(["pizza"]), Relay(["pizza"])
    assert (leader.lead(), follower.lead(), Relay(["sushi"]).lead()) == (True, False, True)
    leader.tell(1, HALFWAY)
    news = follower.follow()
    assert next(news) == HALFWAY

    leader.end(DONE)

    assert list(news) == [DONE]
    assert follower.lead()


def test_a_follower_takes_over_from_a_leader_that_died(monkeypatch):
    monkeypatch.setattr(relay, "LEASE_SECONDS", 0.3)
    assert Relay(["pizza"]).lead()
    follower = Relay(["pizza"])

    assert not any(snapshot.progress.finished for snapshot in follower.follow())
    assert follower.lead()
