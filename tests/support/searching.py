"""Searches through the pipeline, in few words."""

from search.pipeline import search
from search.request import Parameters, make_request
from search.viewer import ANONYMOUS
from tests.support.places import JOENSUU


def request_for(words, viewer=ANONYMOUS, **parameters):
    """From the centre of Joensuu, unless told where."""
    if not parameters.keys() & {"lat", "near", "bbox"}:
        parameters |= {"lat": JOENSUU.lat, "lon": JOENSUU.lon}
    return make_request(Parameters(q=words, **parameters), viewer)


def answer_to(words, viewer=ANONYMOUS, **parameters):
    return search(request_for(words, viewer, **parameters))


def names(answer):
    return [result.place.name for result in answer.results]


def names_for(words, viewer=ANONYMOUS, **parameters):
    return names(answer_to(words, viewer, **parameters))
