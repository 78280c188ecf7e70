"""Gives places their ids, and finds the place that an old id leads to.

An id is the key of a place's first listing, and follows that listing. When the listing is gone,
the id stays with the rest of the place.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from itertools import chain

from django.db import connection

from search.models import CancelledValue, FormerId, HiddenPlace, Listing
from search.places.identity.comparison import shipped_comparison
from search.places.identity.names import name_words
from search.places.identity.profile import Profile

MAX_HOPS = 10


def current_ids(ids: Iterable[str]) -> dict[str, str]:
    """Returns the id that each of these places has now. Those that lead nowhere are left out."""
    found, _lost = _follow(ids)
    return found


def latest_ids(ids: Iterable[str]) -> dict[str, str]:
    """Returns the id that each of these places has now, or had when its last listing went."""
    found, lost = _follow(ids)
    return found | lost


def _follow(ids: Iterable[str]) -> tuple[dict[str, str], dict[str, str]]:
    """Returns the ids at which these end: first those that have listings, and then the others."""
    found: dict[str, str] = {}
    lost: dict[str, str] = {}
    # For each id that is not found yet, this has the id to look up next.
    pending = {asked: asked for asked in ids}
    for _hop in range(MAX_HOPS):
        for column in ("place_id", "key"):
            rows = Listing.objects.filter(**{f"{column}__in": set(pending.values())})
            place_ids = dict(rows.values_list(column, "place_id"))
            for asked, lead in list(pending.items()):
                if lead in place_ids:
                    found[asked] = place_ids[lead]
                    del pending[asked]
        former = FormerId.objects.filter(id__in=pending.values())
        successors = dict(former.values_list("id", "successor"))
        for asked, lead in list(pending.items()):
            if lead in successors:
                pending[asked] = successors[lead]
            else:
                lost[asked] = pending.pop(asked)
        if not pending:
            break
    return found, lost


def remember_ids(successors: Mapping[str, str]) -> None:
    rows = [FormerId(id=old, successor=new) for old, new in successors.items() if old != new]
    FormerId.objects.bulk_create(
        rows, update_conflicts=True, update_fields=["successor"], unique_fields=["id"]
    )


def store_ids(place_ids: Mapping[str, str]) -> None:
    """Puts the listings with these keys into these places."""
    statement = f'UPDATE {Listing._meta.db_table} SET place_id = %s WHERE "key" = %s'
    with connection.cursor() as cursor:
        cursor.executemany(statement, [(new, key) for key, new in place_ids.items()])


def assign_ids(places: Collection[list[Profile]]) -> bool:
    """Stores these groups as places, and returns whether any listing's place changed.

    What the operator has hidden or cancelled follows the listings to their new places.
    """
    holders = _holders(chain.from_iterable(places))
    ids: dict[Profile, str] = {}
    for place in places:
        ids.update(dict.fromkeys(place, _id_of(place, holders)))
    moves = {profile: new for profile, new in ids.items() if new != profile.place_id}
    if not moves:
        return False
    store_ids({one.key: new for one, new in moves.items()})
    remember_ids({old: ids[one] for old, one in holders.items() if one.key != old})
    heirs: dict[str, dict[Profile, str]] = defaultdict(dict)
    for one, new in ids.items():
        heirs[one.place_id][one] = new
    changed = {one.place_id for one in moves}
    for hidden in HiddenPlace.objects.filter(place_id__in=changed):
        _pass_on_hiding(hidden, heirs[hidden.place_id], holders[hidden.place_id])
    for cancelled in CancelledValue.objects.filter(place_id__in=changed):
        _pass_on_cancelling(cancelled, set(heirs[cancelled.place_id].values()))
    return True


def _id_of(place: list[Profile], holders: dict[str, Profile]) -> str:
    """Returns the oldest id that follows one of its listings, or else its oldest listing's key."""
    oldest_first = sorted(place, key=lambda profile: profile.pk)
    for profile in oldest_first:
        if holders[profile.place_id] is profile:
            return profile.place_id
    return oldest_first[0].key


def _holders(profiles: Iterable[Profile]) -> dict[str, Profile]:
    """Returns the listing that each id follows."""
    holders: dict[str, Profile] = {}
    for one in sorted(profiles, key=lambda one: (one.key != one.place_id, one.pk)):
        holders.setdefault(one.place_id, one)
    return holders


def _pass_on_hiding(hidden: HiddenPlace, heirs: dict[Profile, str], holder: Profile) -> None:
    """When a hidden place is split, the parts that tell of the hidden business stay hidden."""
    still_hidden: dict[str, str] = {}
    for one in _called(hidden.name, heirs) or [holder]:
        still_hidden.setdefault(heirs[one], one.name)
    for place_id, name in still_hidden.items():
        if len(still_hidden) == 1 or not name:
            name = hidden.name
        HiddenPlace.objects.get_or_create(place_id=place_id, defaults={"name": name})
    if hidden.place_id not in still_hidden:
        hidden.delete()


def _called(name: str, profiles: Collection[Profile]) -> list[Profile]:
    """Returns the listings with this name, and those that other sources give a like name."""
    words = name_words(name)
    if not words:
        return []
    called = [one for one in profiles if "".join(words) in one.spellings]
    lists = set().union(*(one.lists for one in called))
    for one in profiles:
        # A source that has both names means two businesses.
        is_other_source = one.lists.isdisjoint(lists)
        if one.words and is_other_source and shipped_comparison().are_alike(one.name, name):
            called.append(one)
    return called


def _pass_on_cancelling(row: CancelledValue, place_ids: set[str]) -> None:
    for place_id in place_ids:
        CancelledValue.objects.get_or_create(
            place_id=place_id, field=row.field, value=row.value, defaults={"name": row.name}
        )
    if row.place_id not in place_ids:
        row.delete()
