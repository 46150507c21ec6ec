"""The HTML report, in a real browser."""

from pathlib import Path

import pytest
from browsers import TRAP, open_browser
from conftest import run_texts, write
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.support.wait import WebDriverWait

import wsddb


@pytest.fixture(scope="module")
def browser():
    with open_browser() as opened:
        yield opened


@pytest.fixture
def show(browser, make_database):
    def show(method, prepare=lambda db: None, **texts):
        with wsddb.open(make_database("sqlite", "tiny")) as db:
            run = run_texts(db, method, TRAP, **texts)
            prepare(db)
            page = "".join(db.export("html", run))
        browser.get(Path(write("report.html", page)).absolute().as_uri())
        return lambda selector: browser.find_elements("css selector", selector)

    return show


def test_senses_appear_on_hover_and_focus_and_doubt_shows(browser, show):
    select = show("lesk", a="🙂 The bank gave a loan. We saw a plant and a florp.")
    words = {word.text: word for word in select("main .word")}
    assert [words[each].get_attribute("class").strip() for each in ("bank", "plant", "florp")] == [
        "word sure",
        "word doubtful",
        "word none",
    ]
    ActionChains(browser).move_to_element(words["bank"]).perform()
    assert select("#card")[0].text.splitlines() == [
        "bank.n.02 (score 2): a firm that keeps money and gives loans",
        "bank.n.01 (score 0): sloping land beside a river",
    ]
    words["bank"].send_keys(Keys.TAB)
    assert select("#card")[0].text.startswith("give.v.01")
    assert {"bank.n.02 1", "noun.possession 1"} <= {row.text for row in select("#charts tr")}


@pytest.mark.parametrize("scrolled", [40, -5000])
def test_text_that_scrolls_under_a_resting_pointer_leaves_the_card_alone(browser, show, scrolled):
    select = show("first", a="The bank gave a loan.\n" + "A dog saw a cat.\n" * 100)
    bank = select("main .word")[0]
    browser.execute_script("arguments[0].scrollIntoView()", bank)
    ActionChains(browser).move_to_element(bank).perform()
    bank.send_keys(Keys.TAB)
    browser.execute_script("scrollBy(0, arguments[0])", scrolled)
    WebDriverWait(browser, 10).until_not(lambda _: bank in select(".word:hover"))
    assert select("#card")[0].text.startswith("give.v.01")


def test_a_tap_shows_the_card(show):
    select = show("first", a="The bank gave a loan.")
    select("main .word")[0].click()
    assert select("#card")[0].text.startswith("bank.n.01")


def test_it_shows_which_words_people_decided(browser, show):
    def teach(db):
        db.correct("a", "bank", "bank.n.02")
        db.rule("plant", "name", corpus=TRAP)

    select = show("first", teach, a="The bank gave a plant.")
    ((corrected,), (taught,)) = select("main .corrected"), select("main .taught")
    assert (corrected.text, corrected.get_attribute("data-number")) == ("bank", "2")
    ActionChains(browser).move_to_element(corrected).perform()
    assert select("#card")[0].text.startswith("bank.n.02 (corrected): a firm")
    ActionChains(browser).move_to_element(taught).perform()
    assert select("#card")[0].text == "No sense: name (by rule, or learned)"


def test_users_text_stays_text_and_nothing_is_fetched(browser, show):
    select = show("ranker", **{TRAP: f"A dog {TRAP} and a cat."})
    assert select("main")[0].text == f"{TRAP}\nA dog {TRAP} and a cat."
    assert browser.title == f"wsddb run 1: {TRAP}"
    assert select("img, [src], [href]") == []


def test_a_long_text_is_shown_whole_a_page_at_a_time(browser, show):
    text = "The bank gave a loan. We saw a cat.\n\n" * 1500
    select = show("first", a=text)
    shown = ""
    for _ in select("option"):
        assert len(select("main .word")) < 2000
        shown += select("main")[0].get_attribute("textContent")
        select("#next")[0].click()
    assert shown == "a" + text
