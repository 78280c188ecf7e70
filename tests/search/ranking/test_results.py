import pytest
from django.contrib.auth.models import User

from search.models import Audience, SourceName
from search.ranking.reasons import reasons
from search.viewer import Viewer
from tests.support.places import JOENSUU, add_place, north_of
from tests.support.searching import answer_to, names, names_for

pytestmark = pytest.mark.django_db


def add_cafes(count):
    for number in range(count):
        add_place(f"Cafe {number}", north_of(JOENSUU, 100 * number), categories="amenity=cafe")


def test_the_snippet_comes_from_the_best_block_and_holds_the_word():
    long_block = "We bake all day. " * 20 + "Our pizzas come from a wood oven. " + "Do come. " * 30
    add_place("Forno", source=SourceName.WEB, passages=f"Flowers on every table.\n{long_block}")

    snippet = answer_to("pizza").results[0].match.snippet

    assert snippet.startswith("Our pizzas come")
    assert len(snippet) < 170


def test_a_map_entry_is_described_by_its_tags():
    add_place("Forno", categories="amenity=fast_food cuisine=pizza")
    assert answer_to("pizza").results[0].match.snippet == "Fast food, pizzeria"


def test_a_result_has_four_part_scores_and_says_why_it_is_there():
    saved = add_place("Muki", categories="amenity=cafe", opening_hours="24/7")

    [result] = answer_to("cafe", Viewer(1, saved=frozenset([saved.place_id]))).results

    score = result.score
    assert all(0 < part <= 1 for part in (score.content, score.location, score.time, score.network))
    assert 0 < score.total <= score.content
    assert reasons(result) == [
        "Its name or kind matches your words.",
        "It is among the nearest.",
        "It is open now.",
        "You saved it.",
    ]


def test_case_and_spaces_change_nothing():
    for number in range(5):
        add_place(f"Löyly {number}", north_of(JOENSUU, 500), categories="leisure=sauna")
    assert names_for("sauna") == names_for("sauna ") == names_for(" Sauna")
    assert len(names_for("sauna")) == 5


def test_pages_of_results_follow_each_other():
    add_cafes(90)
    answers = [answer_to("cafe", limit=20, offset=offset) for offset in range(0, 100, 20)]
    assert [name for answer in answers for name in names(answer)] == [
        f"Cafe {n}" for n in range(90)
    ]
    assert [answer.has_more for answer in answers] == [True, True, True, True, False]


def test_passing_mentions_do_not_crowd_out_a_true_match():
    for number in range(70):
        text = "Tyres changed while you wait. " * 9 + "Free coffee."
        add_place(f"Garage {number}", north_of(JOENSUU, number), SourceName.WEB, passages=text)
    add_place("Muki", north_of(JOENSUU, 500), categories="amenity=cafe")
    assert names_for("coffee")[0] == "Muki"


def test_a_post_by_someone_followed_beats_a_strangers():
    followed, stranger = (User.objects.create(username=name) for name in ("followed", "stranger"))
    add_place("Heron by the river", north_of(JOENSUU, 500), SourceName.POST, owner=followed)
    add_place("Heron on a rock", north_of(JOENSUU, 300), SourceName.POST, owner=stranger)

    assert names_for("heron")[0] == "Heron on a rock"
    viewer = Viewer(user_id=0, followed=frozenset([followed.pk]))
    assert names_for("heron", viewer)[0] == "Heron by the river"


def test_one_users_matches_are_not_remembered_for_another():
    owner = User.objects.create(username="owner")
    add_place("Chanterelles", source=SourceName.POST, owner=owner, audience=Audience.PRIVATE)

    assert names_for("chanterelles", Viewer(owner.pk)) == ["Chanterelles"]
    assert names_for("chanterelles") == []
    assert names_for("chanterelles", Viewer(0, followed=frozenset([owner.pk]))) == []


def test_the_sample_town_is_never_in_a_real_answer():
    add_place("Made-up Pizza", north_of(JOENSUU, 100), country_code="ZZ")
    assert names_for("pizza", radius=20_000_000) == []


def test_the_notice_names_what_to_load():
    [notice] = answer_to("pizza").notices
    assert str(notice).endswith("mopsi gazetteer load --region finland")
