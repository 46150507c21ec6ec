"""The served pages through Flask's client, and a small corpus to show in them."""

import io
from contextlib import contextmanager

import lxml.html

import wsddb
from wsddb.web.app import create_app
from wsddb.web.guard import Guard
from wsddb.web.jobs import Jobs
from wsddb.web.site import Notes, Site

TEXTS = {
    "1901-ana.txt": "The bank gave a loan. The bank gave money. We saw a dog by the river.\n",
    "1912-ben.txt": "We saw the river and the bank. The dog saw a cat. The cat saw a hound.\n",
    "1923-ben.txt": "The bank gave a loan to a worker. The dog saw a cat and a cat.\n",
}


def add_corpus(url, corpus="tales"):
    documents = [
        wsddb.Document(name, text, {"year": name[:4], "author": name[5:8]})
        for name, text in TEXTS.items()
    ]
    with wsddb.open(url) as db:
        db.run(documents, "ranker", corpus=corpus)


class Pages:
    def __init__(self, site):
        self.site, self.db, self.folder = site, site.db, site.guard.folder
        self.app = create_app(site)
        self.client = self.app.test_client()
        self.client.get(f"/?token={site.guard.token}")

    def get(self, view, status=200, **arguments):
        return _page(self.client.get(self.folder + view, query_string=arguments), status)

    def follow(self, link):
        return _page(self.client.get(link.get("href")), 200)

    def post(self, view, status=200, **fields):
        data = {"form_token": self.site.guard.form_token, **fields}
        return _page(self.client.post(self.folder + view, data=data, follow_redirects=True), status)

    def upload(self, files, **fields):
        """The page that the finished job leads to."""
        sent = [(io.BytesIO(content), name) for name, content in files.items()]
        self.post("upload", **{"corpus": "tales", "method": "first", "files": sent, **fields})
        *_, job = self.site.jobs.all.values()
        job.ended.wait()
        return _page(self.client.get(f"{self.folder}job?id={job.id}", follow_redirects=True), 200)


def _page(response, status):
    assert response.status_code == status, response.text
    return lxml.html.fromstring(response.text)


def of_class(page, name):
    return [" ".join(each.text_content().split()) for each in page.find_class(name)]


@contextmanager
def pages_of(url, host="127.0.0.1"):
    with wsddb.open(url, progress=Notes(wsddb.Progress())) as db:
        yield Pages(Site(db, Guard(host), Jobs(url)))
