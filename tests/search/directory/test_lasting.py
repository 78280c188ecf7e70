"""What an operator has corrected, joined, parted or hidden holds, whatever is loaded afterwards."""

from datetime import timedelta
from importlib import import_module

import lxml.html
import pytest
from django.apps import apps

from gazetteer.datasets.loading import LoadOptions
from gazetteer.datasets.replacement import Replacing
from search.directory.exporting import export_services
from search.directory.importing import last_import, undo
from search.directory.models import Report, Service
from search.models import HiddenPlace, Listing, Ruling, Tie
from search.places.visibility import place_by_id
from search.sources.map_data.store import dataset_store
from tests.gazetteer import overture
from tests.support.directory import load
from tests.support.people import browser_of
from tests.support.places import JOENSUU, add_place, north_of
from tests.support.searching import answer_to
from tests.support.town import AT_400_M, AT_900_M

SERVICES = "/admin/directory/service/"
OLD_PHONE, NEW_PHONE = "+35813111111", "+35813222222"
DOOR = {"addr:street": "Tikkakuja", "addr:housenumber": "7", "addr:postcode": "80100"}
NEW_DOOR = DOOR | {"addr:street": "Sepänkuja", "addr:housenumber": "3"}
FORNO = {"name": "Forno", "phone": OLD_PHONE, "opening_hours": "Mo 10:00-18:00", **DOOR}
MAP = {1: (400, FORNO), 2: (5000, {"name": "Bella"})}
CORRECTED = [("Forno", AT_900_M, NEW_PHONE)]


class Data:
    """Loads a map and Overture's places, each in place of its earlier edition."""

    def __init__(self, folder):
        self.folder, self.ids = folder, {}

    def map(self, nodes=MAP):
        text = ""
        for number, (metres, tags) in nodes.items():
            point = north_of(JOENSUU, metres)
            text += f'<node id="{number}" lat="{point.lat}" lon="{point.lon}">'
            for key, value in ({"amenity": "cafe"} | tags).items():
                text += f'<tag k="{key}" v="{value}"/>'
            text += "</node>"
        self._load("map.osm", f'<?xml version="1.0"?><osm version="0.6">{text}</osm>'.encode())

    def overture(self, name="Cafe Forno", **more):
        address = {"freeform": "Tikkakuja 7", "postcode": "80100", "locality": "Joensuu"}
        details = {"addresses": [address | {"country": "FI"}], "phones": [OLD_PHONE]}
        row = overture.place(
            name, "cafe", north_of(JOENSUU, 405).lat, JOENSUU.lon, **details | more
        )
        self._load("places.geojsonl", overture.lines([row]))

    def remove(self, *names):
        for name in names:
            dataset_store().remove(self.ids.pop(name))

    def undo(self, name):
        self.ids[name] = dataset_store().undo(self.ids[name])[0].dataset.id

    def _load(self, name, content):
        (self.folder / name).write_bytes(content)
        options = LoadOptions(self.ids.get(name, ""), Replacing.NEVER)
        self.ids[name] = dataset_store().load(self.folder / name, options=options).dataset.id

    def changes(self):
        """Yields after each thing that may happen to the data sets."""
        self.map(MAP | {3: (9000, {"name": "Muki", "amenity": "bar"})})
        yield "updated"
        self.undo("map.osm")
        yield "update undone"
        self.map({3: (9000, {"name": "Muki", "amenity": "bar"})})
        self.undo("map.osm")
        yield "dropped and undone"
        self.remove("map.osm")
        self.map()
        yield "loaded again"
        self.remove("map.osm", "places.geojsonl")
        self.overture()
        self.map()
        yield "both loaded again, in the other order"
        self.overture(id="another id")
        self.map({11: MAP[1], 12: MAP[2]})
        yield "given new ids"
        self.remove("map.osm", "places.geojsonl")
        self.map({21: MAP[1], 22: MAP[2]})
        self.overture(id="a later id")
        yield "removed, and loaded with new ids"


@pytest.fixture
def data(tmp_path, town):
    data = Data(tmp_path)
    data.map()
    data.overture()
    assert cards() == [("Forno", AT_400_M, OLD_PHONE)]
    return data


def cafes():
    return [result.place for result in answer_to("cafe").results]


def cards():
    return [(one.name, one.address_text, one.phone) for one in cafes() if one.name != "Bella"]


def node(number):
    return Listing.objects.get(record_id=f"n{number}")


