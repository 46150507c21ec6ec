"""The first half of a run: record its documents and the run itself, at once."""

from dataclasses import replace
from typing import NamedTuple

from sqlalchemy import Connection

from wsddb.db import corpora, dialects, rules, runs, schema
from wsddb.db.corpora import CorpusRow
from wsddb.db.runs import Earlier
from wsddb.db.versions import Change, Filed, Filing
from wsddb.formats.intake import Intake
from wsddb.methods.models import Models
from wsddb.progress import Progress
from wsddb.settings import DEFAULT_METHOD, Method
from wsddb.teaching.rules import apply_again

_MANY_DOCUMENTS = 1000


class Recorded(NamedTuple):
    run: int
    copies: dict[int, int]  # by document: a result that need only be copied


def record_run(
    models: Models,
    intake: Intake,
    method: Method,
    corpus: str,
    progress: Progress,
    *,
    only_new: bool,
    described: bool,
) -> Recorded:
    """Store the documents and a run that has all of them still to do.

    This is one transaction, so whatever happens later, the database alone can finish the run.
    """
    user, versions = models.store.user, models.versions(method)
    # Trying a method once must not stick to the corpus that a user gets without asking.
    usual = DEFAULT_METHOD if corpus == user else replace(method, targets=())

    def record(connection: Connection) -> tuple[Recorded, Filing]:
        found = corpora.ensure_corpus(
            connection, corpus, user, usual.name, usual.stored_parameters()
        )
        settings = (method.name, method.stored_parameters(), versions, not method.targets)
        run = runs.add_run(connection, found.id, user, *settings)
        filing, copies, redescribed = (
            Filing(connection, found, user, intake.files, described),
            {},
            [],
        )
        for batch in intake.batches():
            filed = filing.add(batch)
            old = [each.id for each in filed if each.change != Change.NEW]
            earlier = runs.earlier_results(connection, run, old) if old else {}
            wanted = []
            for each in filed:
                known = earlier.get(each.id, Earlier(None, None, -1))
                if only_new and not _is_lacking(known, each, found, user, method):
                    continue
                wanted.append((each.id, each.name))
                if (source := known.own or known.counted) and (
                    only_new or each.change == Change.DESCRIBED
                ):
                    copies[each.id] = source
            runs.add_results(connection, run, wanted)
            redescribed += [
                each.id for each in filed if each.change != Change.UNCHANGED and each.id in earlier
            ]
        filing.remove_missing()
        if redescribed and rules.rules_of(connection, found.id):
            apply_again(
                models, connection, found.id, runs.results_of_documents(connection, redescribed)
            )
        if intake.count >= _MANY_DOCUMENTS:
            tables = [schema.documents, schema.texts, schema.results, schema.attributes]
            dialects.analyse(connection, tables)
        return Recorded(run, copies), filing

    recorded, filing = models.store.write(record)
    if intake.files != ["-"] * len(intake.files) or filing.counts != {Change.NEW: 1}:
        progress.note(_summary(filing))
    return recorded


def _is_lacking(known: Earlier, filed: Filed, corpus: CorpusRow, user: str, method: Method) -> bool:
    """Whether searches would lack this document without the run, or have it stale.

    A colleague's results are no reason to pass it over, since the colleague may delete them.
    """
    fits = (method.name, method.stored_parameters()) == (corpus.method, corpus.parameters)
    standing = 2 * (user in {filed.owner, corpus.owner}) + fits
    would_count = not method.targets and standing >= known.standing
    return known.own is None or (would_count and known.counted is None)


def _summary(filing: Filing) -> str:
    def counted(change: Change) -> str:
        count, example = filing.counts[change], filing.examples.get(change)
        named = f" ({'such as ' * (count > 1)}{example})" if change in risky and count else ""
        return f"{count:,} {change.value}{named}"

    risky, always = {Change.CHANGED, Change.REMOVED}, {Change.NEW, Change.CHANGED, Change.UNCHANGED}
    shown = ", ".join(counted(each) for each in Change if each in always or filing.counts[each])
    kept = f" Colleagues' documents keep their own metadata: {filing.undescribed:,}."
    return f"Documents: {shown}.{kept * bool(filing.undescribed)}"
