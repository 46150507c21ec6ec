"""Adding texts, and watching the run."""

import hashlib
import io

from flask import abort, jsonify, redirect, render_template, request, url_for
from werkzeug.wrappers import Response

from wsddb.errors import InputError
from wsddb.formats.decoding import FILE_BYTES
from wsddb.formats.file_options import FORMATS, Reading
from wsddb.formats.files import checked_name
from wsddb.settings import METHODS
from wsddb.web.jobs import Job, Upload
from wsddb.web.site import done, link, required, site, text, visit


def add() -> str:
    return render_template("add.html", formats=FORMATS, methods=METHODS, limit=FILE_BYTES)


def upload() -> Response:
    corpus = checked_name(required("corpus"))
    # Named one by one: `metadata` is a path, and must never come from a form.
    reading = Reading(
        format=text("format"),
        encoding=text("encoding"),
        text_column=text("text_column") or "text",
        id_column=text("id_column"),
        name_pattern=text("name_pattern"),
        lines=bool(text("lines")),
    )
    received = Upload()
    try:
        _receive(received)
    except BaseException:
        received.discard()
        raise
    job = site().jobs.start(received, corpus, text("method"), reading)
    return redirect(url_for("job", id=job.id), 303)


def _receive(received: Upload) -> None:
    for file in filter(None, request.files.getlist("files")):
        received.add(str(file.filename), file.stream)
    if sheet := request.files.get("sheet"):
        received.add_sheet(str(sheet.filename), sheet.stream)
    if text("text"):
        pasted = request.form["text"].replace("\r\n", "\n").encode()  # a form sends every end so
        # Named by its content, so that one text does not count as a new version of another.
        name = text("title") or f"text-{hashlib.sha256(pasted).hexdigest()[:8]}"
        received.add(name.replace("/", "∕"), io.BytesIO(pasted))
    if not received.files:
        raise InputError("There is nothing to add. Choose some files, or paste a text.")


def job() -> Response | str:
    found = _job()
    if found.ended.is_set() and not found.problems:
        visit().notes += found.notes[-5:]
        return done("The texts are stored.", link("overview", corpus=found.corpus))
    return render_template("job.html", job=found)


def job_state() -> Response:
    found = _job()
    return jsonify(step=found.step, notes=found.notes, ended=found.ended.is_set())


def stop_job() -> Response:
    found = _job()
    found.stopping.set()
    return redirect(url_for("job", id=found.id), 303)


def _job() -> Job:
    return site().jobs.all.get(required("id")) or abort(404)