def submit(operator, page, **fields):
    """Sends the page's form as a browser would."""
    form = lxml.html.fromstring(page.text).get_element_by_id("service_form")
    given = {name: value or "" for name, value in form.fields.items() if name[0] != "_"}
    given.pop("still_waiting", None)
    path = f"{page.request['PATH_INFO']}?{page.request['QUERY_STRING']}"
    return operator.post(path, given | fields, follow=True)


def edit(operator, **fields):
    return submit(operator, operator.get(f"{SERVICES}{Service.objects.get().id}/change/"), **fields)


@pytest.fixture
def open_correction(act):
    def open_correction():
        browser_of(None).post(f"/places/{node(1).key}/report", {"reason": "misplaced"})
        return act("report", "correct", Report.objects.last())

    return open_correction


@pytest.mark.parametrize("way", ["report", "promoted", "form", "sheet", "sheet with its id"])
def test_a_correction_belongs_to_the_whole_place(operator, act, data, open_correction, way):
    place_id = node(1).place_id
    new = {"street": AT_900_M, "phone": NEW_PHONE}
    if way == "report":
        submit(operator, open_correction(), **new)
    elif way == "promoted":
        submit(operator, act("foundplace", "add_to_directory", node(1)), **new)
    elif way == "form":
        operator.post(f"{SERVICES}add/", {"name": "Forno", "kinds": "cafe", "street": AT_400_M})
        edit(operator, **new)
    elif way == "sheet":
        load(f'id,name,kinds,address\n7,Forno,cafe,"{AT_400_M}"')
        load(f'id,name,address,phone\n7,Forno,"{AT_900_M}",{NEW_PHONE}')
    else:
        for _twice in range(2):
            load(f'id,address,phone\n{place_id},"{AT_900_M}",{NEW_PHONE}')

    assert cards() == CORRECTED
    assert place_by_id(place_id).sources == ["directory", "osm", "overture"]
    act("service", "hide", Service.objects.get())
    assert cards() == []


def test_a_correction_outlasts_the_data(operator, data, open_correction):
    submit(operator, open_correction(), street=AT_900_M, phone=NEW_PHONE)
    add_place("Forno", north_of(JOENSUU, 400), "web", street="Tikkakuja", housenumber="7")

    for change in data.changes():
        assert cards() == CORRECTED, change
        assert len(answer_to("forno").results) == 1, change
    data.map({11: (900, FORNO | NEW_DOOR)})
    assert cards() == CORRECTED

    data.map({11: (400, {"name": "Sushi Yama", **DOOR})})
    assert cards() == [("Sushi Yama", AT_400_M, None), *CORRECTED]
    assert node(11).key.encode() not in export_services(Service.objects.all())


def test_an_export_takes_a_correction_to_another_installation(operator, data, open_correction):
    submit(operator, open_correction(), street=AT_900_M, phone=NEW_PHONE)
    exported = export_services(Service.objects.all())
    for model in (Service, Tie):
        model.objects.all().delete()
    data.remove("map.osm", "places.geojsonl")

    load(exported)
    data.map()
    data.overture()

    assert cards() == CORRECTED


def test_a_service_that_was_put_at_the_wrong_branch_takes_none_along(operator, data):
    data.map(MAP | {3: (900, {"name": "Forno", **NEW_DOOR})})
    both = {AT_400_M, AT_900_M}
    load(f'id,name,address\n7,Forno,"{AT_400_M}"')

    load(f'id,name,address\n7,Forno,"{AT_900_M}"')
    assert {address for _, address, _ in cards()} == both
    undo(last_import())
    assert {address for _, address, _ in cards()} == both


def test_a_join_outlasts_the_data_and_takes_in_other_sources(act, data):
    act("foundplace", "join", node(1), node(2))
    for change in data.changes():
        assert len(cafes()) == 1, change

    data.remove("places.geojsonl")
    data.overture(id="a third id")
    assert len(cafes()) == 1


def test_deleting_any_ruling_of_a_decision_takes_it_back(operator, act, data):
    act("foundplace", "join", node(1), node(2))
    first, _second = Ruling.objects.all()
    operator.post(f"/admin/search/ruling/{first.pk}/delete/", {"post": "yes"})
    assert (len(cafes()), Ruling.objects.count()) == (2, 0)


@pytest.mark.parametrize(
    ("source", "days", "is_open"), [("osm", 0, True), ("osm", 1, False), ("overture", 1, True)]
)
def test_only_a_later_first_hand_closing_closes_a_corrected_place(operator, source, days, is_open):
    forno = add_place("Forno", source=source, categories="amenity=cafe")
    load(f"id,phone\n{forno.key},{NEW_PHONE}")

    closed_on = Service.objects.get().updated + timedelta(days)
    add_place("Forno", source=source, key=forno.key, closed=True, updated=closed_on)

    assert bool(cafes()) == is_open
    assert "says that it has closed" in operator.get(SERVICES).text


