"""An import is seen before it is made, may be repeated, and can be undone."""

import io
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress

import pytest
from django.core.management import CommandError, call_command
from django.db import connection
from django.forms import model_to_dict

from gazetteer.names.formatting import format_address
from search.directory.exporting import export_services
from search.directory.importing import import_lock, last_import, undo
from search.directory.models import Service
from search.directory.planning import plan_import
from tests.support.directory import load
from tests.support.people import add_user, browser_of, upload
from tests.support.searching import names_for
from tests.support.town import AT_400_M, AT_900_M, IN_HELSINKI

SERVICES = "/admin/directory/service/"
SHEET = f'name,address,phone\nLeipomo Aamu,"{AT_400_M}",013 123456\n'
SECOND = f'name,address,phone,Owner\nLeipomo Aamu,"{AT_400_M}",,Aino\nIlta,"{AT_900_M}",,Eino\n'


def exported():
    return export_services(Service.objects.all())


def addresses():
    return [format_address(service.address) for service in Service.objects.all()]


def preview(operator, text):
    return operator.post(f"{SERVICES}import/", {"file": upload(text.encode(), "services.csv")})


def confirm(operator, page):
    return operator.post(f"{SERVICES}import/{page.context['proposal'].pk}/", follow=True).text


def correct(operator, name="Leipomo Aamu", /, **fields):
    service = Service.objects.get(name=name)
    reply = operator.post(f"{SERVICES}{service.id}/change/", model_to_dict(service) | fields)
    assert reply.status_code == 302


def test_the_admin_shows_each_row_and_column_and_stores_nothing_until_confirmed(operator):
    load(SHEET)
    before = exported()

    page = preview(operator, f"{SECOND}<b>Yö</b>,Oulu,#REF!\n")

    for text in ("<del>+35813123456</del>", "Ilta", "left out: Owner", "Phone “#REF!”", "<td>4<"):
        assert text in page.text
    assert exported() == before
    assert "1 added, 1 changed, 0 unchanged." in confirm(operator, page)
    assert names_for("ilta") == ["Ilta"]
    assert operator.get(f"{SERVICES}export/").content == exported()


def test_confirming_twice_or_from_two_tabs_adds_once(operator):
    first, second = preview(operator, SHEET), preview(operator, SHEET)

    assert [confirm(operator, first).count("1 added") for _ in range(2)] == [1, 1]
    assert "Choose the file again" in confirm(operator, second)
    assert Service.objects.count() == 1


def test_a_service_added_by_hand_after_the_preview_is_not_added_again(operator):
    page = preview(operator, SHEET)
    operator.post(f"{SERVICES}add/", {"name": "LEIPOMO AAMU", "street": AT_400_M})

    assert "left out: Leipomo Aamu" in confirm(operator, page)
    assert Service.objects.count() == 1


def test_another_installations_export_of_the_same_services_adds_none():
    load(SHEET)
    theirs = exported()
    Service.objects.all().delete()
    load(SHEET)
    assert str(load(theirs)) == "0 added, 0 changed, 1 unchanged."


def test_the_admin_keeps_out_of_a_running_import(operator, monkeypatch):
    monkeypatch.setattr("search.admin.directory_import.MAX_WAIT_SECONDS", 0)
    page = preview(operator, SHEET)

    with import_lock():
        assert "Another import is running" in confirm(operator, page)
        assert preview(operator, SHEET).status_code == 302

    assert "1 added" in confirm(operator, page)


@pytest.mark.django_db(transaction=True)
def test_two_commands_at_once_add_each_service_once(tmp_path, monkeypatch):
    (file := tmp_path / "services.csv").write_text(SECOND, "utf-8")
    both_planned, summaries = threading.Barrier(2), io.StringIO()

    def plan_in_step(file):
        plan = plan_import(file)
        with suppress(threading.BrokenBarrierError):
            both_planned.wait(0.5)  # It is only passed if the two can plan at the same time.
        return plan

    def run(_number):
        with closing(connection):
            call_command("directory", "import", file, stdout=summaries, stderr=io.StringIO())

    monkeypatch.setattr("search.directory.planning.plan_import", plan_in_step)
    with ThreadPoolExecutor(2) as threads:
        list(threads.map(run, range(2)))

    assert Service.objects.count() == 2
    assert "0 added, 0 changed, 2 unchanged." in summaries.getvalue()


def test_an_edit_made_after_the_preview_is_not_overwritten(operator):
    load(SHEET)
    page = preview(operator, SECOND)
    correct(operator, phone="013 654321")

    assert "left out: Leipomo Aamu" in confirm(operator, page)
    assert Service.objects.get(name="Leipomo Aamu").phone == "+35813654321"


