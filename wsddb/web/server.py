"""Listening for browsers."""

import logging
import socket
from contextlib import suppress
from importlib import import_module

import waitress

from wsddb import database
from wsddb.database import Database
from wsddb.errors import InputError, WsddbError
from wsddb.progress import Progress
from wsddb.records import Scope
from wsddb.web.app import create_app
from wsddb.web.guard import Guard
from wsddb.web.jobs import Jobs
from wsddb.web.site import Notes, Site

USUAL_PORT = 8741
_THREADS = 6
_CORPORA_SUMMED = 8


class Server:
    """Bound as soon as it is made, so that its address works even before `run`."""

    def __init__(self, db: str | None, host: str, port: int | None, progress: Progress) -> None:
        self.site = Site(database.open(db, progress=Notes(progress)), Guard(host), Jobs(db))
        # This loads a new SQLite database, and finds out now if one cannot be used.
        self.site.db.disambiguate("", "first")
        listening = _listen(host, port)
        progress.step("Reading the models and counting the words")
        _warm_up(self.site.db)
        limit = {"max_request_body_size": 1} if self.site.guard.read_only else {}
        logging.getLogger("waitress.queue").setLevel(logging.ERROR)  # a short queue is no news
        self._server = waitress.create_server(
            create_app(self.site), sockets=[listening], threads=_THREADS, ident="wsddb", **limit
        )
        # As a number: another user could listen on the same port of localhost's other address.
        bound, port = listening.getsockname()[:2]
        shown = socket.gethostname() if bound in {"0.0.0.0", "::"} else bound
        shown = f"[{shown}]" if ":" in shown else shown
        self.address = f"http://{shown}:{port}/?token={self.site.guard.token}"

    def run(self) -> None:
        """Until Ctrl-C, which waitress takes as the sign to return."""
        try:
            self._server.run()
        finally:
            self.site.jobs.close()
            self.site.db.close()


def _warm_up(db: Database) -> None:
    """Read the models and sum the corpora, which the handle keeps, ahead of the first click."""
    with suppress(WsddbError):  # the page that needs them will say so
        corpora = [each.name for each in db.corpora()]
        for method in set(map(db.method_of, corpora)):
            db.disambiguate("A bank.", method)
        for corpus in (*corpora[:_CORPORA_SUMMED], None):
            db.review_words(Scope(corpus=corpus), limit=1)
            db.review(Scope(corpus=corpus), limit=1)
        if corpora:
            import_module("scipy.cluster.hierarchy")  # for the first word that is reviewed
            db.keyness(Scope(), Scope(), robust=False, limit=0)


def _listen(host: str, port: int | None) -> socket.socket:
    """Without a port: the usual one, which keeps bookmarks working, or else any that is free."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, USUAL_PORT if port is None else port), family=family)
    except OSError as error:
        if port is None:
            return _listen(host, 0)
        raise InputError(
            f"Cannot listen on {host}: {error.strerror}.", "Check --host, or choose another --port."
        ) from None