def test_a_parting_outlasts_the_data(act, data):
    act("foundplace", "part", node(1))
    for change in data.changes():
        assert len(cards()) == 2, change


def test_hiding_and_cancelling_outlast_the_data(operator, data):
    screen = f"/admin/directory/foundplace/correct/{node(1).key}/"
    operator.post(screen, {"cancel": "phone", "value": OLD_PHONE})
    operator.post(screen, {"hide": ""})
    for change in data.changes():
        assert cards() == [], change

    data.map({11: (3000, FORNO | NEW_DOOR)})  # The two records no longer match.
    assert cards() == []
    data.remove("map.osm", "places.geojsonl")
    data.overture(id="another id")
    assert cards() == []
    HiddenPlace.objects.all().delete()
    assert cards() == [("Cafe Forno", AT_400_M, None)]


def test_a_place_keeps_its_id_and_stays_hidden_with_any_one_of_its_sources(operator, data):
    place_id = node(1).place_id
    screen = f"/admin/directory/foundplace/correct/{place_id}/"
    operator.post(screen, {"hide": ""})
    data.remove("map.osm", "places.geojsonl")
    assert "No source lists" in operator.get(screen, follow=True).text

    data.overture()

    assert cards() == []
    page = operator.get(screen).text
    assert ("is hidden" in page, f'"/places/{place_id}"' in page) == (True, False)
    operator.post(screen, {"show": ""})
    assert place_by_id(place_id).name == "Cafe Forno"


def test_only_what_the_operator_changes_overrules_the_map(operator, data, open_correction):
    page = open_correction()
    assert all(text in page.text for text in ("Mo 10:00-18:00", "the pin is wrong"))
    assert "nothing to correct" in submit(operator, page).text
    assert not Service.objects.exists()

    submit(operator, page, phone=NEW_PHONE)
    assert "in the directory already" in submit(operator, page, name="Forno 2").text
    edit(operator, description="Wood-fired")
    data.map({1: (400, FORNO | {"opening_hours": "24/7"})})

    [place] = cafes()
    assert (place.phone, place.opening_hours) == (NEW_PHONE, "24/7")
    assert Report.objects.get().status == "open"


def test_a_sheets_new_row_does_not_bring_back_a_cancelled_value(operator, data):
    screen = f"/admin/directory/foundplace/correct/{node(1).key}/"
    operator.post(screen, {"cancel": "phone", "value": OLD_PHONE})
    load(f'name,address,phone\nForno,"{AT_400_M}",{OLD_PHONE}')
    assert cards() == [("Forno", AT_400_M, None)]


def test_an_emptied_detail_is_gone_until_it_is_typed_again(operator, data, open_correction):
    submit(operator, open_correction(), phone="")
    assert cards() == [("Forno", AT_400_M, None)]
    edit(operator, phone="013 111111")
    assert cards() == [("Forno", AT_400_M, OLD_PHONE)]


@pytest.mark.parametrize("is_reported", [True, False])
def test_a_service_made_by_only_opening_the_form_is_kept_but_overrules_nothing(
    operator, act, data, is_reported
):
    if is_reported:
        browser_of(None).post(f"/places/{node(1).key}/report", {"reason": "wrong"})
    act("foundplace", "add_to_directory", node(1))
    Tie.objects.all().delete()

    import_module("search.directory.migrations.0004_tie_services").tie_services(apps, None)
    data.map({1: (900, FORNO | NEW_DOOR)})

    assert cards() == [("Forno", AT_900_M if is_reported else AT_400_M, OLD_PHONE)]
    assert ("Forno" in operator.get(f"{SERVICES}?status=copy").text) == is_reported
    edit(operator)
    assert cards() == [("Forno", AT_400_M, OLD_PHONE)]
    assert not Ruling.objects.exists()


@pytest.mark.parametrize("numbers", [(2,), (12, 11)])
def test_a_namesake_next_door_does_not_inherit_a_hiding(operator, town, tmp_path, numbers):
    data = Data(tmp_path)
    hidden, neighbour = (400, FORNO), (445, {"name": "Forno", "phone": NEW_PHONE, **NEW_DOOR})
    data.map({1: hidden, 2: neighbour})
    operator.post(f"/admin/directory/foundplace/correct/{node(1).key}/", {"hide": ""})
    assert [place.phone for place in cafes()] == [NEW_PHONE]

    data.remove("map.osm")
    data.map(dict(zip(numbers, [neighbour, hidden], strict=False)))

    assert [place.phone for place in cafes()] == [NEW_PHONE]
