"""Who may see the served pages, and who may write through them."""

import re
import signal
import subprocess
import sys
import urllib.request
from itertools import product

import pytest
from browsers import TRAP
from conftest import command
from postgres import as_role
from serving import add_corpus, of_class, pages_of

import wsddb

LINE = '["tales","1901-ana.txt",4,"bank","bank.n.02",null]'
VIEWS = {
    "": {},
    "overview": {},
    "add": {},
    "senses": {"q": "bank"},
    "lines": {"q": "bank"},
    "trend": {"q": "bank"},
    "collocates": {"q": "bank"},
    "compare": {"focus": "author=ben"},
    "read": {"name": "1901-ana.txt"},
    "word": {"name": "1901-ana.txt", "at": 4},
    "review": {},
    "queue": {"q": "bank"},
    "rules": {"q": "bank", "kind_of": "dog"},
}


@pytest.fixture
def file(make_database):
    add_corpus(url := make_database("sqlite", "tiny"))
    return url


@pytest.fixture
def pages(file):
    with pages_of(file) as opened:
        yield opened


def addresses(pages, method):
    rules = pages.app.url_map.iter_rules()
    return [e.rule for e in rules if method in e.methods and not e.rule.startswith("/static")]


def forms_offered(pages):
    """Where the buttons that write lead."""
    shown = (pages.get(view, corpus="tales", **given) for view, given in VIEWS.items())
    forms = (form for page in shown for form in page.xpath("//form[@method='post'][.//button]"))
    return {form.action.removeprefix(pages.folder) for form in forms}


def test_without_the_token_nothing_is_shown_not_even_the_folder(pages):
    stranger = pages.app.test_client()
    stranger.set_cookie("wsddb", "wröng")
    outside = ["/", "/?token=", "/?token=wröng", "/other/senses", "/static/lost.css"]
    for address in outside:
        answer = stranger.get(address)
        assert answer.status_code in {403, 404}
        assert pages.folder.strip("/") not in f"{answer.text}{answer.headers}"
    for method in ("GET", "POST"):
        for address in addresses(pages, method):
            answer = stranger.open(address, method=method)
            assert answer.status_code == 403
            assert "tales" not in answer.text
            assert pages.site.guard.form_token not in answer.text


def test_the_token_opens_any_servers_address_and_its_cookie_keeps_to_the_folder(pages):
    client = pages.app.test_client()
    answer = client.get(f"/theirs/lines?q=bank&where=a&where=b&token={pages.site.guard.token}")
    assert answer.location == f"{pages.folder}lines?q=bank&where=a&where=b"
    cookie = client.get_cookie("wsddb", path=pages.folder)
    assert (cookie.http_only, cookie.same_site) == (True, "Lax")
    assert client.get_cookie("wsddb", path="/") is None


@pytest.mark.parametrize(
    ("host", "status"),
    [("localhost:9", 200), ("[::1]:9", 200), ("localhost.example", 400), ("192.0.2.1", 400)],
)
def test_only_the_loopback_names_are_answered(pages, host, status):
    client = pages.app.test_client(use_cookies=False)
    headers = {"Host": host, "Cookie": f"wsddb={pages.site.guard.token}"}
    assert client.get(pages.folder, headers=headers).status_code == status


def test_another_site_may_link_but_neither_load_nor_write(pages):
    def from_a_site(destination):
        headers = {"Sec-Fetch-Site": "same-site", "Sec-Fetch-Dest": destination}
        return pages.client.get(pages.folder, headers=headers).status_code

    assert list(map(from_a_site, ["document", "script", "iframe"])) == [200, 403, 403]
    fields = {"line": LINE, "sense": "none"}
    signed = {**fields, "form_token": pages.site.guard.form_token}
    for address in addresses(pages, "POST"):
        assert pages.client.post(address, data=fields).status_code == 403
        for origin in ("http://localhost:9", "null"):
            answer = pages.client.post(address, data=signed, headers={"Origin": origin})
            assert answer.status_code == 403
        assert pages.client.get(address, query_string=signed).status_code == 405
    assert list(pages.db.corrections()) == []
    answer = pages.client.post(f"{pages.folder}correct", data={**signed, "back": "//example.org"})
    assert answer.location == pages.folder
    assert len(list(pages.db.corrections())) == 1


