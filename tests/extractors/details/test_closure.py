import pytest
from hypothesis import given
from hypothesis import strategies as st

from extractors.details.closure import has_closed
from extractors.page import Page
from tests.extractors.layouts import AMERICAN, each, extracted

OLD, NEW = "Tikkakuja 7, 80100 Joensuu", "Sepänkuja 3, 80100 Joensuu"


def bakery(text, footer=OLD):
    html = f"<title>Leipomo Aamu</title><h1>Leipomo Aamu</h1><p>{text}</p>"
    return states(f"{html}<footer>Leipomo Aamu<br>{footer}</footer>")


def states(html):
    return {
        service.address.street: "moved" if service.moved else "closed" if service.closed else "open"
        for service in extracted(html).services
    }


@pytest.mark.parametrize(
    "text",
    [
        "PERMANENTLY CLOSED",
        "Leipomo Aamu is now permanently closed. Thank you for 30 years!",
        "After 25 wonderful years we have closed our doors for good.",
        "We’ve closed down as of 1 March 2025, and thank all our customers.",
        "This bakery has ceased trading.",
        "It is with heavy hearts that we announce that the shop is permanently closed.",
        "Leipomo on lopettanut toimintansa 31.12.2024.",
        "Olemme valitettavasti sulkeneet ovemme pysyvästi. Kiitos asiakkaille!",
        "Butiken är permanent stängd sedan 1 maj.",
        "Unser Geschäft ist seit dem 1. Mai 2024 dauerhaft geschlossen.",
        "Butikken er desværre lukket permanent.",
        "La boulangerie a définitivement fermé ses portes.",
        "Hemos cerrado definitivamente. ¡Gracias a todos!",
        "Il negozio è chiuso definitivamente dal 1 giugno.",
        "Onze winkel is helaas definitief gesloten.",
        f"Our shop at {OLD} has closed for good.",
    ],
)
def test_closed_for_good(text):
    assert bakery(text) == {"Tikkakuja": "closed"}


@pytest.mark.parametrize(
    "text",
    [
        "We are closed on Mondays.",
        "Sunday: closed",
        "We have closed for the summer.",
        "We have closed in July.",
        "We have closed 24-26 December.",
        "The shop has closed and will reopen in May.",
        "Our terrace is permanently closed.",
        "We have permanently closed our web shop.",
        "We are not permanently closed!",
        "Have we closed for good? No.",
        "Rumours that we have closed down are false.",
        "The shop will be permanently closed on 31 December.",
        "When the cafe next door closed down, we took on its baker.",
        "Our Kuopio shop has closed for good.",
        '<a href="/news">Bakery permanently closed</a>',
        f"Our shop at {OLD} is closed today.",
        f"We have moved to {OLD}.",
        "We have moved! Welcome to our new premises.",
        "Leipomo on suljettu maanantaisin.",
        "Vi har stängt.",
        "Der Parkplatz ist dauerhaft geschlossen.",
        "Nous ne sommes pas définitivement fermés.",
    ],
)
def test_much_else_closes(text):
    assert bakery(text) == {"Tikkakuja": "open"}


@pytest.mark.parametrize(
    "text",
    [
        f"We have moved, our old shop at {OLD} is closed.",
        f"We have moved! Our old shop at {OLD} is closed. You now find us at {NEW}.",
        f"We have moved from {OLD} to {NEW}.",
        f"Formerly at {OLD}.",
        f"Olemme muuttaneet! Vanha myymälämme osoitteessa {OLD} on suljettu.",
        f"Vi har flyttat från {OLD}.",
        f"Wir sind umgezogen. Unser alter Laden in der {OLD} ist geschlossen.",
        f"Vi er flyttet. Vores gamle butik på {OLD} er lukket.",
        f"Nous avons déménagé. Ancienne adresse : {OLD}.",
        f"Nos hemos mudado. Nuestra antigua tienda en {OLD} está cerrada.",
        f"Ci siamo trasferiti. Il vecchio negozio in {OLD} è chiuso.",
        f"Wij zijn verhuisd. Onze oude winkel aan de {OLD} is gesloten.",
    ],
)
def test_the_old_address_is_left_and_the_new_one_is_open(text):
    assert bakery(text, NEW) == {"Tikkakuja": "moved", "Sepänkuja": "open"}


@pytest.mark.parametrize(
    "layout",
    [
        '<ol class="commentlist"><li><p>{}</p></li></ol>',
        '<div id="guestbook">{}</div>',
        '<div itemprop="review"><span>{}</span></div>',
        '<span class="userComment">{}</span>',
        "<blockquote>{}</blockquote>",
        "<h2>3 comments</h2><h3>Anna</h3><p>{}</p>",
        "<h2>What our customers say</h2><p>{}</p>",
        "<h2>Vieraskirja</h2><p>{}</p>",
        "<h3>Gästebuch</h3><p>{}</p>",
        "<h2>Livre d’or</h2><p>{}</p>",
        "<p>Anna says:</p><p>3 May</p><p>{}</p>",
        "<p>Anna schrieb am 3. Mai:<br>{}</p>",
        "<p>★☆☆☆☆</p><p>{}</p>",
        "<p>Anna K.: {}</p>",
        "<p>“{}” – Anna</p>",
        "<p>«{}»</p>",
    ],
)
def test_guests_close_and_move_nothing(layout):
    for text in (
        "We are permanently closed.",
        "Leipomo on lopettanut toimintansa.",
        f"We have moved to {NEW}.",
        f"Wir sind umgezogen. Unser alter Laden in der {OLD} ist geschlossen.",
    ):
        assert bakery(f"Rye bread.</p>{layout.format(text)}<p>") == {"Tikkakuja": "open"}


@pytest.mark.parametrize(
    "html",
    [
        "We are permanently closed.<h2>Comments</h2><p>Anna says: what a pity!",
        "<h2>Reviews</h2><p>Good bread.<h2>News</h2><p>We are permanently closed.",
        "Important: we are permanently closed.",
        "Leipomo Aamu: we are permanently closed.",
        "“Leipomo Aamu” has closed for good.",
        '<div class="preview">We are permanently closed.</div>',
    ],
)
def test_the_owner_is_still_heard_beside_guests(html):
    assert bakery(html) == {"Tikkakuja": "closed"}


def test_the_old_address_may_still_stand_at_the_foot():
    assert bakery(f"We have moved to {NEW}.") == {"Tikkakuja": "moved", "Sepänkuja": "open"}


def test_in_a_list_only_the_entry_that_says_so_has_closed():
    entries = each("<li><b>{f.name}</b><br>{f.address}<br>{f.phone}</li>", AMERICAN)
    html = entries.replace("555-0172", "555-0172<br>Permanently closed")
    found = states(f"<title>Town Finder</title><h1>Our picks</h1><ul>{html}</ul>")
    assert found == {"Alder Lane": "open", "Mill Street": "closed", "Ferry Road": "open"}


def test_a_hotel_outlives_its_restaurant():
    page = Page.of_lines(["Our restaurant is permanently closed."])
    assert has_closed(page, "Pizzeria Aurora")
    assert not has_closed(page, "Hotel Aurora")


def test_a_page_with_no_address_may_have_closed():
    assert has_closed(Page.of_lines(["Aamu has closed for good."]), "Aamu")
    assert not has_closed(Page.of_lines(["Ilta has closed for good."]), "Aamu")


@given(st.lists(st.sampled_from(["§0", "§", "closed", "we", "old", "moved", OLD, ".", "٣", "?"])))
def test_any_words_give_an_answer(words):
    assert "Tikkakuja" in bakery(" ".join(words))
