"""Which stored service a row tells of, when it does not give the service's id."""

from collections import Counter, defaultdict
from collections.abc import Collection, Hashable, Iterator

from extractors.terms import words
from gazetteer.names.comparison import house_number, is_same_address
from gazetteer.names.keys import street_key, town_key
from search.directory.models import Service
from search.places.identity.names import name_words


def exact_key(service: Service) -> Hashable:
    """No two services share it. Without a street, only the pin tells a chain's branches apart."""
    where = [service.street, service.housenumber, service.city]
    pin = None if service.street else (round(service.lat, 3), round(service.lon, 3))
    return pin, *(" ".join(words(text)) or text for text in (service.name, *where))


def name_without_legal_form(service: Service) -> str:
    return "".join(name_words(service.name)) or service.name


def address_key(service: Service) -> Hashable:
    if not service.street:
        return round(service.lat, 3), round(service.lon, 3)
    return street_key(service.street), house_number(service.address), town_key(service.city)


def name_in_town(service: Service) -> Hashable:
    return name_without_legal_form(service), town_key(service.city)


def match(rows: list[Service], stored: Collection[Service]) -> dict[str, Service]:
    """By the id of each row that has one, its service. The surer ways go first, for all rows."""
    found: dict[str, Service] = {}
    free = {service.id: service for service in stored}
    for keys in (_exact_keys, _loose_keys, _former_keys, _foreign_keys):
        index = defaultdict(list)
        for service in free.values():
            for key in keys(service):
                index[key].append(service.id)
        for row in rows:
            ids = (one for key in keys(row) for one in index.get(key, ()) if one in free)
            if row.id not in found and (service_id := next(ids, None)):
                found[row.id] = free.pop(service_id)
    is_known_sheet = 2 * len(found) > len(rows)
    for row, service in _only_namesakes(rows, stored):
        is_vouched = is_known_sheet or (row.phone and row.phone == service.phone)
        is_respelt = row.street and is_same_address(row.address, service.address)
        if row.id not in found and service.id in free and (is_vouched or is_respelt):
            found[row.id] = service
    return found


def _exact_keys(service: Service) -> Iterator[Hashable]:
    yield exact_key(service)


def _loose_keys(service: Service) -> Iterator[Hashable]:
    """Without a legal form, a stair, or the way in which the street is abbreviated."""
    yield name_without_legal_form(service), address_key(service)


def _former_keys(service: Service) -> Iterator[Hashable]:
    for version in (service, *(Service(**former) for former in service.former)):
        yield from _loose_keys(version)


def _foreign_keys(service: Service) -> Iterator[Hashable]:
    """Another system's id may be a mere row number, so the name or the address must agree too."""
    if foreign_id := service.imported.get("id"):
        yield foreign_id, name_without_legal_form(service)
        yield foreign_id, address_key(service)


def _only_namesakes(
    rows: list[Service], stored: Collection[Service]
) -> Iterator[tuple[Service, Service]]:
    """A name that is once in the file and once in the directory, in one town, may have moved."""
    in_file, in_directory = Counter(map(name_in_town, rows)), Counter(map(name_in_town, stored))
    by_key = {name_in_town(service): service for service in stored}
    for row in rows:
        if in_file[key := name_in_town(row)] == in_directory[key] == 1:
            yield row, by_key[key]