def test_on_another_address_it_only_reads(file):
    with pages_of(file, "0.0.0.0") as pages:
        assert forms_offered(pages) == set()
        assert (
            "read-only" in of_class(pages.post("correct", 403, line=LINE, sense="ok"), "problem")[0]
        )
        hosts = ("192.0.2.1:8741", "rebound.example")
        answers = (pages.client.get("/static/site.css", headers={"Host": each}) for each in hosts)
        assert [each.status_code for each in answers] == [200, 400]


def test_each_role_sees_only_the_controls_that_it_can_use(make_database):
    add_corpus(url := make_database("postgresql", "tiny"))
    with wsddb.open(url) as db:
        db.grant("rita", "reader")
        db.grant("ana", "member")
        db.rule("cat", "name", corpus="tales")
        with pages_of(as_role(url, "rita")) as pages:
            assert forms_offered(pages) == set()
            pages.post("correct", 503, line=LINE, sense="none")
        with pages_of(as_role(url, "ana")) as pages:
            members = {"upload", "correct", "define", "add-to-field"}
            assert forms_offered(pages) == members
            refusal = pages.post("make-rule", 400, corpus="tales", word="dog", sense="name")
            assert of_class(refusal, "problem") == [
                "A rule changes all of 'tales', so it needs keeper's leave."
            ]
            pages.post("correct", line=LINE, sense="none")
            db.allow("ana", "tales")
            assert forms_offered(pages) == members | {"make-rule"}
        assert [each.author for each in db.corrections()] == ["ana"]


def test_users_text_stays_text_under_a_strict_policy(pages):
    document = wsddb.Document(TRAP, f"A bank {TRAP} and a bank {TRAP} dog.", {TRAP: TRAP})
    pages.db.run(document, "ranker", corpus=TRAP)
    pages.db.define_sense("bank", TRAP, "dog.n.01")
    for view, given in VIEWS.items():
        changes = {"name": TRAP, "at": 2, "focus": f"corpus:{TRAP}"}
        page = pages.get(view, **{**given, **changes, "corpus": TRAP})
        assert page.xpath("//img | //style | //script[not(@src)] | //*[@style or @onerror]") == []
    assert pages.get("read", corpus=TRAP, name=TRAP).get_element_by_id("text").text_content() == (
        document.text
    )
    policy = pages.client.get(pages.folder).headers["Content-Security-Policy"]
    assert policy.startswith("default-src 'none'")
    assert "unsafe" not in policy


def test_bad_arguments_get_a_message_without_the_command_lines_advice(pages):
    taken = {
        "overview": "corpus page where document confidence download",
        "senses": "q download",
        "lines": "page sample sort by near",
        "trend": "by bin",
        "collocates": "window pos",
        "compare": "focus against",
        "read": "name at",
        "word": "at",
        "learn": "q",
    }
    for view, names in taken.items():
        for name, value in product(names.split(), ("9" * 25, "\0", "no.n.09")):
            given = {"corpus": "tales", **VIEWS.get(view, {}), name: value}
            (problem,) = of_class(pages.get(view, 400, **given), "problem")
            assert not re.search(r"run: wsddb| --[a-z]", problem)
    for line in ("", "[]", '["tales","1901-ana.txt",4]', LINE.replace(",4,", ",9999,")):
        pages.post("correct", 400, line=line, sense="ok")


@pytest.mark.skipif(sys.platform == "win32", reason="sends a signal")
def test_the_command_prints_an_address_that_works_and_stops_on_ctrl_c(file):
    arguments = [sys.executable, "-m", "wsddb", "serve", "--port", "0", "--db", file]
    with subprocess.Popen(arguments, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as server:
        try:
            address = server.stdout.readline().decode().strip()
            (port,) = re.findall(r"^http://127\.0\.0\.1:(\d+)/\?token=[\w-]{32}$", address)
            handlers = urllib.request.HTTPCookieProcessor(), urllib.request.ProxyHandler({})
            with urllib.request.build_opener(*handlers).open(address) as answer:
                assert b"tales" in answer.read()
            taken = command("serve", "--port", port, db=file, status=1)
            assert "choose another --port" in taken.stderr
        finally:
            server.send_signal(signal.SIGTERM)
        assert b"Traceback" not in server.communicate()[1]
    assert server.returncode == 0
