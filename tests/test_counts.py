"""Any sequence of commands by two people leaves the counts that a plain model gives."""

import itertools
import re
from collections import Counter
from dataclasses import dataclass, field
from functools import cache

import pytest
from conftest import KINDS, counts, rows, write
from hypothesis import HealthCheck, seed, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

import wsddb

TEXTS = ["We saw the bank.", "The bank gave a loan.", "He has a hot dog."]
users = st.sampled_from(["ana", "ben"])
texts = st.sampled_from(TEXTS)
methods = st.sampled_from(["first", "lesk", "graph"])
files = st.sampled_from(["a.txt", "t.csv"])
tables = st.dictionaries(st.sampled_from("543"), texts, min_size=1)


@dataclass
class Run:
    id: int
    owner: str
    method: str
    adopted: bool = False


@dataclass
class Document:
    owner: str
    texts: list = field(default_factory=list)  # oldest first
    removed: bool = False
    results: list = field(default_factory=list)  # (text, run)
    corrections: list = field(default_factory=list)  # (text, start, end, sense, author)


class Model:
    """One corpus, by the rules of docs/corpora.md."""

    def __init__(self, owner, method):
        self.owner, self.method = owner, method
        self.documents, self.runs = {}, []

    def standing(self, document, run):
        if run.adopted:
            return 3
        return 2 * (run.owner in {document.owner, self.owner}) + (run.method == self.method)

    def counted(self, document):
        """The text and the run that count, if any do."""

        def rank(result):
            text, run = result
            return document.texts.index(text), self.standing(document, run), run.id

        return None if document.removed else max(document.results, key=rank, default=None)

    def refuses(self, user, given):
        theirs = [(self.documents[n], text) for n, text in given.items() if n in self.documents]
        return any(d.owner != user and (d.removed or d.texts[-1] != text) for d, text in theirs)

    def add(self, run, file, given, only_new):
        """Returns how many documents the run takes on."""
        self.runs.append(run)
        for name, document in self.documents.items():
            if name.startswith(file) and document.owner == run.owner:
                document.removed = name not in given
        taken = 0
        for name, text in given.items():
            document = self.documents.setdefault(name, Document(run.owner))
            document.texts = [*(each for each in document.texts if each != text), text]
            if not only_new or self.lacks(document, text, run):
                document.results.append((text, run))
                taken += 1
        return taken

    def lacks(self, document, text, run):
        done = [(its, each.owner, each.method) for its, each in document.results]
        if (text, run.owner, run.method) not in done:
            return True
        _, counted = self.counted(document)
        would_count = self.standing(document, run) >= self.standing(document, counted)
        return would_count and counted.method != run.method

    def words(self, analysis):
        """(document, start, sense) for each that counts."""
        for name, document in self.documents.items():
            text, run = self.counted(document) or (None, None)
            spans = list(analysis(text, run.method)) if run else []
            for its, start, end, sense, _ in document.corrections:
                if its == text:
                    spans = [each for each in spans if each[1] <= start or end <= each[0]]
                    spans.append((start, end, sense))
            yield from ((name, start, sense) for start, _, sense in spans if sense)


