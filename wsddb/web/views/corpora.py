"""The corpora, and the documents of one."""

import json

from flask import render_template
from werkzeug.wrappers import Response

from wsddb.browsing import Entry
from wsddb.records import Listing
from wsddb.web import downloads
from wsddb.web.site import LARGEST, db, page_offset, visit
from wsddb.web.views.adding import add

_DOCUMENTS = 50
_KEYS_SHOWN = 5


def home() -> Response | str:
    if downloads.wanted():
        return downloads.table(db().corpora())
    return render_template("home.html") if visit().corpora else add()


def overview() -> Response | str:
    if downloads.wanted():
        entries = db().catalogue(visit().scope, limit=LARGEST).entries
        rows = [(*each[:-1], json.dumps(each.metadata, ensure_ascii=False)) for each in entries]
        return downloads.table(Listing(Entry._fields, lambda: rows))
    offset = page_offset(_DOCUMENTS)
    found = db().catalogue(visit().scope, offset=offset, limit=_DOCUMENTS)
    keys = sorted({key for each in found.entries for key in each.metadata})[:_KEYS_SHOWN]
    return render_template("overview.html", found=found, keys=keys, offset=offset, size=_DOCUMENTS)
