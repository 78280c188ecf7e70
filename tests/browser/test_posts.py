from django.contrib.sessions.models import Session
from playwright.sync_api import expect

from search.people.models import Post, Save, Token
from tests.browser.checks import assert_accessible, assert_no_sideways_scroll
from tests.browser.searching import AT_JOENSUU, add_pizzerias, names, search_for
from tests.support.people import HEIC, PASSWORD, add_post, add_user, follow, phone_photo
from tests.support.places import JOENSUU, add_place, north_of


def sign_in(page, name):
    page.get_by_label("Username").fill(name)
    page.get_by_label("Password").fill(PASSWORD)
    page.get_by_role("button", name="Sign in").click()


def choose_photo(page, content):
    file = {"name": "photo.jpg", "mimeType": "image/jpeg", "buffer": content}
    page.get_by_label("Photo", exact=True).set_input_files(file)


def test_signing_up_posting_a_photo_and_finding_it(open_page, viewport):
    page = open_page(viewport, **AT_JOENSUU)
    page.goto("/")
    page.get_by_role("link", name="Sign in").click()
    page.get_by_role("link", name="Create an account").click()
    page.get_by_label("Username").fill("aino")
    for field in page.get_by_label("Password").all():
        field.fill(PASSWORD)
    assert_accessible(page)
    page.get_by_role("button", name="Create the account").click()

    page.get_by_role("link", name="Post a photo").click()
    choose_photo(page, phone_photo())
    page.get_by_label("Description").fill("Cloudberry pie")
    page.get_by_label("Everyone").check()
    expect(page.locator(".chosen")).to_be_visible()
    expect(page.get_by_label("The exact spot")).to_be_checked()
    assert_accessible(page)
    assert_no_sideways_scroll(page)
    page.get_by_role("button", name="Publish").click()

    expect(page.get_by_role("img", name="Cloudberry pie")).to_have_js_property("naturalWidth", 400)
    expect(page.get_by_text("July 1, 2024, 2:30 p.m.")).to_be_visible()
    stranger = open_page(viewport, **AT_JOENSUU)
    stranger.goto("/")
    search_for(stranger, "cloudberry")
    expect(names(stranger)).to_have_text(["Cloudberry pie"])
    expect(stranger.get_by_text("Photo by aino")).to_be_visible()


def test_a_photo_without_a_place_is_kept_while_the_phone_gives_one(open_page):
    add_user("aino")
    page = open_page(**AT_JOENSUU)
    page.goto("/posts/new")
    sign_in(page, "aino")
    choose_photo(page, phone_photo(None))
    page.get_by_label("Description").fill("Cloudberry pie")
    page.get_by_role("button", name="Publish").tap()
    expect(page.get_by_text("does not say where it was taken")).to_be_in_viewport()

    page.get_by_role("button", name="Use my position").tap()
    expect(page.get_by_placeholder("Where I am now")).to_be_visible()
    expect(page.get_by_label("The exact spot")).to_be_checked()
    page.get_by_role("button", name="Publish").tap()

    expect(page.get_by_role("img", name="Cloudberry pie")).to_be_visible()
    assert Post.objects.get().point == JOENSUU


def test_saving_from_the_list_after_signing_in(open_page):
    add_user("aino")
    add_pizzerias(1)
    page = open_page(**AT_JOENSUU)
    page.goto("/")
    search_for(page, "pizza")
    expect(names(page)).to_have_count(1)
    page.get_by_role("link", name="Sign in").tap()
    sign_in(page, "aino")
    expect(names(page)).to_have_count(1)
    page.get_by_title("More").tap()

    with page.expect_response("**/save"):
        page.get_by_role("button", name="Save").tap()

    expect(page.get_by_role("button", name="Save", pressed=True)).to_be_visible()
    page.goto("/account/saved")
    expect(page.get_by_text("Pizzeria 1")).to_be_visible()


def start_post(page, photo=None):
    add_user("aino")
    page.goto("/posts/new")
    sign_in(page, "aino")
    choose_photo(page, photo or phone_photo())
    page.get_by_label("Description").fill("Cloudberry pie")
    expect(page.get_by_label("The exact spot")).to_be_checked()


def test_the_place_is_seen_and_chosen_before_publishing(page):
    add_place("Kahvila Muki", north_of(JOENSUU, 60))
    start_post(page, HEIC.read_bytes())
    choices = page.get_by_role("group", name="Show the post at")
    expect(choices.get_by_label("The exact spot")).to_be_checked()
    expect(choices).to_contain_text("Kahvila Muki")

    page.get_by_label("Place", exact=True).fill("Paradise Valley")
    page.get_by_role("button", name="Publish").tap()
    expect(choices).to_contain_text("United States")
    assert_accessible(page)
    assert not Post.objects.exists()

    page.get_by_label("Place", exact=True).fill("muki")
    choices.get_by_label("Kahvila Muki").check()
    page.get_by_role("button", name="Publish").tap()

    expect(page.locator(".post")).to_contain_text("Kahvila Muki, Joensuu")


def test_a_chosen_place_outlives_a_change_of_the_photo_or_the_text(page):
    add_place("Kahvila Muki", north_of(JOENSUU, 900))
    start_post(page, phone_photo(north_of(JOENSUU, 400)))
    place, town = page.get_by_label("Place", exact=True), page.get_by_label("Only the town")
    town.check()

    choose_photo(page, phone_photo(north_of(JOENSUU, 900)))
    expect(page.get_by_label("Kahvila Muki")).to_be_visible()
    expect(town).to_be_checked()
    place.fill("x")
    place.fill("")
    expect(page.get_by_label("Kahvila Muki")).to_be_visible()
    expect(town).to_be_checked()

    place.fill("Cambridge")
    page.get_by_label("Cambridge, Massachusetts").check()
    choose_photo(page, phone_photo(None))
    expect(page.get_by_label("United Kingdom")).to_be_visible()
    page.get_by_role("button", name="Publish").tap()
    expect(page.locator(".post")).to_contain_text("Cambridge, Massachusetts")


