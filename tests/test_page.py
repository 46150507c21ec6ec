"""The HTML report, in a real browser."""

import os
import shutil
from pathlib import Path

import pytest
from conftest import run_texts, unavailable, write
from selenium import webdriver
from selenium.webdriver import ActionChains, Keys

import wsddb

TRAP = '</script><img src=x onerror="document.title=1"><!--'


@pytest.fixture(scope="module")
def browser():
    chromium, driver = shutil.which("chromium"), shutil.which("chromedriver")
    if not chromium or not driver:
        unavailable("Chromium is not installed (on Debian: apt install chromium chromium-driver)")
    options = webdriver.ChromeOptions()
    options.binary_location = chromium
    flags = (
        "headless disable-gpu disable-quic no-first-run disable-background-networking "
        "disable-component-update disable-sync"
    )
    for flag in flags.split() + ["no-sandbox"] * (os.geteuid() == 0):
        options.add_argument(f"--{flag}")
    with webdriver.Chrome(options, webdriver.ChromeService(driver)) as opened:
        yield opened


@pytest.fixture
def show(browser, make_database):
    def show(method, **texts):
        with wsddb.open(make_database("sqlite", "tiny")) as db:
            page = "".join(db.export("html", run_texts(db, method, TRAP, **texts)))
        browser.get(Path(write("report.html", page)).absolute().as_uri())
        return lambda selector: browser.find_elements("css selector", selector)

    return show


def test_senses_appear_on_hover_and_focus_and_doubt_shows(browser, show):
    select = show("lesk", a="🙂 The bank gave a loan. We saw a plant and a florp.")
    words = {word.text: word for word in select("main .word")}
    assert [words[each].get_attribute("class").strip() for each in ("bank", "plant", "florp")] == [
        "word",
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
