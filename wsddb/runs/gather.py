"""The first half of a run: record its documents and the run itself, at once."""

from dataclasses import dataclass, field, replace
from typing import NamedTuple

from sqlalchemy import Connection

from wsddb.db import corpora, dialects, rules, runs, schema
from wsddb.db.corpora import CorpusRow
from wsddb.db.runs import Earlier
from wsddb.db.versions import Change, Filed, Filing
from wsddb.documents import STDIN
from wsddb.formats.intake import Intake
from wsddb.methods.models import Models
from wsddb.progress import Progress
from wsddb.settings import DEFAULT_METHOD, Method
from wsddb.teaching.rules import apply_again

_MANY_DOCUMENTS = 1000
_NOTHING = Earlier(None, None, -1)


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
        filing = Filing(connection, found, user, [*intake.files, *intake.damaged], described)
        agenda = _Agenda(connection, run, found, user, method, only_new)
        for batch in intake.batches():
            agenda.add(filing.add(batch))
        filing.remove_missing(intake.files)
        if agenda.redescribed and rules.rules_of(connection, found.id):
            results = runs.results_of_documents(connection, agenda.redescribed)
            apply_again(models, connection, found.id, results)
        if intake.count >= _MANY_DOCUMENTS:
            tables = [schema.documents, schema.texts, schema.results, schema.attributes]
            dialects.analyse(connection, tables)
        return Recorded(run, agenda.copies), filing

    recorded, filing = models.store.write(record)
    if set(intake.files) - {STDIN} or filing.counts != {Change.NEW: 1}:
        progress.note(_summary(filing))
    return recorded


@dataclass
class _Agenda:
    """Which of the filed documents the run takes on, and which of those need only be copied."""

    connection: Connection
    run: int
    corpus: CorpusRow
    user: str
    method: Method
    only_new: bool
    copies: dict[int, int] = field(default_factory=dict)
    redescribed: list[int] = field(default_factory=list)  # whose metadata may have changed

    def add(self, filed: list[Filed]) -> None:
        known = [each for each in filed if each.known]
        self.redescribed += [each.id for each in known if each.change != Change.UNCHANGED]
        # A plain run analyses unchanged documents again, so it need not look at their results.
        ids = [each.id for each in known if self.only_new or each.change == Change.DESCRIBED]
        earlier = runs.earlier_results(self.connection, self.run, ids) if ids else {}
        wanted = []
        for each in filed:
            there = earlier.get(each.id, _NOTHING)
            if not self.only_new or self._is_lacking(there, each.owner):
                wanted.append((each.id, each.name))
                if source := there.own or there.counted:
                    self.copies[each.id] = source
        runs.add_results(self.connection, self.run, wanted)

    def _is_lacking(self, there: Earlier, owner: str) -> bool:
        """Whether searches would lack a document without the run, or have it stale.

        A colleague's results are no reason to pass it over, since the colleague may delete them.
        """
        if there.own is None or there.counted is not None:
            return there.own is None
        corpus, method = self.corpus, self.method
        fits = (method.name, method.stored_parameters()) == (corpus.method, corpus.parameters)
        standing = 2 * (self.user in {owner, corpus.owner}) + fits
        return not method.targets and standing >= there.standing


def _summary(filing: Filing) -> str:
    def counted(change: Change) -> str:
        count, example = filing.counts[change], filing.examples.get(change)
        named = f" ({'such as ' * (count > 1)}{example})" if change in risky and count else ""
        return f"{count:,} {change.value}{named}"

    risky, always = {Change.CHANGED, Change.REMOVED}, {Change.NEW, Change.CHANGED, Change.UNCHANGED}
    shown = ", ".join(counted(each) for each in Change if each in always or filing.counts[each])
    kept = f" Colleagues' documents keep their own metadata: {filing.undescribed:,}."
    return f"Documents: {shown}.{kept * bool(filing.undescribed)}"