def test_a_place_that_was_not_yet_shown_is_not_published(page):
    start_post(page)

    page.get_by_label("Place", exact=True).evaluate("""(near) => {
        near.value = "Oulu";
        near.dispatchEvent(new Event("input"));
        near.form.requestSubmit();
    }""")

    expect(page.get_by_text("Check where the post will be shown")).to_be_in_viewport()
    assert not Post.objects.exists()
    page.get_by_role("button", name="Publish").tap()
    expect(page.locator(".post")).to_contain_text("Oulu")


def test_a_lost_reply_is_admitted_and_a_retry_posts_once(page):
    start_post(page)

    page.evaluate("""() => {
        const send = fetch;
        window.fetch = async (url, options) => {
            const reply = await send(url, options);
            if (!reply.redirected) return reply;
            window.fetch = send;
            throw new TypeError("The connection dropped.");
        };
    }""")
    page.get_by_role("button", name="Publish").tap()
    expect(page.get_by_text("may or may not have gone through")).to_be_in_viewport()
    page.get_by_label("Description").fill("Bilberry tart")
    choose_photo(page, phone_photo(width=200, height=100))
    expect(page.get_by_label("The exact spot")).to_be_checked()
    page.get_by_role("button", name="Publish").tap()

    expect(page.get_by_role("img", name="Bilberry tart")).to_have_js_property("naturalWidth", 200)
    assert Post.objects.count() == 1


def test_a_post_outlives_the_end_of_the_session(page):
    start_post(page)
    page.context.clear_cookies()

    page.get_by_role("button", name="Publish").tap()
    dialog = page.get_by_role("dialog", name="You were signed out")
    sign_in(dialog, "someone")
    expect(dialog).to_contain_text("correct username and password")
    assert_accessible(page)
    sign_in(dialog, "aino")

    expect(page.get_by_role("img", name="Cloudberry pie")).to_be_visible()


def test_a_post_waits_for_its_author_when_someone_else_has_signed_in(page):
    add_user("eino")
    start_post(page)
    other_tab = page.context.new_page()
    other_tab.goto(page.url.replace("/posts/new", "/account/sign-in"))
    sign_in(other_tab, "eino")
    expect(other_tab.get_by_role("heading", name="eino")).to_be_visible()
    other_tab.close()

    page.get_by_role("button", name="Publish").tap()
    dialog = page.get_by_role("dialog", name="You were signed out")
    expect(dialog).to_contain_text("Sign in as aino")
    sign_in(dialog, "eino")
    expect(dialog.get_by_label("Username")).to_be_empty()
    sign_in(dialog, "aino")

    expect(page.get_by_role("img", name="Cloudberry pie")).to_be_visible()
    assert Post.objects.get().owner.username == "aino"


def test_an_edit_keeps_the_place_unless_another_is_chosen(page):
    post = add_post(add_user("aino"), lat=62.61, lon=29.77)
    page.goto(f"/posts/{post.id}/edit")
    sign_in(page, "aino")
    page.get_by_role("button", name="Save changes").tap()
    page.get_by_role("link", name="Edit").tap()
    assert Post.objects.get().point == post.point

    page.get_by_label("Only the town").check()
    page.get_by_role("button", name="Save changes").tap()
    expect(page.locator(".post")).to_be_visible()
    assert Post.objects.get().precision == "town"


def test_save_is_remembered_across_signing_in_and_again_after_the_session_ends(
    page, console_errors
):
    add_user("aino")
    page.goto(f"/places/{add_place('Muki').key}")
    page.get_by_role("link", name="Save").tap()
    sign_in(page, "aino")
    expect(page.get_by_role("button", name="Save", pressed=True)).to_be_visible()

    page.goto(f"/places/{add_place('Forno').key}")
    Session.objects.all().delete()
    page.get_by_role("button", name="Save").tap()
    sign_in(page, "aino")

    expect(page.get_by_text("The place is saved.")).to_be_visible()
    assert Save.objects.count() == 2
    assert "401" in console_errors.pop()


def test_a_double_tap_sends_a_form_once_and_a_reload_not_again(page):
    add_user("aino")
    page.goto("/account/tokens")
    sign_in(page, "aino")
    page.get_by_label("Name of the app").fill("My map")
    page.wait_for_load_state()

    sent = page.get_by_role("button", name="Make a token").evaluate("""(button) => {
        const sent = [];
        addEventListener("submit", (event) => sent.push(!event.defaultPrevented));
        button.click();
        button.click();
        return sent;
    }""")
    expect(page.locator(".secret")).to_be_visible()
    page.reload()

    assert (sent, Token.objects.count(), page.locator(".secret").count()) == ([True, False], 1, 0)


def test_the_account_pages_are_accessible_and_fit_the_narrowest_screen(open_page):
    aino, other = add_user("aino"), add_user("e" * 60)
    follow(other, aino, approved=False)
    post = add_post(other, "Pie" * 40).get_absolute_url()
    page = open_page(color_scheme="dark")
    page.goto("/account/sign-in")
    sign_in(page, "aino")
    expect(page.get_by_role("heading", name="aino")).to_be_visible()

    report = f"{post.replace('posts', 'places')}/report"
    for url in ("/account/", "/account/people", "/account/tokens", f"/@{other}", post, report):
        page.goto(url)
        assert_accessible(page)
        assert_no_sideways_scroll(page)
