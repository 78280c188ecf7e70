"""Gives places their ids, and finds the place that an old id leads to.

An id is the key of a place's first listing, and follows that listing. When the listing is gone,
the id stays with the rest of the place.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping

from django.db import connection

from search.models import CancelledValue, FormerId, HiddenPlace, Listing
from search.places.identity.names import name_words
from search.places.identity.profile import Profile

MOST_HOPS = 10


def current_ids(ids: Iterable[str]) -> dict[str, str]:
    """The id that each of these places has now. Those that lead nowhere are left out."""
    found: dict[str, str] = {}
    leads = {one: one for one in ids}
    for _hop in range(MOST_HOPS):
        for column in ("place_id", "key"):
            rows = Listing.objects.filter(**{f"{column}__in": set(leads.values())})
            places = dict(rows.values_list(column, "place_id"))
            found |= {one: places[lead] for one, lead in leads.items() if lead in places}
            leads = {one: lead for one, lead in leads.items() if one not in found}
        former = dict(FormerId.objects.filter(id__in=leads.values()).values_list("id", "successor"))
        if not (leads := {one: former[lead] for one, lead in leads.items() if lead in former}):
            break
    return found


def remember_ids(successors: Mapping[str, str]) -> None:
    rows = [FormerId(id=old, successor=new) for old, new in successors.items() if old != new]
    FormerId.objects.bulk_create(
        rows, update_conflicts=True, update_fields=["successor"], unique_fields=["id"]
    )


def assign_ids(places: Collection[list[Profile]]) -> bool:
    """Stores these groups as places, with what is hidden and cancelled. False if they were so."""
    holders = _holders(profile for place in places for profile in place)
    ids: dict[Profile, str] = {}
    for place in places:
        held = [one for one in place if holders[one.place_id] is one]
        eldest = min(held or place, key=lambda one: one.pk)
        ids |= dict.fromkeys(place, eldest.place_id if held else eldest.key)
    moves = {one: new for one, new in ids.items() if new != one.place_id}
    if not moves:
        return False
    with connection.cursor() as cursor:
        statement = f'UPDATE {Listing._meta.db_table} SET place_id = %s WHERE "key" = %s'
        cursor.executemany(statement, [(new, one.key) for one, new in moves.items()])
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


def _holders(profiles: Iterable[Profile]) -> dict[str, Profile]:
    """The listing that each id follows."""
    holders: dict[str, Profile] = {}
    for one in sorted(profiles, key=lambda one: (one.key != one.place_id, one.pk)):
        holders.setdefault(one.place_id, one)
    return holders


def _pass_on_hiding(hidden: HiddenPlace, heirs: dict[Profile, str], holder: Profile) -> None:
    """Of a place that is parted, those parts stay hidden that have the name that was hidden."""
    named = {new for one, new in heirs.items() if one.words == name_words(hidden.name)}
    still_hidden = named or {heirs[holder]}
    for place_id in still_hidden:
        HiddenPlace.objects.get_or_create(place_id=place_id, defaults={"name": hidden.name})
    if hidden.place_id not in still_hidden:
        hidden.delete()


def _pass_on_cancelling(row: CancelledValue, place_ids: set[str]) -> None:
    for place_id in place_ids:
        CancelledValue.objects.get_or_create(
            place_id=place_id, field=row.field, value=row.value, defaults={"name": row.name}
        )
    if row.place_id not in place_ids:
        row.delete()
