"""Finds the stored service that a spreadsheet's row describes, when the row lacks its id."""

from collections import Counter, defaultdict
from collections.abc import Collection, Hashable, Iterator

from extractors.terms import words
from gazetteer.names.comparison import house_number, is_same_address
from gazetteer.names.keys import street_key, town_key
from search.directory.models import Service
from search.places.identity.names import name_words


def exact_key(service: Service) -> Hashable:
    """Return a key of name and address that no two services may share.

    Without a street the key includes the position, which tells a chain's branches apart.
    """
    position = None
    if not service.street:
        position = _rounded_position(service)
    texts = (service.name, service.street, service.housenumber, service.city)
    normalised = [" ".join(words(text)) or text for text in texts]
    return position, *normalised


def _rounded_position(service: Service) -> tuple[float, float]:
    """Return the position to about a hundred metres."""
    return round(service.lat, 3), round(service.lon, 3)


def name_without_legal_form(service: Service) -> str:
    return "".join(name_words(service.name)) or service.name


def address_key(service: Service) -> Hashable:
    if not service.street:
        return _rounded_position(service)
    return street_key(service.street), house_number(service.address), town_key(service.city)


def name_in_town(service: Service) -> Hashable:
    return name_without_legal_form(service), town_key(service.city)


def match_rows(rows: list[Service], stored: Collection[Service]) -> dict[str, Service]:
    """Return the stored service of each row that has one, by the row's id."""
    matches = _match_by_keys(rows, stored)
    matched_ids = {service.id for service in matches.values()}
    most_rows_match = 2 * len(matches) > len(rows)
    for row, service in _unique_namesakes(rows, stored):
        if row.id in matches or service.id in matched_ids:
            continue
        # A name alone is not enough: the row may be a new branch, and not a service that moved.
        has_same_phone = row.phone and row.phone == service.phone
        has_same_address = row.street and is_same_address(row.address, service.address)
        if most_rows_match or has_same_phone or has_same_address:
            matches[row.id] = service
    return matches


def _match_by_keys(rows: list[Service], stored: Collection[Service]) -> dict[str, Service]:
    """Try each kind of key on all rows, from the most reliable kind to the least."""
    matches: dict[str, Service] = {}
    unmatched = {service.id: service for service in stored}
    for keys_of in (_exact_keys, _loose_keys, _former_keys, _external_id_keys):
        index = defaultdict(list)
        for service in unmatched.values():
            for key in keys_of(service):
                index[key].append(service.id)
        for row in rows:
            for key in keys_of(row):
                for service_id in index.get(key, ()):
                    if row.id not in matches and service_id in unmatched:
                        matches[row.id] = unmatched.pop(service_id)
    return matches


def _exact_keys(service: Service) -> Iterator[Hashable]:
    yield exact_key(service)


def _loose_keys(service: Service) -> Iterator[Hashable]:
    """Yield a key that ignores the legal form, the staircase and street abbreviations."""
    yield name_without_legal_form(service), address_key(service)


def _former_keys(service: Service) -> Iterator[Hashable]:
    """Yield the loose keys of the service's current and earlier names and addresses."""
    yield from _loose_keys(service)
    for former in service.former:
        yield from _loose_keys(Service(**former))


def _external_id_keys(service: Service) -> Iterator[Hashable]:
    """Yield another system's id, paired with the name and then with the address.

    The id alone is not enough, because it may be only a row number.
    """
    external_id = service.imported.get("id")
    if external_id:
        yield external_id, name_without_legal_form(service)
        yield external_id, address_key(service)


def _unique_namesakes(
    rows: list[Service], stored: Collection[Service]
) -> Iterator[tuple[Service, Service]]:
    """Yield each row and service whose name and town occur exactly once on both sides."""
    in_file = Counter(map(name_in_town, rows))
    in_directory = Counter(map(name_in_town, stored))
    by_key = {name_in_town(service): service for service in stored}
    for row in rows:
        key = name_in_town(row)
        if in_file[key] == 1 and in_directory[key] == 1:
            yield row, by_key[key]
