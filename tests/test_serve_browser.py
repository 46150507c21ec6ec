"""All that a person can do with `wsddb serve`, in a real browser."""

import os
import subprocess
import sys
from pathlib import Path

import pytest
from browsers import open_browser
from selenium.common import JavascriptException
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.support.ui import Select, WebDriverWait
from serving import TEXTS

import wsddb

DROP = """
    const dataTransfer = new DataTransfer();
    for (const [name, text] of arguments[0]) dataTransfer.items.add(new File([text], name));
    document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));"""


class Person:
    def __init__(self, browser, address, url):
        self.browser, self.url = browser, url
        browser.get(address)
        self.folder = browser.current_url

    def open(self, view):
        self.browser.get(self.folder + view)

    def until(self, condition):
        waiting = WebDriverWait(self.browser, 60, 0.03, ignored_exceptions=[JavascriptException])
        return waiting.until(lambda _: condition())

    def find(self, selector):
        return self.until(lambda: self.browser.find_elements("css selector", selector))[0]

    def texts(self, selector):
        script = (
            "return [...document.querySelectorAll(arguments[0])].map(e => e.textContent.trim())"
        )
        return self.browser.execute_script(script, selector)

    def sees(self, selector, *texts):
        self.until(lambda: self.texts(selector) == list(texts))

    def turning(self, action):
        """Does something that leads to another page, and waits for that."""
        self.browser.execute_script("window.old = true")
        action()
        script = "return !window.old && document.readyState == 'complete'"
        self.until(lambda: self.browser.execute_script(script))

    def go(self, selector):
        self.turning(self.find(selector).click)

    def follow(self, label):
        self.turning(self.browser.find_element("link text", label).click)

    def press(self, *keys):
        ActionChains(self.browser).send_keys(*keys).perform()

    def counts(self, word):
        with wsddb.open(self.url) as db:
            return {each.sense: each.occurrences for each in db.senses(word)}


@pytest.fixture(scope="module")
def browser():
    with open_browser() as opened:
        opened.set_window_size(1300, 900)
        yield opened


@pytest.fixture
def person(browser, make_database):
    url = make_database("sqlite", "tiny")
    arguments = [sys.executable, "-m", "wsddb", "serve", "--port", "0", "--db", url]
    with subprocess.Popen(arguments, stdout=subprocess.PIPE, text=True) as server:
        try:
            yield Person(browser, server.stdout.readline().strip(), url)
        finally:
            server.terminate()
    # A script's error or a breach of the content policy would be here.
    assert [each for each in browser.get_log("browser") if each["source"] != "network"] == []


def test_the_seven_jobs(person):
    """One visit, since each job works on what the one before it left."""
    start_from_nothing(person)
    see_a_words_senses(person)
    narrow_sort_and_open_a_line(person)
    see_a_trend_collocates_and_a_comparison(person)
    read_and_ask_why(person)
    correct_by_key_and_in_bulk(person)
    review_learn_rule_and_undo(person)
    download_and_send_an_address(person)


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere BROWSER is not how it is chosen")
def test_at_a_terminal_it_opens_the_browser_without_showing_others_the_token(
    browser, make_database
):
    asked, opener = Path("asked"), Path("opener").absolute()
    opener.write_text('#!/bin/sh\nprintf %s "$*" > asking && mv asking asked\n')
    opener.chmod(0o700)
    url, (screen, terminal) = make_database("sqlite", "tiny"), os.openpty()
    arguments = [sys.executable, "-m", "wsddb", "serve", "--port", "0", "--db", url]
    desktop = os.environ | {"BROWSER": str(opener), "DISPLAY": "none"}
    with subprocess.Popen(arguments, stdout=terminal, env=desktop) as server:
        try:
            WebDriverWait(browser, 60, 0.03).until(lambda _: asked.exists())
            page = Path(asked.read_text().removeprefix("file://"))
            assert page.parent.stat().st_mode & 0o077 == 0
            Person(browser, page.as_uri(), url).find("#upload")
        finally:
            server.terminate()
            os.close(screen)
            os.close(terminal)
    assert not page.exists()


def start_from_nothing(person):
    person.sees("h1", "Start with some texts")
    person.browser.execute_script(DROP, list(TEXTS.items())[:2])
    person.find("textarea").send_keys(TEXTS["1923-ben.txt"])
    person.find("[name=title]").send_keys("1923-ben.txt")
    person.find("summary").click()
    person.find("[name=name_pattern]").send_keys("{year}-{author}.txt")
    Select(person.find("[name=method]")).select_by_visible_text("ranker")
    person.go("button.main")
    assert person.find("#job progress").is_displayed()
    person.sees("h1", "my texts")
    assert person.texts("tbody th") == list(TEXTS)
    assert "Documents: 3 new, 0 changed, 0 unchanged." in person.texts(".note")


