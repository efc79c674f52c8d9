"""What a reader does on the site: search, open, enlarge, scroll and switch."""

import pytest
from playwright.sync_api import expect

CHAPTER = "book/03-bayes-theorem.html"
PHONE = {"width": 390, "height": 844}


@pytest.fixture(scope="module")
def search(opened, site):
    """Type into the search page, opened from its folder with the network off."""
    with opened("search.html", root=f"{site.as_uri()}/", offline=True) as page:

        def results(query):
            page.get_by_role("searchbox").fill(query)
            return page.locator("#search-results li")

        yield results


@pytest.mark.parametrize(
    ("query", "address"),
    [
        ("base-rate neglect", "glossary.html#term-base-rate-neglect"),
        ("Bayes' theorem", "03-bayes-theorem.html"),
        ("generalized linear model", "16-generalised-linear-models.html"),
        ("read_table", "companion-reference.html#companion.read_table"),
        ("penguins", "data-sets.html"),
    ],
)
def test_search_puts_the_right_place_near_the_top(search, query, address):
    links = search(query).locator("a").all()[:3]
    assert any(address in link.get_attribute("href") for link in links)


def test_search_finds_code_and_quotes_the_line(search):
    assert "np.divmod(" in search("np.divmod(").first.locator("code").inner_text()


@pytest.mark.parametrize(
    "query", ["zzzz", "cell_type", "mystnb", "<img src=x>", "[*\\"]
)
def test_search_says_when_it_finds_nothing(search, query):
    results = search(query)
    expect(results).to_have_count(0)
    expect(results.page.get_by_role("status")).to_contain_text("No passage")


def test_search_finds_the_function_claim_but_no_hidden_use_of_it(search):
    pages = search("claim(").locator("small").all_inner_texts()
    assert set(pages) == {"The companion reference"}


def test_a_search_from_a_chapter_leads_to_the_passage_and_back(visit, site):
    page = visit("book/setting-up.html", root=f"{site.as_uri()}/", offline=True)
    page.get_by_role("searchbox").fill("shrinkage")
    with page.expect_navigation():
        page.keyboard.press("Enter")
    page.get_by_role("searchbox").fill("base-rate neglect")
    with page.expect_navigation(url="**/glossary.html#*"):
        page.locator("#search-results a").first.click()
    expect(page.locator(":target")).to_have_text("Base-rate neglect")
    expect(page.locator(":target")).to_be_in_viewport()
    page.go_back()
    expect(page.locator("#search-results a").first).to_have_text("Base-rate neglect")


def test_a_solution_opens_with_one_click_and_by_keyboard(visit):
    page = visit(CHAPTER)
    solution = page.locator("details.solution").first
    answer = solution.locator("> p").first
    expect(answer).to_be_hidden()
    solution.locator("> summary").click()
    expect(answer).to_be_visible()

    page.keyboard.press("Shift+Tab")
    page.keyboard.press("Tab")
    page.keyboard.press("Space")
    expect(answer).to_be_hidden()
    page.keyboard.press("Enter")
    expect(answer).to_be_visible()


def test_on_a_phone_a_figure_enlarges_and_the_drawers_open(visit):
    page = visit(CHAPTER, **PHONE)
    figure = page.locator("button.enlarges").first
    figure.press("Enter")
    enlarged = page.locator("dialog img")
    assert enlarged.bounding_box()["width"] > 1.5 * figure.bounding_box()["width"]
    page.keyboard.press("Escape")
    expect(enlarged).to_have_count(0)
    expect(figure).to_be_focused()

    page.get_by_role("button", name="Contents of the book").click()
    expect(page.locator(".contents [aria-current=page]")).to_be_in_viewport()
    page.get_by_role("button", name="On this page").click()
    page.locator(".on-this-page").get_by_role("link", name="Exercises").click()
    expect(page.locator(".on-this-page")).to_be_hidden()
    expect(page.locator("#exercises > h2")).to_be_in_viewport()


def test_the_chosen_theme_is_remembered(visit):
    page = visit("genindex.html")
    light = page.evaluate("getComputedStyle(document.body).backgroundColor")
    page.get_by_role("button", name="Dark mode").click()
    page.reload()
    expect(page.get_by_role("button", name="Dark mode", pressed=True)).to_be_visible()
    expect(page.locator("body")).not_to_have_css("background-color", light)


@pytest.mark.parametrize("screen", [{"width": 1280, "height": 720}, PHONE])
def test_the_first_screen_has_the_title_a_way_in_and_a_moving_posterior(visit, screen):
    page = visit("book/welcome.html", **screen)
    curve = page.locator(".is-live .figure-live")
    expect(curve).to_be_visible()
    first = curve.inner_html()
    page.wait_for_function(
        "first => document.querySelector('.figure-live').innerHTML != first", arg=first
    )
    for part in ("h1", ".tag-line", ".ways-in", ".interactive-figure"):
        expect(page.locator(part)).to_be_in_viewport(ratio=1)
    assert page.evaluate("scrollY") == 0