def test_the_last_import_that_changed_anything_is_undone_after_a_question(operator):
    load(SHEET)
    before = exported()
    load(SECOND)
    load(SECOND)
    url = f"{SERVICES}import/{last_import().pk}/undo/"
    assert url in operator.get(SERVICES).text
    assert browser_of(add_user("clerk", is_staff=True)).post(url).status_code == 403
    assert "to be removed" in operator.get(url).text
    assert exported() != before

    assert "1 removed, 1 changed" in operator.post(url, follow=True).text
    assert "undone already" in operator.post(url, follow=True).text

    assert (exported(), names_for("ilta")) == (before, [])
    assert str(load(SECOND)) == "1 added, 1 changed, 0 unchanged."


def test_undoing_spares_what_was_edited_since(operator):
    load(SECOND)
    correct(operator, "Ilta", phone="013 654321")

    undo(last_import())

    assert [service.name for service in Service.objects.all()] == ["Ilta"]


def test_the_command_never_asks_but_warns_tries_and_undoes(tmp_path):
    def run(*arguments):
        out, err = io.StringIO(), io.StringIO()
        call_command("directory", *arguments, stdout=out, stderr=err)
        return out.getvalue(), err.getvalue()

    load(SHEET)
    before = exported()
    (file := tmp_path / "services.csv").write_text(SECOND, "utf-8")

    listed, _warnings = run("import", file, "--dry-run")
    assert "Line 2: changed Leipomo Aamu: phone “+35813123456” → “”\nLine 3: added Ilta" in listed
    assert exported() == before

    summary, warnings = run("import", file)
    assert summary == "1 added, 1 changed, 0 unchanged.\n"
    assert all(text in warnings for text in ("Owner", "Line 2: Emptied: phone", "directory undo"))

    assert "Line 3: removed Ilta" in run("undo", "--dry-run")[0]
    assert run("undo")[0] == "1 removed, 1 changed, 0 unchanged.\n"
    assert exported() == before
    with pytest.raises(CommandError, match="no import to undo"):
        run("undo")


@pytest.mark.parametrize(
    "row",
    [
        f'Leipomo Aamu Oy,"{AT_400_M}"',
        f'Tmi LEIPOMO-AAMU,"{AT_400_M}"',
        'Leipomo Aamu,"Tikkakuja 7 B, Joensuu"',
        'Leipomo Aamu,"Tikakuja 7, Joensuu"',
        f'Leipomo Aamu,"{AT_900_M}",013 123456',
    ],
)
def test_a_row_that_was_touched_up_corrects_its_service(row):
    load(SHEET)
    assert str(load(f"name,address,phone\n{row}")) == "0 added, 1 changed, 0 unchanged."


def test_a_move_is_told_from_a_branch_by_the_rest_of_the_sheet():
    others = "Ilta,Oulu\nYö,Turku\n"
    load(SHEET + others)

    moved = load(f'name,address\nLeipomo Aamu,"{AT_900_M}"\n{others}')
    assert str(moved) == "0 added, 1 changed, 2 unchanged."

    [branch] = load('name,address\nLeipomo Aamu,"Korpipolku 2, Joensuu"').changes
    assert (branch.outcome, f"already at {AT_900_M}" in branch.notes[0]) == ("added", True)


def test_another_systems_id_follows_a_new_name_but_not_a_renumbering():
    load(f'id,name,address\n1,Aamu,"{AT_400_M}"')
    assert str(load(f'id,name,address\n1,Aurinko,"{AT_400_M}"')).startswith("0 added, 1 changed")
    assert str(load(f'id,name,address\n1,Ilta,"{AT_900_M}"')).startswith("1 added, 0 changed")


@pytest.mark.parametrize("is_remembered", [True, False], ids=["now", "by the first release"])
def test_the_same_sheet_neither_doubles_nor_undoes_a_correction(operator, town, is_remembered):
    load(SHEET)
    if not is_remembered:
        Service.objects.update(imported={})
    correct(operator, name="Aamun Leipä", street=IN_HELSINKI)

    for _ in range(2):
        [change] = load(SHEET).changes
        assert (change.outcome, addresses()) == ("unchanged", [IN_HELSINKI])
        assert "kept as it is: name, street" in change.notes[0]

    load(SHEET.replace("123456", "654321"))
    assert (Service.objects.get().phone, addresses()) == ("+35813654321", [IN_HELSINKI])


@pytest.mark.parametrize("address", [IN_HELSINKI, "Lokkikuja 5, Helsinki"])
def test_an_address_by_id_replaces_the_whole_old_one(town, address):
    load(SHEET)
    load(f'id,address\n{Service.objects.get().id},"{address}"')
    assert (addresses(), Service.objects.get().lat) == ([IN_HELSINKI], 60.17)


def test_an_address_typed_into_an_export_moves_the_pin_once_and_for_all(town):
    load(SHEET)
    edited = exported().replace(b"Tikkakuja", IN_HELSINKI.encode())
    for _ in range(2):
        load(edited)
        assert (addresses(), Service.objects.get().lat) == ([IN_HELSINKI], 60.17)


def test_an_export_puts_back_what_was_edited_after_it(operator, town):
    load(SHEET)
    before = exported()
    correct(operator, name="Oops", street=IN_HELSINKI)

    load(before)

    assert exported() == before