def see_a_words_senses(person):
    person.turning(lambda: person.press("/dogs", Keys.ENTER))
    assert person.texts("tbody :is(th, .gloss, .uses)") == ["dog.n.01", "an animal that barks", "3"]
    person.follow("synonyms")
    assert person.texts("tbody th") == ["dog.n.01", "hound.n.01"]
    person.follow("hound.n.01")
    assert person.texts(".hit") == ["hound"]


def narrow_sort_and_open_a_line(person):
    person.open("lines?q=bank")
    person.find("#filters summary").click()
    Select(person.find("#filters select")).select_by_visible_text("ben")
    person.go("#filters button")
    Select(person.find("[name=sort]")).select_by_value("right")
    person.go("#order button")
    assert person.texts("td.right") == [".", "gave a loan to a worker."]
    person.turning(lambda: person.press("jj", Keys.ENTER))
    assert (person.texts("h1"), person.texts("#here")) == (["1923-ben.txt"], ["bank"])
    person.browser.back()
    person.sees("#total", "2 lines")


def see_a_trend_collocates_and_a_comparison(person):
    person.open("trend?q=cat")
    assert person.texts("#rates tbody th") == ["1901", "1912", "1923"]
    person.go("figure a")
    assert person.texts(".source") == ["1912-ben.txt"] * 2
    person.follow("Collocates")
    person.follow("dog")
    assert person.texts("td.left") == ["The dog saw a"] * 2
    person.follow("Compare")
    Select(person.find("[name=focus]")).select_by_value("author=ben")
    person.go("#groups button")
    assert person.texts("#concepts tbody th")[0] == "cat.n.01"
    person.go("#concepts a")
    assert person.texts("#total") == ["4 lines"]


def read_and_ask_why(person):
    person.open("read?name=1901-ana.txt")
    ActionChains(person.browser).move_to_element(person.find("#at4")).perform()
    assert "a firm that keeps money" in person.find("#card").text
    person.find("#at4").click()
    person.sees("#panel h2", "bank bank.n.02")
    assert "sloping land beside a river" in person.texts("#panel .gloss")
    assert person.texts("#panel .why")[0].startswith("Chosen by ranker")
    person.until(lambda: person.texts("#panel .evidence")[0].startswith(("+", "-")))
    person.find("#panel [value='bank.n.01']").click()
    person.sees("#text .corrected", "bank")
    person.until(lambda: "correction" in person.texts("#panel .why")[0])
    person.press("1")
    person.sees("#panel h2", "bank bank.n.02")


def correct_by_key_and_in_bulk(person):
    person.open("lines?q=cat.n.01")
    person.press("jn0")  # sooner than the first answer can come
    person.sees("#total", "2 lines")
    assert person.texts("td.sense") == ["name", "none", "cat.n.01", "cat.n.01"]
    person.press("kxkx")
    person.until(lambda: len(person.texts("[name=line]:checked")) == 2)
    Select(person.find("#lines select")).select_by_value("cat.n.01")
    person.find(".bulk button").click()
    person.sees("#total", "4 lines")


def review_learn_rule_and_undo(person):
    person.follow("Review")
    person.follow("bank")
    person.press("joo")
    person.sees("[data-decided=correction] .sure", "✓", "✓")
    before = person.counts("bank")
    person.follow("have it learned")
    assert "On the 3 judged lines" in " ".join(person.texts(".lead")[0].split())
    person.go("#accept button")
    assert person.texts("#rules .prose") == ["'bank' as learned from 3 lines"]
    person.go("#rules button")
    assert (person.texts("#rules"), person.counts("bank")) == ([], before)
    person.turning(lambda: person.find("#subject [name=q]").send_keys("dog", Keys.ENTER))
    Select(person.find("#rule [name=sense]")).select_by_value("none")
    person.go("#rule button")
    assert person.counts("dog") == {}


def download_and_send_an_address(person):
    wanted = {"behavior": "allow", "downloadPath": str(Path.cwd())}
    person.browser.execute_cdp_cmd("Browser.setDownloadBehavior", wanted)
    # As a colleague's server would have it.
    person.browser.get(person.folder.rsplit("/", 2)[0] + "/0123456789abcdef/trend?q=cat")
    person.until(lambda: person.browser.current_url == person.folder + "trend?q=cat")
    for kind in ("csv", "svg"):
        person.find(f".downloads [href$={kind}]").click()
        person.until(Path(f"trend.{kind}").exists)
        assert "cat.n.01" in Path(f"trend.{kind}").read_text("utf-8")
