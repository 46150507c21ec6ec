"""The HTML report, in a real browser."""

from pathlib import Path

import pytest
from browsers import TRAP, open_browser
from conftest import run_texts, write
from selenium.webdriver import ActionChains, Keys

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
    # The keyboard first: a pointer that rests on the page moves the card when focus scrolls it.
    words["bank"].send_keys(Keys.TAB)
    assert select("#card")[0].text.startswith("give.v.01")
    ActionChains(browser).move_to_element(words["bank"]).perform()
    assert select("#card")[0].text.splitlines() == [
        "bank.n.02 (score 2): a firm that keeps money and gives loans",
        "bank.n.01 (score 0): sloping land beside a river",
    ]
    assert {"bank.n.02 1", "noun.possession 1"} <= {row.text for row in select("#charts tr")}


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