class Commands(RuleBasedStateMachine):
    def __init__(self, team, corpus, analysis):
        super().__init__()
        self.team, self.corpus, self.analysis = team, corpus, analysis
        self.files = {}

    @initialize(user=users, method=methods, text=texts, table=tables)
    def begin(self, user, method, text, table):
        self.model = Model(user, method)
        self.edit_text(text), self.edit_table(table)
        self.run(user, "a.txt", method, False)

    def edit_text(self, text):
        write("a.txt", text)
        self.files["a.txt"] = {"a.txt": text}

    def edit_table(self, table):
        write("t.csv", "id,text\n" + "".join(f"{id},{text}\n" for id, text in table.items()))
        self.files["t.csv"] = {f"t.csv#{id}": text for id, text in table.items()}

    @rule(user=users, text=texts, only_new=st.booleans())
    def edit_and_run_text(self, user, text, only_new):
        self.edit_text(text)
        self.run(user, "a.txt", None, only_new)

    @rule(user=users, table=tables, only_new=st.booleans())
    def edit_and_run_table(self, user, table, only_new):
        self.edit_table(table)
        self.run(user, "t.csv", None, only_new)

    @rule(user=users, file=files, method=st.none() | methods, only_new=st.booleans())
    def run(self, user, file, method, only_new):
        def go():
            return self.team(user).run(file, method, corpus=self.corpus, only_new=only_new)

        if self.model.refuses(user, self.files[file]):
            with pytest.raises(wsddb.InputError, match="another text of that name"):
                go()
        else:
            stored = go()
            run = Run(stored.id, user, method or self.model.method)
            taken = self.model.add(run, file, self.files[file], only_new)
            assert (stored.method, stored.documents) == (run.method, taken)

    @precondition(lambda self: self.model.runs)
    @rule(data=st.data())
    def adopt(self, data):
        chosen = data.draw(st.sampled_from(self.model.runs))
        self.team(self.model.owner).adopt(chosen.id)
        self.model.method = chosen.method
        for run in self.model.runs:
            run.adopted = run.method == chosen.method

    @precondition(lambda self: self.model.documents)
    @rule(user=users, data=st.data(), sense=st.sampled_from(["cat.n.01", "bank.n.02", None]))
    def correct(self, user, data, sense):
        name = data.draw(st.sampled_from(sorted(self.model.documents)))
        document = self.model.documents[name]
        text, _ = self.model.counted(document) or (document.texts[-1], None)
        tokens = list(re.finditer(r"\w+", text))[-3:]
        first, last = data.draw(st.sampled_from([(2, 2), (1, 1), (1, 2), (0, 1)]))
        span = tokens[first].start(), tokens[last].end()
        self.team(user).correct(name, span, sense or "none", corpus=self.corpus)
        document.corrections.append((text, *span, sense, user))

    @precondition(lambda self: self.model.runs)
    @rule(data=st.data())
    def delete_run(self, data):
        run = data.draw(st.sampled_from(self.model.runs))
        self.team(run.owner).delete_run(run.id)
        self.model.runs.remove(run)
        for document in self.model.documents.values():
            document.results = [each for each in document.results if each[1] is not run]

    @precondition(lambda self: self.model.documents)
    @rule(data=st.data())
    def delete_document(self, data):
        name = data.draw(st.sampled_from(sorted(self.model.documents)))
        document = self.model.documents.pop(name)
        workers = {run.owner for _, run in document.results}
        workers |= {author for *_, author in document.corrections}
        user = document.owner if workers <= {document.owner} else "keeper"
        self.team(user).delete_document(name, self.corpus)

    @invariant()
    def counts_agree(self):
        db, expected = self.team("ana"), sorted(self.model.words(self.analysis))
        assert counts(db, corpus=self.corpus) == Counter(sense for *_, sense in expected)
        query = f"""SELECT document, start_char, sense FROM best_senses
            WHERE corpus = '{self.corpus}' AND sense IS NOT NULL ORDER BY 1, 2"""
        assert rows(db, query) == expected


@pytest.mark.parametrize(
    ("kind", "examples", "steps"),
    [("sqlite", 3, 20), *(pytest.param(kind, 10, 30, marks=pytest.mark.slow) for kind in KINDS)],
)
def test_the_counts_agree_with_a_plain_model(team, examples, steps):
    @cache
    def analysis(text, method):
        return [(w.start, w.end, w.sense) for w in team("ana").disambiguate(text, method)]

    corpora = (f"c{number}" for number in itertools.count())
    run_state_machine_as_test(
        seed(1)(lambda: Commands(team, next(corpora), analysis)),
        settings=settings(
            max_examples=examples,
            stateful_step_count=steps,
            deadline=None,
            database=None,
            suppress_health_check=list(HealthCheck),
        ),
    )
