"""The pages' addresses, and what happens around every request."""

from contextlib import suppress
from importlib.resources import files
from typing import Any

import orjson
from flask import Flask, jsonify, render_template, request, send_from_directory
from jinja2 import ChoiceLoader, PackageLoader, StrictUndefined
from werkzeug.exceptions import HTTPException

from wsddb.errors import InputError, WsddbError
from wsddb.formats.decoding import FILE_BYTES
from wsddb.formats.files import DOCUMENT_CHARACTERS
from wsddb.web import site as helpers
from wsddb.web.guard import PUBLIC, add_headers
from wsddb.web.site import Site
from wsddb.web.views import (
    adding,
    comparing,
    corpora,
    correcting,
    reading,
    searching,
    teaching,
    trends,
)

_PAGES = (
    *(corpora.overview, adding.add, adding.job, adding.job_state, reading.read),
    *(correcting.word, correcting.reason),
    *(searching.senses, searching.lines, trends.trend, searching.collocates, comparing.compare),
    *(teaching.review, teaching.queue, teaching.rules, teaching.learn),
)
_FORMS = (
    *(
        adding.upload,
        adding.stop_job,
        correcting.correct,
        searching.add_to_field,
        searching.delete_field,
    ),
    *(teaching.make_rule, teaching.undo_rule, teaching.define, teaching.accept_lesson),
)
_MOST_FILES = 5000
_STATIC_SECONDS = 600
_MESSAGES = {
    404: "There is no such page.",
    405: "That address takes a form. Open the form's page instead.",
    413: f"That is too much at once. The limits are {FILE_BYTES // 1_000_000} MB and "
    f"{_MOST_FILES:,} files; more files can come in a zip archive.",
    500: "Something went wrong in wsddb. The terminal that runs it has the details.",
}


def create_app(site: Site) -> Flask:
    app = Flask("wsddb.web")
    app.extensions["wsddb"] = site
    app.config.update(
        SECRET_KEY=site.guard.token,
        SESSION_COOKIE_NAME="wsddb-notes",
        SESSION_COOKIE_PATH=site.guard.folder,
        SESSION_COOKIE_SAMESITE="Lax",
        MAX_CONTENT_LENGTH=FILE_BYTES + 1_000_000,
        MAX_FORM_MEMORY_SIZE=4 * DOCUMENT_CHARACTERS,
        MAX_FORM_PARTS=_MOST_FILES + 20,
        SEND_FILE_MAX_AGE_DEFAULT=_STATIC_SECONDS,
    )
    app.debug = False  # whatever FLASK_DEBUG says
    _add_templates(app, site)
    app.before_request(site.guard.check)
    app.before_request(helpers.refuse_nul)
    app.after_request(add_headers)
    app.register_error_handler(WsddbError, _refusal)
    app.register_error_handler(HTTPException, _refusal)
    app.add_url_rule("/static/reader.<any(css, js):kind>", view_func=reader_file)
    app.add_url_rule(site.guard.folder, view_func=corpora.home)
    for method, views in (("GET", _PAGES), ("POST", _FORMS)):
        for view in views:
            path = site.guard.folder + view.__name__.replace("_", "-")
            app.add_url_rule(path, view_func=view, methods=[method])
    return app


def reader_file(kind: str) -> Any:
    return send_from_directory(str(files("wsddb.reports") / "pages"), f"reader.{kind}")


def _add_templates(app: Flask, site: Site) -> None:
    environment = app.jinja_env
    environment.loader = ChoiceLoader(
        [PackageLoader("wsddb.web"), PackageLoader("wsddb.reports", "pages")]
    )
    environment.undefined = StrictUndefined
    environment.filters.update(
        grouped="{:,}".format,
        counted=lambda count, noun: f"{count:,} {noun}{'s' * (count != 1)}",
        percent="{:.0%}".format,
        json=lambda value: orjson.dumps(value).decode(),
    )
    environment.globals.update(
        site=site,
        visit=helpers.visit,
        link=helpers.link,
        again=helpers.again,
        given=helpers.text,
        zip=zip,
    )


def _refusal(error: Exception) -> Any:
    """The message, and never `advice`, which speaks of the command line."""
    if isinstance(error, HTTPException):
        status = error.code or 500
        message = _MESSAGES.get(status) or error.description
    else:
        status, message = 400 if isinstance(error, InputError) else 503, str(error)
    if request.accept_mimetypes.best == "application/json":
        return jsonify(message=message), status
    if request.endpoint in PUBLIC:  # anyone may ask, and links name the folder
        return message, status
    if isinstance(error, InputError) and request.method == "GET":
        with suppress(WsddbError):  # as for a corpus that does not exist
            return render_template("mend.html", message=message), status
    return render_template("error.html", message=message), status
