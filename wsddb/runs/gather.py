"""The first half of a run: read every input, then record the documents and the run at once."""

import json
from itertools import chain

from sqlalchemy import Connection

from wsddb.db import dialects, documents, runs, schema
from wsddb.db.datasets import data_versions
from wsddb.db.store import Store
from wsddb.documents import Document
from wsddb.formats.intake import Intake as Intake
from wsddb.settings import Method
from wsddb.version import VERSION

_MANY_DOCUMENTS = 1000


def record_run(store: Store, intake: Intake, method: Method, corpus: str, *, only_new: bool) -> int:
    """Store the documents and a run that has all of them still to do.

    This is one transaction, so whatever happens later, the database alone can finish the run.
    """
    parameters = json.dumps(method.parameters(), sort_keys=True)
    user = store.user
    with store.writing() as connection:
        # One at a time: runs that add the same documents in different orders would deadlock.
        dialects.lock(connection, dialects.DOCUMENTS_LOCK)
        corpus_id = documents.ensure_corpus(connection, corpus, user)
        described = (method.name, parameters, versions(connection, method), not method.targets)
        run = runs.add_run(connection, corpus_id, user, *described)
        # Rows move up when one is deleted, so those past a table's new end must not count twice.
        emptied = [
            Document(name, "", {})
            for file, length in intake.numbered.items()
            for name in documents.rows_beyond(connection, corpus_id, file, length)
        ]
        for batch in chain(intake.batches(), filter(None, [emptied])):
            ids = documents.add_documents(connection, corpus_id, batch, user)
            if only_new:
                done = runs.already_done(connection, ids, method.name, parameters)
                ids = [id for id in ids if id not in done]
            runs.add_results(connection, run, ids)
        if intake.count >= _MANY_DOCUMENTS:
            dialects.analyse(
                connection, [schema.documents, schema.texts, schema.results, schema.attributes]
            )
    return run


def versions(connection: Connection, method: Method) -> str:
    """The versions of wsddb and of the data that the method uses, as JSON."""
    used = data_versions(connection)
    if method.name != "neural":
        used.pop("neural", None)
    return json.dumps({"wsddb": VERSION, **used}, sort_keys=True)
